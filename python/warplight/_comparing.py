"""Where a chain's result differs from another."""

import base64
import contextlib
import html
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

from . import _core
from ._chain import Backend, Chain, Order, as_chain, host_inputs
from ._frameworks import copy_of, on_host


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

    def _with(self, hint: str) -> "Comparison":
        verdict, _, rest = self._text.partition("\n")
        report = {**self.report, "account": [hint, *self.account]}
        return replace(self, report=report, _text=f"{verdict}\n{hint}\n{rest}")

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
    if isinstance(against, Mapping):
        raise TypeError("compare takes one function or array; only profile takes several")
    steps = as_chain(chain)
    name = getattr(against, "__name__", "yours").replace("<lambda>", "yours")
    theirs = against(copy_of(image)) if callable(against) else against
    if against is not None and theirs is None:
        raise TypeError(f"{name} returned None; it must return its result")

    def in_order(tried: Order) -> Comparison:
        return compared(steps, host_inputs(image, images, backend, tried), theirs, name, tolerance)

    comparison = in_order(order)
    if comparison.verdict != "differs" or theirs is None:
        return comparison
    numbers = on_host(theirs)
    if numbers.dtype.kind == "f" and numbers.max() > 16 and comparison.max_error > 255 * 8:
        return comparison._with(f"In floats 1 is white, and {name} reaches {numbers.max():.4g}.")
    with contextlib.suppress(_core.Error):
        if order == "rgb" and in_order("bgr").max_error < min(comparison.max_error / 4, 4):
            return comparison._with('The image seems to have blue first; give order="bgr".')
    return comparison


def compared(
    chain: Chain, inputs: _core.Inputs, theirs: object, name: str, tolerance: float | None
) -> Comparison:
    other = None if theirs is None else host_inputs(_as_image(on_host(theirs), name))
    report, text, heat_map, share = _core.compare(chain._native, inputs, other, name, tolerance)
    return Comparison(json.loads(report), text, heat_map, share)


def _as_image(array: npt.NDArray[Any], name: str) -> npt.NDArray[Any]:
    """NumPy's own arithmetic ends in 64 bits unasked."""
    if array.dtype == np.float64:
        return array.astype(np.float32)
    if array.dtype.kind != "i":
        return array
    if array.min() < 0 or array.max() > 255:
        raise TypeError(f"{name} gives {array.dtype}; give uint8, uint16 or floats")
    return array.astype(np.uint8)
