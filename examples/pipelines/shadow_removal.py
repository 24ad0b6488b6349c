"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2
import numpy as np

from results import Image, Result


def run(image: Image) -> Iterator[Result]:
    yield (gray := cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
    yield (paper := cv2.dilate(gray, np.ones((7, 7), np.uint8)))
    yield (light := cv2.medianBlur(paper, 21))
    yield (ink := cv2.absdiff(light, gray))
    yield (page := cv2.bitwise_not(ink))
    yield cv2.normalize(page, None, 0, 255, cv2.NORM_MINMAX)
