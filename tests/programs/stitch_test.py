import itertools
import json
import math
import re

import harness
from harness import png, y4m

SIDE = 64
FORWARD = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
RIGHT = [[0, 0, -1], [0, 1, 0], [1, 0, 0]]
BACK = [[-1, 0, 0], [0, 1, 0], [0, 0, -1]]


def camera(image, rotation=FORWARD, **changes):
    return {"image": image, "fx": 20, "fy": 20, "cx": 31.5, "cy": 31.5, "k": [0, 0, 0, 0], "rotation": rotation, **changes}


def pixel_for(lens, x, y, width, height):
    """Where a panorama's pixel lies in the camera, and at what angle, from the rig format's definition."""
    longitude, latitude = 2 * math.pi * ((x + 0.5) / width - 0.5), math.pi * (0.5 - (y + 0.5) / height)
    ray = (math.cos(latitude) * math.sin(longitude), -math.sin(latitude), math.cos(latitude) * math.cos(longitude))
    px, py, pz = (sum(a * b for a, b in zip(row, ray)) for row in lens["rotation"])
    t = math.atan2(math.hypot(px, py), pz)
    d = t * (1 + sum(k * t ** (2 * power + 2) for power, k in enumerate(lens["k"])))
    return lens["fx"] * d * px / math.hypot(px, py) + lens["cx"], lens["fy"] * d * py / math.hypot(px, py) + lens["cy"], t


class StitchTest(harness.ProgramTest):
    def write_plain(self, name, colour):
        (self.folder / name).write_bytes(png(SIDE, SIDE, 8, 2, [bytes(colour) * SIDE] * SIDE))

    def write_rig(self, *cameras):
        (self.folder / "rig.json").write_text(json.dumps({"cameras": cameras}))

    def pixels_of(self, name, width):
        data = self.succeed("convert", name, "-o", "-", "--to", "rgb24").stdout
        return lambda x, y: tuple(data[3 * (y * width + x) :][:3])

    def stitched(self, rig="rig.json", width=180, height=90):
        self.succeed("stitch", rig, "-o", "out.png", "--size", f"{width}x{height}")
        return self.pixels_of("out.png", width)

    def test_a_camera_is_sampled_through_its_lens_and_the_rest_is_black(self):
        ramps = [[level for x in range(SIDE) for level in (4 * x, 4 * y, 9)] for y in range(SIDE)]
        (self.folder / "ramps.png").write_bytes(png(SIDE, SIDE, 8, 2, ramps))
        tilted = [[0.6, 0, -0.8], [0.48, 0.8, 0.36], [0.64, -0.6, 0.48]]
        lens = camera("ramps.png", tilted, fx=27, fy=21, cx=30, cy=34, k=[-0.04, 0.02, -0.02, 0.008])
        self.write_rig(lens)
        at = self.stitched()
        seen = 0
        for x, y in ((x, y) for x in range(180) for y in range(90)):
            u, v, angle = pixel_for(lens, x, y, 180, 90)
            room = min(u, v, SIDE - 1 - u, SIDE - 1 - v, 80 - math.degrees(angle))
            if abs(room) > 0.01:
                seen += room > 0
                expected = (4 * u, 4 * v, 9) if room > 0 else (0, 0, 0)
                self.assertLess(max(abs(a - b) for a, b in zip(at(x, y), expected)), 0.6, (x, y))
        self.assertGreater(seen, 5000)

    def test_overlaps_are_feathered_and_there_is_no_seam_behind(self):
        self.write_plain("red.png", (240, 0, 0))
        self.write_plain("blue.png", (0, 0, 240))
        self.write_rig(camera("red.png", RIGHT), camera("blue.png", BACK))
        at = self.stitched(width=360)
        reds = [at(x % 360, 45)[0] for x in range(270, 400)]
        self.assertEqual((reds[0], reds[-1]), (240, 0))
        self.assertTrue(all(0 <= a - b < 10 for a, b in itertools.pairwise(reds)))
        self.assertTrue(all(at(0, y) == at(359, y) for y in range(30, 60)))

    def test_the_made_up_rig_gives_its_scene(self):
        self.succeed("scene", "film", "made up", "--side", 400)
        self.succeed("stitch", "made up/rig.json", "-o", "out.png", "--size", "512x256")
        error = float(re.search(r"([\d.]+) root", self.succeed("scene", "compare", "out.png").stdout.decode())[1])
        self.assertLess(error, 1.5)

    def test_videos_and_stills_mix_and_a_frame_costs_no_allocation_or_device_wait(self):
        self.write_plain("still.png", (255, 255, 255))
        for name, count in (("long.y4m", 9), ("short.y4m", 7)):
            frames = (bytes([30 + 10 * frame]) * 33 * 41 + bytes([128]) * 2 * 17 * 21 for frame in range(count))
            (self.folder / name).write_bytes(y4m("W33 H41 F30000:1001 C420", *frames))
        small = {"cx": 16, "cy": 20}
        self.write_rig(camera("long.y4m", **small), camera("short.y4m", RIGHT, **small), camera("still.png", BACK))
        result = self.succeed("stitch", "rig.json", "-o", "-", "--size", "64x32")
        header, *frames = result.stdout.split(b"FRAME\n")
        self.assertIn(b"W64 H32 F30000:1001", header)
        self.assertEqual([(frame[16 * 64 + 32], frame[16 * 64 + 2]) for frame in frames], [(30 + 10 * n, 235) for n in range(7)])
        self.assertRegex(result.stderr.decode(), r"7 frames, [\d.]+ frames per second\s+latency .* 0 allocations, 0 device-wide waits")
        self.assertEqual(self.succeed("stitch", "rig.json", "-o", "-", "--size", "63x31", "--frames", 2).stdout.count(b"FRAME\n"), 2)

    def test_the_real_rig_is_sampled_where_one_camera_sees(self):
        rig = self.footage("rig/rig.json")
        at = self.stitched(rig, 720, 360)
        self.assertEqual(at(360, 0), (0, 0, 0))
        for lens, x in zip(json.loads(rig.read_text())["cameras"], (360, 540, 0, 180)):
            source = self.pixels_of(rig.parent / lens["image"], 960)
            for y in range(170, 200, 3):
                u, v, _ = pixel_for(lens, x, y, 720, 360)
                corners = [(int(u) + dx, int(v) + dy) for dx in (0, 1) for dy in (0, 1)]
                green = sum(source(cx, cy)[1] * (1 - abs(u - cx)) * (1 - abs(v - cy)) for cx, cy in corners)
                self.assertLess(abs(at(x, y)[1] - green), 2)

    def test_a_rig_as_editors_save_it(self):
        self.write_plain("{größe} %s.PNG", (1, 2, 3))
        text = json.dumps({"name": "car", "cameras": [camera("{größe} %s.PNG")]}, indent=1, ensure_ascii=False)
        (self.folder / "rig.json").write_bytes(("\ufeff// Ours\n" + text).replace("\n", "\r\n").encode())
        self.assertEqual(self.stitched()(90, 45), (1, 2, 3))

    def test_a_calibration_for_a_larger_picture_is_warned_of(self):
        self.write_plain("a.png", (9, 9, 9))
        self.write_rig(camera("a.png"), camera("a.png", cx=63, cy=63))
        self.assertRegex(self.succeed("stitch", "rig.json", "-o", "o.png", "--size", "8x4").stderr.decode(), "^rig.json: camera 2.*warning")

    def test_version(self):
        self.assert_tells_its_version("stitch")
        self.assert_tells_its_version("scene")

    def test_a_rig_with_nan_or_infinity_is_refused(self):
        self.write_plain("a.png", (9, 9, 9))
        for number in ["NaN", "Infinity", "-Infinity", "1e999"]:
            for change in [{"fx": "?"}, {"k": [0, 0, "?", 0]}]:
                text = json.dumps({"cameras": [camera("a.png", **change)]})
                (self.folder / "rig.json").write_text(text.replace('"?"', number))
                self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "8x4", words=["rig.json", "must be finite"])

    def test_a_bad_rig_names_the_camera_and_the_field(self):
        self.write_plain("a.png", (9, 9, 9))
        (self.folder / "empty.y4m").write_bytes(y4m("W8 H8"))
        missing = {name: value for name, value in camera("a.png").items() if name != "cy"}
        for bad, words in [
            (missing, ['camera 2 (a.png): "cy" is missing']),
            (camera("a.png", fx="20"), ["camera 2", '"fx"', "positive number"]),
            (camera("a.png", fy=-1), ['"fy"']),
            (camera("a.png", cx=1e300), ['"cx"']),
            (camera("a.png", k=[0, 0]), ['"k"', "4 numbers"]),
            (camera("a.png", [[1, 0, 0], [0, 1, 0], [0, 0, -1]]), ['"rotation"', "mirror"]),
            (camera("a.png", [[0] * 3] * 3), ['"rotation"']),
            (camera("none.png"), ["camera 2", '"image"', "none.png"]),
            (camera("a.jpg"), ["camera 2", '"image"', ".png or .y4m"]),
            (camera("empty.y4m"), ["empty.y4m", "no frame"]),
            (7, ["camera 2", '"image"']),
        ]:
            self.write_rig(camera("a.png"), bad)
            self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "8x4", words=words)
        for text, word in [('{"cameras": [', "line 1"), ("[]", '"cameras"'), (" " * 2**21, "at most"), ("[" * 10**6, "JSON")]:
            (self.folder / "rig.json").write_text(text)
            self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "8x4", words=["rig.json", word])
        (self.folder / "rig.json").write_text("{}", encoding="utf-16")
        self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "8x4", words=["UTF-8"])
        self.write_rig(camera("a.png"))
        self.refuse("stitch", "rig.json", "-o", "o.jpg", "--size", "8x4", words=[".png or .y4m"])
        self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "0x4", words=["--size"])
        self.refuse("stitch", "rig.json", "-o", "a.png", "--size", "8x4", words=["also the output"])


if __name__ == "__main__":
    harness.main()
