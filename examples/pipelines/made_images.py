"""Draws a 1920×1080 input for each pipeline.

python3 made_images.py FOLDER copies the chains there, and puts NAME.png beside each NAME.chain,
with any other image that it reads. Motion detection also gets its two frames as one raw file.
"""

import shutil
import sys
from pathlib import Path

import cv2
import numpy as np

from results import Image

WIDTH, HEIGHT = 1920, 1080
HERE = Path(__file__).parent


def ground(colour: tuple[int, int, int]) -> Image:
    return np.full((HEIGHT, WIDTH, 3), colour, np.uint8)


def light(darkest: float) -> Image:
    """From 1 left of the middle down to `darkest` in the furthest corner."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    away = (x - 700) ** 2 + (y - 400) ** 2
    shares: Image = 1 - (1 - darkest) * away / away.max()
    return shares[..., None]


def taken(scene: Image, seed: int) -> Image:
    """As a camera would give it: a little soft, and with noise."""
    soft = cv2.GaussianBlur(scene.astype(np.float32), (0, 0), 0.8)
    noisy = soft + np.random.default_rng(seed).normal(0, 2.5, scene.shape)
    samples: Image = np.clip(np.rint(noisy), 0, 255).astype(np.uint8)
    return samples


def page() -> Image:
    sheet = ground((235, 230, 218))
    for line in range(20):
        text = (
            f"{line + 1}. Pack my box with five dozen liquor jugs, and weigh {37 * line} of them."
        )
        cv2.putText(
            sheet, text, (90, 90 + 48 * line), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (30, 30, 40), 3
        )
    return sheet


def page_on_desk() -> Image:
    upright = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]], np.float32)
    corners = np.array([[610, 90], [1330, 140], [1420, 1010], [500, 960]], np.float32)
    matrix = cv2.getPerspectiveTransform(upright, corners)
    desk: Image = cv2.warpPerspective(page(), matrix, (WIDTH, HEIGHT), borderValue=(90, 60, 40))
    return desk


def beads(moved: int = 0) -> Image:
    """Discs of several colours. Every third touches a neighbour, and every tenth can move."""
    colours = [(70, 200, 80), (230, 150, 120), (240, 220, 90), (150, 180, 250)]
    scene = ground((28, 30, 36))
    random = np.random.default_rng(7)
    for index in range(112):
        x = 110 + 130 * (index % 14) + int(random.integers(-15, 15))
        y = 90 + 128 * (index // 14) + int(random.integers(-15, 15))
        x += moved if index % 10 == 0 else 0
        radius = int(random.integers(19, 27))
        for offset in (0, 2 * radius - 2) if index % 3 == 0 else (0,):
            cv2.circle(scene, (x + offset, y), radius, colours[index % 4], cv2.FILLED)
    return scene


def board(faults: int) -> Image:
    scene = ground((20, 90, 50))
    for x in range(60, WIDTH, 60):
        cv2.line(scene, (x, 0), (x, HEIGHT), (200, 160, 80), 7)
        for y in range(45 + x % 120, HEIGHT, 150):
            cv2.circle(scene, (x, y), 16, (215, 215, 220), cv2.FILLED)
    for fault in range(faults):
        cv2.circle(
            scene, (210 + 240 * fault, 180 + 110 * fault), 5 + fault, (240, 230, 200), cv2.FILLED
        )
    return scene


def road() -> Image:
    scene = ground((70, 110, 60))
    scene[:600] = (140, 180, 235)
    cv2.fillPoly(
        scene, [np.array([[0, HEIGHT], [900, 600], [1020, 600], [WIDTH, HEIGHT]])], (75, 75, 80)
    )
    for near, far, colour in ((480, 935, (240, 210, 70)), (1440, 985, (245, 245, 245))):
        cv2.line(scene, (near, HEIGHT), (far, 610), colour, 12)
    return scene


def inputs() -> dict[str, dict[str, Image]]:
    """By pipeline, and then by the name of its program's argument."""
    dark = taken(ground((12, 11, 14)), 1)
    flat = taken(ground((240, 235, 225)) * light(0.45), 2)
    shaded = taken(page() * light(0.4), 3)
    discs = taken(beads(), 4)
    return {
        "ocr_clean_up": {"image": shaded},
        "flat_field": {"image": taken(page() * light(0.45) + dark, 5), "dark": dark, "flat": flat},
        "difference_of_gaussians": {"image": discs},
        "golden_image": {"image": taken(board(7), 6), "golden": taken(board(0), 7)},
        "blob_counting": {"image": discs},
        "lane_edges": {"image": taken(road(), 8)},
        "document_scan": {"image": taken(page_on_desk() * light(0.6), 9)},
        "detector_input": {"image": taken(road(), 10)},
        "motion_detection": {"image": taken(beads(moved=24), 11), "previous": discs},
        "shadow_removal": {"image": shaded},
        "hsv_segmentation": {"image": discs},
        "lens_undistortion": {"image": taken(board(0), 12)},
    }


def write(folder: Path, pipeline: str, images: dict[str, Image]) -> Path:
    """Writes one pipeline's chain and images, and returns the file to run it on."""
    if folder.resolve() != HERE.resolve():
        shutil.copy(HERE / f"{pipeline}.chain", folder)
    for name, image in images.items():
        path = folder / f"{pipeline if name == 'image' else name}.png"
        cv2.imwrite(str(path), cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    if "previous" not in images:
        return folder / f"{pipeline}.png"
    frames = folder / f"{pipeline}_{WIDTH}x{HEIGHT}_rgb24.raw"
    frames.write_bytes(images["previous"].tobytes() + images["image"].tobytes())
    return frames


def main(arguments: list[str]) -> None:
    if len(arguments) != 1:
        sys.exit(__doc__)
    folder = Path(arguments[0])
    folder.mkdir(parents=True, exist_ok=True)
    for pipeline, images in inputs().items():
        print(write(folder, pipeline, images))


if __name__ == "__main__":
    main(sys.argv[1:])
