"""Where a chain's result differs from another."""

import base64
import html
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

from . import _core
from ._chain import Backend, Chain, Order, as_chain, host_inputs
from ._frameworks import on_host


@dataclass(frozen=True, repr=False)
class Comparison:
    """Errors are in levels, of which white has 255 at any depth. Printing it gives the account."""

    report: dict[str, Any]
    """What `warplight compare --json` writes."""
    _text: str
    _heat_map: bytes
    _share_past_tolerance: float

    @property
    def verdict(self) -> Literal["identical", "within tolerance", "differs"]:
        verdict: Literal["identical", "within tolerance", "differs"] = self.report["verdict"]
        return verdict

    @property
    def max_error(self) -> float:
        return float(self.report["max_error"])

    @property
    def account(self) -> list[str]:
        """Sentences on which step or which slip explains the difference."""
        return list(self.report["account"])

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        page = f"<pre>{html.escape(repr(self))}</pre>"
        if not self._heat_map:
            return page
        return (
            f'{page}<figure><img alt="Where they differ" style="image-rendering: pixelated" '
            f'src="data:image/png;base64,{base64.b64encode(self._heat_map).decode()}">'
            "<figcaption>Black pixels agree, and the lightest differ most.</figcaption></figure>"
        )


def compare(
    image: object,
    chain: Chain | str,
    *,
    against: Any = None,
    tolerance: float | None = None,
    backend: Backend = "auto",
    order: Order = "rgb",
    images: Mapping[str, object] | None = None,
) -> Comparison:
    """Compares the chain's result with `against(image)`, or with an array.

    Any difference then counts, unless `tolerance` allows so many levels. Without `against`, it
    compares two backends step by step.
    """
    if tolerance is not None and not tolerance >= 0:
        raise ValueError("tolerance is a number of levels, from 0 up")
    # The function may change its argument.
    inputs = host_inputs(on_host(image).copy(), images, backend, order)
    name = getattr(against, "__name__", "yours").replace("<lambda>", "yours")
    theirs = against(image) if callable(against) else against
    if against is not None and theirs is None:
        raise TypeError(f"{name} returned None; it must return its result")
    return compared(as_chain(chain), inputs, theirs, name, tolerance)


def compared(
    chain: Chain, inputs: _core.Inputs, theirs: object, name: str, tolerance: float | None
) -> Comparison:
    other = None if theirs is None else host_inputs(_as_image(on_host(theirs)))
    report, text, heat_map, share = _core.compare(chain._native, inputs, other, name, tolerance)
    return Comparison(json.loads(report), text, heat_map, share)


def _as_image(array: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """NumPy's own arithmetic ends in these two types unasked."""
    if array.dtype in (np.float64, np.bool_):
        return array.astype(np.float32)
    return array
