"""CV-CUDA and OpenCV on the cases of picture/geometries.cpp, for python_peers.py."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from scaling_peers import ROTATED_BYTES, Call, device_microseconds

if TYPE_CHECKING:
    import numpy

WIDTH, HEIGHT = 3840, 2160
MIDDLE_X, MIDDLE_Y = (WIDTH - 1) / 2, (HEIGHT - 1) / 2
COSINE, SINE = math.cos(math.radians(10)), math.sin(math.radians(10))
# Both map the output to the source.
AFFINE = [
    [COSINE, -SINE, MIDDLE_X - COSINE * MIDDLE_X + SINE * MIDDLE_Y],
    [SINE, COSINE, MIDDLE_Y - SINE * MIDDLE_X - COSINE * MIDDLE_Y],
]
PERSPECTIVE = [[1.05, -0.1, 80], [0.12, 1.1, -200], [2e-5, 3e-5, 1]]
# The operator, the filter and the channels.
WARPS = {
    "affine_rgba_4k": ("warp_affine", "LINEAR", 4),
    "perspective_rgb_4k": ("warp_perspective", "LINEAR", 3),
    "perspective_rgb_4k_bicubic": ("warp_perspective", "CUBIC", 3),
    "remap_rgb_4k": ("remap", "LINEAR", 3),
}


def lens_table() -> "numpy.ndarray":
    import numpy

    y, x = numpy.mgrid[:HEIGHT, :WIDTH] - numpy.array([MIDDLE_Y, MIDDLE_X])[:, None, None]
    factor = 1 - 0.1 * (x * x + y * y) / (MIDDLE_X**2 + MIDDLE_Y**2)
    return numpy.dstack([MIDDLE_X + factor * x, MIDDLE_Y + factor * y]).astype("float32")


def sets_of(operator: str, channels: int) -> range:
    return range(ROTATED_BYTES // (WIDTH * HEIGHT * (2 * channels + (8 if operator == "remap" else 0))))


def cvcuda_warp(operator: str, interpolation: str, channels: int) -> tuple[str, float]:
    import cvcuda
    import numpy
    import torch

    stream = torch.cuda.Stream()
    how = getattr(cvcuda.Interp, interpolation)
    common = {"border_value": numpy.zeros(channels, "float32"), "stream": cvcuda.as_stream(stream)}
    table = torch.from_numpy(lens_table())[None]

    def call() -> Call:
        shape = (1, HEIGHT, WIDTH, channels)
        dst, src = (cvcuda.as_tensor(torch.randint(256, shape, dtype=torch.uint8, device="cuda"), "NHWC") for _ in "ds")
        if operator == "remap":
            positions = cvcuda.as_tensor(table.cuda(), "NHWC")
            return partial(cvcuda.remap_into, dst, src, positions, how, cvcuda.Interp.NEAREST, **common)
        matrix = numpy.array(AFFINE if operator == "warp_affine" else PERSPECTIVE, "float32")
        flags = how | cvcuda.Interp.WARP_INVERSE_MAP
        warp = getattr(cvcuda, operator + "_into")
        return partial(warp, dst, src, matrix, flags, border_mode=cvcuda.Border.CONSTANT, **common)

    calls = [call() for _ in sets_of(operator, channels)]
    torch.cuda.synchronize()
    return f"CV-CUDA {operator}", device_microseconds(calls, stream)


def opencv_warp(operator: str, interpolation: str, channels: int) -> tuple[str, list[Call], Call]:
    import cv2
    import numpy

    cv2.setNumThreads(1)
    how = getattr(cv2, "INTER_" + interpolation)
    table = lens_table()

    def call() -> Call:
        dst, src = numpy.random.default_rng().integers(256, size=(2, HEIGHT, WIDTH, channels), dtype=numpy.uint8)
        if operator == "remap":
            return partial(cv2.remap, src, table.copy(), None, how, dst)
        warp, matrix = (cv2.warpAffine, AFFINE) if operator == "warp_affine" else (cv2.warpPerspective, PERSPECTIVE)
        return partial(warp, src, numpy.array(matrix), (WIDTH, HEIGHT), dst, how | cv2.WARP_INVERSE_MAP)

    return "OpenCV", [call() for _ in sets_of(operator, channels)], lambda: None


def opencv_rotation() -> tuple[str, list[Call], Call]:
    """Both planes of NV12, with no care for where chroma lies."""
    import cv2
    import numpy

    cv2.setNumThreads(1)

    def call() -> Call:
        planes = [numpy.ones(shape, numpy.uint8) for shape in [(HEIGHT, WIDTH), (HEIGHT // 2, WIDTH // 2, 2)]]
        pairs = [(plane, plane.swapaxes(0, 1).copy()) for plane in planes]
        return lambda: [cv2.rotate(src, cv2.ROTATE_90_CLOCKWISE, dst) for src, dst in pairs]

    return "OpenCV", [call() for _ in range(ROTATED_BYTES // (3 * WIDTH * HEIGHT))], lambda: None


CVCUDA_WARPS = {case: partial(cvcuda_warp, *warp) for case, warp in WARPS.items()}
OPENCV_GEOMETRY: dict[str, Callable[[], tuple[str, list[Call], Call]]] = {
    **{case: partial(opencv_warp, *warp) for case, warp in WARPS.items()},
    "rotate_nv12_4k": opencv_rotation,
}
