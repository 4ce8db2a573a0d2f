"""dlpack_peers_test.py MODULE: tensors go from PyTorch and NumPy to Ferry and back, by Python's DLPack protocol."""

import ctypes
import gc
import importlib
import sys
import unittest
import weakref
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "programs"))
from harness import run_and_count  # noqa: E402

FRAMES = 1000
DEVICE_NAMES = {1: "cpu", 2: "cuda"}
CAPSULE_NAMES = {False: (b"dltensor", b"used_dltensor"), True: (b"dltensor_versioned", b"used_dltensor_versioned")}


def declare(function, result, *arguments):
    function.restype, function.argtypes = result, arguments
    return function


ferry = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
last_failure = declare(ferry.lastFailure, ctypes.c_char_p)
stream_number = declare(ferry.streamNumber, ctypes.c_int64)
take_picture = declare(ferry.takePicture, ctypes.c_bool, ctypes.c_void_p, ctypes.c_bool, ctypes.c_int)
give_result = declare(ferry.giveResult, ctypes.c_void_p, ctypes.c_bool, ctypes.c_int64)
live_bytes = declare(ferry.liveBytes, ctypes.c_size_t)
python = ctypes.pythonapi
new_capsule = declare(python.PyCapsule_New, ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
capsule_pointer = declare(python.PyCapsule_GetPointer, ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
rename_capsule = declare(python.PyCapsule_SetName, ctypes.c_int, ctypes.py_object, ctypes.c_char_p)


def send(picture, versioned, delay_microseconds=0):
    version = {"max_version": (1, 0)} if versioned else {}
    capsule = picture.__dlpack__(stream=stream_number() or None, **version)
    fresh, used = CAPSULE_NAMES[versioned]
    tensor = capsule_pointer(capsule, fresh)
    rename_capsule(capsule, used)
    if not take_picture(tensor, versioned, delay_microseconds):
        raise RuntimeError(last_failure().decode())


class Result:
    def __init__(self, versioned):
        self.versioned = versioned

    def __dlpack_device__(self):
        return ferry.deviceType(), 0

    def __dlpack__(self, *, stream=None, **_):
        return new_capsule(give_result(self.versioned, stream or 0), CAPSULE_NAMES[self.versioned][0], None)


class Peers(unittest.TestCase):
    def peer(self, name, least_version, devices):
        """The library, and the name of Ferry's device."""
        if not (device_type := ferry.deviceType()):
            self.skipTest(last_failure().decode())
        if DEVICE_NAMES.get(device_type) not in devices:
            self.skipTest(f"{name} has no tensors on this backend")
        try:
            library = importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is not installed")
        if tuple(map(int, library.__version__.split(".")[:2])) < least_version:
            self.skipTest(f"{name} {library.__version__} has no versioned tensors")
        return library, DEVICE_NAMES[device_type]

    def tearDown(self):
        gc.collect()
        if ferry.deviceType():
            self.assertEqual(live_bytes(), 0)

    def test_pytorch(self):
        torch, device = self.peer("torch", (2, 9), ["cpu", "cuda"])
        on_gpu = device == "cuda"
        streams = [torch.cuda.default_stream(), torch.cuda.Stream()] if on_gpu else [None, None]
        verdicts = []
        # Nothing in the loop waits for the device, and each side is late in turn.
        for frame in range(FRAMES):
            with torch.cuda.stream(streams[frame // 4 % 2]):
                if on_gpu and frame % 3 == 0:
                    torch.cuda._sleep(2_000_000)
                picture = torch.rand(90, 170, 4, device=device)[5:, :161, :3]
                expected = picture.flip(1).permute(2, 0, 1)
                send(picture, frame % 2 == 0, 1000 if frame % 3 == 1 else 0)
                del picture
                result = torch.from_dlpack(Result(frame % 4 < 2))
                self.assertEqual((result.shape, result.dtype, result.device.type), ((3, 85, 161), torch.float32, device))
                if on_gpu and frame % 3 == 2:
                    torch.cuda._sleep(2_000_000)
                verdicts.append((result == expected).all())
                del result
        if on_gpu:
            torch.cuda.synchronize()
            with self.assertRaisesRegex(RuntimeError, "on cpu:0, and must be on cuda:0"):
                send(HostTensor(torch.rand(2, 2, 2)), True)
        self.assertEqual([frame for frame, right in enumerate(verdicts) if not right], [])

    def test_numpy(self):
        numpy, _ = self.peer("numpy", (2, 1), ["cpu"])
        random = numpy.random.default_rng(0)
        for frame in range(FRAMES):
            owner = random.random((9, 17, 4), numpy.float32)
            expected = owner[::-1, ::-1, 1:].transpose(2, 0, 1).copy()
            send(owner[::-1, :, 1:], frame % 2 == 0, 200 * (frame % 3))
            alive = weakref.ref(owner)
            del owner
            numpy.testing.assert_array_equal(numpy.from_dlpack(Result(frame % 4 < 2)), expected, strict=True)
        self.assertEqual(live_bytes(), 0)
        self.assertIsNone(alive())
        with self.assertRaisesRegex(RuntimeError, "holds float64, not float32"):
            send(numpy.zeros((2, 2, 2)), True)


class HostTensor:
    """A producer on the CPU takes no stream."""

    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, stream, **options):
        return self.tensor.__dlpack__(**options)


run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Peers))
