"""Writes a wrapper for each function of the seam, and the linker options that send all calls through those.

usage: wrap_seam.py NM LIBRARY SOURCE OPTIONS SEAM_HEADER...
"""

import re
import subprocess
import sys
from pathlib import Path

nm, library, source, options, *headers = sys.argv[1:]


def defined_symbols(*flags):
    listing = subprocess.check_output([nm, "--defined-only", "--no-sort", *flags, library], text=True)
    return re.findall(r"^\w+ T (.*)$", listing, re.MULTILINE)


def split_parameters(text):
    parameters, depth = [""], 0
    for character in text:
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 0:
            parameters.append("")
        else:
            parameters[-1] += character
    return parameters if text else []


def wrapper(number, symbol, name, types):
    parameters = ", ".join(f"{type} a{index}" for index, type in enumerate(types))
    arguments = [f"std::forward<decltype(a{index})>(a{index})" for index in range(len(types))]
    signature = f"({parameters}) -> decltype(ferry::backend::{name}({', '.join(arguments)}))"
    return f"""auto real{number}{signature} asm("__real_{symbol}");
auto wrap{number}{signature} asm("__wrap_{symbol}");
auto wrap{number}{signature} {{ return ferry::test::throughSeam({', '.join([f'"{name}"', f'real{number}', *arguments])}); }}
"""


declared = {name for header in headers for name in re.findall(r"^\w.* (\w+)\(", Path(header).read_text(), re.MULTILINE)}
functions = []
for symbol, readable in zip(defined_symbols(), defined_symbols("--demangle"), strict=True):
    found = re.fullmatch(r"ferry::\w+::backend::(\w+)\((.*)\)", re.sub(r"\[abi:\w+\]", "", readable))
    if found and found[1] in declared:
        functions.append((symbol, found[1], split_parameters(found[2])))
if missing := declared - {name for _, name, _ in functions}:
    sys.exit(f"the library lacks these functions of the seam: {', '.join(sorted(missing))}")

includes = "".join(f'#include "{header}"\n' for header in [*(Path(header).resolve() for header in headers), "fault/faults.hpp"])
Path(source).write_text(includes + "".join(wrapper(number, *function) for number, function in enumerate(functions)))
Path(options).write_text("".join(f"--wrap={symbol}\n" for symbol, _, _ in functions))
