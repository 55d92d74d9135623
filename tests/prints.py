#!/usr/bin/env python3
"""prints.py EXPECTED PROGRAM: fails unless the program succeeds and ends with those lines."""
import os
import shlex
import subprocess
import sys

expected, program = sys.argv[1:]
emulator = shlex.split(os.environ.get("MESON_EXE_WRAPPER", ""))
ended = subprocess.run([*emulator, program], text=True, stdout=subprocess.PIPE, check=False)
printed = ended.stdout
if ended.returncode != 0:  # With 77, it was skipped.
    print(printed, end="")
    sys.exit(ended.returncode)
# Mesa may print warnings of its own first.
if not ("\n" + printed).endswith("\n" + expected):
    sys.exit(f"expected:\n{expected}printed:\n{printed}")
