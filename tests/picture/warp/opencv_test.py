"""opencv_test.py MODULE: matrices, tables, filters and borders mean what OpenCV's do."""

import ctypes
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from opencv_peer import OpenCvTest, PeerPicture, ferry, peer_pictures  # noqa: E402

FILTERS = ["INTER_NEAREST", "INTER_LINEAR", "INTER_CUBIC"]
BORDERS = ["BORDER_CONSTANT", "BORDER_REPLICATE", "BORDER_REFLECT", "BORDER_WRAP"]
SIZE = (300, 200)

ferry.warpPicture.restype = ctypes.c_bool
ferry.warpPicture.argtypes = [PeerPicture, PeerPicture, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int]


class LikeOpenCv(OpenCvTest):
    def assert_alike(self, numbers, theirs, borders=BORDERS[:3]):
        """The bounds allow for versions of OpenCV that round their positions to 1/32 of a pixel."""
        import cv2
        import numpy

        source = self.photograph((320, 220))
        numbers = numpy.ascontiguousarray(numbers, numpy.float64)
        for name in FILTERS:
            for border in borders:
                with self.subTest(filter=name, border=border):
                    expected = theirs(source, getattr(cv2, name), getattr(cv2, border))
                    actual = numpy.zeros_like(expected)
                    pictures = peer_pictures(actual, source)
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


LikeOpenCv.run_all()
