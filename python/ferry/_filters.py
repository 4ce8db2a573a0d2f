"""Blurs, pyramids and statistics. A `mask` is an 8-bit gray picture of the source's size."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from . import _ferry
from ._array import Array
from ._frame import Frame
from ._options import ArrayLike, Picture, StreamLike

Edges: TypeAlias = Literal["mirror", "clamp", "wrap-x"]


def gaussian_blur(
    picture: Picture,
    sigma: float,
    *,
    radius: int | None = None,
    edges: Edges = "mirror",
    mask: Picture = None,
    out: Picture = None,
    stream: StreamLike = None,
) -> Frame:
    """A Gaussian that reaches `radius` pixels, or else three sigmas. Nothing bleeds in from where `mask` is zero."""
    return Frame(_ferry.gaussian_blur(locals()))


def box_blur(
    picture: Picture,
    radius: int,
    *,
    edges: Edges = "mirror",
    mask: Picture = None,
    out: Picture = None,
    stream: StreamLike = None,
) -> Frame:
    """The mean of the square that reaches `radius` pixels from each."""
    return Frame(_ferry.box_blur(locals()))


def filter_separable(
    picture: Picture,
    across: Sequence[float] | ArrayLike,
    down: Sequence[float] | ArrayLike,
    *,
    edges: Edges = "mirror",
    mask: Picture = None,
    out: Picture = None,
    stream: StreamLike = None,
) -> Frame:
    """OpenCV's sepFilter2D, with an odd number of weights for each axis."""
    return Frame(_ferry.filter_separable(locals()))


def halve(
    picture: Picture, *, edges: Edges = "mirror", mask: Picture = None, out: Picture = None, stream: StreamLike = None
) -> Frame:
    """OpenCV's pyrDown: the next level of a Gaussian pyramid."""
    return Frame(_ferry.halve(locals()))


def double(
    picture: Picture,
    width: int | None = None,
    height: int | None = None,
    *,
    edges: Edges = "mirror",
    mask: Picture = None,
    out: Picture = None,
    stream: StreamLike = None,
) -> Frame:
    """OpenCV's pyrUp. Each side is twice the source's, or one less if you say so."""
    return Frame(_ferry.double(locals()))


def subtract_doubled(
    picture: Picture, *, out: Picture, edges: Edges = "mirror", mask: Picture = None, stream: StreamLike = None
) -> None:
    """Takes the doubled picture from `out`, in floats: a Gaussian level becomes a Laplacian one."""
    _ferry.subtract_doubled(locals())


def add_doubled(
    picture: Picture, *, out: Picture, edges: Edges = "mirror", mask: Picture = None, stream: StreamLike = None
) -> None:
    """Adds the doubled picture to `out`, in floats: the way back from subtract_doubled."""
    _ferry.add_doubled(locals())


class Statistics(NamedTuple):
    """Each has a number for R, G and B, or Y, U and V, or gray; and then for alpha. They are in the format's levels."""

    samples: Array
    whole_sum: Array
    """Exact. Zero for a format of floats."""
    sum: Array
    mean: Array
    minimum: Array
    maximum: Array


def statistics(picture: Picture, *, mask: Picture = None, stream: StreamLike = None) -> Statistics:
    """Measures each channel where `mask` is not zero, on the device."""
    return Statistics(*map(Array, _ferry.statistics(locals())))


def histogram(
    picture: Picture,
    bins: int = 256,
    *,
    range: Sequence[float] | None = None,
    mask: Picture = None,
    out: ArrayLike = None,
    stream: StreamLike = None,
) -> Array:
    """Counts as (channels, bins) of int32. `range` is as in NumPy; without it, all levels, or 0 to 1 for floats."""
    return Array(_ferry.histogram(locals()))
