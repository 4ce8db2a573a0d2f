"""ferry-tour, on a picture that is red on the left and blue on the right."""

import re

import harness

WIDTH, HEIGHT = 64, 36
SHEET_WIDTH, SHEET_HEIGHT = 8 + 4 * 488, 8 + 3 * 304
RED, BLUE, BLACK, GRAY = (255, 0, 0), (0, 0, 255), (0, 0, 0), (114, 114, 114)
# In limited-range BT.709.
RED_YUV, BLUE_YUV = (63, 102, 240), (32, 240, 118)


def frame(left, right):
    planes = zip(left, right, strict=True)
    return [level for pair in planes for _ in range(HEIGHT) for level in pair for _ in range(WIDTH // 2)]


class Tour(harness.ProgramTest):
    def setUp(self):
        super().setUp()
        frames = [frame(BLUE_YUV, RED_YUV), frame(RED_YUV, BLUE_YUV), frame(RED_YUV, BLUE_YUV)]
        (self.folder / "clip.y4m").write_bytes(harness.y4m(f"W{WIDTH} H{HEIGHT} F25:1 C444", *frames))

    def tour(self, name, *arguments, **options):
        self.report = self.succeed("tour", name, "-o", "sheet.png", *arguments, **options).stdout.decode()
        self.succeed("convert", "sheet.png", "-o", "sheet.rgb", "--to", "rgb24")
        self.sheet = (self.folder / "sheet.rgb").read_bytes()
        self.assertEqual(len(self.sheet), 3 * SHEET_WIDTH * SHEET_HEIGHT)

    def colour(self, tile, x, y):
        start = 3 * ((8 + tile // 4 * 304 + y) * SHEET_WIDTH + 8 + tile % 4 * 488 + x)
        return tuple(self.sheet[start : start + 3])

    def assert_colour(self, tile, x, y, expected):
        for actual, wanted in zip(self.colour(tile, x, y), expected, strict=True):
            self.assertAlmostEqual(actual, wanted, delta=4, msg=f"tile {tile} at ({x}, {y})")

    def test_each_tile_shows_its_step_over_a_caption_with_its_time(self):
        self.tour("clip.y4m")
        self.assertEqual(len(re.findall(r" [\d.]+ [um]s$", self.report, re.MULTILINE)), 12)
        self.assertIn("Upload 64x36 yuv444p", self.report)
        for tile in (0, 1, 2, 9):
            self.assert_colour(tile, 60, 135, RED)
            self.assert_colour(tile, 420, 135, BLUE)
        for tile, x, y, expected in [
            (3, 240, 20, GRAY),  # The letterbox's padding.
            (3, 150, 135, RED),
            (4, 60, 70, RED),
            (4, 420, 200, BLUE),
            (5, 240, 30, RED),  # Turned clockwise, the left is at the top.
            (5, 240, 240, BLUE),
            (6, 10, 135, BLACK),
            (7, 2, 2, BLACK),
            (8, 280, 200, (178, 0, 76)),  # The layer's red, at 0.7 over blue.
            (10, 475, 80, (255, 51, 51)),  # Half of all pixels are in the top bin of red.
            (10, 240, 80, BLACK),
            (11, 240, 135, (255, 255, 255)),  # Nothing moves.
        ]:
            self.assert_colour(tile, x, y, expected)
        for tile in range(12):
            caption = {self.colour(tile, x, y) for x in range(480) for y in range(276, 290)}
            self.assertLessEqual({(255, 255, 255), (255, 204, 51)}, caption)

    def test_a_frame_can_be_chosen(self):
        self.tour("clip.y4m", "--frame", 0)
        self.assert_colour(0, 60, 135, BLUE)
        self.refuse("tour", "clip.y4m", "-o", "other.png", "--frame", 3, words=["clip.y4m", "ends before frame 3"])

    def test_a_video_of_unknown_length_is_read_past_its_first_frame(self):
        self.tour("-", stdin=(self.folder / "clip.y4m").read_bytes())
        self.assert_colour(0, 60, 135, RED)

    def test_a_cut_after_the_frame_costs_only_the_flow(self):
        (self.folder / "cut.y4m").write_bytes((self.folder / "clip.y4m").read_bytes()[:-9])
        self.tour("cut.y4m", "--frame", 1)
        self.assertIn("Flow of a zoom", self.report)

    def test_what_is_transparent_is_black(self):
        (self.folder / "half.png").write_bytes(harness.png(16, 9, 8, 6, [[*RED, 0] * 8 + [*BLUE, 255] * 8] * 9))
        self.tour("half.png")
        for tile in (0, 1, 2, 9):
            self.assert_colour(tile, 20, 135, BLACK)
            self.assert_colour(tile, 460, 135, BLUE)

    def test_a_still_of_one_pixel(self):
        (self.folder / "dot.png").write_bytes(harness.png(1, 1, 8, 2, [RED]))
        self.tour("dot.png")
        self.assert_colour(1, 240, 135, RED)
        self.assertIn("Flow of a zoom", self.report)

    def test_bad_names_are_refused(self):
        self.refuse("tour", "missing.y4m", "-o", "sheet.png", words=["missing.y4m"])
        self.refuse("tour", "clip.y4m", "-o", "sheet.mp4", words=["sheet.mp4", ".png"])


harness.main()
