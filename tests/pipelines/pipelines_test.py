"""Runs each chain of examples/pipelines against the OpenCV program beside it.

python3 pipelines_test.py PROGRAM BACKEND, with examples/pipelines on PYTHONPATH.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import made_images
from results import Image, Measured, Result, Row

SKIPPED = 77
BACKEND_FAILED = 3


@dataclass(frozen=True)
class Tolerance:
    levels: float = 0
    deep: float = 0  # As a share of white, in float.
    stray_share: float = 0


def opencv_rounds_places() -> bool:
    """Later versions place a linear warp exactly, and no longer to 1/32 of a pixel."""
    ramp = np.array([[0, 255, 0]] * 3, np.uint8)
    nudged = cv2.warpAffine(ramp, np.array([[1, 0, 0.01], [0, 1, 0]]), (3, 3))
    return bool(nudged[1, 1] == ramp[1, 1])


class Checker:
    def __init__(self, program: str, backend: str, folder: Path) -> None:
        self.program = program
        self.backend = backend
        self.folder = folder
        listed = json.loads(self.call("ops", "--json", "-"))["operations"]
        self.declared = {entry["name"]: Tolerance(**entry["tolerance"]) for entry in listed}

    def call(self, *arguments: str | Path) -> str:
        done = subprocess.run(
            [self.program, *arguments], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise AssertionError(f"{arguments}: {done.stderr}")
        return done.stdout

    def apply(self, image: Path, output: str, *chain: str | Path) -> list[list[Row]]:
        """Returns the tables of the last frame."""
        report = self.call(
            "apply",
            image,
            *chain,
            "--backend",
            self.backend,
            "-o",
            self.folder / output,
            "--json",
            "-",
        )
        tables = json.loads(report)["measurements"]
        return [table["rows"] for table in tables if table.get("frame") == tables[-1].get("frame")]

    def tolerance(self, operation: str, picture: Image) -> Tolerance:
        """The step's own, unless OpenCV is known to be less exact than that."""
        if operation == "blur" and picture.dtype == np.uint8:
            return Tolerance(levels=2)  # It rounds its taps to 1/256.
        if operation == "mask-polygon":
            return Tolerance(stray_share=0.001)  # fillPoly also fills the outline.
        if operation in ("perspective", "undistort") and not opencv_rounds_places():
            steepest = max(np.abs(np.diff(picture.astype(int), axis=axis)).max() for axis in (0, 1))
            return Tolerance(levels=1 + np.ceil(steepest / 32), stray_share=0.001)
        if operation in ("normalize", "distance"):
            return Tolerance(levels=1, deep=1e-4)  # Its loops round in their own order.
        return self.declared[operation]

    def check_steps(self, pipeline: str, images: dict[str, Image], expected: list[Result]) -> None:
        """Runs each step alone, on OpenCV's results for the steps that it reads."""
        lines = (self.folder / f"{pipeline}.chain").read_text(encoding="utf-8").splitlines()
        steps = [line for line in lines if not line.startswith("#")]
        named = {"source": images["image"], **images}
        picture = images["image"]
        for number, (step, result) in enumerate(zip(steps, expected, strict=True), 1):
            operation = step.split()[0]
            start, name = (re.search(rf" {key}=@?(\w+)", step) for key in ("from", "as"))
            given = named[start[1]] if start else picture
            alone = re.sub(r" (from|as)=\S+", "", step)
            for read in re.findall(r"@(\w+)", alone):
                np.save(self.folder / f"{read}.npy", named[read])
            alone = re.sub(r"=@(\w+)", rf"={self.folder}/\1.npy", alone)
            alone = re.sub(r"=(\w+\.png)", rf"={self.folder}/\1", alone)
            if operation.startswith("mask-"):
                alone += " as=shape | invert from=@shape | invert"
            np.save(self.folder / "given.npy", given)
            tables = self.apply(self.folder / "given.npy", "result.npy", "--chain", alone)
            where = f"{pipeline}, step {number} ({operation})"
            truth = picture_of(result)
            check_picture(
                np.load(self.folder / "result.npy"), truth, self.tolerance(operation, given), where
            )
            if isinstance(result, Measured):
                check_rows(tables[0], result.rows, where)
            if name:
                named[name[1]] = truth
            if not operation.startswith("mask-"):
                picture = truth

    def check_whole(self, pipeline: str, source: Path, expected: list[Result]) -> None:
        """A threshold can turn a level's difference into black and white, in a few pixels."""
        tables = self.apply(source, "whole.raw", "--chain-file", self.folder / f"{pipeline}.chain")
        truth = picture_of(expected[-1])
        last = np.fromfile(self.folder / "whole.raw", truth.dtype)[-truth.size :].reshape(
            truth.shape
        )
        check_picture(last, truth, Tolerance(levels=5, deep=0.02, stray_share=0.005), pipeline)
        counts = [len(result.rows) for result in expected if isinstance(result, Measured)]
        if [len(rows) for rows in tables] != counts or 0 in counts:
            raise AssertionError(f"{pipeline}: {[len(rows) for rows in tables]} rows, not {counts}")


def picture_of(result: Result) -> Image:
    return result.picture if isinstance(result, Measured) else result


def check_picture(actual: Image, truth: Image, tolerance: Tolerance, where: str) -> None:
    if (actual.shape, actual.dtype) != (truth.shape, truth.dtype):
        raise AssertionError(
            f"{where}: {actual.shape} {actual.dtype}, not {truth.shape} {truth.dtype}"
        )
    if truth.min() == truth.max():
        raise AssertionError(f"{where}: a flat result tests nothing")
    errors = np.abs(actual.astype(np.float64) - truth)
    bound = tolerance.levels if truth.dtype == np.uint8 else tolerance.deep
    share = np.mean(~(errors <= bound))
    print(f"{where}: off by up to {errors.max():.3g}, and past {bound:g} in {share:.4%}")
    if share > tolerance.stray_share:
        raise AssertionError(f"{where} is past {tolerance}")


def check_rows(actual: list[Row], truth: list[Row], where: str) -> None:
    """OpenCV numbers blobs in an order of its own."""
    columns = list(truth[0])
    tables = [[[row[column] for column in columns] for row in rows] for rows in (actual, truth)]
    ours, theirs = (sorted(table) if "area" in columns else table for table in tables)
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, err_msg=where)


def main(program: str, backend: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trial = [program, "apply", "sample:8x8", "--chain", "", "--json", "-", "--backend", backend]
        lacks_gpu = (
            subprocess.run(trial, capture_output=True, check=False).returncode == BACKEND_FAILED
        )
        if lacks_gpu and not os.environ.get("WARPLIGHT_REQUIRE_GPU"):
            return SKIPPED
        checker = Checker(program, backend, folder)
        inputs = made_images.inputs()
        if set(inputs) != {chain.stem for chain in made_images.HERE.glob("*.chain")}:
            raise AssertionError("each chain needs its made images")
        for pipeline, images in inputs.items():
            expected = list(importlib.import_module(pipeline).run(**images))
            source = made_images.write(folder, pipeline, images)
            checker.check_steps(pipeline, images, expected)
            checker.check_whole(pipeline, source, expected)
    print(f"{len(inputs)} pipelines on {backend} equal OpenCV {cv2.__version__}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
