"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    yield (gray := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (soft := cv2.GaussianBlur(gray, (5, 5), 0))
    yield (edges := cv2.Canny(soft, 50, 150))
    corners = np.array([[0.1, 1], [0.45, 0.6], [0.55, 0.6], [0.9, 1]]) * gray.shape[::-1]
    yield (road := cv2.fillPoly(np.zeros_like(gray), [np.rint(corners).astype(np.int32)], 255))
    yield cv2.bitwise_and(edges, road)
