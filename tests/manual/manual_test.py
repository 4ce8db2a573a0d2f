"""Compiles the code in the manual with kernelc: manual_test.py KERNELC BACKEND [FFMPEG_FLAG...]"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
kernelc, backend, *ffmpeg_flags = sys.argv[1:]


def blocks(language):
    """Each with its page, and a directive that makes errors point into that."""
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        if page.stem == "tutorial":  # It has a test of its own, which runs it.
            continue
        if page.stem == "ffmpeg" and not ffmpeg_flags:
            print(f"SKIPPED {page.name}: built without FFmpeg")
            continue
        text = page.read_text()
        for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start(1)) + 1
            yield page.stem, f'#line {line} "{page}"\n', block[1]


def as_source(number, page, place, code):
    """A block with includes is a file's top. Any other is statements."""
    if code.startswith("#include"):
        return place + code
    return f"namespace {page}_page {{\nferry::Status block{number}() {{\n{place}{code}return {{}};\n}}\n}}\n"


parts = [as_source(number, *block) for number, block in enumerate(blocks("cpp")) if backend == "cuda" or "<<<" not in block[2]]
with tempfile.TemporaryDirectory() as folder:
    for _, _, kernel in blocks("c"):
        [name] = re.findall(r"FERRY_KERNEL void (\w+)", kernel)
        Path(folder, f"{name}.kernel.h").write_text(kernel)
    Path(folder, "manual.cpp").write_text(f'#include "{HERE}/surroundings.hpp"\n' + "".join(parts))
    sys.exit(subprocess.run([kernelc, *ffmpeg_flags, "-c", "manual.cpp", "-o", "manual.o"], cwd=folder).returncode)
