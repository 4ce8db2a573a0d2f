"""Bad calls are exceptions that name the cause."""

import contextlib
import inspect
import itertools

import ferry
import numpy as np
import pytest
from pictures import noise

IMAGE = noise(8, 10, 3)
INVALID = ferry.InvalidArgumentError
Frame = ferry.Frame


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda: ferry.resize(IMAGE, 4, 4, filter="cubic"),
            INVALID,
            "filter is 'cubic', and must be one of .*'bicubic'",
        ),
        (lambda: ferry.resize(IMAGE, -4, 4), INVALID, "width cannot be -4"),
        (lambda: ferry.resize(IMAGE, 4.5, 4), TypeError, "width must be a whole number, not float"),
        (lambda: ferry.resize(IMAGE, 4), INVALID, "a width and a height"),
        (lambda: ferry.resize(IMAGE, 1 << 70, 4), INVALID, "16777216"),
        (lambda: ferry.resize(IMAGE, 4, 4, fliter="area"), TypeError, "unexpected keyword argument 'fliter'"),
        (lambda: ferry.resize(IMAGE, 4, 4, out=IMAGE.copy()), INVALID, "out is 10x8 rgb24"),
        (lambda: ferry.resize("cat.jpg", 4, 4), TypeError, "picture must be a Frame, an array"),
        (lambda: ferry.resize(noise(3, 8, 10), 4, 4), INVALID, r"permute\(1, 2, 0\)"),
        (lambda: ferry.resize(IMAGE * 1.0, 4, 4), INVALID, r"\(8, 10, 3\) float64"),
        (lambda: ferry.resize(IMAGE.astype(">u2"), 4, 4), INVALID, "little-endian"),
        (lambda: ferry.convert(IMAGE, "{}%s"), INVALID, r"\{\}%s"),
        (lambda: ferry.orient(IMAGE, "rotate180", out=IMAGE), INVALID, "overlap|share"),
        (lambda: ferry.orient(IMAGE, 90), INVALID, "rotate90"),
        (lambda: ferry.orient(IMAGE, True), TypeError, "rotate90.*not bool"),
        (lambda: ferry.warp_affine(IMAGE, [[0] * 3] * 2), INVALID, "singular"),
        (lambda: ferry.warp_affine(IMAGE, np.eye(2, 3), border="leave"), INVALID, "needs an out"),
        (lambda: ferry.remap(IMAGE, np.zeros((2, 2, 2), np.float32), spacing=(16, 16)), INVALID, "a width and a"),
        (lambda: ferry.convert(IMAGE, "gray", tone="clip"), TypeError, "tone must be a ferry.Tone, not str"),
        (lambda: ferry.draw_rectangles(IMAGE, [[1, 1, 4, 4, 0, 128, 255, 1, 0]]), INVALID, "rectangle 0.*from 0 to 1"),
        (lambda: ferry.draw_rectangles(IMAGE, np.full((9, 2), np.nan, np.float32).T), INVALID, "not finite"),
        (lambda: ferry.to_tensor(IMAGE, 4, 4, mean=[1, 2]), INVALID, "mean has 2 numbers"),
        (lambda: ferry.to_tensor(IMAGE, 4, 4, out=noise(3, 4, 5)), INVALID, r"must be an array of \(1, 3, 4, 4\)"),
        (lambda: ferry.to_tensor(IMAGE, 1 << 24, 1 << 24), ferry.OutOfMemoryError, "bytes"),
        (lambda: Frame.from_planes("nv12", [IMAGE[..., 0]]), INVALID, "nv12 has 2 planes"),
        (lambda: Frame.from_planes("nv12", [noise(8, 10), noise(8, 10)]), INVALID, r"must be an array of \(4, 5, 2\)"),
        (lambda: Frame.from_planes("gray", [bytes(79)], width=10, height=8), INVALID, "8 rows of 10 bytes"),
        (lambda: Frame.from_buffer("nv12", bytes(100), width=10, height=8), INVALID, "must be 120 bytes"),
        (lambda: Frame.empty("nv12", width=8, height=8).crop(1, 0, 2, 2), INVALID, "splits chroma"),
        (lambda: Frame.empty("nv12", width=8, height=8).crop(0, 0, 10, 2), INVALID, "does not fit"),
        (lambda: np.asarray(Frame.empty("nv12", width=8, height=8)), INVALID, "2 planes"),
        (lambda: ferry.copy(IMAGE, stream=7), TypeError, "stream must be a stream"),
        (lambda: ferry.set_device(99), ferry.Error, "99"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


ODD_VALUES = [
    None, -1, 0, 3, 1 << 64, float("nan"), "", "\udc80", b"abc", [], [None], [[]], [1, 2, 3, 4], {}, object(),
    np.zeros(()), np.zeros((0, 0, 3), np.uint8), np.zeros((4, 0), np.float32), np.zeros((0, 5, 2), np.float32),
    np.zeros((1,) * 7, np.uint8), np.zeros(3, object), np.zeros((8, 10), np.uint8), np.ones((2, 9), np.float32),
    np.zeros(1 + 8 * 10 * 4, np.uint8)[1:].view(np.float32).reshape(8, 10), itertools.count(),
]  # fmt: skip
GOOD_VALUES = {
    "picture": IMAGE.copy(), "pictures": [IMAGE], "width": 4, "height": 4, "colour": (1, 0, 0), "sigma": 1, "radius": 1,
    "across": [1], "down": [1], "orientation": 1, "transform": np.eye(2, 3), "table": np.zeros((4, 4, 2), np.float32),
    "flow": np.zeros((8, 10, 2), np.float32), "layers": [ferry.Layer(IMAGE)], "boxes": [[0, 0, 4, 4]],
    "rectangles": [[1] * 9], "tensor": np.zeros((3, 4, 4), np.float32), "picture_width": 4, "picture_height": 4,
    "format": "gray", "planes": [noise(4, 4)], "data": bytes(16), "out": noise(16, 20, 3),
    "first": IMAGE, "second": IMAGE,
}  # fmt: skip
OPERATIONS = [
    function
    for function in [
        *map(vars(ferry).get, ferry.__all__),
        Frame.from_array,
        Frame.from_planes,
        Frame.from_buffer,
        Frame.empty,
    ]
    if inspect.isfunction(function) and next(iter(inspect.signature(function).parameters), None) in GOOD_VALUES
]


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.__name__)
def test_any_value_of_any_argument_works_or_is_refused(operation):
    parameters = {name: given for name, given in inspect.signature(operation).parameters.items() if name != "tags"}
    needed = {name for name, given in parameters.items() if given.default is given.empty} | {"width", "height"}
    good = {name: GOOD_VALUES[name] for name in parameters if name in needed}
    for name, value in itertools.product(parameters, ODD_VALUES):
        if name != "layers" or not isinstance(value, itertools.count):
            with contextlib.suppress(ferry.Error, TypeError, ValueError):
                operation(**good | {name: value})
    ferry.synchronize()


def test_everything_public_has_a_docstring():
    for name in set(ferry.__all__) - {"backend"}:
        assert getattr(ferry, name).__doc__, name
