"""Adds up the test cases in the Meson logs of some build folders, and repeats why any were skipped."""

import json
import re
import sys
from pathlib import Path


def counts_of(test):
    """Passed, failed and skipped. A program that prints no count is one case, and so is a crash."""
    found = re.search(r"^(\d+) passed, (\d+) failed, (\d+) skipped$", test.get("stdout", ""), re.MULTILINE)
    broken = test["result"] not in ("OK", "SKIP")
    if not found:
        return [int(test["result"] == "OK"), int(broken), int(test["result"] == "SKIP")]
    passed, failed, skipped = map(int, found.groups())
    return [passed, max(failed, int(broken)), skipped]


def tests_in(folder):
    """A folder is a Meson build, or else holds the log of one test program."""
    if (folder / "test.log").exists():
        output = (folder / "test.log").read_text()
        return [{"name": folder.name, "stdout": output, "result": "OK" if "\nOK" in output else "FAIL"}]
    return [json.loads(line) for line in (folder / "meson-logs/testlog.json").read_text().splitlines()]


def add(rows):
    return [sum(column) for column in zip([0, 0, 0], *rows)]


totals = []
for folder in map(Path, sys.argv[1:]):
    tests = tests_in(folder)
    totals.append(add(map(counts_of, tests)))
    print(f"{folder.name}: passed {totals[-1][0]}, failed {totals[-1][1]}, skipped {totals[-1][2]}")
    for test in tests:
        for line in re.findall(r"^SKIPPED.*", test.get("stdout", ""), re.MULTILINE):
            print(f"  {test['name']}: {line}")

passed, failed, skipped = add(totals)
print(f"{passed} passed, {failed} failed, {skipped} skipped")
sys.exit(1 if failed else 0)
