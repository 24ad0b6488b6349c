"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    yield (gray := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (clean := cv2.medianBlur(gray, 3))
    gaussian = cv2.ADAPTIVE_THRESH_GAUSSIAN_C
    yield (ink := cv2.adaptiveThreshold(clean, 255, gaussian, cv2.THRESH_BINARY, 31, 15))
    yield (ink := cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8)))
    yield cv2.copyMakeBorder(ink, 10, 10, 10, 10, cv2.BORDER_CONSTANT, value=255)
