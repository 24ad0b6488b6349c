"""A chain's time, beside that of the caller's own functions."""

import html
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._chain import Backend, Chain, Layout, Order, as_chain, host_inputs
from ._comparing import Comparison, compared
from ._frameworks import copy_of, device_of, on_host

OURS = "warplight"
_STRAY_SHARE = 0.01  # A threshold turns a level's difference into black and white, in a few pixels.


@dataclass(frozen=True)
class Timing:
    """One function, called from Python on the image. A wrong result has no time."""

    comparison: Comparison
    median_ms: float | None = None
    uncertainty_ms: float | None = None
    samples: int = 0


@dataclass(frozen=True, repr=False)
class Profile:
    """Printing it gives its tables."""

    calls: dict[str, Timing]
    """The chain's under "warplight", and then the caller's."""
    report: dict[str, Any]
    """What `warplight profile --json` writes."""
    _text: str

    @property
    def verdict(self) -> str:
        return str(self.report["verdict"])

    def _remark(self, name: str) -> str:
        timing, ours = self.calls[name], self.calls[OURS].median_ms
        if timing.median_ms is None or ours is None:
            return f"not timed. {repr(timing.comparison).splitlines()[0]}"
        time = f"{timing.median_ms:.3g} ± {timing.uncertainty_ms:.1g} ms"
        if name == OURS:
            return time
        error = timing.comparison.max_error
        agreement = f"up to {error:.3g} of 255 levels off" if error else "identical"
        return f"{time}, {timing.median_ms / ours:.3g} times as long, {agreement}"

    def __repr__(self) -> str:
        width = max(map(len, self.calls))
        rows = "".join(f"  {name:{width}}  {self._remark(name)}\n" for name in self.calls)
        return f"A call from Python, on this array:\n{rows}\n{self._text.rstrip()}"

    def _repr_html_(self) -> str:
        longest = max(timing.median_ms or 0 for timing in self.calls.values()) or 1
        rows = "".join(
            f'<tr><th>{html.escape(name)}</th><td style="width: 20em"><div style="height: 1em; '
            f"width: {(timing.median_ms or 0) / longest:.1%}; "
            f'background: {"#e8912d" if name == OURS else "#4a90d9"}"></div></td>'
            f'<td style="text-align: left">{html.escape(self._remark(name))}</td></tr>'
            for name, timing in self.calls.items()
        )
        return (
            f"<table><caption>A call from Python, on this array</caption>{rows}</table>"
            f"<pre>{html.escape(self._text)}</pre>"
        )


def profile(
    image: object,
    chain: Chain | str,
    *,
    against: Mapping[str, Callable[[Any], Any]] | Callable[[Any], Any] | None = None,
    tolerance: float = 2,
    backend: Backend = "auto",
    order: Order = "rgb",
    layout: Layout | None = None,
    images: Mapping[str, object] | None = None,
    seconds: float = 5,
) -> Profile:
    """Profiles the chain, and times it and each function of `against` alike, on the same array.

    A function's result is wrong if over 1% of its pixels are more than `tolerance` levels off,
    or in a sparse result over a quarter as many as are not its background.
    """
    steps = as_chain(chain)
    if not (against is None or callable(against) or isinstance(against, Mapping)):
        raise TypeError("against is what to time; give a function, or several by name")
    theirs = {"yours": against} if callable(against) else dict(against or {})
    if OURS in theirs:
        raise ValueError(f'"{OURS}" names the chain itself; give your function another name')
    original, image = on_host(image), copy_of(image)
    inputs = host_inputs(original, images, backend, order)
    budget_ms = 1000 * seconds / 2
    report, text = _core.profile(steps._native, inputs, budget_ms)

    def ours(array: object) -> object:
        return steps(array, backend=backend, order=order, layout=layout, images=images)

    expected = on_host(ours(image))
    # A sparse result, such as edges, must not pass for a blank one.
    stray_share = min(_STRAY_SHARE, float(np.mean(expected != np.median(expected))) / 4)

    def timing(name: str, function: Callable[[Any], Any]) -> Timing:
        def call() -> None:
            result = function(image)
            if hasattr(result, "block_until_ready"):
                result.block_until_ready()

        def check() -> tuple[Comparison, int]:
            result = function(image)
            if result is None or not np.array_equal(on_host(image), original, equal_nan=True):
                raise ValueError(f"{name} must return its result, and leave its argument as it is")
            comparison = compared(steps, inputs, result, name, tolerance)
            return comparison, max(device_of(image), device_of(result))

        comparison, device = check()
        if comparison._share_past_tolerance > stray_share:
            return Timing(comparison)
        figures = _core.time_call(call, device, budget_ms / (len(theirs) + 1))
        comparison = check()[0]
        is_wrong = comparison._share_past_tolerance > stray_share
        return Timing(comparison) if is_wrong else Timing(comparison, *figures)

    calls = {name: timing(name, function) for name, function in {OURS: ours, **theirs}.items()}
    return Profile(calls, json.loads(report), text)
