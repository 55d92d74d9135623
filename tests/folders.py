#!/usr/bin/env python3
"""Checks that the folders of src are small, say what they are for, and include only downwards."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_UNITS = 16

# In each layer, a folder may include itself and those before it.
CORE = ["core", "core/tensor", "core/request", "core/problem"]
PLAN = ["plan", "plan/rewrite", "plan/reduce", "plan/operators"]
SHADER = ["shader", "shader/access", "shader/reduce", "shader/kernels"]
GL = ["gl/context", "gl/textures", "gl/programs", "gl"]
OPS = ["ops/backend", "ops/tensors", "ops/jobs", "ops/pipelines", "ops/calls"]
GL_HEADERS = ["glad", "EGL"]

# Each layer, and what it may include of the others.
LAYERS: list[tuple[list[str], list[str]]] = [
    (CORE, ["glm"]),
    (PLAN, [*CORE, "glm"]),
    (SHADER, [*CORE, "plan", "glm"]),
    (GL, ["core", "core/tensor", "glm", *GL_HEADERS]),
    (OPS, [*CORE, *PLAN, *SHADER, *GL, "glm"]),
    (["c", "web/native"], CORE[:3]),
    (["cli/files", "cli/flags", "cli"], [*CORE[:3], "glm"]),
    (["ops", "web", "glad", "package", "package/cross"], []),
]
OUTSIDE: dict[str, set[str]] = {"include": set(), "examples": {"EGL", "GLES2", "GLES3"}}
ALLOWED = {
    folder: {*layer[: i + 1], *below} for layer, below in LAYERS for i, folder in enumerate(layer)
}


def folders_included_by(file: Path) -> Iterator[str]:
    """Ours, and those of glm and GL."""
    for path in re.findall(r'^#include ["<](.+)/[^/]+[">]', file.read_text(), re.MULTILINE):
        library = path.split("/")[0]
        if path in ALLOWED:
            yield path
        elif library in ["glm", "GLES2", "GLES3", *GL_HEADERS]:
            yield library


def faults_in(folder: Path) -> Iterator[str]:
    name = folder.relative_to("src").as_posix()
    if name not in ALLOWED:
        yield f"{folder} is in no layer"
        return
    sources = [file for file in folder.iterdir() if file.suffix in (".cpp", ".hpp", ".ts")]
    # rows.ts is made by the build.
    if len({file.stem for file in sources} - {"rows"}) > MOST_UNITS:
        yield f"{folder} has more than {MOST_UNITS} units"
    purposes = [folder / "meson.build", folder / "README.md"]
    if not any(it.exists() and it.read_text().startswith("# ") for it in purposes):
        yield f"{folder}/meson.build does not open with what the folder is for"
    for file in sources:
        if name in PLAN + SHADER + OPS and not file.read_text().startswith("// "):
            yield f"{file} does not open with what it is for"
        for other in set(folders_included_by(file)) - ALLOWED[name]:
            yield f"{file} includes from {other}"


def faults_outside() -> Iterator[str]:
    for root, allowed in OUTSIDE.items():
        for file in Path(root).rglob("*.[ch]*"):
            for other in set(folders_included_by(file)) - allowed:
                yield f"{file} includes from {other}"


def main() -> int:
    folders = [path for path in Path("src").rglob("*") if path.is_dir()]
    faults = [fault for folder in folders for fault in faults_in(folder)] + list(faults_outside())
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
