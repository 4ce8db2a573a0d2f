import itertools
import json
import math
import re
import struct

import harness
from harness import png, y4m

SIDE = 64
FORWARD = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
RIGHT = [[0, 0, -1], [0, 1, 0], [1, 0, 0]]
BACK = [[-1, 0, 0], [0, 1, 0], [0, 0, -1]]


def camera(image, rotation=FORWARD, **changes):
    return {"image": image, "fx": 20, "fy": 20, "cx": 31.5, "cy": 31.5, "k": [0, 0, 0, 0], "rotation": rotation, **changes}


def turned(degrees):
    """The rotation of a level camera that looks that far to the right."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return [[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]]


def words(levels, order="<"):
    return struct.pack(f"{order}{len(levels)}H", *levels)


def levels_of(data):
    return struct.unpack(f"<{len(data) // 2}H", data)


def brightness_towards(x, y, z):
    return 110 + 30 * x + 20 * y - 15 * z * x


def filmed(degrees):
    """What `camera(..., turned(degrees))` sees of `brightness_towards`."""
    levels = []
    for row, column in itertools.product(range(SIDE), repeat=2):
        right, down = (column - 31.5) / 20, (row - 31.5) / 20
        t = math.hypot(right, down)
        own = (math.sin(t) * right / t, math.sin(t) * down / t, math.cos(t))
        levels.append(brightness_towards(*(sum(a * b for a, b in zip(axis, own)) for axis in zip(*turned(degrees)))))
    return levels


def pixel_for(lens, x, y, width, height):
    """Where a panorama's pixel lies in the camera, and at what angle, from the rig format's definition."""
    longitude, latitude = 2 * math.pi * ((x + 0.5) / width - 0.5), math.pi * (0.5 - (y + 0.5) / height)
    ray = (math.cos(latitude) * math.sin(longitude), -math.sin(latitude), math.cos(latitude) * math.cos(longitude))
    px, py, pz = (sum(a * b for a, b in zip(row, ray)) for row in lens["rotation"])
    t = math.atan2(math.hypot(px, py), pz)
    d = t * (1 + sum(k * t ** (2 * power + 2) for power, k in enumerate(lens["k"])))
    return lens["fx"] * d * px / math.hypot(px, py) + lens["cx"], lens["fy"] * d * py / math.hypot(px, py) + lens["cy"], t


class RigTest(harness.ProgramTest):
    def write_plain(self, name, colour):
        (self.folder / name).write_bytes(png(SIDE, SIDE, 8, 2, [bytes(colour) * SIDE] * SIDE))

    def write_rig(self, *cameras):
        (self.folder / "rig.json").write_text(json.dumps({"cameras": cameras}))

    def pixels_of(self, name, width):
        data = self.succeed("convert", name, "-o", "-", "--to", "rgb24").stdout
        return lambda x, y: tuple(data[3 * (y * width + x) :][:3])

    def stitched(self, rig="rig.json", width=180, height=90, flags=()):
        self.succeed("stitch", rig, "-o", "out.png", "--size", f"{width}x{height}", *flags)
        return self.pixels_of("out.png", width)

    def stitched_video(self, size, *flags):
        """The header, and each frame's bytes."""
        return self.succeed("stitch", "rig.json", "-o", "-", "--size", size, *flags).stdout.split(b"FRAME\n")

    def error_against_scene(self, size, *flags):
        self.succeed("scene", "film", "made up", "--side", 400)
        self.succeed("stitch", "made up/rig.json", "-o", "out.png", "--size", size, *flags)
        return float(re.search(r"([\d.]+) root", self.succeed("scene", "compare", "out.png").stdout.decode())[1])


class StitchTest(RigTest):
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
        self.assertLess(self.error_against_scene("1000x500"), 0.8)
        # The scene has edges that are sharper than these pixels.
        self.assertLess(self.error_against_scene("512x256"), 1.5)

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
        at = self.stitched(rig, 1800, 900)
        self.assertEqual(at(900, 0), (0, 0, 0))
        for lens, x in zip(json.loads(rig.read_text())["cameras"], (900, 1350, 0, 450)):
            source = self.pixels_of(rig.parent / lens["image"], 960)
            for y in range(425, 500, 7):
                u, v, _ = pixel_for(lens, x, y, 1800, 900)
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

    def test_bad_flags_are_refused(self):
        self.write_plain("a.png", (9, 9, 9))
        self.write_rig(camera("a.png"))
        for flags, named in [
            (["--blend", "laplace"], ["--blend", "feather", "multiband"]),
            (["--blend"], ["--blend"]),
            (["--exposure", "2"], ["2"]),
            (["--exposure=bright"], ["--exposure"]),
        ]:
            self.refuse("stitch", "rig.json", "-o", "o.png", "--size", "8x4", *flags, words=named)

    def test_alpha_is_a_mask_at_any_size(self):
        half = bytes([200, 0, 0, 255] * (SIDE // 2) + [0, 255, 0, 0] * (SIDE // 2))
        (self.folder / "half.png").write_bytes(png(SIDE, SIDE, 8, 6, [half] * SIDE))
        self.write_plain("blue.png", (0, 0, 200))
        for width, blend in itertools.product([180, 36], ["feather", "multiband"]):
            left, right, middle = width * 5 // 12, width * 7 // 12, width // 4
            self.write_rig(camera("half.png"))
            at = self.stitched(width=width, height=width // 2, flags=["--blend", blend])
            self.assertEqual((at(left, middle), at(right, middle)), ((200, 0, 0), (0, 0, 0)))
            self.assertEqual({at(x, middle) for x in range(left, right)}, {(200, 0, 0), (0, 0, 0)})
        self.write_rig(camera("half.png"), camera("blue.png"))
        at = self.stitched()
        self.assertEqual((at(75, 45), at(105, 45)), ((100, 0, 100), (0, 0, 200)))

    def test_a_fine_grating_does_not_alias(self):
        side = 512
        for period, across in [(2, True), (5, False), (7, True)]:
            wave = [round(128 + 100 * math.cos(2 * math.pi * index / period)) for index in range(side)]
            rows = [wave if across else [level] * side for level in wave]
            (self.folder / "grating.png").write_bytes(png(side, side, 8, 0, rows))
            self.write_rig(camera("grating.png", fx=200, fy=200, cx=255.5, cy=255.5))
            # A pixel of the panorama spans 7 of the camera's.
            at = self.stitched()
            self.assertLess(max(abs(at(x, y)[0] - 128) for x in range(65, 115) for y in range(25, 65)), 5, period)

    def test_a_shrunken_camera_stays_in_place(self):
        ramps = [[level for x in range(256) for level in (x, y, 9)] for y in range(200)]
        (self.folder / "ramps.png").write_bytes(png(256, 200, 8, 2, ramps))
        lens = camera("ramps.png", fx=130, fy=90, cx=120, cy=104)
        self.write_rig(lens)
        at = self.stitched()
        for x, y in itertools.product(range(72, 108), range(27, 63)):
            u, v, _ = pixel_for(lens, x, y, 180, 90)
            self.assertLess(max(abs(a - b) for a, b in zip(at(x, y), (u, v, 9))), 0.6, (x, y))

    def test_64_cameras_of_mixed_sizes_and_formats(self):
        cameras = []
        for index in range(64):
            side, level = 9 + index, 120 if index % 2 else 90
            name = f"{index}.y4m" if index % 3 else f"{index}.png"
            gray = y4m(f"W{side} H{side} Cmono", [level] * side * side)
            (self.folder / name).write_bytes(gray if index % 3 else png(side, side, 8, 2, [[level] * 3 * side] * side))
            lens = {"fx": 3 * side, "fy": 3 * side, "cx": side / 2, "cy": side / 2}
            cameras.append(camera(name, turned(360 * index / 64), **lens))
        self.write_rig(*cameras)
        for blend in ["feather", "multiband"]:
            at = self.stitched(flags=["--exposure", "--blend", blend])
            self.assertEqual({at(x, 45) for x in range(180)}, {(round(math.sqrt(90 * 120)),) * 3})

    def test_the_smallest_pictures_and_panoramas(self):
        (self.folder / "dot.png").write_bytes(png(1, 1, 8, 0, [[200]]))
        (self.folder / "four.y4m").write_bytes(y4m("W2 H2 C420 XCOLORRANGE=FULL", [77] * 4 + [128] * 2))
        self.write_rig(camera("dot.png", cx=0, cy=0), camera("four.y4m", fx=0.3, fy=0.3, cx=0.5, cy=0.5))
        for width, height in [(1, 1), (3, 1), (1, 5)]:
            at = self.stitched(width=width, height=height, flags=["--exposure", "--blend", "multiband"])
            self.assertEqual(at(width // 2, height // 2), (77, 77, 77))


class DepthTest(RigTest):
    def test_a_10_bit_ramp_survives(self):
        ramp = [400 + x for x in range(SIDE)] * SIDE
        (self.folder / "ramp.y4m").write_bytes(y4m("W64 H64 C420p10", words(ramp + [512] * (SIDE * SIDE // 2))))
        lens = camera("ramp.y4m")
        self.write_rig(lens)
        for width, blend in [(360, "feather"), (360, "multiband"), (60, "feather")]:
            header, frame = self.stitched_video(f"{width}x{width // 2}", "--blend", blend)
            self.assertIn(b"C420p10", header)
            levels, y = levels_of(frame), width // 4
            for x in range(width // 3, 2 * width // 3):
                self.assertLess(abs(levels[y * width + x] - 400 - pixel_for(lens, x, y, width, width // 2)[0]), 0.6)
            self.assertEqual(set(levels[width * width // 2 :]), {512})

    def test_10_bit_chroma_is_left_sited(self):
        ramp = [420 + 3 * x for x in range(SIDE)] * SIDE
        (self.folder / "ramp.y4m").write_bytes(y4m("W64 H64 C444p10", words([500] * SIDE**2 + ramp + [512] * SIDE**2)))
        lens = camera("ramp.y4m", fx=40, fy=40)
        self.write_rig(lens)
        blues = levels_of(self.stitched_video("180x90")[1])[180 * 90 + 22 * 90 :]
        for x in range(76, 106, 2):
            self.assertLess(abs(blues[x // 2] - 420 - 3 * pixel_for(lens, x, 44.5, 180, 90)[0]), 1.1)

    def test_one_deep_camera_gives_a_16_bit_png(self):
        (self.folder / "deep.png").write_bytes(png(SIDE, SIDE, 16, 2, [words([1000, 30001, 65000] * SIDE, ">")] * SIDE))
        self.write_plain("plain.png", (1, 2, 3))
        self.write_rig(camera("plain.png", BACK), camera("deep.png"))
        self.stitched()
        levels = levels_of(self.succeed("convert", "out.png", "-o", "-", "--to", "rgba64le").stdout)
        self.assertEqual(levels[4 * (45 * 180 + 90) :][:4], (1000, 30001, 65000, 65535))
        self.assertEqual(levels[4 * 45 * 180 :][:4], (257, 514, 771, 65535))

    def test_each_y4m_format_looks_as_ferry_convert_reads_it(self):
        ramps = [[level for x in range(63) for level in (20 + 3 * x, 220 - 3 * y, 40 + x + 2 * y)] for y in range(61)]
        (self.folder / "ramps.png").write_bytes(png(63, 61, 8, 2, ramps))
        for form in [
            "yuv420p --siting left",
            "yuv420p --siting centre --range full",
            "yuv420p --siting topleft",
            "yuv422p",
            "yuv444p",
            "gray",
            "gray12le",
            "yuv420p10le --range full",
            "yuv422p12le",
            "yuv444p16le",
        ]:
            self.succeed("convert", "ramps.png", "-o", "in.y4m", "--chroma", "bilinear", "--to", *form.split())
            self.succeed("convert", "in.y4m", "-o", "in.png", "--chroma", "bilinear", "--to", "rgba64le")
            panoramas = []
            for name in ["in.y4m", "in.png"]:
                self.write_rig(camera(name))
                at = self.stitched()
                panoramas.append([level for x in range(60, 120) for y in range(15, 75) for level in at(x, y)])
            errors = [abs(a - b) for a, b in zip(*panoramas)]
            self.assertLessEqual(max(errors), 1, form)
            self.assertLess(sum(errors) / len(errors), 0.1, form)


class ExposureTest(RigTest):
    # Their geometric mean is 1.
    GAINS = (0.8, 1.25, 1.5, 1 / 1.5)

    def write_videos(self, gains_by_frame, retouch=lambda index, levels: levels):
        for index in range(4):
            scene = filmed(90 * index)
            frames = (retouch(index, [min(round(level * gains[index]), 255) for level in scene]) for gains in gains_by_frame)
            (self.folder / f"{index}.y4m").write_bytes(y4m("W64 H64 Cmono", *frames))
        self.write_rig(*(camera(f"{index}.y4m", turned(90 * index)) for index in range(4)))

    def horizons(self, *flags):
        """For each frame, the horizon over the scene's brightness there. Camera 1 looks at column 90."""
        longitudes = [math.radians(2 * x - 179) for x in range(180)]
        truth = [brightness_towards(math.sin(longitude), 0, math.cos(longitude)) for longitude in longitudes]
        frames = self.stitched_video("180x91", *flags)[1:]
        return [[(frame[45 * 180 + x] - 16) * 255 / 219 / truth[x] for x in range(180)] for frame in frames]

    def assert_even(self, horizon, tolerance=0.015):
        self.assertLess(max(abs(ratio - 1) for ratio in horizon), tolerance)

    def test_known_gains_are_undone_from_the_first_frame_on(self):
        self.write_videos([self.GAINS] * 5)
        self.assertAlmostEqual(self.horizons()[0][0], 1.5, delta=0.02)
        for blend in ["feather", "multiband"]:
            horizons = self.horizons("--exposure", "--blend", blend)
            self.assert_even(horizons[0])
            self.assertEqual(horizons, horizons[:1] * 5)

    def test_a_flash_hardly_moves_the_other_cameras_and_a_lasting_change_is_followed(self):
        changed = (1.6, 0.625, 1.5, 1 / 1.5)
        flash = (0.8, 1.25, 1.5, 1.5)
        self.write_videos([self.GAINS] * 20 + [flash] + [self.GAINS] * 9 + [changed] * 80)
        horizons = self.horizons("--exposure")
        # Followed at once, the flash would brighten the other cameras by 22%.
        self.assert_even([horizon[90] for horizon in horizons[:30]], 0.025)
        settling = [horizon[90] for horizon in horizons[30:]]
        self.assertTrue(all(0 <= a - b < 0.1 for a, b in itertools.pairwise(settling)))
        self.assert_even(horizons[-1], 0.02)

    def test_clipping_and_what_only_one_camera_sees_do_not_count(self):
        def darken_a_corner(index, levels):
            return [level // 3 if index == 0 and at < 24 * SIDE and at % SIDE > 40 else level for at, level in enumerate(levels)]

        self.write_videos([self.GAINS], darken_a_corner)
        self.assert_even(self.horizons("--exposure")[0])
        self.write_videos([(1, 2, 1, 0.5)])
        horizon = self.horizons("--exposure")[0]
        self.assert_even([horizon[0], horizon[45], horizon[90]], 0.02)

    def test_a_camera_with_nothing_to_compare_is_left_alone(self):
        self.write_plain("dim.png", (40, 50, 60))
        self.write_plain("bright.png", (200, 210, 220))
        self.write_plain("black.png", (0, 0, 0))
        self.write_rig(camera("dim.png"), camera("bright.png", BACK), camera("black.png", RIGHT))
        at = self.stitched(flags=["--exposure"])
        self.assertEqual((at(90, 45), at(0, 45), at(135, 45)), ((40, 50, 60), (200, 210, 220), (0, 0, 0)))

    def test_every_run_gives_the_same_bytes_and_a_frame_costs_no_allocation(self):
        self.write_videos([[gain + 0.03 * (frame * index % 3) for index, gain in enumerate(self.GAINS)] for frame in range(8)])
        flags = ["--size", "64x32", "--exposure", "--blend", "multiband"]
        results = [self.succeed("stitch", "rig.json", "-o", "-", *flags) for _ in range(3)]
        self.assertEqual(len({result.stdout for result in results}), 1)
        self.assertIn(b" 0 allocations, 0 device-wide waits", results[0].stderr)


class MultibandTest(RigTest):
    FLAGS = ("--blend", "multiband")

    def test_the_made_up_rig_gives_its_scene(self):
        self.assertLess(self.error_against_scene("1000x500", *self.FLAGS), 0.8)

    def test_a_step_is_spread_past_a_narrow_overlap_even_behind(self):
        self.write_plain("dim.png", (80, 80, 80))
        self.write_plain("bright.png", (160, 160, 160))
        horizons = []
        for seam in [0, 180]:
            # Each sees 45 degrees to either side, and so 3 past the seam.
            lens = {"fx": 40.1, "fy": 40.1}
            self.write_rig(camera("dim.png", turned(seam - 42), **lens), camera("bright.png", turned(seam + 42), **lens))
            at = self.stitched(width=360, height=180, flags=self.FLAGS)
            horizons.append([at((180 + seam + x) % 360, 90)[0] for x in range(-85, 85)])
        ahead, behind = horizons
        self.assertLessEqual(max(abs(a - b) for a, b in zip(ahead, behind)), 1)
        self.assertEqual((behind[0], behind[-1]), (80, 160))
        self.assertTrue(all(0 <= b - a <= 3 for a, b in itertools.pairwise(behind)), behind)

    def test_fine_detail_comes_from_one_camera(self):
        stripes = [[60 if y % 4 < 2 else 180] * 256 for y in range(256)]
        (self.folder / "stripes.png").write_bytes(png(256, 256, 8, 0, stripes))
        self.write_plain("plain.png", (120, 120, 120))
        self.write_rig(camera("stripes.png", fx=90, fy=90, cx=127.5, cy=127.5), camera("plain.png", turned(60)))

        def contrasts(flags):
            at = self.stitched(width=720, height=360, flags=flags)
            columns = [[at(360 + 2 * degrees, y)[0] for y in range(160, 200)] for degrees in (25, 35)]
            return [max(column) - min(column) for column in columns]

        self.assertTrue(all(40 < contrast < 80 for contrast in contrasts([])))
        own_side, other_side = contrasts(self.FLAGS)
        self.assertGreater(own_side, 110)
        self.assertLess(other_side, 6)

    def test_nothing_black_bleeds_in(self):
        self.write_plain("dim.png", (180, 180, 180))
        self.write_plain("bright.png", (200, 200, 200))
        self.write_rig(camera("dim.png", turned(150), fx=40, fy=50), camera("bright.png", turned(200), fx=45, fy=35))
        feathered = self.stitched()
        at = self.stitched(flags=self.FLAGS)
        for x, y in itertools.product(range(180), range(90)):
            self.assertIn(at(x, y)[0], range(179, 202) if feathered(x, y)[0] else [0], (x, y))


if __name__ == "__main__":
    harness.main()
