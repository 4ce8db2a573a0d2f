"""opencv_test.py MODULE: matrices, tables, filters and borders mean what OpenCV's do."""

import ctypes
import importlib.util
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "programs"))
import harness  # noqa: E402

FILTERS = ["INTER_NEAREST", "INTER_LINEAR", "INTER_CUBIC"]
BORDERS = ["BORDER_CONSTANT", "BORDER_REPLICATE", "BORDER_REFLECT", "BORDER_WRAP"]
SIZE = (300, 200)


class PeerPicture(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_void_p), ("width", ctypes.c_size_t), ("height", ctypes.c_size_t)]


ferry = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
ferry.hasDevice.restype = ferry.warpPicture.restype = ctypes.c_bool
ferry.warpPicture.argtypes = [PeerPicture, PeerPicture, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int]


@unittest.skipUnless(importlib.util.find_spec("cv2"), "OpenCV is not installed")
@unittest.skipUnless(ferry.hasDevice(), "there is no device")
class LikeOpenCv(harness.ProgramTest):
    def assert_alike(self, numbers, theirs, borders=BORDERS[:3]):
        """The bounds allow for versions of OpenCV that round their positions to 1/32 of a pixel."""
        import cv2
        import numpy

        source = cv2.resize(cv2.imread(str(self.footage("rig/front.png"))), (320, 220), interpolation=cv2.INTER_AREA)
        numbers = numpy.ascontiguousarray(numbers, numpy.float64)
        for name in FILTERS:
            for border in borders:
                with self.subTest(filter=name, border=border):
                    expected = theirs(source, getattr(cv2, name), getattr(cv2, border))
                    actual = numpy.zeros_like(expected)
                    pictures = [PeerPicture(one.ctypes.data, one.shape[1], one.shape[0]) for one in (actual, source)]
                    choices = FILTERS.index(name), BORDERS.index(border)
                    self.assertTrue(ferry.warpPicture(*pictures, numbers.ctypes.data, numbers.size, *choices))
                    errors = cv2.absdiff(actual, expected)
                    if name == "INTER_NEAREST":
                        self.assertLess((errors > 0).mean(), 0.003)
                    else:
                        self.assertLess(errors.mean(), 0.15)
                        self.assertLessEqual(errors.max(), 6)

    def test_an_affine_matrix(self):
        import cv2

        matrix = cv2.getRotationMatrix2D((150, 100), 25, 0.8)
        self.assert_alike(matrix, lambda src, how, border: cv2.warpAffine(src, matrix, SIZE, None, how, border))

    def test_a_perspective_matrix(self):
        import cv2
        import numpy

        corners = numpy.float32(
            [[[0, 0], [319, 0], [319, 219], [0, 219]], [[41, 20], [270, -15], [310, 190], [7, 171]]]
        )
        matrix = cv2.getPerspectiveTransform(*corners)
        self.assert_alike(matrix, lambda src, how, border: cv2.warpPerspective(src, matrix, SIZE, None, how, border))

    def test_a_table_that_wraps_across(self):
        import cv2
        import numpy

        y, x = numpy.mgrid[: SIZE[1], : SIZE[0]]
        table = numpy.dstack([1.43 * x - 60 + 9 * numpy.sin(y / 17), y + 10 + 5 * numpy.cos(x / 23)]).astype("float32")
        self.assert_alike(table, lambda src, how, border: cv2.remap(src, table, None, how, None, border), BORDERS)


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(LikeOpenCv))
