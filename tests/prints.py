#!/usr/bin/env python3
"""prints.py EXPECTED PROGRAM: fails unless the program succeeds and prints exactly that."""
import os
import shlex
import subprocess
import sys

expected, program = sys.argv[1:]
emulator = shlex.split(os.environ.get("MESON_EXE_WRAPPER", ""))
printed = subprocess.check_output([*emulator, program], text=True)
if printed != expected:
    sys.exit(f"expected:\n{expected}printed:\n{printed}")
