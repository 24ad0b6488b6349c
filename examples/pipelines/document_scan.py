"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    corners = np.array([[610, 90], [1330, 140], [1420, 1010], [500, 960]], np.float32)
    upright = np.array([[0, 0], [849, 0], [849, 1099], [0, 1099]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners, upright)
    yield (page := cv2.warpPerspective(image, matrix, (850, 1100)))
    yield (gray := cv2.cvtColor(page, cv2.COLOR_RGB2GRAY))
    yield cv2.adaptiveThreshold(gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 21, 10)
