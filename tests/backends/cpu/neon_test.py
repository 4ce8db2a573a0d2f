"""neon_test.py OBJDUMP OBJECT...: in a build for ARM64, the loops over pixels work on vectors."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "programs"))
import harness  # noqa: E402

objdump, *paths = sys.argv[1:]
OBJECTS = {Path(path).stem: path for path in paths}

# A loop that stays scalar has none of these. Its tail has scalar arithmetic either way, so that is not counted.
VECTOR_ARITHMETIC = re.compile(r"\tf(?:mla|mul|add)\tv\d+\.4s")
# About half of what GCC 12 makes.
LEAST_INSTRUCTIONS = {
    "plain_builds": 900,
    "conversions": 250,
    "pixel_rows": 400,
    "blend_tile": 8,
    "filter_tile": 50,
    "stored_cells": 20,
    "warp_rows": 50,
    "overlay_rows": 30,
    "separable_kernels": 500,
}


class Neon(unittest.TestCase):
    def test_each_operations_arithmetic_is_on_four_floats_at_once(self):
        for name, least in LEAST_INSTRUCTIONS.items():
            with self.subTest(name):
                code = subprocess.run([objdump, "-d", OBJECTS[name]], capture_output=True, text=True, check=True).stdout
                self.assertGreaterEqual(len(VECTOR_ARITHMETIC.findall(code)), least)


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Neon))
