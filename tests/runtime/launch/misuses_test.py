"""Compiles misuses.txt with kernelc: the errors must point at exactly the launches that are marked as wrong."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

source = Path(__file__).with_name("misuses.txt")
lines = list(enumerate(source.read_text().splitlines(), 1))
launches = {number for number, text in lines if "launch<" in text}
wrong = {number for number, text in lines if text.endswith("// wrong")}

with tempfile.TemporaryDirectory() as folder:
    shutil.copy(source, f"{folder}/misuses.cpp")
    result = subprocess.run([sys.argv[1], "-w", "-c", "misuses.cpp"], cwd=folder, capture_output=True, text=True)

places = re.findall(r"misuses\.cpp[:(](\d+)|line (\d+) of misuses\.cpp", result.stderr)
blamed = launches & {int(gcc or nvcc) for gcc, nvcc in places}
if result.returncode == 0 or blamed != wrong:
    sys.exit(f"{result.stderr}\naccepted: {sorted(wrong - blamed)}; refused: {sorted(blamed - wrong)}")
