"""The check of common/'s layers finds what it is there for."""

import sys
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
sys.path += [str(TESTS.parent / "scripts"), str(TESTS / "programs")]
import check_layers  # noqa: E402
import harness  # noqa: E402


class Layers(unittest.TestCase):
    def faults(self, name, header):
        with tempfile.TemporaryDirectory() as root:
            file = Path(root) / name
            file.parent.mkdir(parents=True)
            file.write_text(f'#include <vector>\n#include "{header}"\n')
            return list(check_layers.faults_of_includes(Path(root), check_layers.LAYERS))

    def test_a_folder_includes_itself_and_earlier_ones(self):
        self.assertEqual(self.faults("runtime/pool/a.cpp", "runtime/pool/a.hpp"), [])
        self.assertEqual(self.faults("runtime/pool/a.cpp", "runtime/stream/queue.hpp"), [])

    def test_any_other_include_is_a_fault(self):
        for name, header in [
            ("runtime/stream/a.hpp", "runtime/pool/block.hpp"),
            ("base/a.kernel.h", "transfer/copy/chunks.hpp"),
            ("base/a.cpp", "../runtime/seam/core.hpp"),
            ("interop/a.cpp", "flow/field/fields.hpp"),
            ("runtime/new/a.cpp", "base/errors.hpp"),
        ]:
            self.assertEqual(len(self.faults(name, header)), 1, name)

    def test_an_order_that_allows_a_cycle_between_parents_is_a_fault(self):
        self.assertEqual(list(check_layers.faults_of_order(["a/x", "a/y", "b"])), [])
        self.assertEqual(len(list(check_layers.faults_of_order(["a/x", "b", "a/y"]))), 1)


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Layers))
