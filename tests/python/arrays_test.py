"""Chains on host arrays."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import warplight as wl


def test_a_chain_gives_opencvs_result(image: Any) -> None:
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    assert_array_equal(wl.Chain("gray | median size=5")(image), cv2.medianBlur(gray, 5))
    assert_array_equal(wl.Chain("gray")(image[..., ::-1], order="bgr"), gray)
    hsv = wl.Chain("convert code=rgb2hsv")(image, order="bgr")
    assert_array_equal(hsv, cv2.cvtColor(image, cv2.COLOR_BGR2HSV))
    against = wl.Chain("convert code=rgb2hsv | difference image=@hsv")
    assert not against(image, hsv=hsv, order="bgr").any()
    logo = wl.Chain("convert code=yuv2rgb_nv12 | min value=0 | add image=@logo")
    assert_array_equal(logo(np.zeros((72, 64), np.uint8), logo=image, order="bgr"), image)


def test_any_strides_byte_order_and_alignment_will_do(image: Any) -> None:
    deep = image.astype(np.uint16) * 257
    unaligned = np.frombuffer(b"\0" + deep.tobytes(), np.uint16, offset=1).reshape(deep.shape)
    repeated = np.broadcast_to(deep[0], deep.shape)
    for array in (
        deep[::-2, 3:, ::-1],
        np.asfortranarray(deep),
        deep.astype(">u2"),
        unaligned,
        repeated,
    ):
        assert_array_equal(wl.Chain("invert")(array), 65535 - array)


def test_a_result_keeps_its_layout_and_its_batch(image: Any) -> None:
    invert, gray = wl.Chain("invert"), wl.Chain("gray")
    planes = image.transpose(2, 0, 1).copy()
    for array in (image[..., 0], image[..., :1], planes, np.stack([image, ~image]), planes[None]):
        assert_array_equal(invert(array), ~array, strict=True)
    assert_array_equal(invert(image, layout="chw"), ~planes)
    assert_array_equal(gray(planes), gray(image)[None], strict=True)
    assert_array_equal(gray(planes[..., :3], input_layout="chw")[0], gray(image)[:, :3])
    assert invert(image[None][:0]).shape == (0, 48, 64, 3)


def test_floats_have_a_white_of_one(image: Any) -> None:
    for dtype in (np.float16, np.float32):
        floats = (image / 255).astype(dtype)
        assert wl.Chain("invert")(floats).dtype == dtype
        assert_allclose(wl.Chain("invert")(floats), 1 - floats, atol=1e-3)
        assert_allclose(wl.Chain("")(image, dtype=dtype), floats, atol=1e-3)
    assert_array_equal(wl.Chain("")(image, dtype="uint16"), image.astype(np.uint16) * 257)


def test_out_may_be_a_part_of_an_array_or_the_input(image: Any) -> None:
    canvas = np.zeros((60, 70, 3), np.uint8)
    part = canvas[5:53, 2:66]
    assert wl.Chain("invert")(image, out=part) is part
    assert_array_equal(canvas, np.pad(~image, ((5, 7), (2, 4), (0, 0))))
    batch = np.stack([image, ~image])
    expected = batch[:, :, ::-1].copy()
    assert_array_equal(wl.Chain("flip axis=horizontal")(batch, out=batch), expected)


def test_named_images_are_new_in_every_call(image: Any) -> None:
    chain = wl.Chain("difference image=@golden")
    for golden in (image[::-1], image[:, ::-1]):
        expected = cv2.absdiff(image, golden.copy())
        assert_array_equal(chain(image, golden=golden), expected)
        assert_array_equal(chain(image[None], images={"Golden": golden})[0], expected)


def test_a_mask_may_be_of_bools(image: Any) -> None:
    light = image[..., 0] > 100
    result = wl.Chain("invert mask=@light")(image, light=light)
    assert_array_equal(result, np.where(light[..., None], ~image, image))


def test_measurements_are_arrays(image: Any) -> None:
    chain = wl.Chain("measure as=all | gray | threshold level=230 | components")
    mask, tables = chain.measure(image)
    assert tables["all"]["channel"].tolist() == ["red", "green", "blue"]
    assert_allclose(tables["all"]["mean"], image.mean((0, 1)))
    areas = cv2.connectedComponentsWithStats(mask)[2][1:, cv2.CC_STAT_AREA]
    assert sorted(tables["components"]["area"]) == sorted(areas) != []
    rows = chain.measure(np.stack([0 * image, image])).tables["components"]
    assert rows["image"].tolist() == [1] * len(areas)


def test_a_parameter_changes_and_a_wrong_one_changes_nothing(image: Any) -> None:
    chain = wl.Chain("add value=1 as=lift | convolve kernel=1 | add value=0")
    chain.set("lift.value", 0)
    chain.set("convolve.kernel", np.array([[0, 0, 1.125]]))
    chain.set("2.flip", True)
    chain.set("3.value", 2.125)
    text = 'add value=0 as=lift | convolve kernel="0,0,1.125" flip=true | add value=2.125'
    for name, value, message in (
        ("add.value", "1", "several steps"),
        ("blur.sigma", "1", "no step is"),
        ("1.valu", "1", "value"),
        ("1.value", "1e9", "65535"),
        ("1.value", "1 | invert", "not a number"),
        ("1", "1", "STEP.PARAMETER"),
    ):
        with pytest.raises(wl.Error, match=message):
            chain.set(name, value)
    assert str(chain) == str(wl.Chain(text)) == str(pickle.loads(pickle.dumps(chain)))
    assert_array_equal(chain(image), wl.Chain(text)(image))


def test_a_wrong_call_says_what_is_allowed(image: Any) -> None:
    chain: Any = wl.Chain("gray")
    frozen = np.zeros((48, 64), np.uint8)
    frozen.flags.writeable = False
    batch = np.stack([image[..., :1]] * 2)
    cases: list[tuple[Any, dict[str, Any], type[Exception], str]] = [
        (image / 255, {}, TypeError, "float64; give uint8, uint16, or float16 or float32"),
        (image.tolist(), {}, TypeError, "NumPy, PyTorch, CuPy or JAX"),
        (image[0, 0], {}, ValueError, r"shape \(3\); give \(H, W\)"),
        (np.zeros((9, 9, 9), np.uint8), {}, ValueError, "1 to 4 channels"),
        (np.zeros((9, 9, 2), np.float32), {}, ValueError, "each of them as a gray image"),
        (np.zeros((2, 9, 9), np.uint8), {}, ValueError, "two gray images"),
        (image[:0], {}, ValueError, "at least one pixel"),
        (image, {"backend": "gpu"}, ValueError, "auto, cuda, cpu or reference"),
        (image, {"order": "grb"}, ValueError, "rgb or bgr"),
        (image, {"dtype": np.int32}, TypeError, "int32; give uint8"),
        (image, {"stream": 0}, ValueError, "host memory"),
        (image, {"out": frozen}, ValueError, "read-only"),
        (image, {"out": image.copy()}, ValueError, "the result is 64×48 with 1 channel"),
        (batch, {"out": batch[::-1]}, ValueError, "overlaps"),
        (image, {"other": image}, ValueError, "reads no other"),
        (image, {"backnd": "cpu"}, TypeError, "backnd"),
    ]
    for array, arguments, error, message in cases:
        with pytest.raises(error, match=message):
            chain(array, **arguments)
    with pytest.raises(wl.Error, match="reads @previous"):
        wl.Chain("difference image=@previous")(image)
    with pytest.raises(wl.Error, match="column 8.*blur"):
        wl.Chain("gray | blurr")


def test_a_file_with_code_needs_trust(
    tmp_path: Path, image: Any, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    wl.write(tmp_path / "dark.png", image // 4)
    (tmp_path / "plain.chain").write_bytes(b"\xef\xbb\xbfsubtract image=dark.png\r\n")
    assert_array_equal(wl.Chain.load(tmp_path / "plain.chain")(image), image - image // 4)
    (tmp_path / "code.chain").write_text("code pixel='return 1 - p;'")
    with pytest.raises(wl.Error, match="has code in step 1"):
        wl.Chain.load(tmp_path / "code.chain")
    assert_array_equal(wl.Chain.load(tmp_path / "code.chain", trust=True)(image), ~image)


def test_a_call_lets_other_threads_run(image: Any) -> None:
    """With so long an interval, only a call that releases the GIL lets the other thread in."""
    chain, large = wl.Chain("median size=9"), np.tile(image, (3, 3, 1))
    out, started, ran = np.empty_like(large), threading.Event(), threading.Event()

    def other() -> None:
        started.wait()
        ran.set()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=other).start()
        started.set()
        for _ in range(200):
            if not ran.is_set():
                chain(large, out=out, backend="reference")
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_goes_on_with_its_parents_chain(image: Any) -> None:
    chain, large = wl.Chain("blur"), np.tile(image, (12, 12, 1))
    expected = chain(large, backend="cpu")
    worker = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(chain(large, backend="cpu"), expected), daemon=True
    )
    worker.start()
    worker.join(120)
    assert worker.exitcode == 0


def test_python_ends_cleanly_while_a_daemon_thread_is_in_a_call() -> None:
    script = """if True:
        import threading, time, numpy, warplight
        chain, image = warplight.Chain("blur"), numpy.zeros((99, 99), "uint8")
        def loop():
            while True:
                chain(image, backend="cpu")
        threading.Thread(target=loop, daemon=True).start()
        time.sleep(0.1)"""
    subprocess.run([sys.executable, "-B", "-c", script], check=True, timeout=120)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_is_told_what_it_cannot_write(image: Any, tmp_path: Path) -> None:
    wl.write(tmp_path / "parent.png", image)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(wl.read, [tmp_path / "parent.png"]).get(60), image)
        with pytest.raises(wl.BackendError, match="spawn"):
            pool.apply_async(wl.write, [tmp_path / "child.png", image]).get(60)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096


def test_a_hundred_thousand_calls_leak_nothing(image: Any) -> None:
    chain, small = wl.Chain("add image=@other | measure"), image[:4, :8].copy()

    def calls(count: int) -> tuple[int, int]:
        for i in range(count):
            chain(small, other=small, backend="cpu")
            if i % 20 == 0:
                chain.set("add.mix", i / count)
                chain.measure(small, other=small, backend="cpu")
                with pytest.raises(ValueError):
                    chain(small, other=small, out=image)
        return resident_bytes(), sys.getrefcount(small)

    before, after = calls(2000), calls(100_000)
    assert after[0] - before[0] < 1 << 20
    assert after[1] == before[1]


def test_a_chain_can_run_on_a_file_itself(image: Any, tmp_path: Path) -> None:
    path = tmp_path / "a.png"
    wl.write(path, image)
    assert_array_equal(wl.read(path, "develop kelvin=3000 | invert", backend="cpu"), 255 - image)
    with pytest.raises(wl.Error, match="gone"):
        wl.read(tmp_path / "gone.dng", "invert")
