#!/usr/bin/env python3
"""Runs the benchmark with its contenders interleaved, prints tables, and writes JSON and a chart."""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "verdicts"))
import cupy_filters
import pytorch
import targets
from chart import PEERS, chart
from targets import Results
from verdicts import judge, known_misses, report

OURS = ["automatic", "tuned", "fragment", "compute"]
OURS += ["fragment+indices", "compute+indices", "transfers", "into-buffer"]
RELEASES = ["release", "release+compute"]
FACTS = ["host_us", "first_ms", "passes"]
FACTS += ["scratch_bytes", "scratch_bytes_of_four", "input_bytes", "megabytes"]
CUDA_PEERS = {"pytorch": pytorch.measure, "cupy": cupy_filters.measure}
# So that a first run compiles.
NO_SHADER_CACHE = {"__GL_SHADER_DISK_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
# Interleaved contenders all hold their tensors at once. Those of every job would pass 24 GB.
JOBS_AT_ONCE = 12


def filters_for(bench: Path, only: str) -> list[str]:
    """A regular expression for each group of jobs."""
    command = [str(bench), "--benchmark_list_tests", f"--benchmark_filter={only}"]
    by_job = defaultdict(list)
    for name in subprocess.check_output(command, text=True).splitlines():
        # The filter is POSIX's, which refuses some of what re.escape writes.
        by_job[name.split("/")[0]].append(re.sub(r"[.+()]", r"\\\g<0>", name))
    jobs = ["|".join(names) for names in by_job.values()]
    groups = (jobs[first : first + JOBS_AT_ONCE] for first in range(0, len(jobs), JOBS_AT_ONCE))
    return [f"^({'|'.join(group)})$" for group in groups]


def run_bench(bench: Path, folder: Path, only: str, rounds: int) -> Any:
    flags = ["format=json", "enable_random_interleaving=true"]
    flags += [f"filter={only}", f"repetitions={rounds}"]
    command = [str(bench), str(folder), *(f"--benchmark_{flag}" for flag in flags)]
    return json.loads(subprocess.check_output(command, env=os.environ | NO_SHADER_CACHE))


def collect(runs: list[dict[str, Any]], results: Results, gaps: dict[str, list[str]]) -> None:
    """Adds each contender's medians, or the reason why it has none."""
    rounds = defaultdict(list)
    for run in runs:
        if run["run_type"] == "iteration":
            rounds[tuple(run["name"].split("/")[:2])].append(run)
    for (case, contender), repeats in rounds.items():
        if "error_message" in repeats[0]:
            gaps[f"{contender}, {repeats[0]['error_message']}"].append(case)
            continue
        keys = {"ms": "real_time", **{fact: fact for fact in FACTS if fact in repeats[0]}}
        results[case][contender] = {
            name: statistics.median(run[key] for run in repeats) for name, key in keys.items()
        }


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
    print()


def print_times(results: Results) -> None:
    def cell(entries: dict[str, dict[str, float]], contender: str) -> str:
        if contender not in entries:
            return ""
        time = entries[contender]["ms"]
        return f"{time:.{max(0, 2 - math.floor(math.log10(time)))}f}"

    everyone = [*OURS, *RELEASES, "floor", "by-hand", "idle", "runtime", "runtime+tiles", *PEERS]
    columns = [c for c in everyone if any(c in row for row in results.values())]
    rows = [[case, *(cell(row, c) for c in columns)] for case, row in results.items() if row]
    print_table([["case", *columns], *rows])


def print_host_times(results: Results) -> None:
    columns = ["fragment", "muted", "tfjs"]
    rows = [
        [case, *(f"{row[c]['host_us'] / row[c]['passes']:.2f}" for c in columns)]
        for case, row in results.items()
        if all(c in row for c in columns)
    ]
    print_table([["host microseconds a pass", "fragment", "without GL", "tfjs"], *rows])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="the benchmark executable")
    parser.add_argument("folder", type=Path, help="holds the peers, and gets bench.json and .svg")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="a regular expression over case/contender")
    parser.add_argument("--counts", action="store_true", help="check only passes and bytes")
    options = parser.parse_args()

    bench = options.bench.resolve()
    cases = json.loads(subprocess.check_output([bench, "--cases"]))
    if options.counts:
        names = [case["name"] for case in cases]
        # Only some drivers can run the dma-buf cases, so those must be asked for.
        asked = [name for name in names if re.search(options.only or "^(?!dma-buf)", name)]
        counted = targets.counted_cases(asked)
        options.only, options.rounds = f"^({'|'.join(counted)})/fragment/", 1
    filters = filters_for(bench, options.only or ".")
    if not filters:
        parser.error(f"--only {options.only} matches no case/contender")
    results: Results = {case["name"]: {} for case in cases}
    gaps: dict[str, list[str]] = defaultdict(list)
    for only in filters:
        raw = run_bench(bench, options.folder.resolve(), only, options.rounds)
        collect(raw["benchmarks"], results, gaps)

    device = raw["context"]["device"]
    if options.counts:
        counts = [figure for figure in targets.evaluate(results, device) if figure.is_repeatable]
        for reason, names in gaps.items():
            print(f"FAILED: {reason} ({'; '.join(names)})")
        return 0 if report(counts) and not gaps else 1

    for peer, measure in CUDA_PEERS.items():
        wanted = [
            case
            for case in cases
            if peer in case["contenders"] and re.search(options.only, f"{case['name']}/{peer}")
        ]
        times = measure(wanted, options.rounds)
        for name in (case["name"] for case in wanted):
            if name in times:
                results[name][peer] = {"ms": times[name]}
            else:
                gaps[f"{peer}, missing: it, or a part of it, is not here with CUDA"].append(name)

    renderer = raw["context"]["renderer"]
    misses = known_misses()
    judged = [(it, judge(it, misses)) for it in targets.evaluate(results, device)]
    verdicts = [
        [figure.name, f"{figure.target:.3g}", f"{figure.measured:.3g}", verdict.text]
        for figure, verdict in judged
    ]
    print(f"{renderer}\nMilliseconds, median of {options.rounds} rounds.\n")
    print_times(results)
    print_table([["figure", "target", "measured", "verdict"], *verdicts])
    print_host_times(results)
    for reason, names in gaps.items():
        print(f"{reason} ({'; '.join(names)})")

    summary = {"renderer": renderer, "results": results, "targets": verdicts}
    (options.folder / "bench.json").write_text(json.dumps(summary, indent=1))
    (options.folder / "bench.svg").write_text(chart(results, re.split(r"[,/]| \(", renderer)[0]))
    is_wrong = any("WRONG" in reason for reason in gaps)
    return 1 if is_wrong or any(verdict.fails for _, verdict in judged) else 0


if __name__ == "__main__":
    sys.exit(main())
