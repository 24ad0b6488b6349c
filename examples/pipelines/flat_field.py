"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2

from results import Image, Result


def run(image: Image, dark: Image, flat: Image) -> Iterator[Result]:
    yield (signal := cv2.subtract(image, dark))
    yield cv2.divide(signal, flat, scale=200)
