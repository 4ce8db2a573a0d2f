"""ferry-convert's flags for light, gamuts and turns."""

import array

import harness
from harness import y4m

HDR10 = ["--matrix", "bt2020", "--transfer", "pq", "--primaries", "bt2020"]
TO_SDR = ["--out-matrix", "bt709", "--out-transfer", "bt709", "--out-primaries", "bt709"]
ZSCALE_TRANSFERS = {
    "bt709": "709",
    "srgb": "iec61966-2-1",
    "linear": "linear",
    "pq": "smpte2084",
    "hlg": "arib-std-b67",
}
ZSCALE_PRIMARIES = {"bt709": "709", "bt601-525": "170m", "bt601-625": "bt470bg", "bt2020": "2020", "p3": "smpte432"}


def words(*levels):
    return array.array("H", levels).tobytes()


class Colours(harness.ProgramTest):
    def test_hdr_becomes_sdr(self):
        grey = y4m("W1 H1 C444p10", words(400, 512, 512))
        clipped = [*HDR10, *TO_SDR, "--tone-map", "clip", "--white", "100"]
        self.assertEqual(self.convert("in.y4m", grey, "--to", "rgb24", *clipped), bytes([148] * 3))
        self.assertEqual(self.convert("in.y4m", grey, "--to", "rgb24", "--resize", "2x1", *clipped), bytes([148] * 6))
        peak = y4m("W1 H1 C444p10", words(723, 512, 512))
        self.assertEqual(self.convert("in.y4m", peak, "--to", "gray", *HDR10, *TO_SDR), bytes([255]))
        self.assertLess(self.convert("in.y4m", peak, "--to", "gray", *HDR10, *TO_SDR, "--peak", "10000")[0], 250)

    def test_the_output_has_its_own_matrix_and_range(self):
        red = y4m("W1 H1 C444", [81, 90, 240])
        self.assertEqual(
            self.convert("in.y4m", red, "--matrix", "bt601", "--out-matrix", "bt709"), bytes([62, 102, 240])
        )
        full = self.convert("in.y4m", y4m("W1 H1 C444", [235, 128, 128]), "--out-range", "full", output="out.y4m")
        self.assertIn(b"XCOLORRANGE=FULL", full)
        self.assertEqual(full[-3:], bytes([255, 128, 128]))

    def test_what_is_left_as_it_was_is_said(self):
        video = y4m("W2 H2", bytes(6))
        self.convert("in.y4m", video, *HDR10)
        self.assertIn("--out-transfer", self.messages)
        self.convert("in.y4m", video, *HDR10, "--out-primaries", "bt709")
        self.assertIn("--out-matrix", self.messages)
        self.convert("in.y4m", video, *HDR10, "--out-transfer", "srgb")
        self.assertIn("--out-primaries", self.messages)
        self.convert("in.y4m", video, "--transfer", "srgb", "--out-transfer", "bt709", "--peak", "500")
        self.assertIn("--peak", self.messages)
        for light, is_idle in [
            (HDR10, True),
            ([*HDR10, *TO_SDR], False),
            ([*HDR10, "--out-transfer", "hlg"], True),
            ([*HDR10, "--out-transfer", "hlg", "--peak", "4000"], False),
            ([*HDR10, "--out-transfer", "linear", "--to", "gbrpf32le"], True),
            ([*HDR10, "--out-transfer", "linear", "--to", "gbrp10le"], False),
            (["--transfer", "srgb"], True),
        ]:
            self.convert("in.y4m", video, *light, "--tone-map", "clip")
            self.assertEqual("--tone-map" in self.messages, is_idle, light)

    def test_tags_may_have_the_names_that_ffprobe_prints(self):
        colours = y4m("W4 H1 C422p10", words(400, 400, 400, 400, 450, 500, 600, 550))
        output = ["--to", "rgba64le", "--chroma", "bilinear", "--out-transfer", "linear", "--out-primaries", "bt2020"]

        def converted(flag, name):
            tags = {"--transfer": "srgb", "--primaries": "bt709", flag: name}
            return self.convert("in.y4m", colours, *output, *(word for tag in tags.items() for word in tag))

        for flag, own, printed in [
            ("--matrix", "bt601", ["smpte170m", "bt470bg"]),
            ("--matrix", "bt2020", ["bt2020nc"]),
            ("--range", "limited", ["tv"]),
            ("--range", "full", ["pc"]),
            ("--transfer", "bt709", ["smpte170m", "bt2020-10", "bt2020-12"]),
            ("--transfer", "srgb", ["iec61966-2-1"]),
            ("--transfer", "pq", ["smpte2084"]),
            ("--transfer", "hlg", ["arib-std-b67"]),
            ("--primaries", "bt601-525", ["smpte170m", "smpte240m"]),
            ("--input-siting", "centre", ["center"]),
        ]:
            expected = converted(flag, own)
            for name in printed:
                self.assertEqual(converted(flag, name), expected, name)

    def test_real_footage_agrees_with_zscale(self):
        """On planar RGB, so that only the light differs. zimg has no tone mapping, and clips."""
        clip = self.footage("video/kodim23_yuv420_8bpc.y4m")
        source = self.ffmpeg(
            "-i", clip, "-vf", "scale=192:128", "-frames:v", 1, "-pix_fmt", "gbrp10le", "-f", "rawvideo", "-"
        )
        raw = ["-f", "rawvideo", "-pix_fmt", "gbrp10le", "-s", "192x128", "-i", "in.raw", "-filter_threads", 1]
        for transfer, primaries, out_transfer, out_primaries in [
            ("pq", "bt2020", "bt709", "bt709"),
            ("bt709", "bt709", "pq", "bt2020"),
            ("srgb", "p3", "bt709", "bt601-625"),
            ("linear", "bt601-525", "srgb", "bt709"),
            ("hlg", "bt2020", "pq", "bt2020"),
            ("bt709", "bt709", "hlg", "bt2020"),
        ]:
            with self.subTest(transfer=transfer, to=out_transfer):
                flags = ["--from", "gbrp10le", "--size", "192x128", "--tone-map", "clip", "--transfer", transfer]
                flags += ["--primaries", primaries, "--out-transfer", out_transfer, "--out-primaries", out_primaries]
                actual = array.array("H", self.convert("in.raw", source, *flags))
                graph = f"zscale=tin={ZSCALE_TRANSFERS[transfer]}:t={ZSCALE_TRANSFERS[out_transfer]}:npl=203:agamma=0"
                graph += f":pin={ZSCALE_PRIMARIES[primaries]}:p={ZSCALE_PRIMARIES[out_primaries]}:rin=full:r=full"
                expected = array.array("H", self.ffmpeg(*raw, "-vf", graph, "-f", "rawvideo", "-"))
                errors = sorted(abs(a - b) for a, b in zip(actual, expected, strict=True))
                # Next to black a curve is so steep that the last bits of a float show.
                self.assertLessEqual(errors[len(errors) * 999 // 1000], 1)

    def test_turns_are_clockwise_and_come_before_a_crop(self):
        video = y4m("W3 H2 A4:3 Cmono", [1, 2, 3, 4, 5, 6])
        for flags, expected in [
            (["--rotate", "90"], [4, 1, 5, 2, 6, 3]),
            (["--rotate", "180"], [6, 5, 4, 3, 2, 1]),
            (["--rotate", "270"], [3, 6, 2, 5, 1, 4]),
            (["--rotate", "90", "--crop", "2x1+0+2"], [6, 3]),
        ]:
            with self.subTest(flags):
                self.assertEqual(self.convert("in.y4m", video, *flags), bytes(expected))
        header = self.convert("in.y4m", video, "--rotate", "90", output="out.y4m").split(b"\n")[0].split()
        self.assertLessEqual({b"W2", b"H3", b"A3:4"}, set(header))

    def test_a_mosaic_is_turned_into_its_new_pattern(self):
        flags = ["--from", "bayer_rggb8", "--size", "2x2", "--rotate", "90", "--to"]
        self.assertEqual(self.convert("in.raw", bytes([1, 2, 3, 4]), *flags, "bayer_grbg8"), bytes([3, 1, 4, 2]))
        self.refuse("convert", "in.raw", "-o", "wrong.raw", *flags, "bayer_rggb8", words=["bayer_grbg8"])

    def test_bad_flags_are_refused(self):
        (self.folder / "in.y4m").write_bytes(y4m("W2 H2", bytes(6)))
        for flags, said in [
            (["--rotate", "45"], ["--rotate", "90"]),
            (["--rotate", "90", "--chroma", "nearest"], ["--chroma", "--rotate"]),
            (["--out-transfer", "pq"], ["--out-transfer", "--transfer"]),
            (["--primaries", "p3", "--out-primaries", "bt709"], ["--transfer"]),
            ([*HDR10, *TO_SDR, "--white", "10"], ["--white", "48"]),
            (["--to", "yuvj420p", "--out-range", "limited"], ["--out-range", "yuvj420p"]),
        ]:
            with self.subTest(flags):
                self.refuse("convert", "in.y4m", "-o", "out.y4m", *flags, words=said)


if __name__ == "__main__":
    harness.main()
