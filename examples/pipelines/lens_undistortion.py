"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    camera = np.array([[1400, 0, 955], [0, 1398, 545], [0, 0, 1]], np.float64)
    yield cv2.undistort(image, camera, np.array([-0.28, 0.09, 0.0006, -0.0004, -0.012]))
