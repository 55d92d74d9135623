#!/usr/bin/env python3
"""Writes each GLSL file here as a row of a C++ table, cut into its definitions, with a depfile.

A definition starts in the first column, and ends before the next blank line, comment or definition
there. Programs keep definitions by name, so there are no overloads.
"""
import re
import sys
from pathlib import Path

DEFINITION = re.compile(r"^[#\w].*\n(?:(?:[ }].*\n)|\n(?= ))*", re.MULTILINE)
NAME = re.compile(r"#define (\w+)|(?:\w+ )+(\w+)(?: =|[(;[])")


def row_of(path: str, source: str) -> str:
    text = ""
    for definition in DEFINITION.finditer(source):
        line = source.count("\n", 0, definition.start()) + 1
        name = NAME.match(definition[0])
        if name is None:
            sys.exit(f"glsl/{path}:{line}: this is not a function, a variable or a macro")
        text += f"{line} {name[1] or name[2]} {definition[0]}@"
    return f'{{"{path}", R"glsl({text})glsl"}},\n'


def main(table: str, depfile: str) -> None:
    root = Path(__file__).resolve().parent
    files = sorted(root.rglob("*.glsl"))
    rows = (row_of(path.relative_to(root).as_posix(), path.read_text("utf-8")) for path in files)
    Path(table).write_text("".join(rows), "utf-8")

    # The folders too, so that a new file is picked up without being listed anywhere.
    watched = files + sorted({path.parent for path in files})
    escaped = (str(path).replace(" ", "\\ ") for path in watched)
    Path(depfile).write_text(f"{table}: {' '.join(escaped)}\n", "utf-8")


main(*sys.argv[1:])
