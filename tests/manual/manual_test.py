"""Holds the manual to the program: its commands and chains run, and its links lead somewhere.

WARPLIGHT_PROGRAM names the program. Commands that only build or install it are left to CI's own
use of them.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from made_dng import dng_of

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)```", re.DOTALL | re.MULTILINE)
RUNS_THE_PROGRAM = re.compile(r"^ *(warplight|scripts/run)\s", re.MULTILINE)


def blocks(page: Path, language: str) -> list[str]:
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for label, text in found if label == language]


def commands(page: Path) -> list[str]:
    return [
        block
        for block in blocks(page, "sh")
        if RUNS_THE_PROGRAM.search(block) or block.startswith("cd ")
    ]


def run(script: str, folder: Path, *arguments: str) -> None:
    own = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CACHE", "CONFIG", "DATA")}
    path = os.pathsep.join([str(HERE), str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", script, "manual", *arguments],
        cwd=folder,
        env=os.environ | own | {"PATH": path},
        stdin=subprocess.DEVNULL,
        check=True,
    )


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    """Has the files that the examples take to be the reader's own."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name in ("photos", "scripts", "shoot"):
        (tmp_path / name).mkdir()
    (tmp_path / "scripts/run").symlink_to(HERE / "warplight")
    (tmp_path / "scripts/test").symlink_to("/bin/true")  # It is what runs this test.
    run("warplight apply sample:640x480 --chain '' -o in.png", tmp_path)
    image = cv2.imread(str(tmp_path / "in.png"))
    gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    for name in ("photo.jpg", "street.jpg", "photos/a.jpg", "extra.tif", "texture.png"):
        cv2.imwrite(str(tmp_path / name), image)
    blurred = cv2.GaussianBlur(image.astype(np.float32), (13, 13), 2)
    cv2.imwrite(str(tmp_path / "mine.png"), blurred)
    for name in ("IMG_0001.DNG", "shoot/IMG_0002.DNG"):
        (tmp_path / name).write_bytes(dng_of(gray))
    np.pad(gray, ((0, 0), (0, 64))).tofile(tmp_path / "mine_640x480_gray_pitch704.bin")
    np.pad(gray.astype("<u2") * 257, ((0, 0), (0, 128))).tofile(tmp_path / "dump.bin")
    np.save(tmp_path / "places.npy", np.zeros((48, 64, 2), np.float32))
    (tmp_path / "film.cube").write_text("LUT_1D_SIZE 2\n0.1 0 0\n1 1 0.9\n")
    run("ffmpeg -v error -f lavfi -i testsrc=size=1920x1080 -frames:v 2 in.mp4", tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=os.path.basename)
def test_every_command_runs(page: Path, folder: Path) -> None:
    run("".join(commands(page)), folder)


def test_every_chain_runs(folder: Path) -> None:
    chains = [chain for page in PAGES for chain in blocks(page, "chain")]
    assert chains
    # Only a build with CUDA asks about the driver, and only such a build can read a kernel.
    if "\nDriver" not in subprocess.check_output([HERE / "warplight", "doctor"], text=True):
        chains = [chain for chain in chains if not chain.startswith("kernel ")]
    run('for chain; do warplight apply in.png --chain "$chain" -o out.npy; done', folder, *chains)


def anchors(page: Path) -> set[str]:
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=os.path.basename)
def test_every_link_leads_somewhere(page: Path) -> None:
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
