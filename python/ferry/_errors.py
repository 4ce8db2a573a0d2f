"""Ferry's exceptions. An argument of the wrong type is a plain TypeError."""


class Error(Exception):
    """Any failure of Ferry's, such as a missing device. The others derive from it."""


class InvalidArgumentError(Error, ValueError):
    """A bad size, format, name or array."""


class OutOfMemoryError(Error, MemoryError):
    """Device memory, or a pool's cap, ran out."""


class UnsupportedError(Error, NotImplementedError):
    """This backend or device cannot do it, or it cannot be recorded."""
