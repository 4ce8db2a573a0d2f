"""A picture with its format and its tags."""

import struct
import zlib
from collections.abc import Sequence
from typing import Any, Unpack

from . import _ferry
from ._array import Array
from ._errors import InvalidArgumentError
from ._options import ArrayLike, Picture, StreamLike, Tags

_LONGEST_SIDE_SHOWN = 1024


def pixel_formats() -> list[str]:
    """The name of each format, which is FFmpeg's where it has one. A final "le" may be left out."""
    names: list[str] = _ferry.pixel_formats(locals())
    return names


class Frame(_ferry.Frame):
    """A picture with a `format`, a `width`, a `height` and colour tags.

    One that is made from arrays is a view of them, and keeps them alive. A frame of one plane is an array of
    (height, width, channels), or (height, width) with one channel, to torch.from_dlpack and numpy.asarray.
    """

    __slots__ = ()

    @staticmethod
    def from_array(picture: Picture, format: str | None = None, **tags: Unpack[Tags]) -> "Frame":
        """Any picture as a frame, to name its format, such as "bgr24" for OpenCV's, or to change its tags."""
        return Frame(_ferry.as_frame(locals()))

    @staticmethod
    def from_planes(
        format: str,
        planes: Sequence[ArrayLike],
        *,
        width: int | None = None,
        height: int | None = None,
        pitches: Sequence[int] | None = None,
        **tags: Unpack[Tags],
    ) -> "Frame":
        """A frame over one array for each plane, of (rows, samples) or (rows, texels, samples).

        With a width and a height, planes may be larger than they need be. They may then also be flat bytes, packed or
        at `pitches` bytes from row to row.
        """
        return Frame(_ferry.from_planes(locals()))

    @staticmethod
    def from_buffer(format: str, data: ArrayLike, *, width: int, height: int, **tags: Unpack[Tags]) -> "Frame":
        """A frame over bytes, or an array of any shape, that holds its planes packed as in a raw video file."""
        return Frame(_ferry.from_buffer(locals()))

    @staticmethod
    def empty(format: str, *, width: int, height: int, stream: StreamLike = None, **tags: Unpack[Tags]) -> "Frame":
        """A new frame on the device, whose contents are unspecified."""
        return Frame(_ferry.empty(locals()))

    @property
    def tags(self) -> Tags:
        """What its samples mean."""
        tags: Tags = self._tags()
        return tags

    @property
    def planes(self) -> list[Array]:
        """Views of its planes."""
        return [Array(plane) for plane in self._planes()]

    def crop(self, x: int, y: int, width: int, height: int) -> "Frame":
        """A view of a rectangle, which must not split a chroma sample."""
        return Frame(_ferry.crop(locals()))

    def tobytes(self) -> bytes:
        """Its planes, packed as in a raw video file. It waits for them."""
        return b"".join(plane.tobytes() for plane in self.planes)

    def to_pillow(self) -> Any:  # noqa: ANN401
        """A copy as a Pillow image, of the mode RGB or RGBA."""
        from PIL import Image

        data = self._for_display(self.width, self.height).tobytes()
        return Image.frombytes("RGBA" if self.has_alpha else "RGB", (self.width, self.height), data)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._only_plane().__dlpack_device__()

    def __dlpack__(self, **options: Any) -> Any:  # noqa: ANN401
        """See Array.__dlpack__."""
        return self._only_plane().__dlpack__(**options)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:  # noqa: ANN401
        """For numpy.asarray."""
        return self._only_plane().__array__(dtype, copy)

    def __repr__(self) -> str:
        return f"<ferry.Frame {self.width}x{self.height} {self.format}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        if self.width == 0 or self.height == 0:
            return None
        shrunk = max(1, max(self.width, self.height) / _LONGEST_SIDE_SHOWN)
        width, height = (max(1, round(side / shrunk)) for side in (self.width, self.height))
        return _png(self._for_display(width, height))

    def _only_plane(self) -> Array:
        planes = self._planes()
        if len(planes) > 1:
            raise InvalidArgumentError(f"{self.format} has {len(planes)} planes; take its .planes, or convert it")
        return Array(planes[0])

    def _for_display(self, width: int, height: int) -> "Frame":
        from ._pictures import convert, resize

        format = "rgba" if self.has_alpha else "rgb24"
        tags: Tags = {"alpha": "straight"}
        if self.tags["transfer"] == "linear":
            tags["transfer"] = "srgb"
        if (width, height) == (self.width, self.height):
            return convert(self, format, **tags)
        return resize(self, width=width, height=height, format=format, **tags)


def _png(frame: Frame) -> bytes:
    """A notebook need not have Pillow."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    data = frame.tobytes()
    pitch = len(data) // frame.height
    rows = b"".join(b"\0" + data[first : first + pitch] for first in range(0, len(data), pitch))
    header = struct.pack(">IIBBBBB", frame.width, frame.height, 8, 6 if frame.has_alpha else 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")
