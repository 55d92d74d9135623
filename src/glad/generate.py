#!/usr/bin/env python3
"""Runs GLAD, and moves its files side by side: Meson cannot declare outputs in subfolders."""
import shutil
import subprocess
import sys
import tempfile

glad, header, source, *arguments = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    subprocess.run([glad, "--out-path", folder, *arguments], check=True)
    shutil.move(f"{folder}/include/glad/gles2.h", header)
    shutil.move(f"{folder}/src/gles2.c", source)
