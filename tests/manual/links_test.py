"""Every link in the README and the manual leads somewhere, and the README lists every page."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "programs"))
import harness  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "tests/compatibility/README.md", *MANUAL]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if not target.startswith("https://"):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        broken = [
            f"{page.name}: {path.name}#{anchor}"
            for page in PAGES
            for path, anchor in links_of(page)
            if not path.exists() or (anchor and anchor not in anchors_of(path))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(MANUAL) - {path for path, _ in links_of(ROOT / "README.md")}, set())

    def test_every_picture_is_shown(self):
        pictures = {path for path in (ROOT / "docs/images").rglob("*") if path.is_file()}
        self.assertEqual(pictures - {path for page in PAGES for path, _ in links_of(page)}, set())


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Links))
