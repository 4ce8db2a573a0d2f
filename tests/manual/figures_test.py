"""The script that writes the benchmark's results into docs/performance.md, and the chart that it draws."""

import contextlib
import io
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/programs"), str(ROOT / "bench")]
import figures  # noqa: E402
import harness  # noqa: E402

CASES = """| Case | Work | CUDA | Peer's time | x peer | Of limit | OpenCL | Of CUDA's time | CPU |
|---|---|--:|--:|--:|--:|--:|--:|--:|
"""
SWEEPS = """| Sweep | Backend | Ratio | Median | Tenth percentile | Worst |
|---|---|---|--:|--:|--:|
"""


def run_of(*rows):
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("\n".join(["case\tus\tpeer\tpeer_us\tlimit_us", *rows]))
        file.flush()
        return figures.read_run(Path(file.name))


class Figures(unittest.TestCase):
    def test_a_row_takes_its_case_and_keeps_the_backends_that_were_not_run(self):
        runs = {"cuda": run_of("copy\t40\tmemcpy\t1234.5\t30"), "opencl": run_of("copy\t50\t\t\t")}
        page = figures.filled(CASES + "| `copy` | Words | 1 | 1 | 1 | 1 | 1 | 1 | 7 |", runs)
        self.assertEqual(page, CASES + "| `copy` | Words | 40.0 | 1,234 | 30.9 | 0.75 | 50.0 | 1.25 | 7 |")

    def test_a_case_that_did_not_run_loses_its_old_figures_aloud(self):
        with contextlib.redirect_stderr(io.StringIO()) as warnings:
            page = figures.filled(CASES + "| `gone` | Words | 1 | 1 | 1 | 1 | 2 | 2 | 7 |", {"cuda": run_of()})
        self.assertEqual(page, CASES + "| `gone` | Words | | | | | 2 | | 7 |")
        self.assertIn("gone", warnings.getvalue())

    def test_a_sweep_gives_its_ranks(self):
        cases = [f"pairs/{index}\t100\tNPP\t{200 + index}\t{70 - index}" for index in range(20)]
        run = run_of(*cases, "pairs\t1\t\t\t")
        rows = "| `pairs` | CUDA | Of limit | | | |\n| `pairs` | CUDA | x NPP | | | |"
        expected = "| `pairs` | CUDA | Of limit | 0.61 | 0.53 | 0.51 |\n| `pairs` | CUDA | x NPP | 2.10 | 2.02 | 2.00 |"
        self.assertEqual(figures.filled(SWEEPS + rows, {"cuda": run}), SWEEPS + expected)

    def test_a_sweep_on_one_thread_takes_no_run_on_all(self):
        run = run_of("pairs/0\t100\tswscale\t200\t")
        page = SWEEPS + "| `pairs` | One CPU thread | x swscale | 1 | 1 | 1 |"
        self.assertEqual(figures.filled(page, {"cpu": run}), page)
        self.assertEqual(figures.filled(page, {"one_cpu_thread": run}), page.replace(" 1 ", " 2.00 "))

    def test_the_chart_shows_what_the_page_says(self):
        chart = figures.chart_of((ROOT / "docs/performance.md").read_text())
        self.assertTrue(chart == (ROOT / "docs/images/speed.svg").read_text(), "run bench/figures.py")


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Figures))
