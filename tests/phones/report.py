#!/usr/bin/env python3
"""Runs the jobs on Mesa's drivers for phone GPUs, over a stand-in kernel, and prints their costs."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

sys.path.append(str(Path(__file__).parents[1] / "verdicts"))
from verdicts import Figure, report


@dataclass
class Gpu:
    shim: str
    driver: str
    settings: dict[str, str]
    # How the compiler's statistics name the nearest thing to cycles that they have.
    cycles: str


GPUS = {
    "Mali-G57": Gpu(
        "panfrost", "panfrost", {"PAN_GPU_ID": "9093", "BIFROST_MESA_DEBUG": "shaderdb"}, "cycles"
    ),
    "Mali-T860": Gpu(
        "panfrost", "panfrost", {"PAN_GPU_ID": "860", "MIDGARD_MESA_DEBUG": "shaderdb"}, "bundles"
    ),
    "Adreno-630": Gpu(
        "freedreno",
        "msm",
        {"FD_GPU_ID": "630", "FD_MESA_DEBUG": "serialc", "IR3_SHADER_DEBUG": "fs,cs"},
        "instr",
    ),
    "VideoCore": Gpu("v3d", "v3d", {"V3D_DEBUG": "shaderdb"}, "inst-and-stalls"),
}
STATISTICS = re.compile(r"(?:(?:FRAGMENT|COMPUTE) shader|; (?:FRAG|CL) prog \S+): (\d+) inst")
# Adreno's statistics omit spills, but its listing shows the stores to private memory.
SPILL = re.compile(r"[1-9]\d*:\d+ spills|\bstp\.")


@dataclass
class Program:
    instructions: int = 0
    static_cycles: float = 0
    fetch_cycles: float = 0
    # Of its inputs' texels, those that pass 32 bits. A Mali takes twice as long to fetch one.
    wide_share: float = 0
    threads: int = 0
    loops: bool = False
    spills: bool = False

    @property
    def cycles(self) -> float:
        return max(self.static_cycles, self.fetch_cycles * (1 + self.wide_share))


@dataclass
class Job:
    # Each with its number of fragments. The strips of a pass count as one.
    draws: list[tuple[Program, int]] = field(default_factory=list)
    # The longest that linking a program and its first draw took, under emulation.
    compile_seconds: float = 0
    # Of the loops in its programs, where the job tells.
    turns: int = 1
    # Of the textures that each pass reads and writes.
    bytes_moved: int = 0

    def instructions(self) -> int:
        return max(program.instructions for program, _ in self.draws)

    def halved_programs(self) -> int:
        """Those that need so many registers that a Mali-G57 runs half its threads."""
        return sum(program.threads < 2 for program, _ in self.draws)

    def cycles(self) -> float:
        """Of all passes, for each fragment of the largest."""
        total = sum(program.cycles * fragments for program, fragments in self.draws)
        return total / max(fragments for _, fragments in self.draws)

    def all_cycles(self) -> float:
        """The statistics do not tell a loop from what is around it, so all of it takes each turn."""
        return sum(it.cycles * (self.turns if it.loops else 1) * count for it, count in self.draws)


MALI_G57_TARGETS: list[tuple[str, Callable[[Job], float], float]] = [
    ("112x112x64 max 3x3 s2, indices", Job.cycles, 8),
    ("112x112x64 max 3x3 s2, indices", Job.halved_programs, 0),
    ("frame to 12x16", Job.instructions, 600),
    ("frame to 224x224", Job.instructions, 600),
    ("mask max 11", Job.cycles, 2),
    ("mask max 41", Job.cycles, 2.5),
    ("mask max 101", Job.cycles, 3.5),
    ("NV12 to a letterbox", Job.cycles, 6),
    ("background blur", Job.cycles, 2.5),
]

# The Mali-G57 cycles of release 0.3, in the pass with the most fragments. Its loops take as many
# turns in all as ours do. The target is 0.8 of each.
CYCLES_OF_RELEASE = {
    "50x68x256 RoIAlign, samples 2": 5.0,
    "frame median 5": 3.89,
    "frame median 7": 6.03,
    "frame, 100 boxes": 2.02,
}

THE_NINE = ["avg 2x2", "avg 4x4", "NV12 to RGB", "NV12 to 640x640 f32", "mask to 1080p"]
THE_NINE += ["Gaussian 13", "Gaussian 31", "box 31", "mix"]
LONG_WINDOWS = ["box 31", "mask max 31"]
# For the geometric mean of the nine, and for the worst.
OVER_HAND_WRITTEN = {"Mali-G57": (1.3, 2.5), "Adreno-630": (1.5, 2.5)}

# Those with a target, and one more job for each kind of kernel, storage and dispatch.
OF_EACH_KIND = [name for name, _, _ in MALI_G57_TARGETS] + [
    "camera avg 4x4",
    "112x112x64 max 3x3 s2, compute",
    "112x112x64 f16 as bits",
    "112x112x64 max gradient",
    "64x48x17 joints",
    "mask disk 31",
    "50x68x256 RoIAlign",
    "depth median in boxes, skip",
    "frame Gaussian 31",
    "mask median 5",
    "frame 6x8 summary",
    "mask histogram",
    "mask locate",
    "detect",
    "background blur",
    "a warp to packed bytes",
    *(f"camera, {name}{whose}" for name in {*THE_NINE, *LONG_WINDOWS} for whose in ("", ", by hand")),
    "112x112x64 max 3x3 s2, f16 buffers",
    "112x112x64 max 3x3 s2, f16 buffers, theirs",
    "112x112x64 max 3x3 s2, f16 arrays",
    "112x112x64 max 3x3 s2, f16 arrays, theirs",
]


def figure(line: str, name: str) -> float:
    found = re.search(rf"([\d.]+) {name}\b", line)
    return float(found[1]) if found else 0


def parse(log: str, gpu: Gpu) -> dict[str, Job]:
    jobs: dict[str, Job] = {}
    programs: dict[str, Program] = {}
    job, program = Job(), Program()
    for line in log.splitlines():
        mark, _, rest = line.partition(" ")
        statistics = STATISTICS.search(line)
        if mark == "@job":
            job = jobs[rest] = Job()
        elif mark == "@link":
            program = programs[rest] = Program()
        elif mark == "@program":
            program = programs[rest]
        elif mark == "@turns":
            job.turns = int(rest)
        elif mark == "@wide":
            program.wide_share = float(rest)
        elif mark == "@bytes":
            job.bytes_moved += int(rest)
        elif mark == "@compiled":
            job.compile_seconds = max(job.compile_seconds, float(rest))
        elif mark == "@strip" and job.draws and job.draws[-1][0] is program:
            job.draws[-1] = (program, job.draws[-1][1] + int(rest))
        elif mark in ("@draw", "@strip"):
            job.draws.append((program, int(rest)))
        # The driver compiles small shaders of its own in between.
        elif statistics and int(statistics[1]) > program.instructions:
            program.instructions = int(statistics[1])
            program.static_cycles = figure(line, gpu.cycles)
            program.fetch_cycles = figure(line, "t") if gpu.cycles == "cycles" else 0
            program.threads = int(figure(line, "threads"))
            program.loops = figure(line, "loops") > 0
        program.spills |= SPILL.search(line) is not None
    return jobs


def run(root: Path, executable: Path, pattern: str, gpu: Gpu) -> "subprocess.CompletedProcess[str]":
    # The loader's variables are for the emulated program alone.
    emulator = ["qemu-aarch64", "-L", str(root)]
    emulator += ["-E", f"LD_PRELOAD=lib{gpu.shim}_noop_drm_shim.so"]
    emulator += ["-E", f"LD_LIBRARY_PATH={root}/usr/lib/aarch64-linux-gnu"]
    settings = {
        "MESA_LOADER_DRIVER_OVERRIDE": gpu.driver,
        "MESA_SHADER_CACHE_DISABLE": "true",
        # So that a program is compiled within its draw call.
        "GALLIUM_THREAD": "0",
        "__EGL_VENDOR_LIBRARY_FILENAMES": f"{root}/usr/share/glvnd/egl_vendor.d/50_mesa.json",
    }
    return subprocess.run(
        [*emulator, str(executable), pattern],
        env={**os.environ, **settings, **gpu.settings},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def is_in_a_runtime(name: str) -> bool:
    return name.endswith(("buffers", "arrays"))


def midgard_spills(jobs: dict[str, Job]) -> list[Figure]:
    """Only if all of them have run."""
    layers = [job for name, job in jobs.items() if is_in_a_runtime(name)]
    spilling = sum(any(program.spills for program, _ in job.draws) for job in layers)
    return [Figure("Mali-T860: a runtime's layers that spill", 0, spilling)] * (len(layers) == 18)


def faults_in(jobs: dict[str, Job], gpu: str) -> list[str]:
    faults = [] if jobs else ["no job ran"]
    for name, job in jobs.items():
        if not job.draws or any(program.instructions == 0 for program, _ in job.draws):
            faults.append(f"{name}: the compiler gave no statistics")
        spilling = [number for number, (program, _) in enumerate(job.draws, 1) if program.spills]
        if spilling and not (gpu == "Mali-T860" and is_in_a_runtime(name)):
            faults.append(f"{name}: registers spill in passes {spilling}")
    return faults


def targeted_figures(jobs: dict[str, Job]) -> list[Figure]:
    return [
        Figure(f"Mali-G57: {name}: {measure.__name__}", bound, measure(jobs[name]))
        for name, measure, bound in MALI_G57_TARGETS
        if name in jobs
    ]


def figures_beside_the_release(jobs: dict[str, Job]) -> list[Figure]:
    def cycles(job: Job) -> float:
        return max(job.draws, key=lambda draw: draw[1])[0].static_cycles

    return [
        Figure(f"Mali-G57: {name} over release 0.3", 0.8, cycles(jobs[name]) / before)
        for name, before in CYCLES_OF_RELEASE.items()
        if name in jobs
    ]


def figures_beside_a_runtime(jobs: dict[str, Job]) -> list[Figure]:
    """Rounded, since the last work groups have more or fewer idle invocations."""
    return [
        Figure(f"Mali-G57: {name}, over theirs", 1, round(job.all_cycles() / theirs.all_cycles(), 2))
        for name, job in jobs.items()
        if (theirs := jobs.get(f"{name}, theirs"))
    ]


def over_hand_written(jobs: dict[str, Job], names: list[str], grade: str = "") -> list[float]:
    """Empty unless all of them have run. None has a loop."""
    pairs = [(jobs.get(f"camera, {it}{grade}"), jobs.get(f"camera, {it}, by hand")) for it in names]
    ratios = [ours.all_cycles() / theirs.all_cycles() for ours, theirs in pairs if ours and theirs]
    return ratios if len(ratios) == len(names) else []


def figures_beside_hand_written(results: dict[str, dict[str, Job]]) -> list[Figure]:
    figures = []
    for gpu, (mean, worst) in OVER_HAND_WRITTEN.items():
        name = f"{gpu}: the nine over hand-written shaders"
        for grade in ("", ", close blends", ", no blends"):
            ratios = over_hand_written(results.get(gpu, {}), THE_NINE, grade)
            if ratios and grade:
                summary = f"geometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}"
                print(f"{name}{grade}: {summary}")
            elif ratios:
                figures.append(Figure(f"{name}, geometric mean", mean, geometric_mean(ratios)))
                figures.append(Figure(f"{name}, worst", worst, max(ratios)))
    on_mali = over_hand_written(results.get("Mali-G57", {}), LONG_WINDOWS)
    for name, ratio in zip(LONG_WINDOWS, on_mali):
        figures.append(Figure(f"Mali-G57: {name} over hand-written shaders", 0.5, ratio))
    return figures


def print_costs(results: dict[str, dict[str, Job]]) -> None:
    print("Instructions of the longest program / cycles of all passes, a fragment of the largest.")
    print(f"{'':44}" + "".join(f"{gpu:>16}" for gpu in results) + f"{'MB moved':>10}")
    for name, first in next(iter(results.values()), {}).items():
        cells = (
            f"{jobs[name].instructions()} / {jobs[name].cycles():.2f}" if name in jobs else ""
            for jobs in results.values()
        )
        columns = "".join(f"{cell:>16}" for cell in cells)
        print(f"{name:44}{columns}{first.bytes_moved / 1e6:10.1f}")


def print_compile_times(results: dict[str, dict[str, Job]]) -> None:
    for gpu, jobs in results.items():
        times = sorted(((job.compile_seconds, name) for name, job in jobs.items()), reverse=True)
        slowest = "; ".join(f"{name}, {seconds:.1f} s" for seconds, name in times[:3])
        print(f"{gpu}, slowest programs to compile, under emulation: {slowest}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the unpacked arm64 packages")
    parser.add_argument("executable", type=Path)
    parser.add_argument("--gpu", action="append", choices=GPUS, help="may be repeated")
    jobs_wanted = parser.add_mutually_exclusive_group()
    jobs_wanted.add_argument("--only", default="", help="a regular expression over the jobs' names")
    jobs_wanted.add_argument("--kinds", action="store_true", help="only jobs that differ in kind")
    options = parser.parse_args()
    pattern = f"^({'|'.join(OF_EACH_KIND)})$" if options.kinds else options.only

    names = options.gpu or list(GPUS)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = pool.map(
            lambda name: run(options.root.resolve(), options.executable, pattern, GPUS[name]),
            names,
        )
    results, faults = {}, []
    for name, done in zip(names, runs):
        jobs = parse(done.stdout, GPUS[name])
        if done.returncode == 0:
            results[name] = jobs
            faults += [f"{name}, {fault}" for fault in faults_in(jobs, name)]
        else:
            faults.append(f"{name} stopped:\n{done.stdout[done.stdout.rfind('@job'):][-4000:]}")
    print_costs(results)
    print_compile_times(results)
    mali = results.get("Mali-G57", {})
    figures = targeted_figures(mali) + figures_beside_the_release(mali)
    figures += figures_beside_a_runtime(mali)
    figures += figures_beside_hand_written(results)
    if not report(figures + midgard_spills(results.get("Mali-T860", {}))):
        faults.append("a target")
    if options.kinds:
        lost = set(OF_EACH_KIND).difference(*results.values())
        faults += [f"there is no job named {name}" for name in lost]
    for fault in faults:
        print(f"FAILED: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
