"""opencv_test.py MODULE: blurs, separable filters and the steps of pyramids are OpenCV's, edges included."""

import ctypes
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from opencv_peer import OpenCvTest, PeerPicture, ferry, peer_pictures  # noqa: E402

EDGES = ["BORDER_REFLECT_101", "BORDER_REPLICATE"]

ferry.filterPicture.restype = ctypes.c_bool
ferry.filterPicture.argtypes = [PeerPicture] * 2 + [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


class LikeOpenCv(OpenCvTest):
    def assert_alike(self, name, numbers, edges=EDGES, **arguments):
        """OpenCV works on floats here, so only Ferry rounds."""
        import cv2
        import numpy

        source = self.photograph((321, 220))
        numbers = numpy.float32(numbers)
        for border in edges:
            with self.subTest(border=border):
                expected = getattr(cv2, name)(numpy.float32(source), borderType=getattr(cv2, border), **arguments)
                actual = numpy.zeros(expected.shape, numpy.uint8)
                given = name.encode(), numbers.ctypes.data, numbers.size, EDGES.index(border)
                self.assertTrue(ferry.filterPicture(*peer_pictures(actual, source), *given))
                self.assertLess(abs(actual - expected.clip(0, 255)).max(), 0.501)

    def test_a_gaussian(self):
        self.assert_alike("GaussianBlur", [2], ksize=(13, 13), sigmaX=2)

    def test_a_box(self):
        self.assert_alike("blur", [7], ksize=(15, 15))

    def test_weights_that_are_not_symmetric(self):
        import numpy

        across, down = numpy.float32([[-1, 0.5, 1.25], [0.5, 0.375, 0.25]])
        self.assert_alike("sepFilter2D", [*across, *down], ddepth=-1, kernelX=across, kernelY=down)

    def test_halving(self):
        self.assert_alike("pyrDown", [])

    def test_doubling(self):
        for size in [(642, 440), (641, 439)]:
            self.assert_alike("pyrUp", [], EDGES[:1], dstsize=size)


LikeOpenCv.run_all()
