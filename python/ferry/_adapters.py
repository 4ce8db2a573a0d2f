"""Pillow's images and PyAV's frames as Ferry's. Neither library is imported here."""

import array
import ctypes
import sys
from typing import Any, TypeAlias

from ._errors import InvalidArgumentError, UnsupportedError
from ._frame import Frame, pixel_formats
from ._options import Tags

Foreign: TypeAlias = Any

_FORMATS = set(pixel_formats())
_PILLOW_FORMATS = {"L": "gray", "RGB": "rgb24", "RGBA": "rgba", "RGBa": "rgba", "I;16": "gray16", "F": "grayf32"}

# By the numbers of ITU-T H.273, which are FFmpeg's. In each list, 0, 2 and 3 leave it open.
_OPEN = {0, 2, 3}
_MATRICES = {1: "bt709", 5: "bt470bg", 6: "smpte170m", 9: "bt2020nc"}
_TRANSFERS = {1: "bt709", 6: "bt709", 8: "linear", 13: "srgb", 14: "bt709", 15: "bt709", 16: "pq", 18: "hlg"}
_PRIMARIES = {1: "bt709", 5: "bt470bg", 6: "smpte170m", 7: "smpte170m", 9: "bt2020", 12: "smpte432"}
_FULL_RANGE = 2


def adapt(picture: Foreign, writing: bool) -> Frame | None:
    """None if it is neither."""
    if (pillow := sys.modules.get("PIL.Image")) and isinstance(picture, pillow.Image):
        if writing:
            raise InvalidArgumentError("a Pillow image cannot be written in place; use ferry.copy of it")
        return _from_pillow(picture)
    if (av := sys.modules.get("av")) and isinstance(picture, av.VideoFrame):
        return _from_pyav(picture, writing)
    return None


def _from_pillow(image: Foreign) -> Frame:
    if image.mode.startswith("I;16"):
        data = array.array("H", image.tobytes())
        if image.mode == "I;16B":
            data.byteswap()
        return Frame.from_buffer("gray16", data, width=image.width, height=image.height)
    if image.mode == "I":
        raise InvalidArgumentError('a Pillow image of 32-bit integers has no white; convert it to "I;16" or "F"')
    if image.mode == "La":
        image = image.convert("LA")
    if image.mode not in _PILLOW_FORMATS:
        image = image.convert("L" if image.mode == "1" else "RGBA" if image.has_transparency_data else "RGB")
    tags: Tags = {"alpha": "premultiplied" if image.mode == "RGBa" else "straight"}
    return Frame.from_buffer(
        _PILLOW_FORMATS[image.mode], image.tobytes(), width=image.width, height=image.height, **tags
    )


def _from_pyav(frame: Foreign, writing: bool) -> Frame:
    size = {"width": frame.width, "height": frame.height}
    if frame.format.name == "cuda":
        return Frame.from_planes(frame.sw_format.name, frame.planes, **size, **_tags_of(frame, frame.sw_format))
    if frame.format.name.replace("yuvj", "yuv") not in _FORMATS:
        raise UnsupportedError(f"Ferry lacks the format {frame.format.name}; use the frame's reformat(format=...)")
    if writing:
        frame.make_writable()  # A decoder may predict later frames from this one.
    planes = frame.planes
    memory = [_bytes_of(plane) if writing else _bytes_of(plane).toreadonly() for plane in planes]
    pitches = [plane.line_size for plane in planes]
    return Frame.from_planes(frame.format.name, memory, pitches=pitches, **size, **_tags_of(frame, frame.format))


def _bytes_of(plane: Foreign) -> memoryview:
    if plane.line_size >= 0:
        return memoryview(plane)
    # PyAV's own view of a bottom-up plane starts at its top row, and so ends past its memory.
    lowest = plane.buffer_ptr + (plane.height - 1) * plane.line_size
    memory: Foreign = (ctypes.c_uint8 * (-plane.line_size * plane.height)).from_address(lowest)
    memory.owner = plane
    return memoryview(memory)


def _tags_of(frame: Foreign, format: Foreign) -> Foreign:
    """What is left open is guessed as <ferry/ffmpeg.hpp> does. PyAV does not tell the siting."""
    tags = {
        "transfer": _TRANSFERS.get(getattr(frame, "color_trc", 0), "unknown"),
        "primaries": _PRIMARIES.get(getattr(frame, "color_primaries", 0), "unknown"),
    }
    if format.is_rgb or len(format.components) < 3:
        return tags
    if frame.colorspace not in _MATRICES and frame.colorspace not in _OPEN:
        raise UnsupportedError(f"Ferry lacks the colour matrix that FFmpeg numbers {frame.colorspace}")
    is_photo = format.name.startswith("yuvj") and frame.colorspace != 1
    is_hd = frame.width >= 1280 or frame.height > 576
    guess = "bt2020nc" if tags["primaries"] == "bt2020" else "bt709" if is_hd and not is_photo else "smpte170m"
    return tags | {
        "matrix": _MATRICES.get(frame.colorspace, guess),
        "range": "pc" if frame.color_range == _FULL_RANGE or format.name.startswith("yuvj") else "tv",
        "siting": "center" if is_photo else "left",
        "scan": "interlaced" if frame.interlaced_frame and frame.height % 4 == 0 else "progressive",
    }
