"""reference_test.py BACKEND [FLAG...]: docs/reference.md names all that the public headers declare, and no more."""

import importlib.util
import re
import subprocess
import sys
import unittest
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "programs"))
import harness  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
BACKEND, *FLAGS = sys.argv[1:]
HEADERS = {path.name: path for path in [*ROOT.glob("api/ferry/*.hpp"), ROOT / f"backends/{BACKEND}/ferry/native.hpp"]}
# Their names are in the pages on kernels and porting, which the reference points to.
LISTED_ALONE = {name for name in HEADERS if name.endswith("kernel.hpp")} - {"frame_kernel.hpp"} | {"stitchem.hpp"}
# These two may also name what another backend or build has.
VARYING = {"native.hpp", "ffmpeg.hpp"}
TYPES = {"CLASS_DECL", "STRUCT_DECL", "CLASS_TEMPLATE", "ENUM_DECL"}
FUNCTIONS = {"FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD"}
OTHERS = {"TYPE_ALIAS_DECL", "TYPE_ALIAS_TEMPLATE_DECL", "VAR_DECL", "UNEXPOSED_DECL"}


def listed():
    """For each header's section, the names in the first cells of its rows."""
    names = {}
    for section in re.split(r"^### ", (ROOT / "docs/reference.md").read_text(), flags=re.MULTILINE)[1:]:
        cells = re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE)
        header = re.match(r"`<ferry/([\w.]+)>`", section)[1]
        names[header] = {name for cell in cells for name in re.findall(r"`(.*?)`", cell)}
    return names


def defines_type(cursor):
    """A template's instance does not."""
    return cursor.kind.name in TYPES and cursor.is_definition() and cursor.type.get_num_template_arguments() < 0


def members_of(record, classes):
    """With those of its bases in `detail`, which have no entries of their own."""
    for child in record.get_children():
        if child.kind.name == "CXX_BASE_SPECIFIER":
            base = re.search(r"detail::(\w+)", child.spelling)
            yield from members_of(classes[base[1]], classes) if base else []
        elif child.kind.name in FUNCTIONS and child.access_specifier.name == "PUBLIC":
            if re.fullmatch(r"\w+", child.spelling) and child.spelling != record.spelling:
                yield child.spelling


def declarations_in(scope, is_public):
    for cursor in scope.get_children():
        if cursor.kind.name == "NAMESPACE" and (scope.kind.name == "NAMESPACE" or cursor.spelling == "ferry"):
            yield from declarations_in(cursor, is_public and cursor.spelling not in {"detail", "backend", "kernels"})
        elif scope.kind.name == "NAMESPACE" or cursor.kind.name == "MACRO_DEFINITION":
            yield cursor, is_public


def declared():
    from clang import cindex

    parsed = sorted(set(HEADERS) - LISTED_ALONE - (set() if "-DWITH_FFMPEG" in FLAGS else {"ffmpeg.hpp"}))
    # The launcher needs kernelc, and declares nothing public.
    launcher = ROOT / f"backends/{BACKEND}/ferry/backend/launcher.hpp"
    stand_in = "namespace ferry::inline FERRY_ABI::backend { template <auto, typename...> const int& codeOf(); }"
    builtins = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    unit = cindex.Index.create().parse(
        "all.cpp",
        ["-std=c++20", f"-I{ROOT}/api", f"-I{ROOT}/backends/{BACKEND}", f"-idirafter{builtins}", *FLAGS],
        [
            ("all.cpp", "".join(f"#include <ferry/{name}>\n" for name in parsed)),
            (str(launcher), "#include <ferry/backend/kernel_code.hpp>\n" + stand_in),
        ],
        cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    # GCC's own headers stand in for Clang's, which finds fault with their intrinsics.
    errors = [str(one) for one in unit.diagnostics if one.severity >= one.Error and not str(one).startswith(builtins)]
    assert not errors, errors

    found = [(cursor, is_public) for cursor, is_public in declarations_in(unit.cursor, True) if cursor.location.file]
    classes = {cursor.spelling: cursor for cursor, _ in found if defines_type(cursor)}
    names = defaultdict(set, {header: set() for header in parsed})
    for cursor, is_public in found:
        path, kind, name = Path(cursor.location.file.name), cursor.kind.name, cursor.spelling
        header = "ffmpeg.hpp" if path.parent == ROOT / "api/ferry/ffmpeg" else path.name
        if not is_public or header not in parsed or not path.is_relative_to(ROOT) or not re.fullmatch(r"\w+", name):
            continue
        if defines_type(cursor):
            names[header] |= {name, *(f"{name}::{member}" for member in members_of(cursor, classes))}
        elif kind in FUNCTIONS | OTHERS and cursor.semantic_parent.kind.name == "NAMESPACE":
            names[header].add(name)
        elif kind == "MACRO_DEFINITION" and not re.search("DETAIL|HANDLES_OF", name):
            names[header].add(name)
    return names


class Reference(unittest.TestCase):
    def test_it_has_a_section_for_each_header(self):
        self.assertEqual(set(listed()), set(HEADERS))

    @unittest.skipUnless(importlib.util.find_spec("clang"), "libclang is not installed")
    def test_it_has_a_line_for_each_name(self):
        sections, headers = listed(), declared()
        self.assertIn("Stream::synchronize", headers["stream.hpp"])
        self.maxDiff = None
        missing = {header: sorted(names - sections.get(header, set())) for header, names in headers.items()}
        stale = {header: sorted(sections.get(header, set()) - headers[header]) for header in set(headers) - VARYING}
        self.assertEqual({header: names for header, names in missing.items() if names}, {}, "not in the reference")
        self.assertEqual({header: names for header, names in stale.items() if names}, {}, "not in the headers")


harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Reference))
