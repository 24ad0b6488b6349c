"""Chains on CUDA arrays. docs/building.md says how to run these under memcheck."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from arrays_test import resident_bytes
from numpy.testing import assert_array_equal

import warplight as wl

# Between them, these reach every kernel that reads the caller's memory.
CHAINS = """invert | exposure stops=1 / saturation amount=1.3 / gray / depth to=float
    / add image=@source / blur sigma=1 / blur sigma=3 / blur sigma=20 / blur width=5 / sharpen
    / box size=5 / box size=31 / convolve kernel='1 2 1; 0 1 0; 1 0 -2' / sobel / laplacian
    / median size=3 / median size=5 / median size=15 / bilateral / dilate size=3 / dilate size=21
    / erode size=41 shape=rect / dilate element='1 0 1' / adaptive-threshold / denoise / auto-levels
    / normalize / equalize / clahe / otsu / canny / distance / components / measure
    / resize scale=0.3 / resize scale=0.5 filter=linear / resize scale=1.7
    / dilate | resize scale=0.25 filter=linear / crop x=3 y=1 / flip / rotate degrees=90
    / rotate degrees=10 filter=linear / rotate degrees=10 / pad size=5 / split
    / letterbox width=48 height=48 | standardize / affine matrix='1 0.1 0.5; 0 1 0.5'
    / undistort coefficients='0.2 0 0 0' / convert code=rgb2lab / heal strokes=0.9,0.9"""


def random_array(shape: tuple[int, ...], dtype: Any) -> Any:
    noise = np.random.default_rng(2).integers(0, 256, shape, np.uint8)
    return wl.Chain("")(noise, dtype=dtype, backend="cpu")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_nothing_outside_a_tensor_is_touched(torch: Any, dtype: Any) -> None:
    """Each tensor ends where its allocation does. Widths of 16s are used where they lie."""
    chains = [wl.Chain(text) for text in CHAINS.split("/")]
    for channels, (width, offset) in itertools.product((1, 3, 4), ((80, 0), (77, 0), (80, 1))):
        host = random_array((37, width, channels), dtype)
        block = torch.from_numpy(np.concatenate([host.ravel()[:offset], host.ravel()])).cuda()
        tensor = block[offset:].view(host.shape)
        for chain in chains:
            expected = chain(host, backend="cuda")
            assert_array_equal(chain(tensor).cpu(), expected, f"{chain} on {host.shape}")


def test_any_layout_type_and_strides_will_do(torch: Any, image: Any) -> None:
    chain = wl.Chain("hue degrees=30 | blur | standardize")
    for host in (image, random_array(image.shape, np.float16)):
        tensor = torch.from_numpy(host).cuda()
        for arguments in ({}, {"layout": "chw"}, {"order": "bgr"}, {"dtype": np.float16}):
            call: Any = chain
            assert_array_equal(
                call(tensor, **arguments).cpu(),
                call(host, backend="cuda", **arguments),
                strict=True,
            )
        expected = chain(host[::2, 1:], backend="cuda")
        planes = tensor.permute(2, 0, 1).contiguous()[None, :, ::2, 1:].expand(2, -1, -1, -1)
        assert_array_equal(chain(planes)[1].permute(1, 2, 0).cpu(), expected)
    canvas = torch.zeros((60, 96, 3), dtype=torch.uint8, device="cuda")
    for left in (16, 17):
        wl.Chain("invert")(
            torch.from_numpy(image).cuda(), out=canvas.zero_()[2:50, left : left + 64]
        )
        assert_array_equal(canvas.cpu(), np.pad(~image, ((2, 10), (left, 32 - left), (0, 0))))
    tensor = torch.from_numpy(image).cuda()
    assert_array_equal(wl.Chain("flip axis=vertical")(tensor, out=tensor).cpu(), image[::-1])


def test_cupy_and_jax_get_their_own_arrays_back(
    cupy: Any, jax: Any, torch: Any, image: Any
) -> None:
    chain = wl.Chain("invert | min image=@other")
    other = torch.from_numpy(image).cuda()
    result = chain(cupy.asarray(image)[::-1], other=other)
    assert isinstance(result, cupy.ndarray)
    assert_array_equal(result.get(), np.minimum(~image[::-1], image))
    results = [chain(jax.numpy.asarray(image >> shift), other=other) for shift in range(3)]
    for shift, result in enumerate(results):
        assert isinstance(result, jax.Array) and result.device.platform == "gpu"
        assert_array_equal(result, np.minimum(~(image >> shift), image))
    assert_array_equal(wl.Chain("invert")(torch.from_numpy(image)), ~image)


@pytest.mark.parametrize("is_named", [False, True])
def test_work_is_ordered_with_the_callers_stream(torch: Any, is_named: bool) -> None:
    """Long work comes before the input is written, so a call out of order would miss that."""
    chain, side, named = (
        wl.Chain("median size=15 | invert"),
        torch.cuda.Stream(),
        torch.cuda.Stream(),
    )
    tensor = torch.zeros((2000, 2000), dtype=torch.uint8, device="cuda")
    busy = torch.ones((4096, 4096), device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        sums = []
        for level in range(1, 9):
            busy @ busy
            tensor.fill_(level)
            result = chain(tensor, stream=named if is_named else None)
            tensor.fill_(99)
            sums.append(result.sum())
        assert [int(one) for one in sums] == [(255 - level) * 4_000_000 for level in range(1, 9)]


def test_threads_share_a_chain_on_streams_of_their_own(torch: Any, cupy: Any) -> None:
    chain = wl.Chain("blur sigma=3 | median | add value=1")

    def work(level: int) -> bool:
        with cupy.cuda.Stream(non_blocking=True):
            flat = cupy.full((500, 701, 3), level, np.uint8)
            return all(bool((chain(flat) == level + 1).all()) for _ in range(50))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(40)))


def test_a_wrong_tensor_says_what_is_allowed(torch: Any, image: Any) -> None:
    chain: Any = wl.Chain("invert")
    tensor = torch.from_numpy(image).cuda()
    cases: list[tuple[Any, dict[str, Any], str]] = [
        (tensor.bfloat16(), {}, "bfloat16; give uint8"),
        (tensor.float().requires_grad_(), {}, "detach"),
        (tensor, {"backend": "cpu"}, "runs on the backend cuda"),
        (tensor, {"out": image}, "CUDA device 0 and the output in host memory"),
        (image, {"out": tensor}, "host memory and the output in CUDA device 0"),
        (tensor, {"stream": "mine"}, "no CUDA stream"),
    ]
    for array, arguments, message in cases:
        with pytest.raises((TypeError, ValueError), match=message):
            chain(array, **arguments)
    with torch.cuda.graph(torch.cuda.CUDAGraph()), pytest.raises(wl.Error, match="graph"):
        chain(tensor + 1)


def test_compare_and_profile_take_a_pytorch_function(torch: Any, image: Any) -> None:
    tensor = torch.from_numpy(image).cuda()
    assert wl.compare(tensor, "invert", against=torch.bitwise_not).verdict == "identical"
    profile = wl.profile(tensor, "invert", against={"torch": torch.bitwise_not}, seconds=0.3)
    assert all(timing.samples >= 5 for timing in profile.calls.values())


def test_a_hundred_thousand_calls_leak_nothing(torch: Any, image: Any) -> None:
    chain, tensor = wl.Chain("gray | blur"), torch.from_numpy(image).cuda()[:, 1:]

    def calls(count: int) -> tuple[int, int]:
        for _ in range(count):
            chain(tensor)
        torch.cuda.synchronize()
        return resident_bytes(), torch.cuda.memory_allocated()

    before, after = calls(5000), calls(100_000)
    assert after[0] - before[0] < 1 << 20
    assert after[1] == before[1]
