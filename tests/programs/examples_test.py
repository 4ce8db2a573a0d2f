"""The manual's two programs for video."""

import os
import shutil
import subprocess
from pathlib import Path

import harness
import media

EXAMPLES = Path(os.environ["FERRY_EXAMPLES"])


class Examples(media.MediaTest):
    def test_boxes_outlines_what_is_bright(self):
        self.clip("a.mp4", "-vf", "drawbox=80:40:64:48:white:fill", size="320x160", source="color", frames=3)
        subprocess.run([EXAMPLES / "boxes", "a.mp4", "out.h264"], check=True, cwd=self.folder, capture_output=True)
        pixels = self.pixels("out.h264", "rgb24")
        self.assertEqual(len(pixels), 3 * 320 * 160 * 3)
        for x, colour in [(60, (0, 0, 0)), (81, (255, 0, 0)), (110, (255, 255, 255)), (142, (255, 0, 0))]:
            for actual, expected in zip(pixels[(64 * 320 + x) * 3 :], colour, strict=False):
                self.assertAlmostEqual(actual, expected, delta=60, msg=f"at x = {x}")

    def test_player_shows_every_frame(self):
        if not (EXAMPLES / "player").exists() or not shutil.which("xvfb-run"):
            self.skipTest("GLFW or Xvfb is not installed")
        command = ["xvfb-run", "--auto-servernum", EXAMPLES / "player", self.clip("a.mp4", frames=4)]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=200, check=False)
        if "ThroughHost" in result.stderr:
            self.skipTest("Xvfb draws on the processor, and so cannot share with a GPU")
        self.assertEqual((result.returncode, result.stdout), (0, "4 frames, through the host\n"), result.stderr)


harness.main()
