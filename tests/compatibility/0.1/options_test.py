"""Checks that a Meson build folder, the only argument, has each of 0.1's options and takes each of its values."""

import json
import sys
from pathlib import Path


def fault_of(option, frozen):
    """Meson lists a feature as a combo, and gives no choices for an array that takes anything."""
    if option is None:
        return "it is gone"
    if option["type"] != frozen["type"]:
        return f"its type is {option['type']}, and was {frozen['type']}"
    choices = option.get("choices") or frozen["values"]
    lost = [value for value in frozen["values"] if value not in choices]
    return f"it no longer takes {', '.join(lost)}" if lost else None


def main(build):
    frozen = json.loads(Path(__file__).with_name("options.json").read_text())
    listed = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
    options = {option["name"]: option for option in listed}
    faults = {name: fault for name in frozen if (fault := fault_of(options.get(name), frozen[name]))}
    for name, fault in faults.items():
        print(f"FAILED '{name}': {fault}")
    print(f"{len(frozen) - len(faults)} passed, {len(faults)} failed, 0 skipped")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
