#!/usr/bin/env python3
"""Writes the shader files beside this script as the rows of a C++ table, with a depfile."""
import sys
from pathlib import Path

table, depfile = sys.argv[1:]
root = Path(__file__).resolve().parent
files = sorted(path for path in root.rglob("*") if path.suffix in (".glsl", ".vert"))

rows = (
    f'File{{"{path.relative_to(root).as_posix()}", R"glsl({path.read_text("utf-8")})glsl"}},\n'
    for path in files
)
Path(table).write_text("".join(rows), "utf-8")

# The folders too, so that a new file is picked up without being listed anywhere.
watched = files + sorted({path.parent for path in files})
escaped = (str(path).replace(" ", "\\ ") for path in watched)
Path(depfile).write_text(f"{table}: {' '.join(escaped)}\n", "utf-8")
