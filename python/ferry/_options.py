"""The names and small records that operations take."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

Picture: TypeAlias = Any
"""A Frame, an array of (height, width) or (height, width, channels), a Pillow image or a PyAV frame."""
ArrayLike: TypeAlias = Any
"""Anything that speaks DLPack or the buffer protocol."""
StreamLike: TypeAlias = Any
"""A stream of Ferry's, PyTorch's or CuPy's."""
DeviceChoice: TypeAlias = int | str
"""An index, a UUID or "most-free"."""
Colour: TypeAlias = Sequence[float]
"""Red, green, blue and perhaps alpha, each from 0 to 1."""
Box: TypeAlias = Sequence[float] | ArrayLike
"""x, y, width and height, in pixels."""
Place: TypeAlias = Sequence[int]
"""x, y, width and height, in whole pixels."""
NumberRows: TypeAlias = Sequence[Sequence[float]] | ArrayLike

Filter: TypeAlias = Literal["nearest", "bilinear", "area", "triangle", "bicubic", "lanczos"]
Fit: TypeAlias = Literal["stretch", "letterbox", "letterbox-top-left", "cover"]
Orientation: TypeAlias = (
    Literal[
        "upright", "flip-horizontal", "rotate180", "flip-vertical", "transpose", "rotate90", "transverse", "rotate270"
    ]
    | int
)
"""What is to be done to a stored picture, by name or by EXIF's number. Turns are clockwise."""
BoxFormat: TypeAlias = Literal["xyxy", "xywh", "cxcywh"]
Transfer: TypeAlias = Literal[
    "unknown", "bt709", "smpte170m", "bt2020-10", "bt2020-12", "iec61966-2-1", "srgb", "linear", "smpte2084", "pq",
    "arib-std-b67", "hlg",
]  # fmt: skip
Primaries: TypeAlias = Literal[
    "unknown", "bt709", "bt470bg", "smpte170m", "smpte240m", "bt2020", "smpte432", "display-p3"
]


class Tags(TypedDict, total=False):
    """What a frame's samples mean. The first of each is the default."""

    matrix: Literal["bt709", "smpte170m", "bt470bg", "bt601", "bt2020nc", "bt2020"]
    range: Literal["tv", "limited", "mpeg", "pc", "full", "jpeg"]
    siting: Literal["left", "center", "centre", "topleft"]
    alpha: Literal["straight", "premultiplied", "independent"]
    scan: Literal["progressive", "interlaced"]
    transfer: Transfer
    primaries: Primaries


class Tone(NamedTuple):
    """How light goes between HDR and SDR."""

    map: Literal["bt2390", "clip"] = "bt2390"
    peak_nits: float = 1000
    """The brightest that a PQ source gets, such as its MaxCLL."""
    white_nits: float = 203
    """Where SDR's white lies in HDR."""


class Mapping(NamedTuple):
    """Between the coordinates of a picture and those of what it was resized to. See map_picture."""

    origin: tuple[float, float]
    """The source's point at the output's top left corner."""
    scale: tuple[float, float]
    """Source pixels for each output pixel."""

    def to_source(self, x: Any, y: Any) -> tuple[Any, Any]:  # noqa: ANN401
        """A point of the output, or arrays of them, in the source."""
        return self.origin[0] + x * self.scale[0], self.origin[1] + y * self.scale[1]

    def to_output(self, x: Any, y: Any) -> tuple[Any, Any]:  # noqa: ANN401
        """A point of the source, or arrays of them, in the output."""
        return (x - self.origin[0]) / self.scale[0], (y - self.origin[1]) / self.scale[1]
