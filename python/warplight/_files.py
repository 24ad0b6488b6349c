"""Image files, as the program reads and writes them."""

import os
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._chain import Order, host_inputs


def read(path: str | os.PathLike[str]) -> npt.NDArray[Any]:
    """Gives (H, W) or (H, W, C) with red first: upright, in sRGB and at the file's own depth."""
    pixels = np.asarray(_core.read(path))
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels


def write(path: str | os.PathLike[str], image: object, *, order: Order = "rgb") -> None:
    """The extension picks the format. A failure leaves any old file whole."""
    _core.write(path, host_inputs(image, order=order))
