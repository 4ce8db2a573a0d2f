"""Checks formatting, layers and Python, runs clang-tidy, and compiles each public header alone, for the backends named."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRATCH = ROOT / "build/lint"
FOLDERS = ["api", "backends", "bench", "common", "docs", "python", "tests", "tools"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wsign-conversion", "-Wshadow", "-Werror"]

# What kernelc would define.
KERNELC_DEFINITIONS = ["-DFERRY_KERNELC", "-DFERRY_HAS_KERNEL_TEXT", '-DferryKernelText=""']


def backend_of(path):
    """The backend that a file belongs to, or None if all share it."""
    parts = path.relative_to(ROOT).parts
    return parts[parts.index("backends") + 1] if "backends" in parts else None


def toolkit():
    return Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent


def flags(backend):
    folders = ["api", f"backends/{backend}", "common", "tests", "bench", "tools"]
    result = ["-std=c++20", *WARNINGS, *KERNELC_DEFINITIONS, *(f"-I{ROOT / folder}" for folder in folders)]
    result += [f"-isystem{folder}" for folder in [sysconfig.get_path("include"), *SCRATCH.glob("python/lib/*/site-packages/nanobind/include")]]
    if backend == "cuda":
        result.append(f"-isystem{toolkit() / 'include'}")
    return result


def unit(name, files):
    path = SCRATCH / f"{name}.cpp"
    path.write_text("".join(f'#include "{file}"\n' for file in files))
    return path


def unit_of(source):
    """A program's main file and a fuzzer stand alone, and so do the tests whose kernels reuse a name on purpose."""
    text = source.read_text()
    if "int main(" in text or source.parent == ROOT / "tests/fuzz":
        return source.with_suffix("")
    top = ROOT / source.relative_to(ROOT).parts[0]
    if source.stem.startswith("no_") and top.name != "common":
        return top / "absent"  # These stand in for other sources, and define the same functions.
    return source.parent if backend_of(source) or source.parent == ROOT / "tests/runtime/tuning" else top


def tidy_commands(sources, backends):
    """Reading the standard headers is most of clang-tidy's time, so sources are joined into a few units."""
    folders = defaultdict(list)
    for source in sources:
        folders[unit_of(source)].append(source)
    for folder, files in folders.items():
        backend = backend_of(files[0]) or "cpu"
        if backend in backends:
            yield [
                "clang-tidy-19",
                "--quiet",
                f"--config-file={ROOT / '.clang-tidy'}",
                f"--header-filter=^{re.escape(str(ROOT))}/",
                unit("-".join(folder.relative_to(ROOT).parts), files),
                "--",
                *flags(backend),
                "-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS",
                # Templates are checked where they are used, which spares the libraries' unused ones.
                "-fdelayed-template-parsing",
                "-Wno-delayed-template-parsing-in-cxx20",
            ]


def header_commands(files, backends):
    for header in files:
        public = header.is_relative_to(ROOT / "api") or (backend_of(header) and "ferry" in header.relative_to(ROOT).parts)
        backend = backend_of(header) or "cpu"
        # These are only for kernelc, and the build runs that.
        for_kernelc = (backend, header.stem) == ("cuda", "launcher") or "extraction" in header.parts
        if public and header.suffix == ".hpp" and backend in backends and not for_kernelc:
            source = unit("alone-" + "-".join(header.relative_to(ROOT).with_suffix("").parts), [header])
            yield [os.environ.get("CXX", "c++"), "-fsyntax-only", *flags(backend), source]


def python_commands():
    tools = SCRATCH / "python/bin"
    ruff = [tools / "ruff", "check", "--no-cache", ROOT]
    files = map(Path, subprocess.check_output([*ruff, "--show-files"], text=True).splitlines())
    yield ruff
    yield [tools / "mypy", f"--config-file={ROOT / 'mypy.ini'}", f"--cache-dir={SCRATCH / 'mypy'}", *(file for file in files if not file.is_relative_to(ROOT / "tests"))]


def has_its_headers(source):
    """NPP is optional, and not every CUDA toolkit has it."""
    return "<nppi.h>" not in source.read_text() or (toolkit() / "include/nppi.h").exists()


def passes(command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main(backends):
    SCRATCH.mkdir(parents=True, exist_ok=True)
    suffixes = {".cpp", ".hpp", ".h", ".cu", ".inst"}
    files = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)
    # A frozen release cannot follow new rules.
    files = [file for file in files if not file.is_relative_to(ROOT / "tests/compatibility")]
    commands = [
        ["clang-format-19", "--dry-run", "--Werror", *files],
        *tidy_commands([file for file in files if file.suffix == ".cpp" and has_its_headers(file)], backends),
        *header_commands(files, backends),
        *python_commands(),
        [sys.executable, ROOT / "scripts/check_layers.py", ROOT / "common"],
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    print(f"lint: {failures} of {len(commands)} checks found something")
    return 1 if failures else 0


sys.exit(main(sys.argv[1:]))
