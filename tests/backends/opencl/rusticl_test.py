"""rusticl_test.py MODULE: with every driver posing as Mesa's rusticl, whose compiler crashes on Ferry's kernels."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "programs"))
import harness  # noqa: E402

POSING = {"LD_PRELOAD": str(Path(sys.argv[1]).resolve())}


class Rusticl(harness.ProgramTest):
    def test_it_is_refused_by_name(self):
        self.refuse("info", "--quick", environment=POSING, words=["rusticl", "FERRY_ALLOW_RUSTICL"])

    def test_it_can_be_allowed_and_then_has_no_surfaces(self):
        result = self.succeed("info", "--quick", "--json", environment=POSING | {"FERRY_ALLOW_RUSTICL": "1"})
        self.assertEqual(json.loads(result.stdout)["devices"][0]["limits"]["max_surface_width"], 0)


harness.main()
