"""What the tests of the programs with FFmpeg share. FFmpeg's own programs make the inputs and judge the outputs."""

import json
import math
import struct
import subprocess

import harness

HLG = ["-color_trc", "arib-std-b67", "-color_primaries", "bt2020", "-colorspace", "bt2020nc"]


class MediaTest(harness.ProgramTest):
    def clip(self, name, *options, size="64x48", frames=6, sound=False, source="testsrc2", rate="25"):
        inputs = ["-f", "lavfi", "-i", f"{source}=s={size}:r={rate},trim=end_frame={frames}"]
        inputs += ["-f", "lavfi", "-i", "sine=d=0.5"] if sound else []
        self.ffmpeg("-y", *inputs, *options, f"file:{name}")
        return name

    def turned(self, name, output, degrees):
        """A copy whose track header asks for a clockwise turn, as a phone's does."""
        self.ffmpeg("-y", "-i", name, "-c", "copy", output)
        data = bytearray(self.read(output))
        cosine, sine = (round(function(math.radians(degrees))) << 16 for function in (math.cos, math.sin))
        struct.pack_into(">5i", data, data.index(b"tkhd") + 44, cosine, sine, 0, -sine, cosine)
        (self.folder / output).write_bytes(data)

    def pixels(self, name, form, *options):
        return self.ffmpeg("-i", f"file:{name}", "-vsync", "0", *options, "-pix_fmt", form, "-f", "rawvideo", "-")

    def probe(self, name, what="streams", selected="v"):
        command = ["ffprobe", "-v", "error", "-of", "json", f"-show_{what}", "-select_streams", selected, name]
        return json.loads(subprocess.run(command, check=True, capture_output=True, cwd=self.folder).stdout)[what]

    def transcode(self, *arguments):
        self.messages = self.succeed("convert", *arguments).stderr.decode()

    def read(self, name):
        return (self.folder / name).read_bytes()

    def assert_alike(self, actual, expected, decibels):
        self.assertEqual(len(actual), len(expected))
        error = sum((a - b) ** 2 for a, b in zip(actual, expected, strict=True)) / len(expected)
        self.assertGreater(10 * math.log10(255**2 / max(error, 1e-9)), decibels)
