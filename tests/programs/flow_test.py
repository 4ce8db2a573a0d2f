import array
import math
import random
import struct

import harness
from harness import png, y4m

WIDTH, HEIGHT = 96, 64


def texture():
    """Smooth noise, larger than the pictures that are cut from it."""
    generator = random.Random(1)
    noise = [[generator.randrange(256) for _ in range(WIDTH + 42)] for _ in range(HEIGHT + 42)]
    return [[sum(noise[y + i // 3][x + i % 3] for i in range(9)) // 9 for x in range(WIDTH + 40)] for y in range(HEIGHT + 40)]


TEXTURE = texture()


def moved(right, down):
    return [bytes(row[20 - right : 20 - right + WIDTH]) for row in TEXTURE[20 - down : 20 - down + HEIGHT]]


class FlowTest(harness.ProgramTest):
    def write_pair(self, right, down):
        (self.folder / "a.png").write_bytes(png(WIDTH, HEIGHT, 8, 0, moved(0, 0)))
        (self.folder / "b.png").write_bytes(png(WIDTH, HEIGHT, 8, 0, moved(right, down)))

    def write_video(self, *shifts):
        chroma = bytes([128]) * (WIDTH * HEIGHT // 2)
        data = y4m(f"W{WIDTH} H{HEIGHT} F25:1 C420jpeg", *(b"".join(moved(*shift)) + chroma for shift in shifts))
        (self.folder / "clip.y4m").write_bytes(data)
        return data

    def assert_flo(self, name, motion, size=(WIDTH, HEIGHT), margin=12, tolerance=0.5):
        data = (self.folder / name).read_bytes()
        self.assertEqual(struct.unpack("<fii", data[:12]), (202021.25, *size))
        values = array.array("f", data[12:])
        width, height = size
        self.assertEqual(len(values), 2 * width * height)
        inner = [2 * (y * width + x) for y in range(margin, height - margin) for x in range(margin, width - margin)]
        self.assertLess(sum(math.dist(values[at : at + 2], motion) for at in inner) / len(inner), tolerance)

    def test_two_pngs_give_a_vector_for_every_pixel_at_each_quality(self):
        self.write_pair(4, -2)
        for quality in ("fast", "default", "BEST"):
            self.succeed("flow", "a.png", "b.png", "-o", "out.FLO", "--quality", quality)
            self.assert_flo("out.FLO", (4, -2))

    def test_the_two_pngs_may_differ_in_format(self):
        self.write_pair(3, 1)
        deep = [bytes(level for level in row for _ in range(6)) for row in moved(3, 1)]
        (self.folder / "b.png").write_bytes(png(WIDTH, HEIGHT, 16, 2, deep))
        result = self.succeed("flow", "a.png", "b.png", "-o", "out.flo", "--engine", "portable")
        self.assertIn("portable engine", result.stderr.decode())
        self.assert_flo("out.flo", (3, 1), tolerance=0.05)

    def test_the_colour_wheel(self):
        # Half strength, from the wheel's definition: left is step 27 of 55, up 40.5 and down 13.5.
        for motion, colour in {(-4, 0): (128, 232, 255), (0, -4): (172, 128, 255), (0, 4): (255, 242, 128)}.items():
            self.write_pair(*motion)
            self.succeed("flow", "a.png", "b.png", "-o", "wheel.png", "--full-at", 8)
            self.succeed("convert", "wheel.png", "-o", "wheel.rgb", "--to", "rgb24")
            at = 3 * (HEIGHT // 2 * WIDTH + WIDTH // 2)
            self.assertLess(math.dist((self.folder / "wheel.rgb").read_bytes()[at : at + 3], colour), 6)

    def test_a_video_gives_a_file_for_each_pair(self):
        data = self.write_video((0, 0), (2, 1), (7, -1))
        for source in ("clip.y4m", "-"):
            self.succeed("flow", source, "-o", "{}%s.flo", stdin=data)
            self.assert_flo("{}%s-0000.flo", (2, 1))
            self.assert_flo("{}%s-0001.flo", (5, -2))
            self.assertEqual(len(list(self.folder.iterdir())), 3)

    def test_a_real_picture_that_moves_far(self):
        for name, corner in (("a.png", "100:100"), ("b.png", "30:125")):
            self.ffmpeg("-i", self.footage("video/kodim23_yuv420_8bpc.y4m"), "-vf", f"format=gray,crop=560:360:{corner}", name)
        self.succeed("flow", "a.png", "b.png", "-o", "out.flo")
        self.assert_flo("out.flo", (70, -25), size=(560, 360), margin=80, tolerance=0.1)

    def test_version(self):
        self.assert_tells_its_version("flow")

    def test_full_at_must_be_finite_and_positive_as_a_float(self):
        self.write_pair(1, 1)
        for number in ["nan", "-NAN", "inf", "-inf", "1e39", "1e-60", "0", "-1", "far"]:
            self.refuse("flow", "a.png", "b.png", "-o", "o.png", f"--full-at={number}", words=["--full-at", f"'{number}'", "finite"])
        self.succeed("flow", "a.png", "b.png", "-o", "o.png", "--full-at", "2.5e-1")

    def test_bad_input_is_named_with_the_cause(self):
        self.write_pair(1, 1)
        (self.folder / "small.png").write_bytes(png(4, 4, 8, 0, [bytes(4)] * 4))
        self.write_video((0, 0))
        self.refuse("flow", "a.png", "small.png", "-o", "o.flo", words=["small.png", "4x4", "96x64"])
        self.refuse("flow", "small.png", "small.png", "-o", "o.flo", words=["4x4", "8x8"])
        self.refuse("flow", "a.png", "b.png", "-o", "o.jpg", words=["o.jpg", ".flo or .png"])
        self.refuse("flow", "a.png", "b.png", "-o", "b.png", words=["b.png", "also the output"])
        self.refuse("flow", "a.png", "-o", "o.flo", words=["two .png pictures"])
        self.refuse("flow", "a.png", "none.png", "-o", "o.flo", words=["none.png"])
        self.refuse("flow", "clip.y4m", "-o", "o.flo", words=["clip.y4m", "two frames"])
        self.refuse("flow", "a.png", "b.png", "-o", "o.flo", "--quality", "good", words=["good", "fast"])


if __name__ == "__main__":
    harness.main()
