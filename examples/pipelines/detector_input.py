"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    scale = 640 / max(image.shape[:2])
    height, width = (round(side * scale) for side in image.shape[:2])
    top, left = (640 - height) // 2, (640 - width) // 2
    margins = (top, 640 - height - top, left, 640 - width - left)
    small = cv2.resize(image, (width, height))
    yield (boxed := cv2.copyMakeBorder(small, *margins, cv2.BORDER_CONSTANT, value=(114,) * 3))
    mean = np.array([0.485, 0.456, 0.406], np.float32)
    deviation = np.array([0.229, 0.224, 0.225], np.float32)
    yield (boxed.astype(np.float32) / 255 - mean) / deviation
