#!/usr/bin/env python3
"""draw.py FRAGPOOL RUN_RECIPES FOLDER: draws the manual's pictures from the library's results."""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from svg import COLOURS, FAINT, Drawing

Array = NDArray[Any]
# By a recipe's name, and then `before` or `after`.
Results = dict[str, dict[str, Array]]

DOCS = Path(__file__).resolve().parent.parent
FRAGPOOL, RUN_RECIPES, FOLDER = (Path(argument).resolve() for argument in sys.argv[1:])


def call(line: str, **arrays: Array) -> tuple[Array, str]:
    """The result of a command and its explanation. Each array is a `.npy` file of its name."""
    with tempfile.TemporaryDirectory() as folder:
        for name, array in arrays.items():
            np.save(Path(folder, name), array)
        command = [str(FRAGPOOL), *line.split(), "-o", "y.npy", "--explain"]
        explanation = subprocess.check_output(command, cwd=folder, text=True)
        return np.load(Path(folder, "y.npy")), explanation


def floats(*rows: Any) -> Array:
    return np.array(rows, np.float32)


def windows() -> Drawing:
    x = floats(3, 1, 4, 1, 5, 9, 2)
    y, _ = call("max x.npy --window 3 --stride 2 --pad 1", x=x)
    drawing = Drawing(470, 150)
    drawing.text(10, 25, "input", "start")
    drawing.text(10, 125, "max", "start")
    for i, words in enumerate(["pad", *(f"{value:g}" for value in x), "pad"]):
        drawing.cell(90 + 40 * i, 10, words, words == "pad")
    for o, value in enumerate(y):
        left, low = 94 + 80 * o, 54 + 14 * (o % 2)
        drawing.line([(left, 44), (left, low), (left + 112, low), (left + 112, 44)], COLOURS[o])
        drawing.line([(left + 56, low), (left + 56, 110)], COLOURS[o])
        drawing.cell(left + 36, 110, f"{value:g}")
    return drawing


def borders() -> Drawing:
    drawing = Drawing(510, 200)
    for row, border in enumerate(["edge", "reflect", "symmetric", "wrap", "constant"]):
        y, _ = call(f"max x.npy --window 1 --pad 3 --border {border}", x=floats(1, 2, 3, 4))
        drawing.text(10, 25 + 38 * row, border, "start")
        for i, value in enumerate(y):
            drawing.cell(100 + 40 * i, 10 + 38 * row, f"{value:g}", not 3 <= i < 7)
    return drawing


def samplings() -> Drawing:
    """Channel `i` has only pixel `i` lit, so its average is that pixel's weight."""
    x, low, high = np.eye(8, dtype=np.float32)[np.newaxis], 1.6, 6.2
    drawing = Drawing(510, 290)
    drawing.text(10, 20, "box", "start")
    for o in range(2):
        left, right = (100 + 50 * (low + (high - low) * end / 2) for end in (o, o + 1))
        drawing.box(left, 8, right - left, 24, COLOURS[o], "white")
        drawing.text((left + right) / 2, 20, f"bin {o}", ink="white")
    for row, sampling in enumerate(["cells", "rounded", "area", "bilinear"]):
        line = f"avg x.npy --boxes box.npy --size 1,2 --sampling {sampling}"
        y, _ = call(line, x=x, box=floats([low, 0, high, 1]))
        top = 42 + 56 * row
        drawing.text(10, top + 25, sampling, "start")
        for pixel in range(8):
            drawing.box(100 + 50 * pixel, top, 50, 50, "#f4f6fa")
            for o, weight in enumerate(y[0, 0, :, pixel]):
                tall = round(110 * weight)
                drawing.box(106 + 50 * pixel + 19 * o, top + 50 - tall, 19, tall, COLOURS[o], "none")
    for pixel in range(8):
        drawing.text(125 + 50 * pixel, 274, str(pixel), ink=FAINT)
    drawing.text(10, 274, "pixel", "start", FAINT)
    return drawing


def warps(frame: Array) -> Drawing:
    drawing = Drawing(640, 360)
    rects = {"letterbox": (72, 48, 144, 144, 0.0), "rotated rect": (72, 40, 64, 64, 0.5)}
    drawing.picture(30, 84, frame, 2)
    for row, (name, rect) in enumerate(rects.items()):
        x, y, width, height, angle = rect
        turn = complex(math.cos(angle), math.sin(angle))
        signs = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        corners = [complex(x, y) + turn * complex(u * width, v * height) / 2 for u, v in signs]
        drawing.line([(30 + 2 * at.real, 84 + 2 * at.imag) for at in corners], COLOURS[2 + row])
        placing = "--rects rect.npy" if angle else "--fit contain"
        cut, _ = call(f"warp x.npy --size 140 --fill 114 {placing}", x=frame, rect=floats(rect))
        drawing.box(378, 28 + 160 * row, 144, 144, COLOURS[2 + row], "none")
        drawing.picture(380, 30 + 160 * row, cut.reshape(140, 140, 3))
        drawing.text(532, 100 + 160 * row, name, "start", COLOURS[2 + row])
    return drawing


def texture() -> Drawing:
    _, explanation = call("convert x.npy --scale 2", x=np.zeros((2, 3, 6), np.float32))
    width, height = map(int, re.findall(r"reads .* as (\d+)x(\d+)", explanation)[0])
    groups = width // 3
    drawing = Drawing(70 + 96 * width, 40 + 44 * height)
    for row in range(height):
        drawing.text(10, 50 + 44 * row, f"y = {row}", "start")
        for texel in range(width):
            for lane in range(4):
                channel, left = 4 * (texel % groups) + lane, 60 + 96 * texel + 22 * lane
                fill = COLOURS[texel // groups] if channel < 6 else "white"
                drawing.box(left, 32 + 44 * row, 22, 36, fill)
                drawing.text(left + 11, 50 + 44 * row, f"c{channel}" * (channel < 6), ink="white")
    for x in range(3):
        drawing.text(56 + 96 * groups * (x + 0.5), 16, f"x = {x}, in {groups} texels")
    return drawing


def stations() -> Drawing:
    """From the table in the text."""
    table = (DOCS / "architecture.md").read_text("utf-8").split("| Station |")[1].split("\n\n")[0]
    rows = [row.split(" | ") for row in table.splitlines()[2:]]
    drawing = Drawing(136 * len(rows), 190)
    for i, (station, choices, _) in enumerate(rows):
        drawing.box(8 + 136 * i, 10, 116, 36, COLOURS[0], "none")
        drawing.text(66 + 136 * i, 28, station.removeprefix("| "), ink="white")
        if i > 0:
            drawing.text(136 * i - 2, 27, "→")
        for row, choice in enumerate(re.split("[,;] ", choices.lower())):
            drawing.text(66 + 136 * i, 64 + 19 * row, choice, ink=FAINT)
    return drawing


def run_recipes() -> Results:
    results: Results = {}
    for line in subprocess.check_output([RUN_RECIPES], text=True).splitlines():
        name, role, dtype, *numbers = line.split()
        elements = np.array(numbers[3:], float).reshape([int(size) for size in numbers[:3]])
        results.setdefault(name, {})[role] = elements.astype(np.uint8 if dtype == "u8" else float)
    return results


def show(drawing: Drawing, left: int, top: int, x: Array) -> None:
    """Bytes as they are, and any other numbers from black for the least to white for the most."""
    height, width, channels = x.shape
    if x.size == 1:
        drawing.text(left + 72, top + 48, f"{x.item():.4g}")
    elif channels == 2:
        drawing.box(left, top, 144, 96, "#f4f6fa")
        for column, row in sorted(x[x[..., 0] >= 0].round().tolist()):
            drawing.box(left + column - 1.5, top + row - 1.5, 3, 3, COLOURS[1], "none")
    else:
        codes = x if x.dtype == np.uint8 else (255 * (x - x.min()) / np.ptp(x)).round()
        scale = 1 if (height, width) == (48, 72) else min(144 / width, 96 / height)
        left += round(144 - width * scale) // 2
        drawing.picture(left, top + round(96 - height * scale) // 2, codes.astype(np.uint8), scale)


def recipes(names: list[str], results: Results) -> Drawing:
    drawing = Drawing(700, 130 * math.ceil(len(names) / 2))
    for i, name in enumerate(names):
        left, top = 10 + 360 * (i % 2), 26 + 130 * (i // 2)
        drawing.text(left, top - 12, name, "start")
        show(drawing, left, top, results[name]["before"])
        drawing.text(left + 158, top + 48, "→")
        show(drawing, left + 172, top, results[name]["after"])
    return drawing


def pipeline(results: Results) -> Drawing:
    steps = {
        "the camera's frame": results["blur_background"]["before"],
        "a model's input": results["network_input"]["after"],
        "its mask": results["feather"]["before"],
        "a blur with no halo": results["blur_background"]["after"],
    }
    drawing = Drawing(176 * len(steps) - 12, 134)
    for i, (words, pixels) in enumerate(steps.items()):
        show(drawing, 10 + 176 * i, 8, pixels)
        drawing.text(82 + 176 * i, 119, words)
        if i > 0:
            drawing.text(176 * i - 6, 56, "→")
    return drawing


def main() -> None:
    results = run_recipes()
    drawings = {draw.__name__: draw() for draw in (windows, borders, samplings, texture, stations)}
    drawings["warps"] = warps(results["blur"]["before"])
    drawings["pipeline"] = pipeline(results)
    for section in (DOCS / "recipes.md").read_text("utf-8").split("\n## ")[1:]:
        if names := re.findall(r"^Result<\w+> (\w+)\(", section, re.MULTILINE):
            drawings[section.split()[0].lower()] = recipes(names, results)
    for name, drawing in drawings.items():
        (FOLDER / f"{name}.svg").write_text(drawing.finished(), "utf-8")


main()
