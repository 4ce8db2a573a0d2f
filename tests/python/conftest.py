"""Prints the count as the other test programs do, and skips everything where there is no device."""

import os

import ferry
import pytest


def pytest_collection_modifyitems(items):
    try:
        ferry.devices()
    except ferry.Error as error:
        if "FERRY_REQUIRE_DEVICE" in os.environ:
            raise
        for item in items:
            item.add_marker(pytest.mark.skip(reason=str(error)))


def pytest_terminal_summary(terminalreporter):
    outcomes = terminalreporter.stats
    skipped = outcomes.get("skipped", [])
    for reason in sorted({report.longrepr[2] for report in skipped}):
        terminalreporter.write_line(f"SKIPPED {reason}")
    failed = len(outcomes.get("failed", [])) + len(outcomes.get("error", []))
    terminalreporter.write_line(f"{len(outcomes.get('passed', []))} passed, {failed} failed, {len(skipped)} skipped")
