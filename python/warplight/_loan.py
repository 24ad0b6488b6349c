"""Arrays that are lent to one call, in the order of their own libraries' streams."""

from typing import Any

from . import _core
from ._frameworks import DEFAULT_STREAM, HOST, framework_of


class Loan:
    __slots__ = ("_device", "_is_own_stream", "_kind", "_other_streams", "framework", "stream")

    def __init__(self, image: object, stream: object) -> None:
        self._kind = type(image)
        self.framework = framework = framework_of(image)
        self._device = device = framework.device(image)
        self._other_streams: tuple[int | None, ...] = ()
        if device == HOST and stream is not None:
            raise ValueError("stream is for a CUDA array, and the image is in host memory")
        own = DEFAULT_STREAM if device == HOST else framework.stream(device)
        self.stream = (own or DEFAULT_STREAM) if stream is None else _handle_of(stream)
        self._is_own_stream = own == self.stream

    def of(self, array: object) -> object:
        """What the native call takes. Its stream finds the array ready."""
        if self._is_own_stream and type(array) is self._kind:
            return self.framework.export(array, None)
        framework = framework_of(array)
        if self._device == HOST or framework.device(array) != self._device:
            return framework.export(array, None)
        self._other_streams += (framework.stream(self._device),)
        return framework.export(array, self.stream)

    def end(self) -> None:
        """The libraries may free or read their arrays at once, so their streams must wait."""
        for other in self._other_streams:
            if other is None:
                _core.wait_for_stream(self._device, self.stream)
            elif other != self.stream:
                _core.order_streams(self._device, self.stream, other)


def _handle_of(stream: Any) -> int:
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or handle < 0:
        raise TypeError("stream is no CUDA stream; give one of PyTorch or CuPy, or its handle")
    return handle or DEFAULT_STREAM
