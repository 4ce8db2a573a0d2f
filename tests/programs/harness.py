"""Runs unittest cases against Ferry's programs, and closes with the same count as the C++ suite."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

SKIPPED_EXIT_CODE = 77
VERSION_HEADER = Path(__file__).resolve().parents[2] / "api/ferry/version.hpp"


def program(name):
    return Path(os.environ["FERRY_PROGRAMS"]) / f"ferry-{name}"


def png(width, height, depth, colour_type, rows, *chunks):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = (b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))
    pixels = (b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*one) for one in [header, *chunks, pixels, (b"IEND", b"")])


def y4m(tags, *frames):
    return f"YUV4MPEG2 {tags}\n".encode() + b"".join(b"FRAME Ip\n" + bytes(frame) for frame in frames)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, name, *arguments, stdin=b"", environment=None):
        return subprocess.run(
            [program(name), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env={**os.environ, **(environment or {})},
            timeout=120,
            check=False,
        )

    def succeed(self, name, *arguments, **options):
        result = self.run_program(name, *arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        return result

    def convert(self, name, data, *arguments, output="out.raw"):
        (self.folder / name).write_bytes(data)
        self.messages = self.succeed("convert", name, "-o", output, *arguments).stderr.decode()
        return (self.folder / output).read_bytes()

    def refuse(self, name, *arguments, words, **options):
        """The program must fail with a message that has the words, and leave no file behind."""
        before = sorted(self.folder.iterdir())
        result = self.run_program(name, *arguments, **options)
        self.assertGreater(result.returncode, 0)
        for word in words:
            self.assertIn(word, result.stderr.decode())
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def assert_tells_its_version(self, name):
        """Even when the device that is asked for does not exist."""
        version = re.search(r'FERRY_VERSION_STRING "(.+)"', VERSION_HEADER.read_text())[1]
        backend = json.loads(self.succeed("info", "--json", "--quick").stdout)["backend"]
        result = self.succeed(name, "--version", environment={"FERRY_DEVICE": "17"})
        self.assertEqual(result.stdout.decode(), f"ferry-{name} {version} ({backend})\n")

    def footage(self, relative):
        if "FERRY_TEST_DATA" not in os.environ:
            self.skipTest("FERRY_TEST_DATA is not set")
        return Path(os.environ["FERRY_TEST_DATA"]).resolve() / relative

    def ffmpeg(self, *arguments):
        if not shutil.which("ffmpeg"):
            self.skipTest("ffmpeg is not installed")
        command = ["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=self.folder).stdout


def main():
    suite = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    device = subprocess.run([program("info"), "--quick"], capture_output=True, text=True, check=False)
    if device.stderr.startswith("ferry-info: no ") and "FERRY_REQUIRE_DEVICE" not in os.environ:
        print(f"SKIPPED all: {device.stderr}0 passed, 0 failed, {suite.countTestCases()} skipped")
        sys.exit(SKIPPED_EXIT_CODE)
    run_and_count(suite)


def run_and_count(suite):
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)

    def by_case(outcomes):
        return {getattr(test, "test_case", test).id(): detail for test, detail in outcomes}

    failed, skipped = by_case(result.failures + result.errors), by_case(result.skipped)
    for name, reason in skipped.items():
        print(f"SKIPPED '{name}': {reason}")
    print(f"{max(result.testsRun - len(failed | skipped), 0)} passed, {len(failed)} failed, {len(skipped)} skipped")
    sys.exit(0 if result.wasSuccessful() else 1)
