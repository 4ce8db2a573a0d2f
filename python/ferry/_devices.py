"""Devices and their pools of memory."""

from typing import NamedTuple

from . import _ferry
from ._options import DeviceChoice


class DeviceInfo(NamedTuple):
    """What devices() tells of each."""

    number: int
    name: str
    uuid: str
    driver_version: str
    total_memory_bytes: int
    is_gpu: bool


def devices() -> list[DeviceInfo]:
    """All of this backend's, GPUs first."""
    return [DeviceInfo(*row) for row in _ferry.devices(locals())]


def current_device() -> int:
    """The number of the device that takes a call whose pictures are all on the host."""
    return int(_ferry.current_device(locals()))


def set_device(device: DeviceChoice) -> None:
    """Chooses that device for the whole process: by its number, its UUID or "most-free"."""
    _ferry.set_device(locals())


def synchronize(device: DeviceChoice | None = None) -> None:
    """Waits for all work that is queued on the device."""
    _ferry.synchronize(locals())


class PoolStatistics(NamedTuple):
    """The memory that Ferry's results and scratch frames come from."""

    live_bytes: int
    peak_live_bytes: int
    cached_bytes: int
    """Released, and kept for reuse."""
    pending_bytes: int
    """The part of `cached_bytes` that queued work may still use."""
    reserved_bytes: int
    """All that the pool holds from the driver."""
    cap_bytes: int
    allocations: int
    driver_allocations: int
    """It stops growing once a program is warm."""


def pool_statistics(device: DeviceChoice | None = None, *, pinned: bool = False) -> PoolStatistics:
    """Of a device's pool or, with `pinned`, of the page-locked host memory that uploads pass through."""
    return PoolStatistics(*_ferry.pool_statistics(locals()))


def set_pool_cap(cap_bytes: int | None, device: DeviceChoice | None = None, *, pinned: bool = False) -> None:
    """Bounds a pool's reserved bytes. None takes the bound away."""
    _ferry.set_pool_cap(locals())


def trim_pool(device: DeviceChoice | None = None, *, pinned: bool = False) -> None:
    """Gives a pool's cached memory back to the driver, and so to other libraries."""
    _ferry.trim_pool(locals())
