"""Each operation and its arguments, against Pillow, OpenCV or a formula."""

import cv2
import ferry
import numpy as np
import pytest
from pictures import MEAN, STD, assert_near, noise, rgb_of_nv12, smooth
from PIL import Image

IMAGE = smooth(90, 120)
PILLOW_FILTERS = {"triangle": Image.BILINEAR, "bicubic": Image.BICUBIC, "lanczos": Image.LANCZOS}


def by_pillow(image, size, filter=Image.BICUBIC):
    """In floats, since with bytes Pillow rounds between its two passes."""
    return np.stack(
        [Image.fromarray(plane).resize(size, filter) for plane in np.moveaxis(image, 2, 0) * np.float32(1)], 2
    )


@pytest.mark.parametrize("name", PILLOW_FILTERS)
def test_resize_is_pillows(name):
    image = 64 + noise(90, 120, 3) // 2
    assert_near(ferry.resize(image, 50, 31, filter=name), by_pillow(image, (50, 31), PILLOW_FILTERS[name]), 0.6)


def test_resize_turns_crops_and_fits():
    result = ferry.resize(
        IMAGE, 40, 50, orientation="rotate90", crop=(3, 5, 40, 30), fit="letterbox", padding=(1, 0, 0)
    )
    expected = np.full((50, 40, 3), (255, 0, 0))
    expected[10:40] = np.rot90(IMAGE, -1)[5:35, 3:43]
    assert_near(result, expected)
    mapping = ferry.map_picture(120, 90, 40, 50, orientation=6, crop=(3, 5, 40, 30), fit="letterbox")
    assert mapping.to_source(0, 10) == (3, 5)
    assert mapping.to_output(43, 35) == (40, 40)
    assert_near(np.asarray(ferry.resize(IMAGE, 130, 100, place=(7, 2, 120, 90)))[2:92, 7:127], IMAGE)


@pytest.mark.parametrize(("matrix", "weights"), [("bt709", (0.2126, 0.0722)), ("smpte170m", (0.299, 0.114))])
def test_convert_follows_the_matrix(matrix, weights):
    luma, chroma = noise(48, 64), noise(24, 32, 2, seed=2)
    frame = ferry.Frame.from_planes("nv12", [luma, chroma], matrix=matrix)
    assert_near(ferry.convert(frame, "rgb24", chroma="nearest"), rgb_of_nv12(luma, chroma, *weights), 1)


def test_tags_are_the_results():
    result = ferry.convert(IMAGE, "yuvj444p", matrix="bt601")
    assert (result.format, result.tags["range"], result.tags["matrix"]) == ("yuv444p", "pc", "smpte170m")
    y, v, u = cv2.split(cv2.cvtColor(IMAGE, cv2.COLOR_RGB2YCrCb))
    assert_near(np.stack(result.planes), np.stack([y, u, v]), 1)


def test_hdr_becomes_sdr_in_eight_bits_and_in_tensors():
    # PQ's signal for 100 nits, of which 203 are white.
    frame = ferry.Frame.from_array(np.full((8, 8, 3), 0.5081 * 65535, np.uint16), transfer="pq", primaries="bt2020")
    expected, clip = (100 / 203) ** (1 / 2.4), ferry.Tone("clip")
    assert_near(ferry.convert(frame, "rgb24", tone=clip), np.full((8, 8, 3), 255 * expected), 1)
    assert_near(ferry.to_tensor(frame, 4, 4, tone=clip), np.full((1, 3, 4, 4), expected), 0.004)
    assert_near(ferry.convert(frame, "rgb24", transfer="pq"), np.full((8, 8, 3), 255 * 0.5081), 1)
    assert ferry.resize(frame, 4, 4).tags["transfer"] == "smpte2084"


def test_a_tensor_takes_sdr_and_alpha_as_they_are():
    hdr = ferry.Frame.from_array(noise(8, 8, 3, dtype=np.uint16), transfer="pq", primaries="bt2020")
    clear = ferry.Frame.from_array(np.dstack([IMAGE, 0 * IMAGE[..., 0]]), transfer="srgb", primaries="smpte170m")
    assert_near(np.asarray(ferry.to_tensor([clear, hdr], 120, 90, dtype="uint8", layout="nhwc"))[0], IMAGE)


def test_bayer_options():
    mosaic = ferry.Frame.from_array(np.full((8, 8), 100, np.uint8), "bayer_rggb8")
    result = ferry.convert(mosaic, "rgb24", black_level=55, white_balance=(2, 1, 3))
    assert_near(result, np.full((8, 8, 3), np.array([2, 1, 3]) * 45 * 255 / 200), 1)


def test_every_format_holds_a_gray():
    for name in [name for name in ferry.pixel_formats() if "bayer" not in name]:
        frame = ferry.Frame.empty(name, width=50, height=10)
        ferry.fill(frame, (0.5, 0.5, 0.5))
        again = ferry.Frame.from_planes(name, [np.asarray(plane) for plane in frame.planes], width=50, height=10)
        assert again.tobytes() == frame.tobytes()
        assert_near(ferry.convert(again, "rgb24"), np.full((10, 50, 3), 127.5), 5)


@pytest.mark.parametrize("number", range(1, 9))
def test_orientations_are_exifs(number):
    from PIL import ImageOps

    image = Image.fromarray(IMAGE)
    image.getexif()[0x112] = number
    assert_near(ferry.orient(IMAGE, number), ImageOps.exif_transpose(image))


def test_warps_are_opencvs():
    affine = cv2.getRotationMatrix2D((60, 45), 10, 1.1)
    mirrored = {"borderMode": cv2.BORDER_REFLECT}
    assert_near(
        ferry.warp_affine(IMAGE, affine, 70, 60, border="mirror"),
        cv2.warpAffine(IMAGE, affine, (70, 60), **mirrored),
        2,
    )
    matrix = [[1, 0.1, 2], [0, 1, 3], [0.0005, 0, 1]]
    expected = cv2.warpPerspective(
        IMAGE, np.array(matrix), (120, 90), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR, **mirrored
    )
    assert_near(ferry.warp_perspective(IMAGE, matrix, inverse=True, border="mirror"), expected, 2)
    table = noise(20, 30, 2, dtype=np.float32) * 80
    assert_near(ferry.remap(IMAGE, table), cv2.remap(IMAGE, table, None, cv2.INTER_LINEAR), 2)
    corners = np.float32([[[10, 5], [50, 5]], [[10, 45], [50, 45]]])
    assert_near(ferry.remap(IMAGE, corners, 30, 20, spacing=(40, 40)), IMAGE[5:25, 10:40])


def test_a_warp_may_leave_the_rest():
    out = np.full((120, 90, 3), 7, np.uint8).swapaxes(0, 1)
    ferry.warp_affine(IMAGE, [[1, 0, 20], [0, 1, 0]], border="leave", out=out)
    assert_near(out, np.hstack([np.full((90, 20, 3), 7), IMAGE[:, :100]]))


def test_blend():
    logo, mask = noise(10, 20, 4), noise(10, 20, seed=3)
    expected = IMAGE.astype(float)
    weight = (logo[..., 3] / 255 * mask / 255 * 0.5)[:, 5:, None]
    expected[7:17, :15] += (logo[:, 5:, :3] - expected[7:17, :15]) * weight
    layers = [ferry.Layer(logo, -5, 7, opacity=0.5, mask=mask)]
    assert_near(ferry.blend(IMAGE, layers), expected, 1)
    canvas = IMAGE.copy()
    ferry.blend(canvas, layers, out=canvas)
    assert_near(canvas, expected, 1)


@pytest.mark.parametrize("kind", [list, np.float64, np.float32, np.int64])
def test_boxes_and_rectangles(kind):
    canvas, expected = IMAGE.copy(), IMAGE.copy()
    ferry.draw_boxes(canvas, kind([[10, 20, 30, 50, 1], [0, 0, 99, 99, 1]]), (1, 0, 0), count=1, thickness=3)
    ferry.draw_boxes(canvas, kind([]), (1, 0, 0))
    expected[20:50, 10:30] = 255, 0, 0
    expected[23:47, 13:27] = IMAGE[23:47, 13:27]
    ferry.draw_rectangles(canvas, kind([[60, 5, 8, 9, 0, 0, 1, 1, 0]]))
    expected[5:14, 60:68] = 0, 0, 255
    ferry.draw_rectangles(canvas, kind([[70, 5, 8, 9, 0, 1, 0, 1, 0], [0, 0, 99, 99, 1, 1, 1, 1, 0]]), count=1)
    expected[5:14, 70:78] = 0, 255, 0
    assert_near(canvas, expected)


def test_filters_are_opencvs():
    image = noise(45, 61, 3)
    assert_near(ferry.gaussian_blur(image, 2, radius=5), cv2.GaussianBlur(image * 1.0, (11, 11), 2), 0.6)
    assert_near(ferry.box_blur(image, 2, edges="clamp"), cv2.blur(image, (5, 5), borderType=cv2.BORDER_REPLICATE), 1)
    across, down = np.array([0.2, 0.3, 0.5]), np.array([0.5, 0, 0.25, 0, 0.25])
    assert_near(ferry.filter_separable(image, across, down), cv2.sepFilter2D(image, -1, across, down), 1)
    assert_near(ferry.halve(image), cv2.pyrDown(image), 1)
    assert_near(ferry.double(image), cv2.pyrUp(image), 1)
    assert_near(ferry.box_blur(image, 1, mask=np.zeros((45, 61), np.uint8)), np.zeros_like(image))


def test_laplacian_levels():
    level, small = noise(40, 60, dtype=np.float32), noise(20, 30, dtype=np.float32, seed=2)
    out = level.copy()
    ferry.subtract_doubled(small, out=out)
    assert_near(out, level - cv2.pyrUp(small), 1e-5)
    out = level.copy()
    ferry.add_doubled(small, out=out)
    assert_near(out, level + cv2.pyrUp(small), 1e-5)


def test_statistics_and_histogram():
    mask = noise(90, 120) // 128
    kept = IMAGE[mask != 0]
    measured = ferry.statistics(IMAGE, mask=mask)
    assert measured.samples.tolist() == [len(kept)] * 3
    assert measured.whole_sum.tolist() == kept.sum(0).tolist()
    assert (measured.minimum.tolist(), measured.maximum.tolist()) == (kept.min(0).tolist(), kept.max(0).tolist())
    assert_near(measured.mean, kept.mean(0), 1e-3)
    expected = [np.histogram(channel, 16, (64, 192))[0].tolist() for channel in kept.T]
    assert ferry.histogram(IMAGE, 16, range=(64, 192), mask=mask).tolist() == expected


def test_to_tensor_is_torchvisions_recipe():
    images = [IMAGE, smooth(200, 150, seed=2)]
    expected = np.stack([(by_pillow(image, (32, 24)) / 255 - MEAN) / STD for image in images]).transpose(0, 3, 1, 2)
    batch = ferry.to_tensor(images, width=32, height=24, mean=MEAN, std=STD)
    assert (batch.shape, batch.dtype) == ((2, 3, 24, 32), "float32")
    assert_near(batch, expected, 0.005)
    out = np.empty((2, 24, 32, 3), np.float16).transpose(0, 3, 1, 2)
    ferry.to_tensor(tuple(images), 32, 24, mean=MEAN, std=STD, out=out)
    assert_near(out, expected, 0.01)


@pytest.mark.parametrize("name", PILLOW_FILTERS)
def test_rounding_like_pillow_gives_its_bytes(name):
    image = Image.fromarray(noise(90, 120, 3))
    inputs = [image, ferry.Input(image, crop=(5, 7, 30, 20))]
    batch = ferry.to_tensor(inputs, 53, 47, filter=name, scale=1, layout="nhwc", round_like_pillow=True)
    expected = np.stack([part.resize((53, 47), PILLOW_FILTERS[name]) for part in [image, image.crop((5, 7, 35, 27))]])
    # Its weights are fixed point, so a sum that lies on a half may round the other way.
    assert_near(batch, expected, 1.001)
    assert np.mean(np.abs(np.asarray(batch) - expected) > 0.001) < 0.01


def test_tensor_forms():
    as_is = {"dtype": "uint8", "layout": "nhwc"}
    assert_near(ferry.to_tensor(np.stack([IMAGE, 255 - IMAGE]), 120, 90, **as_is), [IMAGE, 255 - IMAGE])
    assert_near(
        ferry.to_tensor(IMAGE, 120, 90, channels="bgr", layout="nhwc", scale=1, mean=1), [IMAGE[..., ::-1] - 1], 1e-3
    )
    inputs = [
        ferry.Input(IMAGE, crop=(5, 6, 20, 10)),
        ferry.Input(IMAGE[:20, :10], orientation="transpose"),
        ferry.Input(IMAGE, affine=[[1, 0, -3], [0, 1, -4]]),
    ]
    expected = [IMAGE[6:16, 5:25], IMAGE[:20, :10].swapaxes(0, 1), IMAGE[4:14, 3:23]]
    assert_near(ferry.to_tensor(inputs, 20, 10, **as_is), expected)
    assert ferry.to_tensor([], 20, 10).shape == (0, 3, 10, 20)


def test_boxes_to_tensor():
    detections = np.float32([[7.5, 5.5, 10, 5, 0.9, 3], [20, 20, 10, 10, 0.8, 1]])
    mapping = ferry.map_picture(120, 90, 60, 45)
    batch = ferry.boxes_to_tensor(
        IMAGE, detections[:, :5], 20, 10, box_format="cxcywh", count=np.int64([1]), mapping=mapping, layout="nhwc"
    )
    assert_near(batch, [IMAGE[6:16, 5:25] / 255, np.zeros((10, 20, 3))], 1e-4)


def test_from_tensor():
    tensor = np.float32((IMAGE / 255 - MEAN) / STD).transpose(2, 0, 1)[None]
    assert_near(ferry.from_tensor(tensor, mean=MEAN, std=STD), IMAGE)
    assert_near(
        ferry.from_tensor(tensor, 60, 45, mean=MEAN, std=STD, format="bgr24"),
        by_pillow(IMAGE, (60, 45))[..., ::-1],
        0.6,
    )


def test_flow_finds_a_shift():
    scene = smooth(160, 200)
    first, second = scene[10:138, 10:170], scene[12:140, 7:167]
    flow = ferry.optical_flow(first, second, engine="portable")
    assert_near(np.median(np.asarray(flow), (0, 1)), (3, -2), 0.1)
    shift = np.full((32, 40, 2), (3, -2), np.float32)
    assert_near(np.asarray(ferry.warp_flow(second, shift))[8:-8, 8:-8], first[8:-8, 8:-8])


def test_a_stereo_session_with_cost():
    scene = smooth(128, 200, 1)
    session = ferry.FlowSession(160, 128, grid=4, mode="stereo", engine="portable", cost=True)
    session.push(scene[:, 10:170])
    session.push(scene[:, 15:175])
    cost = np.full((32, 40), 255, np.uint8)
    assert_near(np.median(np.asarray(session.estimate(cost=cost))), 5, 0.1)
    assert np.median(cost) < 255
    session.restart()
    with pytest.raises(ferry.InvalidArgumentError):
        session.estimate()
