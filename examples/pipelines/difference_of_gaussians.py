"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    yield (gray := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (floats := gray.astype(np.float32) / 255)
    yield (wide := cv2.GaussianBlur(floats, (19, 19), 3))
    yield (narrow := cv2.GaussianBlur(floats, (7, 7), 1))
    yield (detail := cv2.subtract(narrow, wide))
    yield (detail := cv2.normalize(detail, None, 0, 1, cv2.NORM_MINMAX))
    yield cv2.convertScaleAbs(detail, alpha=255)
