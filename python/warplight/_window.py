"""The editor, on an array."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from ._chain import Chain, Order, as_chain
from ._core import Error
from ._files import write


def show(image: object, chain: Chain | str = "", *, order: Order = "rgb") -> Chain:
    """Opens the window, waits until it is closed, and gives the chain as you left it."""
    steps = as_chain(chain)
    with tempfile.TemporaryDirectory(prefix="warplight-") as folder:
        picture, edited = Path(folder, "array.npy"), Path(folder, "array.npy.chain")
        write(picture, image, order=order)
        _run_program(picture, "--chain", str(steps))
        if not edited.exists():
            return steps
        try:
            return Chain.load(edited)
        except Error:
            # It has code, and only the program knows whether you typed or trusted that.
            _run_program("apply", picture, "--chain-file", edited, "--json", "-")
            return Chain.load(edited, trust=True)


def _run_program(*arguments: str | Path) -> None:
    program = shutil.which("warplight")
    if program is None:
        raise FileNotFoundError("the window is in the program warplight, which is not on PATH")
    done = subprocess.run([program, *arguments], capture_output=True, errors="replace", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip() or "the program ended unexpectedly")
