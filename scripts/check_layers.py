"""Holds common/ to its layers: a folder includes only from itself and from folders listed above it."""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

LAYERS = [
    "base",
    "base/layout",
    "base/host",
    "runtime/seam",
    "runtime/seam/absent",
    "runtime/hazard",
    "runtime/device",
    "runtime/stream",
    "runtime/pool",
    "runtime/allocation",
    "runtime/record",
    "runtime/submit",
    "runtime/memory",
    "runtime/replay",
    "runtime/cache",
    "runtime/tuning",
    "runtime/launch",
    "transfer/copy",
    "transfer/fill",
    "transfer/raster",
    "transfer/raster/gpu",
    "picture/format",
    "picture/colour",
    "picture/frame",
    "picture/samples",
    "picture/light",
    "picture/convert",
    "picture/filter",
    "picture/resize",
    "picture/resize/gpu",
    "picture/orient",
    "picture/warp",
    "picture/warp/gpu",
    "picture/tensor",
    "picture/overlay",
    "picture/overlay/gpu",
    "flow/field",
    "flow/engine",
    "flow/portable",
    "flow",
    "interop",
    "interop/opengl",
]

# Neither of these may include the other.
SIDE_BY_SIDE = {"flow", "interop"}


def faults_of_order(layers: list[str]) -> Iterator[str]:
    """If another folder stood between two parts of one, the two could include each other."""
    paths = [PurePosixPath(layer) for layer in layers]
    for folder in {parent for path in paths for parent in [path, *path.parents]}:
        runs = itertools.groupby(path.is_relative_to(folder) for path in paths)
        if sum(inside for inside, _ in runs) > 1:
            yield f"the parts of {folder} are not listed together"


def faults_of_includes(root: Path, layers: list[str]) -> Iterator[str]:
    for file in sorted(root.rglob("*")):
        if file.suffix not in {".cpp", ".hpp", ".h", ".inst"}:
            continue
        name = file.relative_to(root)
        folder = name.parent.as_posix()
        if folder not in layers:
            yield f"{name}: {folder} is no layer"
            continue
        allowed = layers[: layers.index(folder) + 1]
        for header in re.findall(r'^\s*#\s*include\s*"([^"]+)"', file.read_text(), re.MULTILINE):
            path = PurePosixPath(header)
            if str(path.parent) not in allowed or {name.parts[0], path.parts[0]} == SIDE_BY_SIDE:
                yield f"{name} includes {header}, which is not in a layer under {folder}"


def main(root: Path) -> int:
    faults = [*faults_of_order(LAYERS), *faults_of_includes(root, LAYERS)]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
