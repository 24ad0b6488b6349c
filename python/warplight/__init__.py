"""Warplight's chains, on NumPy, PyTorch, CuPy and JAX arrays.

>>> result = Chain("gray | blur sigma=2")(image)
"""

from ._chain import Chain, Measured
from ._comparing import Comparison, compare
from ._core import BackendError, Error
from ._files import read, write
from ._profiling import Profile, Timing, profile
from ._window import show

__all__ = [
    "BackendError",
    "Chain",
    "Comparison",
    "Error",
    "Measured",
    "Profile",
    "Timing",
    "compare",
    "profile",
    "read",
    "show",
    "write",
]
