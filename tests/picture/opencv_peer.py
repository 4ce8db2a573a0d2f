"""What the comparisons with OpenCV share. Their one argument is the module that holds Ferry's side."""

import ctypes
import importlib.util
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "programs"))
import harness  # noqa: E402

ferry = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
ferry.hasDevice.restype = ctypes.c_bool


class PeerPicture(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_void_p), ("width", ctypes.c_size_t), ("height", ctypes.c_size_t)]


def peer_pictures(*arrays):
    return [PeerPicture(one.ctypes.data, one.shape[1], one.shape[0]) for one in arrays]


@unittest.skipUnless(importlib.util.find_spec("cv2"), "OpenCV is not installed")
@unittest.skipUnless(ferry.hasDevice(), "there is no device")
class OpenCvTest(harness.ProgramTest):
    def photograph(self, size):
        import cv2

        return cv2.resize(cv2.imread(str(self.footage("rig/front.png"))), size, interpolation=cv2.INTER_AREA)

    @classmethod
    def run_all(cls):
        harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(cls))
