"""Streams, events and recordings."""

from collections.abc import Callable
from typing import Literal

from . import _ferry
from ._options import DeviceChoice, StreamLike


class Event(_ferry.Event):
    """A point in a stream's work, from Stream.record_event."""

    __slots__ = ()

    def synchronize(self) -> None:
        """Waits until the stream has passed it."""
        _ferry.event_synchronize(locals())

    def query(self) -> bool:
        """Whether the stream has passed it."""
        return bool(_ferry.event_query(locals()))

    def milliseconds_since(self, start: "Event") -> float:
        """The device's time between two events that have passed."""
        return float(_ferry.milliseconds_since(locals()))


class Stream(_ferry.Stream):
    """An ordered queue of work on one `device`.

    A call that is given a stream does not wait for it. Leave host arrays alone until you have synchronized.
    """

    __slots__ = ()

    def __init__(
        self, *, priority: Literal["low", "normal", "high"] = "normal", device: DeviceChoice | None = None
    ) -> None:
        super().__init__(_ferry.create_stream(locals()))

    def synchronize(self) -> None:
        """Waits for the work that is queued so far."""
        _ferry.stream_synchronize(locals())

    def query(self) -> bool:
        """Whether the work that is queued so far is done."""
        return bool(_ferry.stream_query(locals()))

    def record_event(self) -> Event:
        """Marks the end of the work that is queued so far."""
        return Event(_ferry.record_event(locals()))

    def wait(self, other: Event | StreamLike) -> None:
        """Makes later work wait for an event, or for what another stream has queued. The host does not wait."""
        _ferry.stream_wait(locals())


def current_stream(device: DeviceChoice | None = None) -> Stream:
    """Where a call with no stream works: on CUDA PyTorch's or CuPy's current stream, and else one of Ferry's."""
    stream = Stream.__new__(Stream)
    _ferry.Stream.__init__(stream, _ferry.current_stream(locals()))
    return stream


class Recording(_ferry.Recording):
    """Calls that were checked and planned once; see record. `step_count` is the copies and kernels that they became."""

    __slots__ = ()

    def replay(self, stream: StreamLike = None) -> None:
        """Queues them all again. They read what their arrays hold now."""
        _ferry.replay(locals())


def record(work: Callable[[], object], *, device: DeviceChoice | None = None) -> Recording:
    """Calls `work`, and records this thread's calls of Ferry meanwhile, one after the other, in place of running them.

    The recording keeps their arrays alive, and each replay fills their results. On a GPU they must all lie there.
    """
    return Recording(_ferry.record(locals()))
