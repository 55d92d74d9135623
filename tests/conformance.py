#!/usr/bin/env python3
"""Runs a folder of other frameworks' results against the executable, in the modes that suit each."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Mode:
    flags: str = ""
    # For Mesa.
    environment: dict[str, str] = field(default_factory=dict)


HIDDEN = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"]
HIDDEN += ["ARB_ES3_1_compatibility", "ARB_ES3_2_compatibility"]
BARE = {
    "MESA_GLES_VERSION_OVERRIDE": "3.0",
    "MESA_EXTENSION_OVERRIDE": " ".join(f"-GL_{name}" for name in HIDDEN),
}
DESKTOP = {"force_gl_renderer": "NVIDIA H100"}
MODES = {
    "fragment": Mode("--dispatch fragment"),
    "compute": Mode("--dispatch compute"),
    "tuned": Mode("--tune"),
    "bare-64": Mode("--max-texture-size 64", BARE),
    # For cases with a 1080p frame, which 256 layers of 64x64 cannot hold.
    "bare-128": Mode("--max-texture-size 128", BARE),
    "phone": Mode("", {"force_gl_renderer": "Mali-G57"}),
    "desktop": Mode("", DESKTOP),
    "desktop-compute": Mode("", DESKTOP | {"force_gl_vendor": "NVIDIA"}),
}

BOTH = ["fragment", "compute"]
GROUPS = {
    "core seeds large camera/faults camera/files camera/pngsuite models/faults": BOTH,
    "family": [*BOTH, "bare-64"],
    "next/* camera/views camera/warp": [*BOTH, "bare-128"],
    "camera/taps camera/summaries camera/detect": [*BOTH, "bare-128", "tuned"],
    "models/convert models/gather models/concat models/yuv": [*BOTH, "bare-128"],
    "models/detect models/resize": [*BOTH, "bare-128", "phone"],
    "models/frames": ["phone", "desktop", "desktop-compute"],
}
# A frame's plan differs in each class of GPU, so one mode cannot stand for another.
ALWAYS_IN_EVERY_MODE = "models/frames"


def cases_by_mode(folder: Path, in_every_mode: bool) -> dict[str, list[str]]:
    cases = defaultdict(list)
    for patterns, modes in GROUPS.items():
        for pattern in patterns.split():
            files = sorted(folder.glob(f"{pattern}.jsonl"))
            if not files:
                sys.exit(f"{folder} has no {pattern}.jsonl")
            for line in (line for file in files for line in file.read_text().splitlines()):
                own = modes[zlib.crc32(json.loads(line)["name"].encode()) % len(modes)]
                for mode in modes if in_every_mode or pattern == ALWAYS_IN_EVERY_MODE else [own]:
                    cases[mode].append(line)
    return cases


def passes(folder: Path, executable: Path, mode: Mode, cases: list[str]) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        print(*cases, sep="\n", file=file, flush=True)
        command = [str(folder / "run"), str(executable), file.name, f"--with={mode.flags}"]
        return subprocess.run(command, env=os.environ | mode.environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the cases and their runner")
    parser.add_argument("executable", type=Path)
    parser.add_argument("--all", action="store_true", help="every mode, and not one for each case")
    options = parser.parse_args()

    verdicts = []
    for name, cases in cases_by_mode(options.folder, options.all).items():
        print(f"{name}: ", end="", flush=True)
        verdicts.append(passes(options.folder, options.executable, MODES[name], cases))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
