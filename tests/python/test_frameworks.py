"""PyTorch and CuPy. On a GPU the stream is held up, so that a missing wait gives wrong pixels and a host wait shows."""

import ferry
import numpy as np
import pytest
from pictures import MEAN, STD, assert_near, noise, smooth
from PIL import Image

IMAGE = noise(300, 400, 3)
HELD_CYCLES = 400_000_000


class PyTorch:
    def __init__(self):
        self.module = torch = pytest.importorskip("torch")
        self.from_dlpack = torch.from_dlpack
        self.upload = lambda array: torch.from_numpy(array).cuda()
        self.download = lambda tensor: tensor.cpu().numpy()
        self.side_stream = torch.cuda.Stream
        self.hold = lambda: torch.cuda._sleep(HELD_CYCLES)
        self.is_busy = lambda: not torch.cuda.current_stream().query()
        self.default_stream = torch.cuda.default_stream
        self.using = torch.cuda.stream


class CuPy:
    def __init__(self):
        self.module = cupy = pytest.importorskip("cupy")
        self.from_dlpack, self.upload, self.download = cupy.from_dlpack, cupy.asarray, cupy.asnumpy
        self.side_stream = lambda: cupy.cuda.Stream(non_blocking=True)
        source = f'extern "C" __global__ void hold() {{ for (auto t = clock64(); clock64() - t < {HELD_CYCLES};); }}'
        kernel = cupy.RawKernel(source, "hold")
        self.hold = lambda: kernel((1,), (1,), ())
        self.is_busy = lambda: not cupy.cuda.get_current_stream().done
        self.default_stream = lambda: cupy.cuda.Stream.null
        self.using = lambda stream: stream


@pytest.fixture(params=[PyTorch, CuPy])
def gpu(request):
    if ferry.backend != "cuda":
        pytest.skip("it takes the CUDA backend")
    return request.param()


@pytest.mark.parametrize("current", ["default_stream", "side_stream"])
@pytest.mark.parametrize("given", ["none", "ferry's", "theirs"])
def test_work_is_ordered_against_the_current_stream_with_no_host_wait(gpu, current, given):
    stream = {"none": lambda: None, "ferry's": ferry.Stream, "theirs": gpu.side_stream}[given]()
    with gpu.using(getattr(gpu, current)()):
        image, source, out = gpu.upload(IMAGE), gpu.upload(IMAGE), gpu.upload(IMAGE)
        frame = ferry.Frame.from_array(source)
        # Loading a kernel and growing a pool wait for the device, so the first rounds do that.
        for is_warm in [False, False, True]:
            gpu.hold()
            source[...] = image
            result = gpu.from_dlpack(ferry.orient(frame, "rotate180", stream=stream)) + 0
            ferry.orient(source, "flip-vertical", out=out, stream=stream)
            source[...] = 0
            written = out + 0
            out[...] = 0
            assert gpu.is_busy() or not is_warm
            assert_near(gpu.download(result), IMAGE[::-1, ::-1])
            assert_near(gpu.download(written), IMAGE[::-1])
            del result, written
            ferry.synchronize()


def test_an_exported_frame_is_ordered_against_its_consumer_whatever_the_other_library_does(gpu):
    other = CuPy() if isinstance(gpu, PyTorch) else PyTorch()
    frame, image = ferry.copy(255 - IMAGE), gpu.upload(IMAGE)
    exported = gpu.from_dlpack(frame)
    ferry.synchronize()
    with other.using(other.side_stream()):
        gpu.hold()
        exported[...] = image
        assert_near(ferry.copy(frame), IMAGE)


def test_a_dropped_input_is_not_reused_under_queued_work(gpu):
    stream = gpu.side_stream()
    source = gpu.upload(IMAGE)
    ferry.orient(source, "rotate180")
    ferry.synchronize()
    with gpu.using(stream):
        gpu.hold()
        result = ferry.orient(source, "rotate180")
    del source
    junk = [gpu.upload(255 - IMAGE) for _ in range(4)]
    assert_near(result, IMAGE[::-1, ::-1])
    del junk


def test_strided_arrays_on_the_device(gpu):
    image = gpu.upload(IMAGE)
    assert_near(ferry.copy(image[::2, 1::3]), IMAGE[::2, 1::3])
    assert_near(ferry.copy(image.swapaxes(0, 1)), IMAGE.swapaxes(0, 1))
    ferry.fill(image[::2, ::2], (0, 0, 0))
    expected = IMAGE.copy()
    expected[::2, ::2] = 0
    assert_near(gpu.download(image), expected)


def test_a_detectors_boxes_stay_on_the_device_and_can_be_recorded(gpu):
    image, boxes, count = map(gpu.upload, [IMAGE, np.float32([[0, 0, 20, 10, 0.5, 1]] * 2), np.int32([2])])
    out = gpu.upload(np.zeros((2, 10, 20, 3), np.uint8))
    recording = ferry.record(lambda: ferry.boxes_to_tensor(image, boxes, 20, 10, count=count, layout="nhwc", out=out))
    boxes[0, :4] += 7
    count[0] = 1
    recording.replay()
    assert_near(gpu.download(out), [IMAGE[7:17, 7:27], np.zeros((10, 20, 3))])


def test_a_batch_is_torchvisions():
    torch = pytest.importorskip("torch")
    transforms = pytest.importorskip("torchvision.transforms")
    image = Image.fromarray(smooth(300, 400))
    resize = transforms.Resize((64, 48), transforms.InterpolationMode.BICUBIC)
    expected = transforms.Normalize(MEAN, STD)(transforms.ToTensor()(resize(image)))
    for dtype, tolerance in [("float32", 0.02), ("bfloat16", 0.03)]:
        batch = torch.from_dlpack(ferry.to_tensor([image], width=48, height=64, mean=MEAN, std=STD, dtype=dtype))
        assert batch.is_contiguous() and batch.dtype == getattr(torch, dtype)
        assert_near(batch[0].float().cpu(), expected, tolerance)


def test_channels_first_tensors_on_the_host():
    torch = pytest.importorskip("torch")
    planar = torch.from_numpy(IMAGE).permute(2, 0, 1).contiguous()
    assert_near(ferry.convert(planar.permute(1, 2, 0), "bgr24"), IMAGE[..., ::-1])


def test_a_negated_view_is_refused():
    torch = pytest.importorskip("torch")
    view = torch.full((4, 4), -0.5j).conj().imag
    with pytest.raises(ferry.InvalidArgumentError, match="resolve_neg"):
        ferry.copy(view)
    assert_near(ferry.copy(view.resolve_neg()), np.full((4, 4), 0.5))


def test_other_producers_are_given_the_stream(gpu):
    class Unknown:
        def __init__(self, array):
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    image, source = gpu.upload(IMAGE), gpu.upload(255 - IMAGE)
    ferry.synchronize()
    with gpu.using(gpu.side_stream()):
        gpu.hold()
        source[...] = image
        assert_near(ferry.copy(Unknown(source), stream=ferry.Stream()), IMAGE)
