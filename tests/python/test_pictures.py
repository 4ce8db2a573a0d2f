"""What passes for a picture, and the ways out."""

import io
from fractions import Fraction

import ferry
import numpy as np
import pytest
from pictures import assert_near, noise, rgb_of_nv12, smooth
from PIL import Image

LAYOUTS = {
    "packed": lambda big: big[:30, :40, :3].copy(),
    "padded rows": lambda big: big[..., :3].copy()[3:33, 5:45],
    "bottom-up": lambda big: big[:30, :40, :3].copy()[::-1],
    "mirrored": lambda big: big[:30, :40, :3].copy()[:, ::-1],
    "reversed channels": lambda big: big[:30, :40, :3].copy()[..., ::-1],
    "planar": lambda big: big[:30, :40, :3].transpose(2, 0, 1).copy().transpose(1, 2, 0),
    "planar and reversed": lambda big: big[:30, :40, :3].transpose(2, 0, 1).copy().transpose(1, 2, 0)[..., ::-1],
    "three of four": lambda big: big[:30, :40, :3],
    "every other": lambda big: big[:60:2, :80:2, 1:],
    "transposed": lambda big: big[:40, :30, :3].copy().swapaxes(0, 1),
    "column-major": lambda big: np.asfortranarray(big[:30, :40, :3]),
}


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class OldDLPack(OnlyDLPack):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides_are_read_and_written(layout, dtype):
    view = LAYOUTS[layout](noise(64, 80, 4, dtype=dtype))
    expected = view.copy()
    for given in [view, OnlyDLPack(view), OldDLPack(view)]:
        assert_near(ferry.orient(given, "rotate180"), expected[::-1, ::-1], 1e-6)
        assert_near(ferry.copy(given), expected)
    assert_near(ferry.Frame.from_array(view), expected)
    ferry.orient(expected, "flip-vertical", out=view)
    assert_near(view, expected[::-1], 1e-6)


def test_only_a_view_is_written():
    whole = np.zeros((20, 20, 4), np.uint8)
    expected = whole.copy()
    expected[2:18:2, 3:9, :3] = 255
    ferry.fill(whole[2:18:2, 3:9, :3], (1, 1, 1))
    assert_near(whole, expected)


def test_broadcast_and_read_only_arrays_are_read():
    image = np.broadcast_to(noise(1, 40, 1), (30, 40, 3))
    assert_near(ferry.convert(image, "bgr24"), image)
    with pytest.raises(ferry.InvalidArgumentError, match="read-only"):
        ferry.fill(image, (0, 0, 0))


@pytest.mark.parametrize("layout", ["packed", "padded rows", "bottom-up", "reversed channels", "planar"])
def test_usual_layouts_take_no_copy(layout):
    if ferry.backend != "cpu":
        pytest.skip("host arrays are uploaded")
    view, out = LAYOUTS[layout](noise(64, 80, 4)), ferry.Frame.empty("rgba", width=40, height=30)
    before = ferry.pool_statistics().allocations
    ferry.convert(view, out=out)
    assert ferry.pool_statistics().allocations == before


def test_a_frame_is_a_view():
    image = np.zeros((6, 8, 3), np.uint8)
    frame = ferry.Frame.from_array(image, "bgr24").crop(2, 1, 4, 3)
    image[1:4, 2:6] = 1, 2, 3
    assert_near(ferry.convert(frame, "rgb24"), np.full((3, 4, 3), (3, 2, 1)))


def test_planes_in_every_form():
    luma, chroma = noise(12, 16), noise(6, 8, 2, seed=2)
    expected, flat = rgb_of_nv12(luma, chroma), chroma.reshape(6, 16)
    padded = [np.pad(plane, ((0, 4), (0, 16))) for plane in (luma, flat)]
    size = {"width": 16, "height": 12}
    for frame in [
        ferry.Frame.from_planes("nv12", [luma, flat]),
        ferry.Frame.from_planes("nv12", [np.asfortranarray(luma), np.asfortranarray(flat)]),
        ferry.Frame.from_planes("nv12", padded, **size),
        ferry.Frame.from_planes("nv12", [plane.tobytes() for plane in padded], pitches=[32, 32], **size),
        ferry.Frame.from_planes("nv12", [luma[::-1].tobytes(), flat[::-1].tobytes()], pitches=[-16, -16], **size),
        ferry.Frame.from_buffer("nv12", np.vstack([luma, flat]), **size),
    ]:
        assert frame.tobytes() == luma.tobytes() + chroma.tobytes()
        assert_near(ferry.convert(frame, "rgb24", chroma="nearest"), expected, 1)
        assert_near(ferry.convert(frame.crop(4, 2, 8, 6), "rgb24", chroma="nearest"), expected[2:8, 4:12], 1)
    assert ferry.Frame.from_planes("yuyv422", [noise(4, 6, 2)]).width == 6


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P", "1", "LA", "CMYK", "YCbCr"])
def test_pillow_images(mode):
    image = Image.fromarray(noise(9, 11, 4)).convert("RGB" if mode == "P" else "RGBA").convert(mode)
    assert_near(ferry.convert(image, "rgba"), image.convert("RGBA"))


@pytest.mark.parametrize("dtype", ["<u2", ">u2", "<f4"])
def test_deep_pillow_images(dtype):
    levels = noise(9, 11, dtype=np.uint16)
    assert_near(ferry.copy(Image.fromarray(levels.astype(dtype))), levels)


def test_results_show_as_pictures():
    image = noise(9, 11, 4)
    assert_near(Image.open(io.BytesIO(ferry.copy(image)._repr_png_())), image)
    assert_near(ferry.convert(image, "gbrp").to_pillow(), image[..., :3])
    assert Image.open(io.BytesIO(ferry.copy(noise(10, 4096))._repr_png_())).size == (1024, 2)


def test_dlpack_options():
    frame = ferry.copy(noise(4, 5, 3))
    copy = np.from_dlpack(frame, device="cpu", copy=True)
    copy[:] = 0
    assert_near(frame, noise(4, 5, 3))
    assert_near(ferry.copy(OldDLPack(frame)), noise(4, 5, 3))
    with pytest.raises(BufferError):
        frame.__dlpack__(dl_device=(10, 0))
    with pytest.raises(BufferError):
        ferry.Frame.from_array(noise(4, 5)[::-1]).__dlpack__(copy=False)


@pytest.mark.parametrize(
    ("size", "colorspace", "named"), [((70, 50), 1, "itu709"), ((70, 50), 2, "itu601"), ((1280, 16), 2, "itu709")]
)
@pytest.mark.parametrize("format", ["yuv444p", "yuvj444p", "yuv444p10le"])
def test_pyav_frames_follow_their_tags(format, size, colorspace, named):
    av = pytest.importorskip("av")
    image = smooth(size[1], size[0])
    frame = av.VideoFrame.from_ndarray(image, "rgb24").reformat(format=format, dst_colorspace=named)
    frame.colorspace = colorspace
    if format == "yuvj444p" and colorspace == 2 and named == "itu709":
        assert ferry.Frame.from_array(frame).tags["matrix"] == "smpte170m"  # A JPEG's, at any size.
    else:
        assert_near(ferry.convert(frame, "rgb24"), image, 2)


def test_pyav_frames_may_be_bottom_up_and_written():
    av = pytest.importorskip("av")
    image = noise(10, 14, 3)
    frame = av.VideoFrame.from_ndarray(image.copy(), "rgb24")
    graph = av.filter.Graph()
    source = graph.add_buffer(width=14, height=10, format="rgb24", time_base=Fraction(1, 25))
    graph.link_nodes(source, graph.add("vflip"), graph.add("buffersink")).configure()
    graph.push(frame)
    flipped = graph.pull()
    assert flipped.planes[0].line_size < 0
    ferry.fill(frame, (1, 0, 0))
    assert_near(frame.to_ndarray(), np.full((10, 14, 3), (255, 0, 0)))
    assert_near(ferry.copy(flipped), image[::-1])
