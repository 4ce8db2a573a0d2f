import array
import itertools
import os
import random
import struct
import subprocess

import harness
from harness import png, y4m

# Each format that FFmpeg has, and the one that holds the same samples in plain planes.
REPACKINGS = {
    "nv12": "yuv420p",
    "nv21": "yuv420p",
    "yuyv422": "yuv422p",
    "uyvy422": "yuv422p",
    "p010le": "yuv420p10le",
    "p210le": "yuv422p10le",
    "p216le": "yuv422p16le",
    "bgr24": "rgb24",
    "gbrp": "rgb24",
    "bgra": "rgba",
    "nv24": "yuv444p",
    "argb": "rgba",
    "abgr": "rgba",
    "rgb48le": "gbrp16le",
}
# The file, its format and size, and its range.
FOOTAGE = [
    ("video/sparks_ref_480x270.yuv42010le.yuv", "yuv420p10le", "480x270", "limited"),
    ("video/minnie-318x240.yu12", "yuv420p", "318x240", "limited"),
    ("video/kodim23_yuv420_8bpc.y4m", None, "768x512", "full"),
]
ZSCALE_MATRICES = {"bt601": "170m", "bt709": "709", "bt2020": "2020_ncl"}
ZSCALE_SITINGS = {"left": "left", "centre": "center", "topleft": "topleft"}


def words(*values):
    return array.array("H", values).tobytes()


class Convert(harness.ProgramTest):
    def refuse_input(self, name, data, *arguments, words, output="out.raw"):
        (self.folder / name).write_bytes(data)
        self.refuse("convert", name, "-o", output, *arguments, words=words)

    def assert_within_one(self, actual, expected, code="B"):
        self.assertEqual(len(actual), len(expected))
        self.assertLessEqual(max(map(abs, map(int.__sub__, array.array(code, actual), array.array(code, expected)))), 1)

    def test_flags_override_the_header_and_defaults_are_named(self):
        frame = [120] * 4 + [100, 170]
        for tags, flags, colour, named in [
            ("", [], (196, 105, 62), ["bt709", "limited"]),
            ("XCOLORRANGE=FULL", [], (186, 106, 68), ["bt709"]),
            ("XCOLORRANGE=FULL", ["--range", "limited", "--matrix", "bt601"], (188, 98, 65), []),
            ("XCOLORRANGE=LIMITED", ["--range", "FULL", "--matrix", "BT601"], (179, 100, 70), []),
        ]:
            pixels = self.convert("in.y4m", y4m(f"W2 H2 {tags}", frame), "--to", "rgb24", *flags)
            self.assert_within_one(pixels, bytes(colour) * 4)
            self.assertEqual([word for word in ["bt709", "limited"] if word in self.messages], named)

    def test_y4m_as_tools_write_it(self):
        white = bytes([255]) * 9
        for tags, frame in [
            *((f"C{name} XFOO H1 A1:1 W3", [235] * 3 + [128] * 4) for name in ["420", "420jpeg", "420mpeg2", "420paldv"]),
            ("W3 H1 C420p10 XYSCSS=420P10", words(940, 940, 940, 512, 512, 512, 512)),
            ("W3 H1 XYSCSS=444", [235] * 3 + [128] * 6),
            ("W3 H1 Cmono", [255] * 3),
            ("W3 H1 Cmono XCOLORRANGE=LIMITED", [235] * 3),
            ("W3 H1 Cmono10 XCOLORRANGE=LIMITED", words(940, 940, 940)),
            ("W3 H1 Cmono16", words(65535, 65535, 65535)),
        ]:
            with self.subTest(tags):
                self.assertEqual(self.convert("in.Y4M", y4m(tags, frame, frame, frame), "--to", "rgb24"), white * 3)

    def test_y4m_output_keeps_the_rate_and_states_siting_and_range(self):
        video = self.convert("in.y4m", y4m("W2 H2 F30:1 C422 XYSCSS=422", [0, 1, 2, 3, 4, 6, 7, 9]), "--to", "yuv420p", output="out.y4m")
        self.assertEqual(video, b"YUV4MPEG2 W2 H2 F30:1 C420mpeg2 XCOLORRANGE=LIMITED\nFRAME\n" + bytes([0, 1, 2, 3, 5, 8]))

    def test_averaged_chroma_is_tagged_as_centred_and_interlacing_without_whole_fields_is_warned_of(self):
        video = self.convert("in.y4m", y4m("W2 H2 It C444", bytes(12)), "--to", "yuv420p", output="out.y4m")
        self.assertIn(b" It C420jpeg ", video)
        self.assertIn("interlaced", self.messages)

    def test_the_range_flag_overrides_a_mono_header(self):
        for tag in ["", "XCOLORRANGE=FULL"]:
            self.assertEqual(self.convert("in.y4m", y4m(f"W2 H1 Cmono {tag}", [16, 235]), "--to", "gray", "--range", "limited"), b"\0\xff")

    def test_any_ordinary_png(self):
        linear = (b"gAMA", struct.pack(">I", 100000))
        for picture, expected in [
            (png(2, 1, 1, 0, [[0x80]]), (255, 255, 255, 255, 0, 0, 0, 255)),
            (png(2, 1, 8, 2, [[1, 2, 3, 4, 5, 6]], linear), (1, 2, 3, 255, 4, 5, 6, 255)),
            (png(2, 1, 8, 4, [[9, 1, 8, 2]]), (9, 9, 9, 1, 8, 8, 8, 2)),
            (png(2, 1, 4, 3, [[0x10]], (b"PLTE", bytes(range(6))), (b"tRNS", b"\7")), (3, 4, 5, 255, 0, 1, 2, 7)),
        ]:
            self.assertEqual(self.convert("in.png", picture, "--to", "rgba"), bytes(expected))
        deep = png(1, 1, 16, 2, [[1, 2, 3, 4, 5, 6]])
        self.assertEqual(self.convert("in.png", deep, "--to", "rgba64le"), words(0x102, 0x304, 0x506, 0xFFFF))

    def test_pngs_agree_with_ffmpeg_both_ways(self):
        for name, size in [("gray", 1), ("gray16le", 2), ("rgb24", 3), ("rgba", 4), ("rgba64le", 8)]:
            with self.subTest(name):
                pixels = random.Random(size).randbytes(11 * 9 * size)
                self.convert("in.raw", pixels * 2, "--from", name, "--size", "11x9", "--to", name, output="out.png")
                self.assertIn("only the first frame", self.messages)
                self.assertEqual(self.ffmpeg("-i", "out.png", "-f", "rawvideo", "-pix_fmt", name, "-"), pixels)
                interlaced = self.ffmpeg("-i", "out.png", "-flags", "+ildct", "-c:v", "png", "-f", "image2pipe", "-")
                self.assertEqual(self.convert("in.png", interlaced, "--to", name), pixels)

    def test_formats_are_laid_out_as_ffmpeg_lays_them_out(self):
        for packed, plain in REPACKINGS.items():
            with self.subTest(packed):
                source = ["-f", "lavfi", "-i", "testsrc2=size=34x18", "-frames", 2]
                planes = self.ffmpeg(*source, "-pix_fmt", plain, "-f", "rawvideo", "-")
                ours = self.convert("in.raw", planes, "--from", plain, "--size", "34x18", "--to", packed)
                raw = ["-f", "rawvideo", "-pix_fmt", plain, "-s", "34x18", "-i", "in.raw"]
                self.assertEqual(ours, self.ffmpeg(*raw, "-pix_fmt", packed, "-f", "rawvideo", "-"))

    def test_deep_planar_formats_mean_what_they_do_to_ffmpeg(self):
        source = ["-f", "lavfi", "-i", "testsrc2=size=34x18,format=gbrp16le", "-frames", 1]
        for name, plain in [("gray12le", "gray16le"), ("gbrp10le", "gbrp16le"), ("yuv420p12le", "yuv420p10le"), ("yuv422p12le", "yuv422p16le"), ("yuv444p12le", "yuv444p16le")]:
            with self.subTest(name):
                samples = self.ffmpeg(*source, "-pix_fmt", name, "-f", "rawvideo", "-")
                ours = self.convert("in.raw", samples, "--from", name, "--size", "34x18", "--to", plain)
                # FFmpeg 5.1 hands gray to zscale as limited range, so its own scaler is the reference there.
                scaler = {"yuv": "zscale=rin=limited:r=limited", "gbr": "zscale=rin=full:r=full", "gra": "scale"}[name[:3]]
                raw = ["-f", "rawvideo", "-pix_fmt", name, "-s", "34x18", "-i", "in.raw"]
                self.assert_within_one(ours, self.ffmpeg(*raw, "-vf", f"{scaler},format={plain}", "-f", "rawvideo", "-"), "H")

    def test_ffmpeg_reads_the_same_samples_from_formats_that_it_does_not_write_exactly(self):
        for name, plain, top in [("y210le", "yuv422p10le", 1023), ("v210", "yuv422p10le", 1023), ("yuva420p", "yuv420p", 255), ("rgb0", "rgb24", 255), ("bgr0", "rgb24", 255)]:
            with self.subTest(name):
                count = 100 * 12 * {"yuv422p10le": 4, "yuv420p": 3, "rgb24": 6}[plain] // 2
                planes = array.array("H" if top > 255 else "B", random.Random(top).choices(range(top + 1), k=count)).tobytes()
                packed = self.convert("in.raw", planes, "--from", plain, "--size", "100x12", "--to", name)
                reader = ["-f", "v210"] if name == "v210" else ["-f", "rawvideo", "-pix_fmt", name]
                self.assertEqual(self.ffmpeg(*reader, "-s", "100x12", "-i", "out.raw", "-pix_fmt", plain, "-f", "rawvideo", "-"), planes)
                self.assertEqual(self.convert("in.raw", packed, "--from", name, "--size", "100x12", "--to", plain), planes)

    def test_ffmpeg_gives_each_colour_the_same_bits(self):
        pixels = b"".join(bytes(colour) * 32 for colour in [(255, 0, 0), (0, 255, 0), (0, 0, 255)])
        for name in ["rgb565le", "x2rgb10le", "x2bgr10le", "gbrpf32le"]:
            with self.subTest(name):
                ours = self.convert("in.raw", pixels, "--from", "rgb24", "--size", "32x3", "--to", name)
                read = self.ffmpeg("-f", "rawvideo", "-pix_fmt", name, "-s", "32x3", "-i", "out.raw", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
                # Its scaler is a few levels off at full scale.
                self.assertLessEqual(max(abs(a - b) for a, b in zip(read, pixels, strict=True)), 8)
                self.assertEqual(self.convert("in.raw", ours, "--from", name, "--size", "32x3", "--to", "rgb24"), pixels)

    def test_packed_floats_are_ieee_numbers_in_the_order_of_the_name(self):
        for name, layout, expected in [("rgbf16le", "<3e", (1, 0, 0.2)), ("rgbaf16le", "<4e", (1, 0, 0.2, 0.4)), ("rgbf32le", "<3f", (1, 0, 0.2)), ("rgbaf32le", "<4f", (1, 0, 0.2, 0.4))]:
            numbers = struct.unpack(layout, self.convert("in.raw", bytes([255, 0, 51, 102]), "--from", "rgba", "--size", "1x1", "--to", name))
            for number, wanted in zip(numbers, expected, strict=True):
                self.assertAlmostEqual(number, wanted, places=3)

    def test_bayer_patterns_are_ffmpegs(self):
        for pattern in ["rggb", "bggr", "grbg", "gbrg"]:
            rows = [words(*({"r": 0xF0F0, "g": 0x8080, "b": 0x1010}[letter] for letter in pair)) * 4 for pair in (pattern[:2], pattern[2:])]
            name = f"bayer_{pattern}16le"
            ours = self.convert("in.raw", b"".join(rows) * 4, "--from", name, "--size", "8x8", "--to", "rgb24", "--demosaic", "malvar")
            self.assertEqual(ours, self.ffmpeg("-f", "rawvideo", "-pix_fmt", name, "-s", "8x8", "-i", "in.raw", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"))

    def test_a_sensors_black_level_and_white_balance(self):
        source = ["--from", "bayer_rggb10le", "--size", "2x2", "--to", "rgb24", "--black-level", 23]
        self.assertEqual(self.convert("in.raw", words(123, 223, 223, 423), *source, "--white-balance", "2,1,0.5"), bytes([51]) * 12)
        self.refuse_input("in.raw", bytes(8), *source, "--white-balance", "2,1", words=["--white-balance"], output="refused.raw")
        self.refuse_input("in.raw", bytes(8), *source, "--white-balance", "nan,1,1", words=["white balance"], output="refused.raw")

    def test_chroma_changes_its_sampling_and_siting_as_in_zscale(self):
        width, height = 48, 32
        steps = {"yuv444p10le": (1, 1), "yuv422p10le": (2, 1), "yuv420p10le": (2, 2)}
        for (source, result), before, after in itertools.product(itertools.product(steps, repeat=2), ZSCALE_SITINGS, ZSCALE_SITINGS):
            if source == result == "yuv444p10le" or (source == "yuv444p10le" and before != "left") or (result == "yuv444p10le" and after != "left"):
                continue
            with self.subTest(source=source, result=result, before=before, after=after):
                count = width * height + 2 * (width // steps[source][0]) * (height // steps[source][1])
                noise = words(*random.Random(count).choices(range(64, 941), k=count))
                sitings = ["--chroma", "bilinear", "--input-siting", before, "--siting", after]
                ours = array.array("H", self.convert("in.raw", noise, "--from", source, "--size", f"{width}x{height}", "--to", result, *sitings))
                graph = f"zscale=f=bilinear:rin=limited:r=limited:cin={ZSCALE_SITINGS[before]}:c={ZSCALE_SITINGS[after]},format={result}"
                theirs = array.array("H", self.ffmpeg("-f", "rawvideo", "-pix_fmt", source, "-s", f"{width}x{height}", "-i", "in.raw", "-vf", graph, "-f", "rawvideo", "-"))
                self.assertEqual(len(ours), len(theirs))
                self.assertLessEqual(max(abs(a - b) for a, b in zip(ours, theirs, strict=True)), 1)

    def test_interlaced_video_keeps_its_fields_apart(self):
        frame = [81, 81, 41, 41] * 2 + [90, 240, 240, 110]
        red_and_blue = (bytes([255, 0, 0]) * 2 + bytes([0, 0, 255]) * 2) * 2
        self.assert_within_one(self.convert("in.y4m", y4m("W2 H4 It", frame), "--to", "rgb24", "--matrix", "bt601"), red_and_blue)
        raw = ["--from", "yuv420p", "--to", "rgb24", "--matrix", "bt601", "--interlaced", "--size"]
        self.assert_within_one(self.convert("in.raw", bytes(frame), *raw, "2x4"), red_and_blue)
        self.refuse_input("in.raw", bytes(frame), *raw, "4x2", words=["multiple of 4"], output="refused.raw")

    def test_tags_that_y4m_cannot_record_are_warned_of(self):
        video = y4m("W2 H4 C444", bytes(24))
        for flags, word in [(["--chroma", "bilinear"], "left-sited"), (["--interlaced"], "order of the fields")]:
            self.convert("in.y4m", video, "--to", "yuv420p10le", *flags, output="out.y4m")
            self.assertIn(word, self.messages)
        self.convert("in.y4m", video, "--to", "yuv420p10le", "--chroma", "bilinear", "--siting", "left", output="out.y4m")
        self.assertNotIn("warning", self.messages)
        self.refuse_input("in.y4m", video, "--to", "rgb24", "--demosaic", "malvar", words=["--demosaic", "yuv444p"])

    def test_a_siting_needs_the_filter_that_follows_it(self):
        video = self.convert("in.y4m", y4m("W2 H2 C444", bytes(12)), "--to", "yuv420p", "--chroma", "bilinear", "--siting", "left", output="out.y4m")
        self.assertIn(b" C420mpeg2 ", video)
        self.refuse_input("in.y4m", y4m("W2 H2 C444", bytes(12)), "--to", "yuv420p", "--siting", "left", words=["--siting", "--chroma bilinear"])

    def test_deep_y4m_agrees_with_ffmpeg_both_ways(self):
        for name in ["gray12le", "yuv420p12le", "yuv422p12le", "yuv444p12le", "yuv422p16le", "yuv420p16le"]:
            with self.subTest(name):
                source = ["-f", "lavfi", "-i", "testsrc2=size=34x18", "-frames", 2, "-pix_fmt", name]
                samples = self.ffmpeg(*source, "-f", "rawvideo", "-")
                self.assertEqual(self.convert("in.y4m", self.ffmpeg(*source, "-strict", -1, "-f", "yuv4mpegpipe", "-"), "--to", name), samples)
                self.convert("in.raw", samples, "--from", name, "--size", "34x18", "--to", name, output="out.y4m")
                self.assertEqual(self.ffmpeg("-i", "out.y4m", "-f", "rawvideo", "-"), samples)

    def test_a_yuvj_name_makes_its_own_side_full_range(self):
        source = ["--from", "yuvj420p", "--size", "2x2", "--matrix", "bt601"]
        self.assertEqual(self.convert("in.raw", bytes([120] * 4 + [100, 170]), *source, "--to", "rgb24"), bytes([179, 100, 70]) * 4)
        self.assertNotIn("default", self.messages)
        self.assertEqual(self.convert("in.raw", bytes([0, 0, 255, 255, 128, 128]), *source, "--to", "nv12"), bytes([16, 16, 235, 235, 128, 128]))
        self.assertIn("limited", self.messages)
        video = self.convert("in.y4m", y4m("W2 H1 C444", [16, 235] + [128] * 4), "--to", "yuvj444p", output="out.y4m")
        self.assertTrue(video.endswith(b"XCOLORRANGE=FULL\nFRAME\n" + bytes([0, 255] + [128] * 4)))
        self.refuse_input("in.raw", bytes(6), *source, "--to", "rgb24", "--range", "limited", words=["--range", "yuvj420p is full range"], output="refused.raw")

    def test_real_footage_agrees_with_zscale(self):
        for (file, name, size, levels), (matrix, theirs) in zip(FOOTAGE, reversed(ZSCALE_MATRICES.items())):
            path = self.footage(file)
            raw = ["-f", "rawvideo", "-pix_fmt", name, "-s", size] if name else []
            flags = [*(["--from", name, "--size", size] if name else []), "--matrix", matrix]
            tags = f"min={theirs}:rin={levels}"
            for chroma, upsampling in [("nearest", "f=point:cin=center"), ("bilinear", f"f=bilinear:cin={'left' if name else 'center'}")]:
                with self.subTest(file=file, chroma=chroma):
                    self.succeed("convert", path, "-o", "rgb.raw", "--to", "gbrp", "--chroma", chroma, *flags)
                    graph = f"zscale={tags}:{upsampling}:r=full,format=gbrp"
                    self.assert_within_one((self.folder / "rgb.raw").read_bytes(), self.ffmpeg(*raw, "-i", path, "-vf", graph, "-f", "rawvideo", "-"))
            with self.subTest(file=file, direction="to YUV"):
                self.succeed("convert", "rgb.raw", "-o", "yuv.raw", "--from", "gbrp", "--size", size, "--to", "yuv444p10le", "--matrix", matrix, "--range", levels)
                graph = f"zscale=rin=full:m={theirs}:r={levels},format=yuv444p10le"
                expected = self.ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrp", "-s", size, "-i", "rgb.raw", "-vf", graph, "-f", "rawvideo", "-")
                self.assert_within_one((self.folder / "yuv.raw").read_bytes(), expected, "H")

    def test_memory_does_not_grow_with_the_length(self):
        def peak_kibibytes(frames):
            command = [harness.program("convert"), "-", "-o", os.devnull, "--from", "nv12", "--size", "256x256", "--to", "nv21"]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"})
            with process.stdin:
                process.stdin.writelines(bytes(256 * 384) for _ in range(frames))
            _, process.returncode, usage = os.wait4(process.pid, 0)
            self.assertEqual(process.returncode, 0)
            return usage.ru_maxrss

        short = peak_kibibytes(10)
        self.assertLess(peak_kibibytes(600) - short, 24 * 1024)  # 600 frames are 56 MiB

    def test_version(self):
        self.assert_tells_its_version("convert")

    def test_a_name_that_promises_another_format_is_refused(self):
        video = y4m("W2 H2", bytes(6))
        for extension in [".mp4", ".H264", ".ts", ".pgm", ".exr", ".npy", ".flo", ".gz"]:
            output = "out.yuv" + extension
            self.refuse_input("in.y4m", video, "--to", "gray", output=output, words=[output, f"promises a {extension.lower()} file"])
        for output, promised, written in [("out.nv12", "nv12", "nv21"), ("out.I420", "yuv420p", "rgb24"), ("out.gray16", "gray16le", "gray")]:
            self.refuse_input("in.y4m", video, "--to", written, output=output, words=[output, f"promises {promised},", f"is {written}"])

    def test_a_name_that_suits_raw_output_or_promises_nothing_is_taken(self):
        for output, name, size in [
            ("out.nv12", "nv12", 6),
            ("out.i420", "yuv420p10le", 12),
            ("out.gray", "gray16le", 8),
            ("out.rgba", "rgba64le", 32),
            ("out.yuv", "gbrp", 12),
            ("out.mp4.bin", "nv21", 6),
            ("out", "nv21", 6),
        ]:
            self.assertEqual(len(self.convert("in.y4m", y4m("W2 H2", bytes(6)), "--to", name, output=output)), size)

    def test_bad_input_is_named_with_the_cause(self):
        raw = ["--from", "nv12", "--to", "rgba", "--size"]
        self.refuse_input("in.yuv", bytes(28), *raw, "5x3", words=["in.yuv", "28 bytes", "27 bytes", "1 are left"])
        self.refuse_input("in.yuv", b"", *raw, "5x3", words=["in.yuv", "empty"])
        self.refuse("convert", "-", "-o", "out.raw", *raw, "5x3", stdin=bytes(55), words=["standard input", "55 bytes"])
        for size in ["5", "5x", "x3", "5y3", "9" * 30 + "x3"]:
            self.refuse_input("in.yuv", bytes(27), *raw, size, words=["--size", f"'{size}'", "1920x1080"])
        self.refuse_input("in.yuv", bytes(27), *raw, "5x3", output="out.jpg", words=["out.jpg", "only raw video"])
        self.refuse_input("in.yuv", bytes(27), *raw, "99999999999x3", words=["99999999999x3"])
        self.refuse_input("in.yuv", bytes(27), "--to", "rgba", words=["--from and --size"])
        self.refuse_input("in.yuv", bytes(27), "--to", "rgb {}", words=["'rgb {}'", "rgb24"])
        self.refuse("convert", "-", "-o", "out.raw", "--to", "rgba", stdin=y4m("W65536 H65536"), words=["65536x65536"])
        self.refuse_input("in.y4m", y4m("W2 H2 C420p14", bytes(12)), "--to", "rgba", words=["C420p14"])
        self.refuse_input("in.y4m", y4m("W2 H2", bytes(6), bytes(6), bytes(5)), "--to", "rgba", words=["frame 3 is truncated"])
        self.refuse_input("in.y4m", y4m("W2 H2", bytes(6)), "--to", "nv12", output="out.y4m", words=["Y4M cannot hold nv12", "yuv420p"])
        self.refuse_input("in.y4m", y4m("W2 H2", bytes(6)), "--to", "bgra", output="out.png", words=["PNG cannot hold bgra", "rgba"])
        self.refuse_input("in.y4m", y4m("W2 H2", bytes(6)), "--to", "bayer_rggb8", words=["input only"])
        self.refuse_input("in.y4m", y4m("W2 H2", bytes(6)), "--to", "gray", output="in.y4m", words=["also the output"])
        self.refuse_input("in.png", b"GIF89a, not a PNG", "--to", "rgba", words=["in.png", "Not a PNG"])
        self.refuse_input("in.png", png(9, 9, 8, 0, [range(9)] * 9)[:-25], "--to", "rgba", words=["in.png", "truncated"])
        self.refuse_input("in.png", png(20000, 20000, 8, 6, [[0]]), "--to", "rgba", words=["cannot hold 20000x20000"])
        self.refuse_input("in.png", png(2000000, 1, 8, 6, [[0]]), "--to", "rgba", words=["2000000x1"])


harness.main()
