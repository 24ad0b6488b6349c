"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result, components


def run(image: Image, previous: Image) -> Iterator[Result]:
    yield (before := cv2.cvtColor(previous, cv2.COLOR_RGB2GRAY))
    yield (before := cv2.GaussianBlur(before, (21, 21), 0))
    yield (now := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (now := cv2.GaussianBlur(now, (21, 21), 0))
    yield (change := cv2.absdiff(now, before))
    yield (moved := cv2.threshold(change, 25, 255, cv2.THRESH_BINARY)[1])
    yield (moved := cv2.dilate(moved, np.ones((3, 3), np.uint8), iterations=2))
    yield components(moved, min_area=500)
