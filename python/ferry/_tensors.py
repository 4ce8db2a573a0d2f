"""From pictures to a model's input, and back."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from . import _ferry
from ._array import Array
from ._frame import Frame
from ._options import (
    ArrayLike,
    Box,
    BoxFormat,
    Colour,
    Filter,
    Fit,
    Mapping,
    NumberRows,
    Orientation,
    Picture,
    Place,
    Primaries,
    StreamLike,
    Tone,
    Transfer,
)

DType: TypeAlias = Literal["float32", "float16", "bfloat16", "uint8"]
Layout: TypeAlias = Literal["nchw", "nhwc"]
Channels: TypeAlias = Literal["rgb", "bgr", "rgba", "bgra", "gray"]
PerChannel: TypeAlias = float | Sequence[float] | ArrayLike


class Input(NamedTuple):
    """A picture for to_tensor with a crop or an orientation of its own, or else a matrix as for warp_affine."""

    picture: Picture
    crop: Box | None = None
    orientation: Orientation | None = None
    affine: NumberRows = None


def to_tensor(
    pictures: Picture | Input | Sequence[Picture | Input],
    width: int,
    height: int,
    *,
    filter: Filter = "bicubic",
    mean: PerChannel | None = None,
    std: PerChannel | None = None,
    scale: float | None = None,
    dtype: DType | None = None,
    layout: Layout = "nchw",
    channels: Channels = "rgb",
    fit: Fit = "stretch",
    crop: Box | None = None,
    place: Place | None = None,
    padding: Colour | None = None,
    orientation: Orientation | None = None,
    transfer: Transfer | None = None,
    primaries: Primaries | None = None,
    tone: Tone | None = None,
    round_like_pillow: bool = False,
    out: ArrayLike = None,
    stream: StreamLike = None,
) -> Array:
    """Converts, resizes and normalises pictures of any sizes and formats into one batch, in one launch.

    `pictures` is one, a list, or an array of (count, height, width, channels). As in torchvision, an element is
    (value - mean) / std with values from 0 to 1, and is float32 unless `dtype` or `out` says otherwise. uint8 keeps
    0 to 255, and so does `scale=1`. HDR becomes SDR unless `transfer` says otherwise. See resize for the rest.

    `round_like_pillow` rounds to bytes twice, as Pillow does with 8-bit images. It takes two more launches a picture.
    """
    return Array(_ferry.to_tensor(locals()))


def boxes_to_tensor(
    picture: Picture,
    boxes: NumberRows,
    width: int,
    height: int,
    *,
    box_format: BoxFormat = "xyxy",
    count: int | ArrayLike = None,
    mapping: Mapping | None = None,
    filter: Filter = "bicubic",
    mean: PerChannel | None = None,
    std: PerChannel | None = None,
    scale: float | None = None,
    dtype: DType | None = None,
    layout: Layout = "nchw",
    channels: Channels = "rgb",
    fit: Fit = "stretch",
    place: Place | None = None,
    padding: Colour | None = None,
    orientation: Orientation | None = None,
    transfer: Transfer | None = None,
    primaries: Primaries | None = None,
    tone: Tone | None = None,
    out: ArrayLike = None,
    stream: StreamLike = None,
) -> Array:
    """to_tensor for boxes of one picture, which may lie on the device so that the host never sees them.

    A box is the first four numbers of its row. Those past `count`, which may be on the device too, give padding.
    `mapping`, from map_picture, is for boxes in the coordinates of the detector's own input.
    """
    return Array(_ferry.boxes_to_tensor(locals()))


def from_tensor(
    tensor: ArrayLike,
    width: int | None = None,
    height: int | None = None,
    *,
    format: str | None = None,
    filter: Filter = "bicubic",
    mean: PerChannel | None = None,
    std: PerChannel | None = None,
    scale: float | None = None,
    layout: Layout = "nchw",
    channels: Channels = "rgb",
    fit: Fit = "stretch",
    crop: Box | None = None,
    place: Place | None = None,
    padding: Colour | None = None,
    orientation: Orientation | None = None,
    transfer: Transfer | None = None,
    primaries: Primaries | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
) -> Frame:
    """Undoes to_tensor with the same arguments, for one picture of a model's output.

    The result is 8-bit gray, RGB or RGBA of the tensor's size, unless told otherwise. For other tags, give an `out`.
    """
    return Frame(_ferry.from_tensor(locals()))
