"""compare, profile, show and the manual's examples."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest

import warplight as wl

ROOT = Path(__file__).parents[2]


def test_compare_names_a_slip(image: Any) -> None:
    assert wl.compare(image, "invert", against=np.invert).verdict == "identical"
    swapped = wl.compare(image, "invert", against=lambda own: ~own[..., ::-1])
    assert swapped.verdict == "differs"
    assert "red and blue" in " ".join(swapped.account).lower()
    assert swapped.account[0] in str(swapped) and "data:image/png" in swapped._repr_html_()
    near = wl.compare(image, "", against=image | 1, tolerance=1)
    assert (near.verdict, near.max_error) == ("within tolerance", 1)


def test_compare_takes_blue_first_planes_and_a_function_that_works_in_place(image: Any) -> None:
    def gray(own: Any) -> Any:
        return cv2.cvtColor(own, cv2.COLOR_BGR2GRAY)

    assert wl.compare(image, "gray", against=gray, order="bgr").verdict == "identical"
    assert wl.compare(image, "invert", against=np.invert, order="bgr").verdict == "identical"
    assert wl.compare(image.transpose(2, 0, 1), "invert", against=np.invert).max_error == 0
    before = image.copy()
    assert wl.compare(image, "invert", against=lambda own: np.invert(own, own)).max_error == 0
    np.testing.assert_array_equal(image, before)
    assert 'order="bgr"' in str(wl.compare(image, "gray", against=gray))
    assert "1 is white" in wl.compare(image, "", against=image.astype(float)).account[0]


def test_compare_follows_two_backends_through_named_images(image: Any) -> None:
    chain = "blur from=@other as=soft | difference image=@soft from=@source | add image=@other"
    comparison = wl.compare(image, chain, images={"other": image[::-1]})
    assert comparison.verdict != "differs"
    assert [step["name"] for step in comparison.report["steps"]] == ["blur", "difference", "add"]


def test_profile_times_only_what_is_right(image: Any) -> None:
    against: dict[str, Any] = {"<b>mine": np.invert, "wrong": np.copy}
    profile = wl.profile(image, "invert", against=against, seconds=0.2)
    assert [timing.samples >= 5 for timing in profile.calls.values()] == [True, True, False]
    assert profile.calls["wrong"].median_ms is None
    assert "not timed" in str(profile) and profile.report["chain"] == "invert"
    assert "&lt;b&gt;mine" in profile._repr_html_() and "<b>" not in profile._repr_html_()
    specks = wl.profile(image[..., 0], "threshold level=253", against=np.zeros_like, seconds=0.1)
    assert specks.calls["yours"].median_ms is None
    with pytest.raises(ValueError, match="leave its argument"):
        wl.profile(image, "invert", against=lambda own: np.invert(own, own), seconds=0.1)


def test_show_gives_the_window_the_picture_and_takes_its_edit_back(
    image: Any, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="not on PATH"):
        wl.show(image)
    window = tmp_path / "warplight"
    window.write_text(f'#!/bin/sh\n/bin/cp "$1" {tmp_path}\necho "$3 invert" >"$1.chain"\n')
    window.chmod(0o755)
    assert str(wl.show(image, "gray", order="bgr")) == "gray\ninvert\n"
    np.testing.assert_array_equal(np.load(tmp_path / "array.npy"), image[..., ::-1])


def examples(language: str) -> list[str]:
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_manuals_examples_run(capsys: pytest.CaptureFixture[str]) -> None:
    exec("".join(code for code in examples("python") if "Needs a GPU" not in code), {})
    assert "border" in capsys.readouterr().out


@pytest.mark.usefixtures("torch")
def test_the_manuals_examples_run_on_a_gpu() -> None:
    names: dict[str, Any] = {}
    exec("".join(examples("python")), names)
    assert names["batch"].is_cuda


def test_the_manuals_cpp_compiles() -> None:
    (code,) = examples("cpp")
    compiler = [os.environ.get("CXX", "c++"), "-std=c++17", "-Wall", "-Werror", "-fsyntax-only"]
    subprocess.run([*compiler, f"-I{ROOT}/include", "-xc++", "-"], input=code.encode(), check=True)
