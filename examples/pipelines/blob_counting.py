"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result, components


def run(image: Image) -> Iterator[Result]:
    yield (gray := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (soft := cv2.GaussianBlur(gray, (5, 5), 0))
    yield (things := cv2.threshold(soft, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1])
    square = np.ones((3, 3), np.uint8)
    yield (things := cv2.morphologyEx(things, cv2.MORPH_OPEN, square, iterations=2))
    yield (depth := cv2.distanceTransform(things, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
    yield (cores := cv2.threshold(depth, 12, 1, cv2.THRESH_BINARY)[1])
    yield components(cores, min_area=10)
