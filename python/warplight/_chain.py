"""A chain, and its calls."""

import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
import numpy.typing as npt

from . import _core
from ._frameworks import framework_of, on_host
from ._loan import Loan
from ._tables import arrays_of

Array = TypeVar("Array")
Backend = Literal["auto", "cuda", "cpu", "reference"]
Order = Literal["rgb", "bgr"]
Layout = Literal["hwc", "chw"]


class Measured(NamedTuple):
    """A result, and a structured NumPy array for each step that measures."""

    image: Any
    tables: dict[str, npt.NDArray[Any]]


class Chain:
    """Steps in Warplight's text, such as "gray | blur sigma=2".

    Threads may share one. It keeps its plans and its working memory, so keep it between calls.
    """

    def __init__(self, text: str) -> None:
        """Any code in the text runs, as if it had been typed."""
        if not isinstance(text, str):
            raise TypeError("give a chain's text, or use Chain.load for its file")
        self._native = _core.Chain(text)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> Self:
        """Raises Error if the file holds or names code, unless you trust that."""
        return cls._around(_core.Chain.load(path, trust))

    @classmethod
    def preset(cls, name: str) -> Self:
        return cls._around(_core.Chain.preset(name))

    @classmethod
    def _around(cls, native: _core.Chain) -> Self:
        chain = cls.__new__(cls)
        chain._native = native
        return chain

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"Chain({str(self).rstrip()!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)

    def set(self, parameter: str, value: npt.ArrayLike | os.PathLike[str]) -> None:
        """Changes STEP.PARAMETER, where STEP is a number from 1, an operation or a step's `as`."""
        self._native.set(parameter, _as_typed(value))

    def __call__(
        self,
        image: Array,
        /,
        *,
        backend: Backend = "auto",
        order: Order = "rgb",
        out: Array | None = None,
        stream: object = None,
        layout: Layout | None = None,
        input_layout: Layout | None = None,
        dtype: object = None,
        images: Mapping[str, object] | None = None,
        **named: object,
    ) -> Array:
        """Gives an array of the same kind, on the same device.

        image: (H, W), (H, W, C) or (C, H, W), or a batch of either of the last two.
        order: "bgr" if colour arrays have blue first, going in and coming out.
        out: where the result goes. It may have any strides and type, and may be the image.
        stream: where the work on a CUDA array is queued, in place of the current stream.
        layout, dtype: the result's, in place of the image's layout and the chain's depth.
        input_layout: for an image so small that its shape could be either.
        images, named: what the chain reads as @NAME.
        """
        result: Array = self._run(
            image, backend, order, out, stream, layout, input_layout, dtype, images, named
        )[0]
        return result

    def measure(
        self,
        image: object,
        /,
        *,
        backend: Backend = "auto",
        order: Order = "rgb",
        out: object = None,
        stream: object = None,
        layout: Layout | None = None,
        input_layout: Layout | None = None,
        dtype: object = None,
        images: Mapping[str, object] | None = None,
        **named: object,
    ) -> Measured:
        """The same call, with the tables too, each under its step's `as` or else its operation."""
        result, tables = self._run(
            image, backend, order, out, stream, layout, input_layout, dtype, images, named
        )
        return Measured(result, arrays_of(tables, is_batch=result.ndim == 4))

    def _run(
        self,
        image: Any,
        backend: str,
        order: str,
        out: Any,
        stream: object,
        layout: str | None,
        input_layout: str | None,
        dtype: object,
        images: Mapping[str, object] | None,
        named: dict[str, object],
    ) -> tuple[Any, list[list[_core.Table]]]:
        loan = Loan(image, stream)
        if images or named:
            named = {
                name: loan.of(_an_array(name, array))
                for name, array in {**(images or {}), **named}.items()
            }
        inputs = _core.Inputs(loan.of(image), named, backend, order, input_layout)
        if out is None:
            type_name = None if dtype is None else _type_name(dtype)
            out = loan.framework.empty(image, *inputs.result(self._native, layout, type_name))
        else:
            _check_out(out, dtype)
        try:
            return out, inputs.run(self._native, loan.of(out), layout, loan.stream)
        finally:
            loan.end()


def _an_array(name: str, value: object) -> object:
    if not hasattr(value, "__dlpack__"):
        raise TypeError(
            f"{name}= would be read as @{name}, so give an array, not {type(value).__name__}"
        )
    return value


def _type_name(dtype: Any) -> str:
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype).name)


def _check_out(out: Any, dtype: object) -> None:
    if not framework_of(out).can_be_written:
        raise TypeError("out cannot be changed; give an array of NumPy, PyTorch or CuPy, or none")
    if dtype is not None and _type_name(dtype) != _type_name(out.dtype):
        raise TypeError(f"out is {_type_name(out.dtype)}; give that dtype, or none")


def _as_typed(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    cells = on_host(value) if hasattr(value, "__dlpack__") else np.asarray(value)
    if cells.dtype == bool and cells.ndim == 0:
        return str(cells).lower()
    if cells.dtype.kind not in "biuf" or cells.ndim > 2:
        raise TypeError("give a number, a bool, text, a path, or one or two axes of numbers")
    rows = np.atleast_2d(cells).astype(float).tolist()
    return "; ".join(" ".join(repr(cell).removesuffix(".0") for cell in row) for row in rows)


def as_chain(chain: Chain | str) -> Chain:
    return chain if isinstance(chain, Chain) else Chain(chain)


def host_inputs(
    image: object,
    images: Mapping[str, object] | None = None,
    backend: str = "auto",
    order: str = "rgb",
    layout: str | None = None,
) -> _core.Inputs:
    def lend(array: object) -> object:
        pixels = on_host(array)
        return framework_of(pixels).export(pixels, None)

    lent = {name: lend(array) for name, array in (images or {}).items()}
    return _core.Inputs(lend(image), lent, backend, order, layout)
