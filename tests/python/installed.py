"""Runs an installed package. Its argument, yes or no, says whether that has the kernels."""

import sys
from pathlib import Path

import numpy as np

import warplight as wl

package = Path(wl.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
ramp = np.array([[0, 100, 255]], np.uint8)
for text in ("invert", "code pixel='return 1 - p;'"):
    assert wl.Chain(text)(ramp).tolist() == [[255, 155, 0]], text
try:
    assert wl.Chain("invert")(ramp, backend="cuda").tolist() == [[255, 155, 0]]
    has_kernels = True
except wl.BackendError as error:
    has_kernels = "no CUDA kernels" not in str(error)
assert has_kernels == (sys.argv[1] == "yes")
print(f"{package} runs")
