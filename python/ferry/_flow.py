"""Optical flow and stereo disparity."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from . import _ferry
from ._array import Array
from ._frame import Frame
from ._options import ArrayLike, DeviceChoice, Picture, Place, StreamLike

Quality: TypeAlias = Literal["fast", "default", "best"]
Engine: TypeAlias = Literal["auto", "hardware", "portable"]


class FlowSession(_ferry.FlowSession):
    """Finds the motion between the last two pictures that were pushed. `engine` says which it chose."""

    __slots__ = ()

    def __init__(
        self,
        width: int,
        height: int,
        *,
        grid: Literal[1, 2, 4] = 1,
        quality: Quality = "default",
        mode: Literal["flow", "stereo"] = "flow",
        engine: Engine = "auto",
        cost: bool = False,
        hints: bool = False,
        temporal_hints: bool = False,
        regions: Sequence[Place] | None = None,
        max_disparity: int = 128,
        device: DeviceChoice | None = None,
    ) -> None:
        """It gives one vector for each square of `grid` pixels. `cost` and `hints` let estimate take those."""
        super().__init__(_ferry.create_flow_session(locals()))

    def push(self, picture: Picture, *, stream: StreamLike = None) -> None:
        """Makes a picture of any format the second of the pair, and the one before it the first."""
        _ferry.flow_push(locals())

    def restart(self) -> None:
        """Forgets the pictures and their motion, as after a cut."""
        _ferry.flow_restart(locals())

    def estimate(
        self, *, hints: ArrayLike = None, cost: ArrayLike = None, out: ArrayLike = None, stream: StreamLike = None
    ) -> Array:
        """(rows, columns, 2) of float32: what the first picture has at p, the second has at p plus that x and y.

        For stereo it is (rows, columns) of disparities. `hints` is motion that is worth trying. `cost`, (rows, columns)
        of uint8, is written: higher is less certain.
        """
        return Array(_ferry.flow_estimate(locals()))


def optical_flow(
    first: Picture,
    second: Picture,
    *,
    grid: Literal[1, 2, 4] = 1,
    quality: Quality = "default",
    engine: Engine = "auto",
    out: ArrayLike = None,
    stream: StreamLike = None,
) -> Array:
    """FlowSession.estimate for one pair. For video, keep a session."""
    frame = Frame.from_array(first)
    session = FlowSession(frame.width, frame.height, grid=grid, quality=quality, engine=engine)
    session.push(frame, stream=stream)
    session.push(second, stream=stream)
    return session.estimate(out=out, stream=stream)


def warp_flow(
    picture: Picture, flow: ArrayLike, *, amount: float = 1, out: Picture = None, stream: StreamLike = None
) -> Frame:
    """Takes each pixel from `amount` times its vector away. Warping the second picture of a pair gives the first."""
    return Frame(_ferry.warp_flow(locals()))
