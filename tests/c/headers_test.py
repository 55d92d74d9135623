#!/usr/bin/env python3
"""The C header keeps what was released, and has the enum numbers and the calls that C++ has.

After a release, `headers_test.py --release` adds what is new to released.txt.
"""

import re
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include/fragpool"


def code_of(paths):
    text = "".join(path.read_text() for path in paths)
    return " ".join(re.sub(r"/\*[\s\S]*?\*/|//.*|^#.*", "", text, flags=re.M).split())


C = code_of([INCLUDE / "fragpool.h"])
CPP = code_of(sorted(INCLUDE.glob("*.hpp")))


def declarations(c):
    """Each constant, type and function. A struct that may grow has a line for each field."""
    lines = re.findall(r"FRAGPOOL_\w+ = \d+", c) + re.findall(r"typedef [^;{]*;", c)
    for name, body in re.findall(r"struct (\w+) \{ (.*?) \}", c):
        if body.startswith("size_t struct_size;"):
            lines += [f"{name}[{i}]: {field}" for i, field in enumerate(body[:-1].split("; "))]
        else:
            lines.append(f"{name}: {body}")
    functions = re.findall(r"(?:const )?\w+\*? fragpool_\w+\([^)]*\);", c)
    return lines + [function.replace("( ", "(") for function in functions]


def members(kind, name, cpp=CPP):
    """What stands directly between the braces of a C++ type, without its private part."""
    rest = cpp[re.search(rf"{kind} {name} \{{", cpp).end() :]
    own, depth = "", 1
    for letter in rest:
        depth += (letter == "{") - (letter == "}")
        if depth == 0:
            return own.split("private:")[0]
        own += letter if depth == 1 else ""


# The prefix of the constants, and the first value.
ENUMS = {
    "ErrorCode": ("ERROR", 1),
    "DType": ("DTYPE", 1),
    "Layout": ("LAYOUT", 1),
    "IndexKind": ("INDEX", 1),
    "Mode": ("PAD", 0),
    "UniformType": ("UNIFORM", 0),
    "DeviceClass": ("DEVICE", 0),
    "YuvFormat": ("YUV", 0),
    "YuvMatrix": ("YUV_MATRIX", 0),
    "YuvRange": ("YUV_RANGE", 0),
}
METHODS = {
    "scope": "begin_scope",
    "counters": "get_counters",
    "peaks_with_points": "peaks",
    "pool_with_indices": "pool_with",
    **{f"{reduction}_pool": "pool" for reduction in ("avg", "max", "min")},
}


def missing_twins(cpp):
    for enum in re.findall(r"enum class (\w+)", cpp):
        prefix, first = ENUMS.get(enum, (enum.upper(), 0))
        for number, value in enumerate(re.findall(r"\w+", members("enum class", enum, cpp)), first):
            if not re.search(rf"FRAGPOOL_{prefix}_{value.upper()} = {number}\b", C):
                yield f"{enum}::{value}"
    for handle in "Backend", "Tensor", "Operator", "Readback", "Recorder":
        prefix = "" if handle == "Backend" else f"{handle.lower()}_"
        for method in re.findall(r" ([a-z_]+)\(", members("class FRAGPOOL_API", handle, cpp)):
            if method != "bool" and f" fragpool_{prefix}{METHODS.get(method, method)}(" not in C:
                yield f"{handle}::{method}"


def broken_promises(c):
    return set((HERE / "released.txt").read_text().splitlines()) - set(declarations(c))


class Headers(unittest.TestCase):
    def test_what_was_released_is_unchanged(self):
        self.assertEqual(broken_promises(C), set())

    def test_a_change_is_noticed_and_a_field_at_the_end_is_none(self):
        for before, after in [
            ("int32_t disk;", "int64_t disk;"),
            ("int32_t disk;", "int32_t round_brush; int32_t disk;"),
            ("int32_t passed;", "int32_t passed; int32_t more;"),
            ("TIES_LAST = 1", "TIES_LAST = 2"),
            ("int32_t level,", "int64_t level,"),
        ]:
            self.assertTrue(broken_promises(C.replace(before, after)), after)
        end = "} fragpool_detect_options;"
        self.assertIn(end, C)
        self.assertFalse(broken_promises(C.replace(end, f"int32_t x; {end}")))

    def test_everything_has_a_twin(self):
        self.assertEqual(list(missing_twins(CPP)), [])

    def test_a_missing_twin_is_noticed(self):
        grown = CPP.replace("wrap, constant", "wrap, constant, fade")
        grown = grown.replace("Result<void> trim();", "Result<void> trim(); Result<void> nap();")
        self.assertEqual(list(missing_twins(grown)), ["Border::fade", "Backend::nap"])


if sys.argv[1:] == ["--release"]:
    (HERE / "released.txt").write_text("\n".join(declarations(C)) + "\n")
else:
    unittest.main()
