"""Pictures and rectangles over a picture."""

from collections.abc import Iterable
from typing import NamedTuple, Unpack

from . import _ferry
from ._frame import Frame
from ._options import ArrayLike, BoxFormat, Colour, Mapping, NumberRows, Picture, StreamLike, Tags, Tone


class Layer(NamedTuple):
    """A picture for blend. Its alpha is straight unless it is tagged as premultiplied."""

    picture: Picture
    x: int = 0
    y: int = 0
    opacity: float = 1
    mask: Picture = None
    """A gray picture of the layer's size, which multiplies the opacity."""
    wrap_x: bool = False
    """Whether what passes one side comes in at the other, as in a panorama."""


def blend(
    picture: Picture,
    layers: Iterable[Layer],
    *,
    format: str | None = None,
    tone: Tone | None = None,
    out: Picture = None,
    stream: StreamLike = None,
    **tags: Unpack[Tags],
) -> Frame:
    """Puts layers over a picture, each over those before it. `out=picture` writes only the pixels under them."""
    fields = [_fields_of(layer) for layer in layers]
    return Frame(_ferry.blend(locals() | {"layers": fields}))


def _fields_of(layer: object) -> dict[str, object]:
    if not isinstance(layer, Layer):
        raise TypeError(f"layers must be a list of ferry.Layer, and holds a {type(layer).__name__}")
    return layer._asdict()


def draw_boxes(
    picture: Picture,
    boxes: NumberRows,
    colour: Colour,
    *,
    thickness: float = 2,
    box_format: BoxFormat = "xyxy",
    count: int | ArrayLike = None,
    mapping: Mapping | None = None,
    stream: StreamLike = None,
) -> None:
    """Outlines a detector's boxes in place, or with a thickness of 0 fills them. See boxes_to_tensor for the rest."""
    _ferry.draw_boxes(locals())


def draw_rectangles(
    picture: Picture, rectangles: NumberRows, *, count: int | ArrayLike = None, stream: StreamLike = None
) -> None:
    """Draws rectangles in place. Each row is x, y, width, height, red, green, blue, alpha and thickness.

    Colours run from 0 to 1. Rows on the device, or with a `count`, are not checked: their colours are clamped, and one
    that is not finite is not drawn.
    """
    _ferry.draw_rectangles(locals())
