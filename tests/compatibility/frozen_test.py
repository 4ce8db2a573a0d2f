"""Checks that the releases' folders hold the files of SHA256SUMS, unchanged, and no others."""

import hashlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def recorded_sums() -> dict[str, str]:
    lines = (HERE / "SHA256SUMS").read_text().splitlines()
    return {name: digest for digest, name in (line.split(maxsplit=1) for line in lines)}


def actual_sums() -> dict[str, str]:
    files = (path for path in HERE.glob("[0-9]*/**/*") if path.is_file())
    return {str(path.relative_to(HERE)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def main() -> int:
    recorded, actual = recorded_sums(), actual_sums()
    for name in sorted(recorded | actual):
        if name not in recorded:
            print(f"{name} was added to a frozen folder")
        elif name not in actual:
            print(f"{name} is frozen, and was removed")
        elif actual[name] != recorded[name]:
            print(f"{name} is frozen, and was changed")
    return 0 if actual == recorded else 1


if __name__ == "__main__":
    sys.exit(main())
