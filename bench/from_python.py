"""from_python.py [TSV] times Ferry's Python package beside its peers by the wall clock, and appends the rows to TSV.

The method is ferry-bench's. A peer whose library is missing is left out, and a row names the fastest of the rest.
"""

import functools
import importlib.util
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import ferry
import numpy

Call: TypeAlias = Callable[[], object]
Tensor: TypeAlias = Any
# From one set of inputs to a call that works on them.
Contender: TypeAlias = Callable[[Tensor], Call]

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
WIDTH, HEIGHT, BATCH = 1920, 1080, 32
NV12_BATCH, RGB_FRAME = (BATCH, HEIGHT * 3 // 2, WIDTH), (HEIGHT, WIDTH, 3)
ROTATED_BYTES = 1 << 29
ON_CUDA = ferry.backend == "cuda"


def microseconds(calls: list[Call]) -> float:
    turns = itertools.cycle(calls)

    def batch(count: int) -> float:
        start = time.perf_counter()
        for call in itertools.islice(turns, count):
            call()
        ferry.synchronize()  # On CUDA that covers the peers' work too.
        return (time.perf_counter() - start) / count

    batch(len(calls))
    count = max(1, int(0.02 / batch(len(calls))))
    return statistics.median(batch(count) for _ in range(15)) * 1e6


def random_inputs(shape: tuple[int, ...]) -> list[Tensor]:
    sets = range(max(2, ROTATED_BYTES // int(numpy.prod(shape))))
    if not ON_CUDA:
        return [numpy.random.default_rng(seed).integers(256, size=shape, dtype=numpy.uint8) for seed in sets]
    import torch

    return [torch.randint(256, shape, dtype=torch.uint8, device="cuda") for _ in sets]


def handed_over(result: ferry.Array) -> Tensor:
    """A result counts once the model's library has it."""
    return sys.modules["torch"].from_dlpack(result) if ON_CUDA else numpy.asarray(result)


def ferry_classifier(batch: Tensor) -> Call:
    frames = [ferry.Frame.from_buffer("nv12", frame, width=WIDTH, height=HEIGHT) for frame in batch]
    return lambda: handed_over(ferry.to_tensor(frames, 224, 224, mean=MEAN, std=STD))


def ferry_detector(frame: Tensor) -> Call:
    """As for CV-CUDA, both ends are wrapped beforehand, and the model's library has the result's memory."""
    src, out = ferry.Frame.from_array(frame), ferry.to_tensor(frame, 640, 640)
    handed_over(out)
    return lambda: ferry.to_tensor(src, 640, 640, filter="bilinear", out=out)


def cvcuda_classifier(batch: Tensor, by_planes: bool) -> Call:
    """It converts and then scales or, by planes, scales and then converts."""
    import cvcuda
    import torch

    def new(*shape: int, layout: str = "NHWC", dtype: Tensor = torch.uint8) -> Tensor:
        return cvcuda.as_tensor(torch.empty((BATCH, *shape), dtype=dtype, device="cuda"), layout)

    on = cvcuda.as_stream(torch.cuda.current_stream())
    cubic = {"antialias": True, "interpolation": cvcuda.Interp.CUBIC, "stream": on}
    small, floats = new(224, 224, 3), new(224, 224, 3, dtype=torch.float32)
    normalised, out = new(224, 224, 3, dtype=torch.float32), new(3, 224, 224, layout="NCHW", dtype=torch.float32)
    mean, std = (cvcuda.as_tensor(torch.tensor(v, device="cuda").view(1, 1, 1, 3), "NHWC") for v in (MEAN, STD))
    bt709, codes = cvcuda.ColorSpec.BT709, cvcuda.ColorConversion
    steps: list[Call]
    if by_planes:
        luma = cvcuda.as_tensor(batch[:, :HEIGHT, :, None], "NHWC")
        chroma = cvcuda.as_tensor(batch[:, HEIGHT:].view(BATCH, HEIGHT // 2, WIDTH // 2, 2), "NHWC")
        y, uv, yuv = (torch.empty((BATCH, 224, 224, count), dtype=torch.uint8, device="cuda") for count in (1, 2, 3))
        y_view, uv_view, yuv_view = (cvcuda.as_tensor(tensor, "NHWC") for tensor in (y, uv, yuv))
        steps = [
            lambda: cvcuda.hq_resize_into(y_view, luma, **cubic),
            lambda: cvcuda.hq_resize_into(uv_view, chroma, **cubic),
            lambda: torch.cat([y, uv], 3, out=yuv),
            lambda: cvcuda.advcvtcolor_into(small, yuv_view, codes.YUV2RGB, bt709, stream=on),
        ]
    else:
        nv12, rgb = cvcuda.as_tensor(batch[..., None], "NHWC"), new(HEIGHT, WIDTH, 3)
        steps = [
            lambda: cvcuda.advcvtcolor_into(rgb, nv12, codes.YUV2RGB_NV12, bt709, stream=on),
            lambda: cvcuda.hq_resize_into(small, rgb, **cubic),
        ]
    steps += [
        lambda: cvcuda.convertto_into(floats, small, scale=1 / 255, stream=on),
        lambda: cvcuda.normalize_into(normalised, floats, mean, std, cvcuda.NormalizeFlags.SCALE_IS_STDDEV, stream=on),
        lambda: cvcuda.reformat_into(out, normalised, stream=on),
    ]
    return lambda: [step() for step in steps]


def cvcuda_detector(frame: Tensor) -> Call:
    import cvcuda
    import torch

    on = cvcuda.as_stream(torch.cuda.current_stream())
    src = cvcuda.as_tensor(frame[None], "NHWC")
    dst = cvcuda.as_tensor(torch.empty((1, 3, 640, 640), device="cuda"), "NCHW")
    return lambda: cvcuda.resize_crop_convert_reformat_into(
        dst, src, (640, 640), cvcuda.Interp.LINEAR, (0, 0), scale=1 / 255, srcCast=False, stream=on
    )


def torchvision_classifier(batch: Tensor) -> Call:
    """It has no NV12, so it scales the planes, and one product converts and normalises."""
    import torch
    from torchvision.transforms.v2 import InterpolationMode, functional

    bt709 = torch.tensor([[1, 0, 1.5748], [1, -0.187324, -0.468124], [1, 1.8556, 0]]) / torch.tensor([219, 224, 224])
    weights = (bt709 / torch.tensor(STD)[:, None]).cuda()
    bias = -weights @ torch.tensor([16.0, 128, 128]).cuda() - (torch.tensor(MEAN) / torch.tensor(STD)).cuda()
    planes = batch[:, None, :HEIGHT], batch[:, HEIGHT:].view(BATCH, HEIGHT // 2, WIDTH // 2, 2).permute(0, 3, 1, 2)

    def call() -> Tensor:
        yuv = torch.cat([functional.resize(plane, [224, 224], InterpolationMode.BICUBIC) for plane in planes], 1)
        return torch.nn.functional.conv2d(yuv.float(), weights[..., None, None], bias)

    return call


def torchvision_detector(frame: Tensor) -> Call:
    from torchvision.transforms.v2 import functional

    planar = frame.permute(2, 0, 1)[None]
    return lambda: functional.to_dtype(functional.resize(planar, [640, 640], antialias=False), scale=True)


def opencv_classifier(batch: Tensor) -> Call:
    """INTER_AREA is its one filter that does not alias."""
    import cv2

    def call() -> Tensor:
        rgb = (cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12) for frame in batch)
        small = [cv2.resize(frame, (224, 224), interpolation=cv2.INTER_AREA) for frame in rgb]
        return cv2.dnn.blobFromImages(small, 1 / 255 / STD[1], mean=[255 * mean for mean in MEAN])

    return call


def opencv_detector(frame: Tensor) -> Call:
    import cv2

    return lambda: cv2.dnn.blobFromImage(frame, 1 / 255, (640, 640))


def pillow_classifier(batch: Tensor) -> Call:
    """It has no NV12, and starts from RGB."""
    from PIL import Image

    images = [Image.fromarray(frame[:HEIGHT]).convert("RGB") for frame in batch]
    mean, std = (numpy.array(values, numpy.float32)[:, None, None] * 255 for values in (MEAN, STD))
    bicubic = Image.Resampling.BICUBIC
    return lambda: (numpy.array([i.resize((224, 224), bicubic) for i in images]).transpose(0, 3, 1, 2) - mean) / std


def pillow_detector(frame: Tensor) -> Call:
    from PIL import Image

    image = Image.fromarray(frame)
    return lambda: (
        numpy.asarray(image.resize((640, 640), Image.Resampling.BILINEAR)).transpose(2, 0, 1) / numpy.float32(255)
    )


# Each peer's name, its module, and whether it works on CUDA.
CASES: dict[str, tuple[tuple[int, ...], Contender, list[tuple[str, str, bool, Contender]]]] = {
    "python_classifier_32": (
        NV12_BATCH,
        ferry_classifier,
        [
            ("CV-CUDA", "cvcuda", True, functools.partial(cvcuda_classifier, by_planes=False)),
            ("CV-CUDA by planes", "cvcuda", True, functools.partial(cvcuda_classifier, by_planes=True)),
            ("torchvision", "torchvision", True, torchvision_classifier),
            ("OpenCV", "cv2", False, opencv_classifier),
            ("Pillow", "PIL", False, pillow_classifier),
        ],
    ),
    "python_detector_1080p": (
        RGB_FRAME,
        ferry_detector,
        [
            ("CV-CUDA", "cvcuda", True, cvcuda_detector),
            ("torchvision", "torchvision", True, torchvision_detector),
            ("OpenCV", "cv2", False, opencv_detector),
            ("Pillow", "PIL", False, pillow_detector),
        ],
    ),
}


def call_microseconds(call: Call, stream: ferry.Stream) -> float:
    """The host's time alone, as for call_convert: the clock stops when a burst has returned."""

    def burst() -> float:
        stream.synchronize()
        start = time.perf_counter()
        for _ in range(100):
            call()
        return (time.perf_counter() - start) * 1e4

    return statistics.median(burst() for _ in range(31))


def call_rows() -> Iterator[str]:
    """call_convert's work, between Frames and between another library's arrays."""
    stream = ferry.current_stream()
    src, dst = (ferry.Frame.empty(format, width=1280, height=720) for format in ["nv12", "rgb24"])
    yield f"python_call_convert\t{call_microseconds(lambda: ferry.convert(src, out=dst), stream):.2f}\t\t\t"
    if ON_CUDA:
        out = random_inputs((720, 1280, 3))[0]
        yield f"python_call_convert_tensor\t{call_microseconds(lambda: ferry.convert(src, out=out), stream):.2f}\t\t\t"
        new = call_microseconds(lambda: handed_over(ferry.convert(src, "rgb24").planes[0]), stream)
        yield f"python_call_convert_new_tensor\t{new:.2f}\t\t\t"


def rows() -> Iterator[str]:
    yield from call_rows()
    for case, (shape, own, peers) in CASES.items():
        inputs = random_inputs(shape)
        times = {
            name: microseconds(list(map(peer, inputs)))
            for name, module, on_cuda, peer in peers
            if on_cuda == ON_CUDA and importlib.util.find_spec(module)
        }
        print(f"{case}'s peers:", ", ".join(f"{name} {value:.1f}" for name, value in times.items()), file=sys.stderr)
        fastest = min(times, key=times.__getitem__, default=None)
        peer = f"{fastest}\t{times[fastest]:.2f}" if fastest else "\t"
        yield f"{case}\t{microseconds(list(map(own, inputs))):.2f}\t{peer}\t"


def main() -> None:
    for row in rows():
        print(row, flush=True)
        for path in sys.argv[1:]:
            with open(path, "a") as table:
                print(row, file=table)


if __name__ == "__main__":
    main()
