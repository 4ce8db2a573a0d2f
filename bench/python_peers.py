"""python_peers.py BACKEND CASE prints the peer's name and its microseconds, or nothing if its library is missing.

The method is ferry-bench's: the median of batches with the queue drained, over random data that rotates through 1 GiB.
"""

import itertools
import math
import statistics
import sys
import time

from geometry_peers import CVCUDA_WARPS, OPENCV_GEOMETRY
from scaling_peers import CVCUDA_PEERS, ROTATED_BYTES, opencv_crops


def median_microseconds(calls, drain):
    turns = itertools.cycle(calls)

    def batch(count):
        start = time.perf_counter()
        for call in itertools.islice(turns, count):
            call()
        drain()
        return (time.perf_counter() - start) / count

    batch(len(calls))
    count = max(4, int(0.02 / batch(8)))
    return statistics.median(batch(count) for _ in range(15)) * 1e6


def nv12_to_tensor():
    import torch
    import torch.nn.functional as functional

    mean = torch.tensor([0.485, 0.456, 0.406], device="cuda").view(1, 3, 1, 1)
    deviation = torch.tensor([0.229, 0.224, 0.225], device="cuda").view(1, 3, 1, 1)

    @torch.compile
    def prepare(frames):
        luma = (frames[:, :1080].float() - 16) / 219
        chroma = (frames[:, 1080:].view(32, 540, 960, 2).float() - 128) / 224
        u, v = chroma.repeat_interleave(2, 1).repeat_interleave(2, 2).unbind(3)
        rgb = torch.stack([luma + 1.5748 * v, luma - 0.187324 * u - 0.468124 * v, luma + 1.8556 * u], 1).clamp(0, 1)
        small = functional.interpolate(rgb, size=(360, 640), mode="bilinear", align_corners=False)
        return ((functional.pad(small, (0, 0, 140, 140)) - mean) / deviation).half()

    batches = [torch.randint(256, (32, 1620, 1920), dtype=torch.uint8, device="cuda") for _ in range(6)]
    return "torch.compile", [lambda frames=frames: prepare(frames) for frames in batches], torch.cuda.synchronize


def torch_copy(shape, dtype, view):
    """Copies view(tensor) into a packed tensor."""

    def peer():
        import torch

        def call():
            src = view(torch.randint(256, shape, dtype=torch.uint8, device="cuda").to(getattr(torch, dtype)))
            dst = torch.empty(src.shape, dtype=src.dtype, device="cuda")
            return lambda: dst.copy_(src)

        sets = ROTATED_BYTES // (2 * math.prod(shape) * getattr(torch, dtype).itemsize)
        return "PyTorch copy_", [call() for _ in range(max(2, sets))], torch.cuda.synchronize

    return peer


def opencv_transpose():
    import cv2
    import numpy

    def call():
        src = numpy.random.default_rng().integers(256, size=(2160, 3840, 4), dtype=numpy.uint8)
        dst = numpy.ones((3840, 2160, 4), numpy.uint8)
        return lambda: cv2.transpose(src, dst)

    return "OpenCV", [call() for _ in range(ROTATED_BYTES // (2 * 2160 * 3840 * 4))], lambda: None


FEATURES = (32, 64, 224, 224)
PEERS = {
    ("cuda", "nv12_to_tensor"): nv12_to_tensor,
    ("cuda", "transpose_f32"): torch_copy((8192, 8192), "float32", lambda x: x.t()),
    ("cuda", "nchw_to_nhwc_f16"): torch_copy(FEATURES, "float16", lambda x: x.permute(0, 2, 3, 1)),
    ("cuda", "nhwc_to_nchw_f16"): torch_copy((32, 224, 224, 64), "float16", lambda x: x.permute(0, 3, 1, 2)),
    ("cuda", "hwc_to_chw_u8_8k"): torch_copy((4320, 7680, 3), "uint8", lambda x: x.permute(2, 0, 1)),
    ("cuda", "pack_c4_f16"): torch_copy(FEATURES, "float16", lambda x: x.view(32, 16, 4, 224, 224).permute(0, 1, 3, 4, 2)),
    ("cuda", "crop_f16"): torch_copy(FEATURES, "float16", lambda x: x[:, :, 1:-1, 1:-1]),
    ("cpu", "cpu_transpose_rgba_4k"): opencv_transpose,
    ("cpu", "cpu_tensor_crops_64"): opencv_crops,
    **{("cpu", case): peer for case, peer in OPENCV_GEOMETRY.items()},
}

backend, case = sys.argv[1:]
try:
    if backend == "cuda" and (peer := (CVCUDA_PEERS | CVCUDA_WARPS).get(case)):
        print(*peer(), sep="\t")
    elif peer := PEERS.get((backend, case)):
        name, calls, drain = peer()
        print(name, median_microseconds(calls, drain), sep="\t")
except ImportError as missing:
    print(f"no peer for {case}: {missing}", file=sys.stderr)
