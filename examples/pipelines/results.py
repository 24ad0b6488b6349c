"""What the programs here yield for each step: a picture in RGB or gray, or one with a table."""

from typing import Any, NamedTuple

import cv2
import numpy as np
import numpy.typing as npt

Image = npt.NDArray[Any]
Row = dict[str, float]


class Measured(NamedTuple):
    picture: Image
    rows: list[Row]


Result = Image | Measured


def components(image: Image, min_area: int) -> Measured:
    """The blobs of at least that area, in white, and a row for each."""
    _, labels, stats, centroids = cv2.connectedComponentsWithStats((image != 0).astype(np.uint8))
    kept = stats[:, cv2.CC_STAT_AREA] >= min_area
    kept[0] = False
    columns = ("x", "y", "width", "height", "area", "centroid_x", "centroid_y")
    rows = [dict(zip(columns, row, strict=True)) for row in np.hstack([stats, centroids])[kept]]
    return Measured(np.where(kept[labels], image.max(), 0).astype(image.dtype), rows)


def measure(image: Image, mask: Image) -> Measured:
    """The image itself, and a row for each of its channels."""
    rows = []
    for channel in cv2.split(image):
        mean, deviation = cv2.meanStdDev(channel, mask=mask)
        least, greatest, _, _ = cv2.minMaxLoc(channel, mask)
        rows.append(
            {
                "count": cv2.countNonZero(mask),
                "mean": mean.item(),
                "deviation": deviation.item(),
                "least": least,
                "greatest": greatest,
            }
        )
    return Measured(image, rows)
