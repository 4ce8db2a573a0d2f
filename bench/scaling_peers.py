"""CV-CUDA and OpenCV on the cases of picture/scalings.cpp, for python_peers.py."""

import itertools
import math
import statistics
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch

ROTATED_BYTES = 1 << 30

Call = Callable[[], object]
# Frames, height, width and channels.
Shape = tuple[int, int, int, int]


def device_microseconds(calls: list[Call], stream: "torch.cuda.Stream") -> float:
    """The GPU's time alone: the stream is held until a batch is queued, so that Python's cost does not count."""
    import torch

    turns = itertools.cycle(calls)
    count, held_cycles = 40, 40_000_000

    def batch() -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        with torch.cuda.stream(stream):
            torch.cuda._sleep(held_cycles)
            start.record()
            for call in itertools.islice(turns, count):
                call()
            end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1000 / count

    batch()
    return statistics.median(batch() for _ in range(15))


def cvcuda_peer(operator: str, interpolation: str, source: Shape, result: Shape) -> Callable[[], tuple[str, float]]:
    def peer() -> tuple[str, float]:
        import cvcuda
        import torch

        stream = torch.cuda.Stream()
        on = cvcuda.as_stream(stream)
        how = getattr(cvcuda.Interp, interpolation)
        to_tensor = operator == "resize_crop_convert_reformat"
        count, height, width, channels = result

        def call() -> Call:
            src = cvcuda.as_tensor(torch.randint(256, source, dtype=torch.uint8, device="cuda"), "NHWC")
            if to_tensor:
                dst = cvcuda.as_tensor(torch.empty((count, channels, height, width), device="cuda"), "NCHW")
                return lambda: cvcuda.resize_crop_convert_reformat_into(
                    dst, src, (width, height), how, (0, 0), scale=1 / 255, srcCast=False, stream=on
                )
            dst = cvcuda.as_tensor(torch.empty(result, dtype=torch.uint8, device="cuda"), "NHWC")
            if operator == "pillowresize":
                return lambda: cvcuda.pillowresize_into(dst, src, cvcuda.Format.RGB8, how, stream=on)
            if operator == "hq_resize":
                return lambda: cvcuda.hq_resize_into(dst, src, antialias=True, interpolation=how, stream=on)
            return lambda: cvcuda.resize_into(dst, src, how, stream=on)

        sets = ROTATED_BYTES // (math.prod(source) + math.prod(result) * (4 if to_tensor else 1))
        calls = [call() for _ in range(max(2, sets))]
        torch.cuda.synchronize()
        return f"CV-CUDA {operator}", device_microseconds(calls, stream)

    return peer


def opencv_crops() -> tuple[str, list[Call], Call]:
    import cv2
    import numpy

    cv2.setNumThreads(1)
    # std::minstd_rand, as `boxesOf` uses it.
    numbers = (pow(48271, power, 2**31 - 1) for power in itertools.count(1))
    sizes = ((40 + next(numbers) % 361, 40 + next(numbers) % 361) for _ in range(64))
    boxes = [
        (next(numbers) % (1920 - width), next(numbers) % (1080 - height), width, height) for width, height in sizes
    ]

    def call() -> Call:
        frame = numpy.random.default_rng().integers(256, size=(1080, 1920, 3), dtype=numpy.uint8)
        crops = [frame[y : y + height, x : x + width] for x, y, width, height in boxes]
        return lambda: cv2.dnn.blobFromImages(crops, 1 / 255, (224, 224), (124, 116, 104))

    return "OpenCV blobFromImages", [call() for _ in range(24)], lambda: None


BATCH = (32, 1080, 1920, 3)
CVCUDA_PEERS = {
    "resize_rgb_4k": cvcuda_peer("resize", "LINEAR", (1, 2160, 3840, 3), (1, 1080, 1920, 3)),
    "resize_rgba_4k_area": cvcuda_peer("resize", "AREA", (1, 2160, 3840, 4), (1, 1080, 1920, 4)),
    "resize_rgba_up_4k": cvcuda_peer("resize", "LINEAR", (1, 1080, 1920, 4), (1, 2160, 3840, 4)),
    "resize_rgb_4k_bicubic": cvcuda_peer("pillowresize", "CUBIC", (1, 2160, 3840, 3), (1, 1080, 1920, 3)),
    "resize_rgb_4k_lanczos": cvcuda_peer("hq_resize", "LANCZOS", (1, 2160, 3840, 3), (1, 1080, 1920, 3)),
    "resize_nv12_4k_lanczos": cvcuda_peer("hq_resize", "LANCZOS", (1, 2160, 3840, 1), (1, 1080, 1920, 1)),
    "tensor_rgb_640": cvcuda_peer("resize_crop_convert_reformat", "LINEAR", BATCH, (32, 640, 640, 3)),
    "tensor_rgb_224_bicubic": cvcuda_peer("hq_resize", "CUBIC", BATCH, (32, 224, 224, 3)),
    "tensor_nv12_224_bicubic": cvcuda_peer("hq_resize", "CUBIC", BATCH, (32, 224, 224, 3)),
}
