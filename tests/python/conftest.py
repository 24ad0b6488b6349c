import importlib
import os
from typing import Any

import numpy as np
import pytest

import warplight as wl


def skip_without_gpu(reason: str) -> None:
    if os.environ.get("WARPLIGHT_REQUIRE_GPU"):
        pytest.fail(reason)
    pytest.skip(reason)


def on_gpu(library: str) -> Any:
    try:
        wl.Chain("")(np.zeros((1, 1), np.uint8), backend="cuda")
        return importlib.import_module(library)
    except (wl.BackendError, ImportError) as error:
        skip_without_gpu(str(error))


@pytest.fixture
def image() -> Any:
    return np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8)


@pytest.fixture
def torch() -> Any:
    return on_gpu("torch")


@pytest.fixture
def cupy() -> Any:
    return on_gpu("cupy")


@pytest.fixture
def jax(monkeypatch: pytest.MonkeyPatch) -> Any:
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return on_gpu("jax")
