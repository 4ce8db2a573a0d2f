"""Copies, fills, conversion, scaling and geometry.

An operation's result has the source's format and tags, but for those that `format` and the tags name. With `out` it
has that picture's format and size, and is a frame over it.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias, Unpack

from . import _ferry
from ._frame import Frame
from ._options import (
    ArrayLike,
    Box,
    Colour,
    Filter,
    Fit,
    Mapping,
    NumberRows,
    Orientation,
    Picture,
    Place,
    StreamLike,
    Tags,
    Tone,
)

WarpFilter: TypeAlias = Literal["nearest", "bilinear", "bicubic"]
Border: TypeAlias = Literal["colour", "clamp", "mirror", "wrap-x", "leave"]


def copy(picture: Picture, *, out: Picture = None, stream: StreamLike = None) -> Frame:
    """Copies a picture's bytes to the device, or into `out` wherever that lies."""
    return Frame(_ferry.copy(locals()))


def fill(picture: Picture, colour: Colour, *, stream: StreamLike = None) -> None:
    """Sets every pixel to a colour of red, green, blue and perhaps alpha, each from 0 to 1."""
    _ferry.fill(locals())


def convert(
    picture: Picture,
    format: str | None = None,
    *,
    chroma: Literal["bilinear", "nearest"] = "bilinear",
    demosaic: Literal["malvar", "bilinear"] = "malvar",
    black_level: float = 0,
    white_balance: Sequence[float] | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """Converts a picture to another format, matrix, range, transfer function or primaries.

    The tags are the result's. HDR that goes into 8 bits becomes SDR unless `transfer` says otherwise. `demosaic`,
    `black_level` and the three factors of `white_balance` are for a Bayer source.
    """
    return Frame(_ferry.convert(locals()))


def resize(
    picture: Picture,
    width: int | None = None,
    height: int | None = None,
    *,
    filter: Filter = "bicubic",
    fit: Fit = "stretch",
    crop: Box | None = None,
    place: Place | None = None,
    padding: Colour | None = None,
    orientation: Orientation | None = None,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """Turns, crops, scales and converts a picture, in one pass.

    "triangle", "bicubic" and "lanczos" are Pillow's BILINEAR, BICUBIC and LANCZOS. "bilinear" is OpenCV's INTER_LINEAR,
    and aliases when it shrinks. `crop` is the source's (x, y, width, height), and may be fractional or cross an edge.
    `place` is the part of the result that the picture is fitted into. The rest has the colour `padding`, or black.
    """
    return Frame(_ferry.resize(locals()))


def map_picture(
    picture_width: int,
    picture_height: int,
    width: int,
    height: int,
    *,
    fit: Fit = "stretch",
    crop: Box | None = None,
    place: Place | None = None,
    orientation: Orientation | None = None,
) -> Mapping:
    """Where resize and to_tensor put a picture of the first size in a result of the second: to map detections back."""
    return Mapping(*_ferry.map_picture(locals()))


def orient(
    picture: Picture,
    orientation: Orientation,
    *,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """Turns a picture clockwise, or mirrors it."""
    return Frame(_ferry.orient(locals()))


def warp_affine(
    picture: Picture,
    transform: NumberRows,
    width: int | None = None,
    height: int | None = None,
    *,
    inverse: bool = False,
    filter: WarpFilter = "bilinear",
    border: Border = "colour",
    colour: Colour | None = None,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """OpenCV's warpAffine. `transform` is 2 rows of 3, from the source to the result unless `inverse`.

    Outside the source is `border`. "colour" is black unless given, and "leave" keeps what `out` holds.
    """
    return Frame(_ferry.warp_affine(locals()))


def warp_perspective(
    picture: Picture,
    transform: NumberRows,
    width: int | None = None,
    height: int | None = None,
    *,
    inverse: bool = False,
    filter: WarpFilter = "bilinear",
    border: Border = "colour",
    colour: Colour | None = None,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """OpenCV's warpPerspective. `transform` is 3 rows of 3; the rest is as for warp_affine."""
    return Frame(_ferry.warp_perspective(locals()))


def remap(
    picture: Picture,
    table: ArrayLike,
    width: int | None = None,
    height: int | None = None,
    *,
    spacing: Sequence[float] | None = None,
    filter: WarpFilter = "bilinear",
    border: Border = "colour",
    colour: Colour | None = None,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """OpenCV's remap. `table` is (rows, columns, 2) of float32: the source's x and y for each pixel of the result.

    A table that is smaller than the result is interpolated. Its entries lie `spacing` pixels apart, across and down, or
    else span the result. Without a size the result has the table's, and `spacing` needs one. The rest is as for
    warp_affine.
    """
    return Frame(_ferry.remap(locals()))
