"""Runs every flag of 0.1's five installed programs, which are in the folder that FERRY_PROGRAMS names."""

import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAMS = Path(os.environ["FERRY_PROGRAMS"]).resolve()
SKIPPED_EXIT_CODE = 77
ORANGE = [204, 102, 51]
SIDE = 64


def png(width, height, pixels):
    """Of gray or RGB bytes."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    pitch = len(pixels) // height
    header = struct.pack(">IIBBBBB", width, height, 8, 0 if pitch == width else 2, 0, 0, 0)
    rows = b"".join(b"\0" + bytes(pixels[row * pitch : (row + 1) * pitch]) for row in range(height))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def size_of_png(data):
    assert data.startswith(b"\x89PNG")
    return struct.unpack(">II", data[16:24])


def y4m(width, height, sampling, *frames):
    header = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C{sampling}\n".encode()
    return header + b"".join(b"FRAME\n" + bytes(frame) for frame in frames)


def parse_y4m(data):
    """The header's tags, and the frames."""
    header, *frames = data.split(b"FRAME\n")
    assert header.startswith(b"YUV4MPEG2 ")
    return set(header.decode().split()), [list(frame) for frame in frames]


def texture(shift):
    """Gray pixels that do not repeat, moved to the right."""

    def at(x, y):
        waves = math.sin(0.31 * x + 0.13 * y) + math.sin(0.47 * y - 0.11 * x) + math.sin(0.73 * x + 0.59 * y)
        return int(128 + 40 * waves)

    return [at(x - shift, y) for y in range(SIDE) for x in range(SIDE)]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, data):
        (self.folder / name).write_bytes(bytes(data))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def attempt(self, command, stdin=b"", **environment):
        program, *arguments = command.split()
        return subprocess.run(
            [PROGRAMS / program, *arguments],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env={**os.environ, **environment},
            check=False,
        )

    def succeed(self, command, stdin=b"", **environment):
        """Gives the standard output."""
        result = self.attempt(command, stdin, **environment)
        self.assertEqual(result.returncode, 0, f"{command}: {result.stderr.decode()}")
        return result.stdout

    def assert_near(self, values, wanted, tolerance):
        self.assertEqual(len(values), len(wanted))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(values, wanted, strict=True)), tolerance, list(values))


class AllPrograms(ProgramTest):
    def test_help(self):
        for name in ["convert", "flow", "info", "mosaic", "stitch"]:
            for flag in ["-h", "--help"]:
                self.assertTrue(self.succeed(f"ferry-{name} {flag}"))

    def test_a_missing_input_fails_and_writes_nothing(self):
        for command in [
            "ferry-convert none.y4m -o out.y4m --to yuv420p",
            "ferry-flow none.y4m -o out.flo",
            "ferry-mosaic none.y4m --columns 1 -o out.y4m",
            "ferry-stitch none.json --size 8x4 -o out.png",
        ]:
            self.assertGreater(self.attempt(command).returncode, 0)
            self.assertEqual(list(self.folder.iterdir()), [])


class Info(ProgramTest):
    def assert_has(self, described, keys):
        self.assertEqual(set(keys.split()) - set(described), set())

    def test_table(self):
        self.assertTrue(self.succeed("ferry-info --quick"))

    def test_json(self):
        report = json.loads(self.succeed("ferry-info --json"))
        self.assert_has(report, "backend default_device devices")
        for device in report["devices"]:
            self.assert_has(device, "index name uuid driver total_memory_bytes free_memory_bytes")
            self.assert_has(device["limits"], "max_allocation_bytes buffer_alignment_bytes pitch_alignment_bytes")
            self.assert_has(device["limits"], "max_surface_width max_surface_height max_cubemap_length")
            self.assert_has(device["capabilities"], "gpu device_pointers half_floats stream_priorities")
            self.assert_has(device["capabilities"], "memory_imports tiled_import_offsets")
            self.assert_has(device["capabilities"], "memory_export semaphore_imports")
            self.assert_has(device["gigabytes_per_second"], "upload_pageable download_pageable")
            self.assert_has(device["gigabytes_per_second"], "upload_pinned download_pinned on_device")

    def test_environment(self):
        def report(**environment):
            return json.loads(self.succeed("ferry-info --json --quick", **environment))

        self.assertEqual(report(FERRY_DEVICE="0")["default_device"], 0)
        self.assertEqual(report(FERRY_DEVICE=report()["devices"][0]["uuid"])["default_device"], 0)
        self.assertTrue(report(FERRY_DEVICE="most-free", FERRY_THREADS="1", FERRY_CHECK="hazards")["devices"])


class Convert(ProgramTest):
    def test_png_to_y4m_to_raw(self):
        self.write("in.png", png(4, 2, ORANGE * 8))
        self.succeed("ferry-convert in.png -o mid.y4m --to yuv420p")
        tags, frames = parse_y4m(self.read("mid.y4m"))
        self.assertLessEqual({"W4", "H2"}, tags)
        self.assertEqual([len(frame) for frame in frames], [12])
        for chroma in ["nearest", "bilinear"]:
            self.succeed(f"ferry-convert mid.y4m --output {chroma}.raw --to rgb24 --chroma {chroma}")
            self.assert_near(self.read(f"{chroma}.raw"), ORANGE * 8, 3)

    def test_raw_to_png_and_back(self):
        self.write("in.raw", range(24))
        self.succeed("ferry-convert in.raw --from rgb24 --size 4x2 -o mid.png --to rgb24")
        self.assertEqual(size_of_png(self.read("mid.png")), (4, 2))
        self.succeed("ferry-convert mid.png -o out.raw --to=rgb24")
        self.assertEqual(self.read("out.raw"), self.read("in.raw"))

    def test_matrices_and_ranges(self):
        self.write("red.png", png(2, 2, [255, 0, 0] * 4))
        for matrix, weight in [("bt601", 0.299), ("bt709", 0.2126), ("BT2020", 0.2627)]:
            for levels, luma in [("limited", 16 + 219 * weight), ("full", 255 * weight)]:
                self.succeed(f"ferry-convert red.png -o out.nv12 --to nv12 --matrix {matrix} --range {levels}")
                self.assert_near(self.read("out.nv12")[:4], [luma] * 4, 1)

    def test_pipes(self):
        planar, interleaved = [20, 21, 22, 23, 24, 25, 26, 27, 1, 2, 3, 4], [20, 21, 22, 23, 24, 25, 26, 27, 1, 3, 2, 4]
        raw = self.succeed("ferry-convert - -o - --to nv12", y4m(4, 2, "420mpeg2", planar, planar))
        self.assertEqual(list(raw), interleaved * 2)
        video = self.succeed("ferry-convert - --from nv12 --size 4x2 -o - --to yuv420p", raw)
        self.assertEqual(parse_y4m(video)[1], [planar, planar])


class Flow(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.png", png(SIDE, SIDE, texture(0)))
        self.write("b.png", png(SIDE, SIDE, texture(3)))

    def assert_moves_right(self, name, pixels):
        data = self.read(name)
        self.assertEqual(struct.unpack_from("<4sii", data), (b"PIEH", SIDE, SIDE))
        self.assertEqual(len(data), 12 + 8 * SIDE * SIDE)
        middle = SIDE // 2 * SIDE + SIDE // 2
        self.assert_near(struct.unpack_from("<ff", data, 12 + 8 * middle), (pixels, 0), 1)

    def test_qualities_and_grids(self):
        for flags in [
            "",
            "--engine portable --quality fast --grid 4",
            "--engine auto --quality default --grid 2",
            "--engine Portable --quality best --grid 1",
        ]:
            self.succeed(f"ferry-flow a.png b.png -o out.flo {flags}")
            self.assert_moves_right("out.flo", 3)

    def test_hardware_works_or_is_missing(self):
        """A failure of the work exits with 1, and a bad command line with more."""
        result = self.attempt("ferry-flow a.png b.png -o out.flo --engine hardware --grid 4")
        self.assertEqual(result.returncode, 0 if (self.folder / "out.flo").exists() else 1)

    def test_colour_wheel(self):
        self.succeed("ferry-flow a.png b.png --output wheel.png --full-at 4.5")
        self.assertEqual(size_of_png(self.read("wheel.png")), (SIDE, SIDE))

    def test_video(self):
        video = y4m(SIDE, SIDE, "mono", texture(0), texture(2), texture(6))
        self.write("clip.y4m", video)
        for source, name in [("clip.y4m", "file"), ("-", "pipe")]:
            self.succeed(f"ferry-flow {source} -o {name}.flo", video)
            self.assert_moves_right(f"{name}-0000.flo", 2)
            self.assert_moves_right(f"{name}-0001.flo", 4)


class Mosaic(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.y4m", y4m(2, 2, "420jpeg", [50] * 6, [51] * 6, [52] * 6))
        self.write("b.y4m", y4m(2, 2, "420jpeg", [90] * 6, [91] * 6))

    def test_wall(self):
        self.succeed("ferry-mosaic a.y4m b.y4m a.y4m --columns 2 --output wall.y4m")
        tags, frames = parse_y4m(self.read("wall.y4m"))
        self.assertLessEqual({"W4", "H4", "F25:1"}, tags)
        self.assertEqual(len(frames), 2)
        self.assertEqual(frames[1], [51, 51, 91, 91] * 2 + [51, 51, 16, 16] * 2 + [51, 91, 51, 128] * 2)

    def test_pipes(self):
        _, frames = parse_y4m(self.succeed("ferry-mosaic - a.y4m --columns 1 -o -", self.read("b.y4m")))
        self.assertEqual(frames[0], [90] * 4 + [50] * 4 + [90, 50] * 2)


class Stitch(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("front.png", png(SIDE, SIDE, ORANGE * SIDE * SIDE))
        self.write("back.y4m", y4m(SIDE, SIDE, "420jpeg", *[[128] * (SIDE * SIDE * 3 // 2)] * 3))
        lens = {"fx": 20, "fy": 20.5, "cx": 31.5, "cy": 31.5, "k": [-0.01, 0.001, 0, 0]}
        cameras = [
            {"image": "front.png", "rotation": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], **lens},
            {"image": "back.y4m", "rotation": [[-1, 0, 0], [0, 1, 0], [0, 0, -1]], **lens},
        ]
        self.write("rig.json", json.dumps({"cameras": cameras}).encode())

    def test_picture(self):
        self.succeed("ferry-stitch rig.json -o panorama.png --size 32x16")
        self.assertEqual(size_of_png(self.read("panorama.png")), (32, 16))
        self.succeed("ferry-convert panorama.png -o panorama.raw --to rgb24")
        horizon = self.read("panorama.raw")[8 * 32 * 3 :]
        self.assert_near(horizon[16 * 3 : 17 * 3], ORANGE, 4)
        self.assert_near(horizon[:3], [130] * 3, 4)

    def test_video(self):
        self.succeed("ferry-stitch rig.json --output panorama.y4m --size 32x16")
        tags, frames = parse_y4m(self.read("panorama.y4m"))
        self.assertLessEqual({"W32", "H16", "F25:1"}, tags)
        self.assertEqual([len(frame) for frame in frames], [32 * 16 * 3 // 2] * 3)
        self.assertEqual(parse_y4m(self.succeed("ferry-stitch rig.json -o - --size 32x16 --frames 2"))[1], frames[:2])


def main():
    suite = unittest.defaultTestLoader.loadTestsFromModule(sys.modules[__name__])
    device = subprocess.run([PROGRAMS / "ferry-info", "--quick"], capture_output=True, text=True, check=False)
    if device.returncode == 1 and "FERRY_REQUIRE_DEVICE" not in os.environ:
        print(f"SKIPPED all: {device.stderr}0 passed, 0 failed, {suite.countTestCases()} skipped")
        return SKIPPED_EXIT_CODE
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    failed = len(result.failures + result.errors)
    print(f"{result.testsRun - failed} passed, {failed} failed, 0 skipped")
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main())
