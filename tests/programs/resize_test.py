import array
import random

import harness
from harness import png, y4m

PILLOW_FILTERS = {"triangle": "BILINEAR", "bicubic": "BICUBIC", "lanczos": "LANCZOS"}
# Keys's cubic with a = -0.5 is b = 0 and c = 0.5.
ZSCALE_FILTERS = {
    "triangle": "f=bilinear",
    "bicubic": "f=bicubic:param_a=0:param_b=0.5",
    "lanczos": "f=lanczos:param_a=3",
}
ZSCALE_SITINGS = {"left": "left", "centre": "center", "topleft": "topleft"}


def planes_of_420(samples, width, height):
    luma, chroma = width * height, width * height // 4
    return [
        (samples[:luma], width),
        (samples[luma : luma + chroma], width // 2),
        (samples[luma + chroma :][:chroma], width // 2),
    ]


class Resize(harness.ProgramTest):
    def pillow(self):
        try:
            from PIL import Image
        except ImportError:
            self.skipTest("Pillow is not installed")
        return Image

    def assert_like_pillow(self, picture, size, box=None):
        """Each channel against Pillow's result on a float image, edges included."""
        image = self.pillow()
        flags = ["--from", "rgb24", "--size", "{}x{}".format(*picture.size), "--resize", "{}x{}".format(*size)]
        if box:
            flags += ["--crop", f"{box[2] - box[0]}x{box[3] - box[1]}{box[0]:+}{box[1]:+}"]
        for ours, theirs in PILLOW_FILTERS.items():
            with self.subTest(filter=ours, size=size, box=box):
                actual = self.convert("in.raw", picture.tobytes(), *flags, "--filter", ours)
                for channel, band in enumerate(picture.crop(box).split()):
                    expected = array.array("f", band.convert("F").resize(size, getattr(image, theirs)).tobytes())
                    errors = (abs(a - min(max(b, 0), 255)) for a, b in zip(actual[channel::3], expected, strict=True))
                    self.assertLess(max(errors), 0.51)

    def test_noise_agrees_with_pillow(self):
        noise = self.pillow().frombytes("RGB", (61, 47), random.Random(1).randbytes(61 * 47 * 3))
        self.assert_like_pillow(noise, (17, 90))
        self.assert_like_pillow(noise, (40, 23), (-9, 5, 50, 55))

    def test_a_real_photograph_agrees_with_pillow(self):
        photograph = self.pillow().open(self.footage("rig/front.png")).convert("RGB")
        self.assert_like_pillow(photograph, (224, 224))
        self.assert_like_pillow(photograph, (224, 224), (400, 300, 497, 380))

    def test_real_footage_agrees_with_zscale_away_from_the_edges(self):
        clips = [
            ("video/sparks_ref_480x270.yuv42010le.yuv", "yuv420p10le", (480, 270), "H", (200, 120)),
            ("video/minnie-318x240.yu12", "yuv420p", (318, 240), "B", (500, 100)),
        ]
        for file, name, (width, height), code, size in clips:
            frame = self.footage(file).read_bytes()[: width * height * 3 // 2 * array.array(code).itemsize]
            for (ours, theirs), (siting, their_siting) in zip(
                ZSCALE_FILTERS.items(), ZSCALE_SITINGS.items(), strict=True
            ):
                with self.subTest(file=file, filter=ours):
                    flags = ["--from", name, "--size", f"{width}x{height}", "--input-siting", siting, "--filter", ours]
                    actual = array.array(code, self.convert("in.raw", frame, *flags, "--resize", "{}x{}".format(*size)))
                    graph = f"zscale=w={size[0]}:h={size[1]}:{theirs}:cin={their_siting}:c={their_siting}"
                    graph += ":rin=limited:r=limited"
                    raw = ["-f", "rawvideo", "-pix_fmt", name, "-s", f"{width}x{height}", "-i", "in.raw"]
                    expected = array.array(
                        code, self.ffmpeg(*raw, "-filter_threads", 1, "-vf", graph, "-f", "rawvideo", "-")
                    )
                    for (mine, pitch), (other, _) in zip(
                        planes_of_420(actual, *size), planes_of_420(expected, *size), strict=True
                    ):
                        inside = [y * pitch + x for y in range(6, len(mine) // pitch - 6) for x in range(6, pitch - 6)]
                        self.assertLessEqual(max(abs(mine[at] - other[at]) for at in inside), 1)

    def test_a_pngs_alpha_is_straight(self):
        white_and_nothing = png(2, 1, 8, 6, [[255] * 4 + [0] * 4])
        self.assertEqual(self.convert("in.png", white_and_nothing, "--resize", "1x1"), bytes([255, 255, 255, 128]))

    def test_fit_and_crop(self):
        row = y4m("W4 H1 Cmono", [10, 20, 30, 40])
        for flags, expected in [
            (["--crop", "2x1+1+0"], [20, 30]),
            (["--crop", "3x1-1+0"], [0, 10, 20]),
            (["--crop", "1x1+0.5+0", "--filter", "area"], [15]),
            (["--resize", "2x1", "--fit", "cover"], [20, 30]),
            (["--resize", "4x3", "--fit", "letterbox"], [0] * 4 + [10, 20, 30, 40] + [0] * 4),
            (["--resize", "5x1", "--fit", "letterbox-top-left"], [10, 20, 30, 40, 0]),
        ]:
            with self.subTest(flags):
                self.assertEqual(self.convert("in.y4m", row, *flags), bytes(expected))

    def test_the_format_defaults_to_what_suits_the_input_and_the_output(self):
        deep = y4m("W2 H2 C420p10", array.array("H", [940] * 4 + [512] * 2).tobytes())
        photo = png(2, 2, 8, 2, [[255] * 6] * 2)
        self.assertIn(b" C420p10 ", self.convert("in.y4m", deep, "--resize", "4x4", output="out.y4m"))
        self.assertIn(b" C420", self.convert("in.png", photo, output="out.y4m"))
        self.assertIn(
            b" C422 ", self.convert("in.raw", bytes(4), "--from", "yuyv422", "--size", "2x1", output="out.y4m")
        )
        # The header's depth and colour type.
        self.assertEqual(self.convert("in.png", photo, output="out.png")[24:26], bytes([8, 2]))
        self.assertEqual(self.convert("in.y4m", deep, output="out.png")[24:26], bytes([16, 6]))
        self.assertEqual(self.convert("in.png", photo, output="out.nv12"), bytes([235] * 4 + [128] * 2))
        self.assertEqual(self.convert("in.y4m", deep, output="out.rgb"), bytes([255] * 12))
        self.assertEqual(self.convert("in.png", photo), bytes([255] * 12))
        self.assertIn("rgb24", self.messages)

    def test_a_mosaic_is_corrected_before_it_is_resized(self):
        flags = ["--from", "bayer_rggb8", "--size", "4x4", "--resize", "1x1", "--white-balance", "2,1,0.5"]
        self.assertEqual(self.convert("in.raw", bytes([100] * 16), *flags), bytes([200, 100, 50]))

    def test_resizing_interlaced_video_is_warned_of(self):
        video = self.convert("in.y4m", y4m("W2 H4 It", bytes(12)), "--resize", "2x6", output="out.y4m")
        self.assertIn("interlaced", self.messages)
        self.assertNotIn(b" It", video)

    def test_a_crop_of_whole_rows_keeps_the_fields(self):
        video = self.convert("in.y4m", y4m("W4 H8 It", bytes(48)), "--crop", "2x4+0+4", output="out.y4m")
        self.assertNotIn("interlaced", self.messages)
        self.assertIn(b" It", video)

    def test_a_stretched_picture_keeps_its_shape_on_a_screen(self):
        wide = y4m("W72 H48 A32:27 Cmono", bytes(72 * 48))
        self.assertIn(b" A1:1 ", self.convert("in.y4m", wide, "--resize", "64x36", output="out.y4m"))
        self.assertIn(b" A32:27 ", self.convert("in.y4m", wide, "--resize", "9x9", "--fit", "cover", output="out.y4m"))

    def test_bad_flags_are_refused(self):
        (self.folder / "in.y4m").write_bytes(y4m("W2 H2", bytes(6)))
        for flags, words in [
            (["--resize", "0x2"], ["--resize", "0x2"]),
            (["--resize", "big"], ["--resize", "1920x1080"]),
            (["--resize", ""], ["--resize", "empty"]),
            (["--crop", ""], ["--crop", "empty"]),
            (["--crop", "2x2"], ["--crop", "640x480+10+20"]),
            (["--crop", "2x2+9999999+0"], ["--crop", "past an edge"]),
            (["--crop", "2x2+1.5.5"], ["--crop"]),
            (["--filter", "area"], ["--filter", "--resize"]),
            (["--resize", "4x4", "--filter", "sinc"], ["lanczos"]),
            (["--resize", "4x4", "--chroma", "nearest"], ["--chroma", "--filter"]),
        ]:
            with self.subTest(flags):
                self.refuse("convert", "in.y4m", "-o", "out.y4m", *flags, words=words)


if __name__ == "__main__":
    harness.main()
