"""Prints the table of calls from Python, beside PyTorch and OpenCV. It needs a GPU.

Each side starts from the same uint8 HWC array. wl.profile checks its result and takes its time.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

import warplight as wl

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def constants(values: Any) -> Any:
    return torch.tensor(values, dtype=torch.float32, device="cuda")


def letterbox() -> Callable[[Any], Any]:
    mean, std = constants(MEAN)[:, None, None], constants(STD)[:, None, None]

    def run(image: Any) -> Any:
        planes = image.permute(2, 0, 1)[None].float()
        small = functional.interpolate(planes, (360, 640), mode="bilinear")[0].round()
        return (functional.pad(small, (0, 0, 140, 140), value=114) / 255 - mean) / std

    return run


def exposed(stored: Any) -> Any:
    light = torch.where(stored > 0.04045, ((stored + 0.055) / 1.055) ** 2.4, stored / 12.92)
    light = light * 2**0.5
    return torch.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, light * 12.92)


def tones_in_planes(image: Any) -> Any:
    """It is spared putting its result back into HWC."""
    lit = exposed(image.permute(2, 0, 1).contiguous() / 255)
    gray = 0.299 * lit[0] + 0.587 * lit[1] + 0.114 * lit[2]
    vivid = ((gray + 1.3 * (lit - gray)).clamp(0, 1) * 255).round()
    return ((vivid / 255) ** (1 / 1.2) * 255).round().to(torch.uint8)


def tones_by_tables() -> Callable[[Any], Any]:
    """It is Warplight's own method, and spares the peer every power."""
    levels = constants(range(256)) / 255
    exposure, gamma = exposed(levels), (levels ** (1 / 1.2) * 255).round().to(torch.uint8)
    weights = constants([0.299, 0.587, 0.114])

    def run(image: Any) -> Any:
        lit = exposure[image.int()]
        gray = (lit * weights).sum(-1, keepdim=True)
        return gamma[((gray + 1.3 * (lit - gray)).clamp(0, 1) * 255).round().int()]

    return run


def tone_peers() -> dict[str, Any]:
    return {
        "`torch.compile`, to CHW": torch.compile(tones_in_planes),
        "`torch.compile`, by tables": torch.compile(tones_by_tables()),
    }


def blur() -> Callable[[Any], Any]:
    taps = constants(cv2.getGaussianKernel(19, 3).ravel()).expand(3, 1, 1, 19).contiguous()

    def run(image: Any) -> Any:
        planes = functional.pad(
            image.permute(2, 0, 1)[None].float().contiguous(), (9,) * 4, "reflect"
        )
        planes = functional.conv2d(functional.conv2d(planes, taps, groups=3), taps.mT, groups=3)
        return planes[0].round().to(torch.uint8).permute(1, 2, 0).contiguous()

    return run


def inspection(image: Any) -> Any:
    bright = cv2.threshold(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), 128, 255, cv2.THRESH_BINARY)[1]
    return cv2.resize(
        cv2.dilate(bright, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))), (640, 480)
    )


def row(work: str, image: Any, chain: wl.Chain, peers: dict[str, Any], **arguments: Any) -> None:
    calls = wl.profile(image, chain, against=peers, seconds=3, **arguments).calls
    ours = calls.pop("warplight").median_ms
    for name, timing in calls.items():
        if ours is None or timing.median_ms is None:
            raise SystemExit(f"{work}, {name}: {timing.comparison}")
        theirs = timing.median_ms
        print(f"| {work} | {ours:.3g} | {name} | {theirs:.3g} | {theirs / ours:.3g} |")


def warm_call_us(call: Callable[[], object]) -> float:
    """The calls follow one another at once, and the device finishes within each round's time."""
    rounds = []
    for _ in range(15):
        start = time.perf_counter()
        for _ in range(1000):
            call()
        torch.cuda.synchronize()
        rounds.append((time.perf_counter() - start) * 1000)
    return statistics.median(rounds)


def main() -> None:
    print(
        f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, OpenCV {cv2.__version__}\n"
    )
    large = wl.read("sample:6000x4000")
    on_gpu, hd = (
        torch.from_numpy(large).cuda(),
        torch.from_numpy(wl.read("sample:1920x1080")).cuda(),
    )
    print("| Work | Warplight, ms | Beside | ms | × as fast |\n|---|--:|---|--:|--:|")
    mean, std = (",".join(map(str, values)) for values in (MEAN, STD))
    prepare = wl.Chain(f"letterbox width=640 height=640 | standardize mean={mean} std={std}")
    row(
        "1080p to a normalised 640×640 CHW letterbox",
        hd,
        prepare,
        {"`torch.compile`": torch.compile(letterbox())},
        layout="chw",
        tolerance=5,
    )
    graded = wl.Chain("exposure stops=0.5 | saturation amount=1.3 | gamma value=1.2")
    row("Exposure, saturation and gamma", on_gpu, graded, tone_peers())
    row(
        "`blur sigma=3`",
        on_gpu,
        wl.Chain("blur sigma=3"),
        {"PyTorch": blur()},
    )
    row(
        "`inspection`, NumPy to NumPy",
        large,
        wl.Chain.preset("inspection"),
        {f"OpenCV on {cv2.getNumThreads()} threads": inspection},
    )

    small = torch.from_numpy(np.ascontiguousarray(large[:64, :64])).cuda()
    print("\n| A warm call on a 64×64 CUDA tensor | µs |\n|---|--:|")
    for text in ("invert", "gray | blur sigma=2"):
        chain = wl.Chain(text)
        print(f"| `{text}` | {warm_call_us(partial(chain, small)):.1f} |".replace("y |", r"y \|"))
    print(f"| PyTorch's `255 - x` | {warm_call_us(lambda: 255 - small):.1f} |")


if __name__ == "__main__":
    main()
