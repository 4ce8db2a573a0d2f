"""Pictures into, through and out of a GPU: conversion, scaling, tensors, warps, blending, filters and optical flow.

A picture is a Frame, an array of (height, width, channels), a Pillow image or a PyAV frame. Results lie on the device,
and speak DLPack:

    batch = torch.from_dlpack(ferry.to_tensor(pictures, width=224, height=224, mean=MEAN, std=STD))
"""

from . import _ferry
from ._array import Array
from ._devices import (
    DeviceInfo,
    PoolStatistics,
    current_device,
    devices,
    pool_statistics,
    set_device,
    set_pool_cap,
    synchronize,
    trim_pool,
)
from ._errors import Error, InvalidArgumentError, OutOfMemoryError, UnsupportedError
from ._filters import (
    Statistics,
    add_doubled,
    box_blur,
    double,
    filter_separable,
    gaussian_blur,
    halve,
    histogram,
    statistics,
    subtract_doubled,
)
from ._flow import FlowSession, optical_flow, warp_flow
from ._frame import Frame, pixel_formats
from ._options import Mapping, Tags, Tone
from ._overlays import Layer, blend, draw_boxes, draw_rectangles
from ._pictures import convert, copy, fill, map_picture, orient, remap, resize, warp_affine, warp_perspective
from ._streams import Event, Recording, Stream, current_stream, record
from ._tensors import Input, boxes_to_tensor, from_tensor, to_tensor

__version__: str = _ferry.version

backend: str = _ferry.backend
"""What this installation was built for: "cuda", "opencl" or "cpu"."""

__all__ = [
    "Array",
    "DeviceInfo",
    "Error",
    "Event",
    "FlowSession",
    "Frame",
    "Input",
    "InvalidArgumentError",
    "Layer",
    "Mapping",
    "OutOfMemoryError",
    "PoolStatistics",
    "Recording",
    "Statistics",
    "Stream",
    "Tags",
    "Tone",
    "UnsupportedError",
    "add_doubled",
    "backend",
    "blend",
    "box_blur",
    "boxes_to_tensor",
    "convert",
    "copy",
    "current_device",
    "current_stream",
    "devices",
    "double",
    "draw_boxes",
    "draw_rectangles",
    "fill",
    "filter_separable",
    "from_tensor",
    "gaussian_blur",
    "halve",
    "histogram",
    "map_picture",
    "optical_flow",
    "orient",
    "pixel_formats",
    "pool_statistics",
    "record",
    "remap",
    "resize",
    "set_device",
    "set_pool_cap",
    "statistics",
    "subtract_doubled",
    "synchronize",
    "to_tensor",
    "trim_pool",
    "warp_affine",
    "warp_flow",
    "warp_perspective",
]
