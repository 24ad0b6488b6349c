"""How each kind of array is lent, made and ordered. None but NumPy is imported here."""

import copy
import sys
from typing import Any

import numpy as np
import numpy.typing as npt

HOST = -1
DEFAULT_STREAM = 1  # CUDA's and DLPack's handle for it.
_CUDA_DEVICE_TYPES = (2, 13)


class Framework:
    """Any library with DLPack and the array API, such as JAX. Its streams cannot be seen."""

    can_be_written = False

    def device(self, array: Any) -> int:
        kind, number = array.__dlpack_device__()
        return int(number) if kind in _CUDA_DEVICE_TYPES else HOST

    def stream(self, device: int) -> int | None:
        """The one that its own work is queued on now."""
        return None

    def export(self, array: Any, stream: int | None) -> object:
        """Once that stream gets there, the array is ready. None is the library's own stream."""
        return array.__dlpack__(stream=stream)

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        library = like.__array_namespace__()
        return library.empty(tuple(shape), dtype=getattr(library, dtype), device=like.device)

    def on_host(self, array: Any) -> npt.NDArray[Any]:
        return np.asarray(array)

    def copy(self, array: Any) -> Any:
        return copy.copy(array)


class NumPy(Framework):
    can_be_written = True

    def device(self, array: Any) -> int:
        return HOST

    def export(self, array: Any, stream: int | None) -> object:
        dtype = array.dtype
        if dtype.isnative and array.flags.aligned and dtype.kind != "b":
            return array
        usable = (
            array * np.uint8(255) if dtype.kind == "b" else array.astype(dtype.newbyteorder("="))
        )
        usable.flags.writeable = False  # Nothing that is written to it would reach the caller.
        return usable

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        return np.empty(shape, dtype)


class PyTorch(Framework):
    can_be_written = True

    def __init__(self) -> None:
        self.torch = sys.modules["torch"]
        self.to_dlpack = self.torch.utils.dlpack.to_dlpack

    def device(self, array: Any) -> int:
        return int(array.get_device()) if array.is_cuda else HOST

    def stream(self, device: int) -> int | None:
        # As Triton asks. The public way makes an object, which takes longer than a launch.
        return self.torch._C._cuda_getCurrentRawStream(device) or DEFAULT_STREAM

    def export(self, array: Any, stream: int | None) -> object:
        if array.requires_grad:
            raise TypeError("a chain has no gradient; give it tensor.detach()")
        if stream is not None:
            return array.__dlpack__(stream=stream)
        return self.to_dlpack(array)

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(self.torch, dtype))

    def on_host(self, array: Any) -> npt.NDArray[Any]:
        return np.asarray(array.detach().cpu())

    def copy(self, array: Any) -> Any:
        return array.clone()


class CuPy(Framework):
    can_be_written = True

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def stream(self, device: int) -> int | None:
        return self.cupy.cuda.get_current_stream(device).ptr or DEFAULT_STREAM

    def export(self, array: Any, stream: int | None) -> object:
        with array.device:
            return array.__dlpack__(stream=-1 if stream is None else stream)

    def empty(self, like: Any, shape: list[int], dtype: str) -> Any:
        with like.device:
            return self.cupy.empty(shape, dtype)

    def on_host(self, array: Any) -> npt.NDArray[Any]:
        return np.asarray(array.get())


_by_type: dict[type, Framework] = {}


def framework_of(array: object) -> Framework:
    kind = type(array)
    return _by_type.get(kind) or _by_type.setdefault(kind, _framework_for(kind))


def _framework_for(kind: type) -> Framework:
    known: dict[str, type[Framework]] = {"numpy": NumPy, "torch": PyTorch, "cupy": CuPy}
    if hasattr(kind, "__dlpack__"):
        for base in kind.__mro__:
            if framework := known.get(base.__module__.partition(".")[0]):
                return framework()
        if hasattr(kind, "__array_namespace__"):
            return Framework()
    raise TypeError(
        f"{kind.__name__} is no array; give one of NumPy, PyTorch, CuPy or JAX. "
        "numpy.asarray makes one of a list or a PIL image, and warplight.read of a file"
    )


def on_host(array: Any) -> npt.NDArray[Any]:
    return framework_of(array).on_host(array)


def copy_of(array: Any) -> Any:
    """For a function of the caller's, which may work in place."""
    return framework_of(array).copy(array)


def device_of(array: Any) -> int:
    return framework_of(array).device(array)
