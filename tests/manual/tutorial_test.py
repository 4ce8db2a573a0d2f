"""tutorial_test.py BACKEND: follows docs/tutorial.md, whose output and pictures must be what its code makes."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "programs"))
import harness  # noqa: E402

DOCS = Path(__file__).resolve().parents[2] / "docs"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Tutorial(unittest.TestCase):
    def follow(self, text, folder):
        """Without a device it still compiles every step, and is then skipped."""
        printed = no_device = ""
        for language, body in BLOCK.findall(text):
            if language == "text":
                self.assertEqual(printed, "" if no_device else body)
            elif language != "sh":
                (folder / body.split("\n")[0].removeprefix("// ")).write_text(body)
            elif "./run install" not in body:  # The build folder stands in for the installation.
                environment = {**os.environ, "BACKEND": sys.argv[1]}
                result = subprocess.run(["bash", "-ec", body], cwd=folder, env=environment, capture_output=True)
                printed, errors = result.stdout.decode(), result.stderr.decode()
                if errors.startswith("Stream::create: no ") and "FERRY_REQUIRE_DEVICE" not in os.environ:
                    no_device = errors.strip()
                else:
                    self.assertEqual(result.returncode, 0, body + errors)
        if no_device:
            self.skipTest(f"it builds, but did not run: {no_device}")

    def test_every_step_makes_its_picture(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        folder = Path(temporary.name)
        text = (DOCS / "tutorial.md").read_text()
        self.follow(text, folder)
        made = {path.stem for path in folder.glob("*.ppm")}
        self.assertEqual(made, set(re.findall(r"\(images/tutorial/(\w+)\.png\)", text)))
        try:
            from PIL import Image
        except ImportError:
            self.skipTest("the steps run, but it takes Pillow to compare their pictures")
        for name in made:
            picture = DOCS / f"images/tutorial/{name}.png"
            with Image.open(folder / f"{name}.ppm") as actual, Image.open(picture) as shown:
                self.assertEqual(actual.size, shown.size, name)
                self.assertTrue(actual.tobytes() == shown.convert("RGB").tobytes(), f"{name}.png is another picture")


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Tutorial))
