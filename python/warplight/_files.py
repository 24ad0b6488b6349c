"""Image files, as the program reads and writes them."""

import os
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core
from ._chain import Backend, Chain, Order, as_chain, host_inputs


def read(
    path: str | os.PathLike[str], chain: Chain | str | None = None, *, backend: Backend = "auto"
) -> npt.NDArray[Any]:
    """Gives (H, W) or (H, W, C) with red first: upright, in sRGB and at the file's own depth.

    A camera RAW is developed, to 16 bits. A chain runs on the file itself, so its develop gets a
    RAW's own values and its lens gets the EXIF. An array has neither.
    """
    if chain is None:
        pixels = np.asarray(_core.read(path))
    else:
        pixels = np.asarray(_core.read_through(path, as_chain(chain)._native, backend))
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels


def write(path: str | os.PathLike[str], image: object, *, order: Order = "rgb") -> None:
    """The extension picks the format. A failure leaves any old file whole."""
    _core.write(path, host_inputs(image, order=order))
