#!/usr/bin/env python3
"""Runs the benchmark with its contenders interleaved, prints tables, and writes JSON and a chart."""
import argparse
import json
import math
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytorch
import targets

COLUMNS = ["fragment", "compute", "floor", "tfjs", "pytorch", "transfers", "xnnpack"]
FACTS = ["host_us", "passes", "scratch_bytes", "input_elements", "share"]


def collect(cases, runs):
    """Medians by case and contender, or the reason why there is none."""
    rounds = defaultdict(list)
    for run in runs:
        if run["run_type"] == "iteration":
            rounds[tuple(run["name"].split("/")[:2])].append(run)
    results = {case["name"]: defaultdict(dict) for case in cases}
    for (case, contender), repeats in rounds.items():
        if "error_message" in repeats[0]:
            results[case][contender] = {"error": repeats[0]["error_message"]}
            continue
        medians = {
            key: statistics.median(run[key] for run in repeats)
            for key in ["real_time", *FACTS]
            if key in repeats[0]
        }
        results[case][contender] = {"ms": medians.pop("real_time"), **medians}
    return results


def print_table(rows):
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")
    print()


def cell(entry):
    if "ms" not in entry:
        return "-"
    decimals = max(0, 2 - math.floor(math.log10(entry["ms"])))
    return f"{entry['ms']:.{decimals}f}" + ("*" if entry.get("share", 1) < 1 else "")


def host_rows(results):
    for case, entries in results.items():
        contenders = [entries[name] for name in ("fragment", "muted", "tfjs")]
        if all("ms" in entry for entry in contenders):
            yield [
                case,
                *(f"{entry['host_us'] / entry['passes']:.2f}" for entry in contenders),
                f"{contenders[0]['passes']:.0f}, {contenders[2]['passes']:.0f}",
            ]


def print_gaps(results):
    gaps = defaultdict(list)
    for case, entries in results.items():
        for contender, entry in entries.items():
            if "error" in entry:
                gaps[f"{contender}, {entry['error']}"].append(case)
    for reason, cases in gaps.items():
        print(f"{reason} ({'; '.join(cases)})")


def chart(results, title):
    """The lead over tfjs, as an SVG of bars on a logarithmic scale."""
    leads = {
        case: entries["tfjs"]["ms"] / entries["fragment"]["ms"]
        for case, entries in results.items()
        if "ms" in entries["tfjs"] and "ms" in entries["fragment"]
    }
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{20 * len(leads) + 40}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>',
        f'<text x="8" y="18" font-weight="bold">Times as fast as tfjs (log scale), {title}</text>',
    ]
    for row, (case, lead) in enumerate(leads.items()):
        y, length = 30 + 20 * row, 130 * math.log10(lead)
        parts.append(
            f'<text x="170" y="{y + 12}" text-anchor="end">{case}</text>'
            f'<rect x="{210 + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="15" '
            f'fill="{"#3b78b5" if lead >= 1 else "#c5523f"}"/>'
            f'<text x="{215 + max(length, 0):.0f}" y="{y + 12}">{lead:.1f}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, help="the benchmark executable")
    parser.add_argument("captures", type=Path, help="the folder of tfjs captures")
    parser.add_argument("output", type=Path, help="the folder for bench.json and bench.svg")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default=".", help="a regular expression over case/contender")
    options = parser.parse_args()

    cases = json.loads(subprocess.check_output([options.bench, "--cases"]))
    raw = json.loads(
        subprocess.check_output(
            [
                options.bench,
                options.captures,
                "--benchmark_format=json",
                f"--benchmark_filter={options.only}",
                f"--benchmark_repetitions={options.rounds}",
                "--benchmark_enable_random_interleaving=true",
            ]
        )
    )
    results = collect(cases, raw["benchmarks"])
    torch_times = pytorch.measure(cases, options.rounds)
    for case, milliseconds in torch_times.items():
        results[case]["pytorch"] = {"ms": milliseconds}

    renderer = raw["context"]["renderer"]
    verdicts = list(targets.evaluate(results, raw["context"]["device"]))
    print(
        f"{renderer}\nMilliseconds, median of {options.rounds} rounds. * is scaled up from a band of rows.\n"
    )
    print_table(
        [
            ["case", *COLUMNS],
            *(
                [case, *(cell(entries[column]) for column in COLUMNS)]
                for case, entries in results.items()
            ),
        ]
    )
    print_table([("target", "measured", "verdict"), *verdicts])
    print_table(
        [
            ["host microseconds a pass", "fragment", "without GL", "tfjs", "passes"],
            *host_rows(results),
        ]
    )
    print_gaps(results)
    if not torch_times:
        print("pytorch, missing: there is no PyTorch with CUDA")

    summary = json.dumps({"renderer": renderer, "results": results, "targets": verdicts}, indent=1)
    (options.output / "bench.json").write_text(summary)
    (options.output / "bench.svg").write_text(chart(results, renderer.split(",")[0].split(" (")[0]))
    return "a contender's result was wrong" if "WRONG" in summary else 0


if __name__ == "__main__":
    sys.exit(main())
