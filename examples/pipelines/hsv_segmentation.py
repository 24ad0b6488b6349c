"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2

from results import Image, Result, measure


def run(image: Image) -> Iterator[Result]:
    yield (hsv := cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
    yield (green := cv2.inRange(hsv, (35, 80, 60), (85, 255, 255)))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    yield (green := cv2.morphologyEx(green, cv2.MORPH_OPEN, disc))
    yield (green := cv2.morphologyEx(green, cv2.MORPH_CLOSE, disc))
    yield measure(image, green)
    yield cv2.bitwise_and(image, image, mask=green)
