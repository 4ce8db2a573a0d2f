"""Results that are not pictures."""

import struct
from typing import Any

from . import _ferry
from ._errors import InvalidArgumentError

_STRUCT_CODES = {"uint8": "B", "uint16": "H", "int32": "i", "int64": "q", "float16": "e", "float32": "f"}


class Array(_ferry.Array):
    """Numbers with a `shape` and a `dtype`: a batch, a flow field, a histogram or a frame's plane.

    torch.from_dlpack and cupy.from_dlpack take it where it lies. numpy.asarray brings it to the host.
    """

    __slots__ = ()

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:  # noqa: ANN401
        """A DLPack capsule, which keeps the memory alive. On CUDA the consumer's stream waits, and else the host."""
        return _ferry.to_capsule(locals())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:  # noqa: ANN401
        """For numpy.asarray."""
        import numpy

        if self.dtype == "bfloat16":
            raise InvalidArgumentError("NumPy has no bfloat16; use torch.from_dlpack, or ask for float16")
        on_host: Any = _OnHost(self, copy)
        return numpy.asarray(numpy.from_dlpack(on_host), dtype=dtype)

    def tobytes(self) -> bytes:
        """Its elements, packed. It waits for them."""
        data: bytes = _ferry.to_bytes(locals())
        return data

    def tolist(self) -> list[Any]:
        """Its elements as nested lists. It waits for them."""
        if self.dtype not in _STRUCT_CODES:
            raise InvalidArgumentError(f"Python has no {self.dtype}; use torch.from_dlpack")
        items = [item for (item,) in struct.iter_unpack(_STRUCT_CODES[self.dtype], self.tobytes())]
        for size in reversed(self.shape[1:]):
            items = [items[first : first + size] for first in range(0, len(items), max(size, 1))]
        return items

    def __repr__(self) -> str:
        return f"<ferry.Array {self.shape} {self.dtype}>"


class _OnHost:
    """An array that every version of NumPy takes."""

    def __init__(self, array: Array, copy: bool | None) -> None:
        self.array = array
        self.copy = copy

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0

    def __dlpack__(self, *, max_version: tuple[int, int] | None = None, **_: object) -> object:
        return self.array.__dlpack__(max_version=max_version, dl_device=(1, 0), copy=self.copy)
