#!/usr/bin/env python3
"""Holds a figure against its target and the known misses. As a command, it does so for a size."""

import argparse
import csv
import sys
from dataclasses import dataclass
from pathlib import Path

# How much worse than its listed figure a repeatable miss may not be.
SLACK = 1.03


@dataclass(frozen=True)
class Figure:
    """Its target is met if it is at most that."""

    name: str
    target: float
    measured: float
    # Bytes, passes and cycles are. A time is not, and so never fails.
    is_repeatable: bool = True


@dataclass(frozen=True)
class Verdict:
    text: str
    fails: bool = False


def known_misses() -> dict[str, Figure]:
    with Path(__file__).with_name("known_misses.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {r["name"]: Figure(r["name"], float(r["target"]), float(r["figure"])) for r in rows}


def judge(figure: Figure, misses: dict[str, Figure]) -> Verdict:
    is_met = figure.measured <= figure.target
    known = misses.get(figure.name)
    if known is None and is_met:
        return Verdict("met")
    if known is None:
        surprise = "missed, and known_misses.csv does not list it"
    elif f"{known.target:.3g}" != f"{figure.target:.3g}":
        surprise = f"known_misses.csv gives it a target of {known.target:g}"
    elif is_met:
        surprise = "met, so known_misses.csv must no longer list it"
    elif figure.measured >= SLACK * known.measured:
        surprise = f"missed, and worse than the known {known.measured:g}"
    else:
        return Verdict(f"missed, as is known ({known.measured:g})")
    return Verdict(f"FAILED: {surprise}", True) if figure.is_repeatable else Verdict(surprise)


def report(figures: list[Figure]) -> bool:
    """Prints a line for each, and says whether all pass."""
    misses = known_misses()
    verdicts = [judge(figure, misses) for figure in figures]
    for figure, verdict in zip(figures, verdicts):
        print(f"{figure.name} <= {figure.target:g}: {figure.measured:.4g}, {verdict.text}")
    return not any(verdict.fails for verdict in verdicts)


SIZES_IN_KB = {"libfragpool": 1150, "libfragpool-c": 1230, "the npm package": 480}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=SIZES_IN_KB)
    parser.add_argument("bytes", type=int)
    options = parser.parse_args()
    size = Figure(f"{options.what}: KB", SIZES_IN_KB[options.what], options.bytes / 1000)
    return 0 if report([size]) else 1


if __name__ == "__main__":
    sys.exit(main())
