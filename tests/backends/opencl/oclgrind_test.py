"""oclgrind_test.py SUITE RACING [INFO]: on a simulated GPU, kernels are right and have no race."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "programs"))
import harness  # noqa: E402

suite, racing, *info = sys.argv[1:]


def simulated(*command):
    """The flags are the manual's."""
    simulator = ["oclgrind", "--data-races", "--uniform-writes"]
    return subprocess.run([*simulator, *command], capture_output=True, text=True, check=False)


@unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
class OnOclgrind(unittest.TestCase):
    def assert_clean(self, *command):
        result = simulated(*command)
        self.assertEqual(re.sub(r"\d+ warnings? generated.\n", "", result.stderr)[:2000], "")
        self.assertRegex(result.stdout, r"\n[1-9]\d* passed, 0 failed, 0 skipped")

    def test_a_planted_race_is_found(self):
        result = simulated(racing)
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stderr, r"(?s)data race at local memory.*shiftLeft")

    def test_groups_and_atomics(self):
        self.assert_clean(suite, "--source-file=*groups_test*")

    def test_filters_and_statistics(self):
        self.assert_clean(suite, "--test-case=each build of*")

    @unittest.skipUnless(info, "the programs are not built")
    def test_each_operation(self):
        self.assert_clean(*info, "--self-test")


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(OnOclgrind))
