"""What the chain of this name equals in OpenCV. It yields the result of each step."""

from collections.abc import Iterator

import cv2

from results import Image, Result, components


def run(image: Image, golden: Image) -> Iterator[Result]:
    yield (apart := cv2.absdiff(image, golden))
    yield (gray := cv2.cvtColor(apart, cv2.COLOR_RGB2GRAY))
    yield (soft := cv2.GaussianBlur(gray, (5, 5), 0))
    yield (faults := cv2.threshold(soft, 30, 255, cv2.THRESH_BINARY)[1])
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
    yield (faults := cv2.morphologyEx(faults, cv2.MORPH_OPEN, disc))
    yield components(faults, min_area=20)
