"""The speed targets, as ratios within one run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from statistics import geometric_mean

from verdicts import Figure

# By case, contender and fact.
Results = dict[str, dict[str, dict[str, float]]]
Measure = Callable[[Results], float]

SIX = [
    "112x112x64 max 3x3 s2",
    "224x224x64 max 2x2 s2",
    "35x35x256 avg 3x3 s1",
    "7x7x1280 global avg",
    "20x20x256 max 13x13 s1",
    "128x128x80 max 3x3 s1",
]
RUNTIMES_SIX = [*SIX[:5], "20x20x256 max 5x5 s1"]
CENTRES = "128x128x80 peaks 3 top 100"
LARGE_WINDOWS = [11, 41, 101]
MASKS = [f"mask max {window}" for window in (3, 5, 7, 21)] + [
    f"mask {kind} {window}" for kind in ("max", "min", "avg") for window in LARGE_WINDOWS
]


@dataclass
class Target:
    """Met if the measure is at most the bound."""

    devices: str
    description: str
    bound: float
    measure: Measure
    # Passes and bytes are the same in every run.
    is_count: bool = False


def figure(results: Results, path: str) -> float:
    """`case/contender/fact`. The last two default to `fragment` and `ms`."""
    parts = path.split("/")
    case, contender, fact = parts + ["fragment", "ms"][len(parts) - 1 :]
    return results[case][contender][fact]


def ratio(devices: str, top: str, bottom: str, bound: float) -> Target:
    def measure(results: Results) -> float:
        return figure(results, top) / figure(results, bottom)

    return Target(devices, f"{top} over {bottom}", bound, measure, "_bytes" in top)


def versus(devices: str, case: str, peer: str, bound: float, ours: str = "fragment") -> Target:
    target = ratio(devices, f"{case}/{ours}", f"{case}/{peer}", bound)
    target.description = f"{case}: {ours} over {peer}"
    return target


def scales_linearly(devices: str, case: str) -> Iterator[Target]:
    for fact in ("ms", "scratch_bytes"):
        yield ratio(devices, f"{case} x10/fragment/{fact}", f"{case} x1/fragment/{fact}", 12)


def layers() -> Iterator[Target]:
    def over_tfjs(results: Results) -> float:
        return geometric_mean(figure(results, c) / figure(results, f"{c}/tfjs") for c in SIX)

    yield Target("gpu software", "the six over tfjs, geometric mean", 0.4, over_tfjs)
    yield Target("gpu", "the six over tfjs, geometric mean", 1 / 3, over_tfjs)
    for case, floors in zip(SIX, (1.34, 1.09, 1.11, 3.07, 3.70, 1.08)):
        yield versus("gpu", case, "floor", floors)


def masks() -> Iterator[Target]:
    for window, bound in zip(LARGE_WINDOWS, (3, 3.5, 4.5)):
        yield versus("gpu", f"mask max {window}", "floor", bound)
        yield versus("gpu", f"mask min {window}", "floor", bound)
        yield ratio("gpu", f"mask avg {window}", f"mask max {window}", 1.5)
    for case in MASKS:
        yield versus("gpu", case, "opencv", 1)
        yield versus("gpu", case, "floor", 1.75, ours="compute")
        if floors := {11: 18.5, 21: 18.5, 41: 20.8, 101: 39.1}.get(int(case.split()[-1])):
            yield versus("software", case, "floor", floors)


def frames() -> Iterator[Target]:
    scratch = "frame avg 31/fragment/scratch_bytes"
    yield versus("gpu", "frame avg 31", "floor", 8)
    yield Target("gpu", "frame avg 31: MB of scratch", 36, lambda r: figure(r, scratch) / 1e6, True)
    yield ratio("gpu software", f"{scratch}_of_four", scratch, 1)
    yield from scales_linearly("software", "avg 31")


def peaks() -> Iterator[Target]:
    yield count(CENTRES, "passes", 10)
    yield ratio("gpu software", CENTRES, "128x128x80 max 3x3 s1", 3)
    yield versus("gpu", CENTRES, "pytorch", 1, ours="compute")
    yield ratio("gpu", "480x640 peaks 9 top 1024", "mask max 3/floor", 3.56)
    yield ratio("gpu", "64x48x17 joints", "64x48x17 global max/fragment+indices", 2)
    yield ratio(
        "software", f"{CENTRES}/fragment/scratch_bytes", f"{CENTRES}/fragment/input_bytes", 1.5
    )
    yield from scales_linearly("software", "peaks")


def variant(case: str, option: str, bound: float) -> Target:
    return ratio("gpu", f"{case}, {option}", case, bound)


def regions() -> Iterator[Target]:
    yield variant("frame avg 2x2", "crop", 1.25)
    yield variant("mask max 11", "crop", 1.25)
    yield variant("frame avg 31", "reflect", 1.25)
    yield variant("mask max 11", "reflect", 1.25)
    yield variant("frame avg 2x2", "scaled", 1.25)
    yield ratio("gpu", "frame to 224x224x3, area, f16", "frame to 224x224", 1.5)
    yield ratio("gpu", "frame, 100 boxes of 64x64", "frame global avg", 2)
    yield ratio("gpu", "frame, 100 boxes to 64x64", "frame avg 31/floor", 5)
    for samples in (0, 2):
        yield versus("gpu", f"50x68x256 RoIAlign, samples {samples}", "pytorch", 1, ours="compute")
    yield versus("gpu", "mask disk 31", "opencv", 1 / 5)
    yield ratio("gpu", "mask disk 127", "mask disk 31", 63 / 15)


def statistics() -> Iterator[Target]:
    for case in ("depth min 5", "frame global avg"):
        yield variant(case, "skip", 1.5)
        yield variant(case, "mask", 1.5)
    yield ratio("gpu", "frame global std", "frame global avg", 2)
    yield ratio("gpu", "mask median 3", "mask max 3", 2)
    yield versus("gpu", "mask median 5", "opencv", 1)
    yield ratio("gpu", "mask global percentile", "mask global avg", 10)
    for reduction in ("std", "median"):
        yield from scales_linearly("gpu software", f"global {reduction}, skip")


def users_own() -> Iterator[Target]:
    three_maps = variant("frame max 2x2", "three maps", 1.25)
    yield three_maps
    yield replace(three_maps, description="three maps around a 2x2 max over the pool", bound=2)
    yield versus("software", "64x64 pipeline", "finish-40", 12, ours="finish-400")
    for case in ("frame", "128x128x80"):
        yield versus("gpu", f"{case}, own program", "floor", 1.1)
    for case in (SIX[0], SIX[4], "mask max 11"):
        yield variant(case, "own reduction", 1.25)


def count(case: str, fact: str, bound: float) -> Target:
    """For what does not depend on the device."""
    path = f"{case}/fragment/{fact}"
    return Target("gpu software", f"{case}: {fact}", bound, lambda r: figure(r, path), True)


def camera() -> Iterator[Target]:
    for case in ("NV12 to a letterbox", "16 rotated rects", "mask from 256x256"):
        yield count(case, "passes", 1)
        yield versus("gpu", case, "floor", 2)
    yield versus("gpu", "NV12 to a letterbox", "opencv", 1 / 10)
    for view in ("turned", "mirrored"):
        yield variant("frame max 2x2", view, 1.25)
        yield variant("mask max 3", view, 1.25)
    yield variant("frame max 2x2", "channels", 1.25)


def filters() -> Iterator[Target]:
    for case, megabytes in (("avg 31, weights", 90), ("var 5", 40), ("var 17", 120), ("Gaussian 31", 30)):
        yield count(f"frame {case}", "megabytes", megabytes)
    yield variant("frame avg 31", "weights", 2.5)
    yield ratio("gpu", "frame Gaussian 31", "frame avg 31", 2)
    yield count("mask Sobel", "passes", 1)
    yield versus("gpu", "mask Sobel", "floor", 2.5)
    for border in ("none", "reflect", "constant"):
        yield versus("gpu", f"mask median 5, {border}", "floor", 8)
        yield versus("gpu", f"mask median 7, {border}", "floor", 25)
    for case in ("frame Gaussian 31", "mask median 9", "mask median 15"):
        yield versus("gpu", case, "opencv", 1)


def answers() -> Iterator[Target]:
    yield ratio("gpu", "frame 6x8 summary", "frame 6x8 std", 1.5)
    yield ratio("gpu", "histogram x10", "mask max 3/floor", 6)
    yield versus("gpu", "histogram x10", "pytorch", 1, ours="compute")
    yield count("mask global percentile", "passes", 6)
    yield count("160x120 percentile", "passes", 12)
    yield ratio("gpu", "mask locate", "mask global avg", 2)
    yield count("detect x1", "passes", 20)
    for ours in ("fragment", "compute"):
        yield versus("gpu", "detect x1", "pytorch", 1, ours=ours)
    yield ratio("gpu software", "100 boxes on 4K", "100 boxes on 256x256", 3)
    yield count("depth medians x10", "passes", 40)
    for case in ("detect", "depth medians", "histogram"):
        yield from scales_linearly("software", case)


def models() -> Iterator[Target]:
    palette = "classes through a palette"
    for case, floors in (("frame convert", 1.1), (palette, 1.5), (f"{palette}, nc", 1.5)):
        yield count(case, "passes", 1)
        yield versus("gpu", case, "floor", floors)
    yield count("frame max 2x2, convert", "passes", 1)
    yield count("concat of a rect", "passes", 1)
    resize = "frame to 224x224, linear"
    yield count(resize, "passes", 2)
    yield count(resize, "scratch_bytes", 4e6)
    yield ratio("gpu", resize, "frame to 224x224, area", 2)
    yield count("top 5 of 1,000", "passes", 3)
    yield count("BlazeFace to crops", "passes", 16)

    def more_passes(results: Results) -> float:
        with_extras = figure(results, "detect x1, extras/fragment/passes")
        return with_extras - figure(results, "detect x1/fragment/passes")

    yield Target("gpu software", "detect x1, extras: passes more", 1, more_passes, True)


def dma_bufs() -> Iterator[Target]:
    for form, passes, bound in (("u8", 1, 1.7), ("i8", 1, 1.7), ("nchw", 2, 2)):
        case = f"dma-buf letterbox, {form}"
        yield count(case, "passes", passes)
        yield count(case, "scratch_bytes", 1920 * 1080)
        yield ratio("software", case, "dma-buf letterbox, a texture", bound)
    yield count("dma-buf RGB to NV12", "passes", 2)
    yield count("dma-buf RGB to NV12", "scratch_bytes", 1)


BY_HAND = ["avg 2x2", "avg 4x4", "NV12 to RGB", "NV12 to 640x640 f32", "mask to 1080p"]
BY_HAND += ["Gaussian 13", "Gaussian 31", "box 31", "mix"]


def beside_hand_written() -> Iterator[Target]:
    def ratios(results: Results) -> list[float]:
        cases = [f"camera, {name}" for name in BY_HAND]
        return [figure(results, case) / figure(results, f"{case}/by-hand") for case in cases]

    nine = "the nine over hand-written shaders"
    yield Target("gpu", f"{nine}, geometric mean", 1.1, lambda r: geometric_mean(ratios(r)))
    yield Target("gpu", f"{nine}, worst", 1.5, lambda r: max(ratios(r)))


def apps() -> Iterator[Target]:
    yield count("background blur", "passes", 12)
    yield count("background blur", "megabytes", 30)
    yield versus("gpu", "background blur", "floor", 8)
    yield ratio("gpu", "background blur/automatic", "frame, own program/automatic", 8)
    yield count("segmentation", "megabytes", 12)


def at_most(path: str, bound: float) -> Target:
    return Target("gpu", path, bound, lambda r: figure(r, path), path.endswith("/passes"))


def by_default() -> Iterator[Target]:
    def over_pytorch(results: Results) -> float:
        return geometric_mean(
            figure(results, f"{case}/automatic") / figure(results, f"{case}/pytorch")
            for case in SIX
        )

    yield Target("gpu", "the six over pytorch, geometric mean", 1 / 3, over_pytorch)
    for case in (*SIX, "8x56x56x128 global avg", "50x68x256 RoIAlign, samples 0"):
        yield versus("gpu", case, "pytorch", 1, ours="automatic")
    for window in (3, *LARGE_WINDOWS):
        yield versus("gpu", f"mask max {window}", "cupy", 0.5, ours="automatic")
    yield versus("gpu", CENTRES, "pytorch", 1 / 1.5, ours="automatic")
    yield at_most(f"{CENTRES}/fragment/first_ms", 112)
    yield at_most(f"{CENTRES}/automatic/first_ms", 80)
    yield ratio("gpu", f"{CENTRES}/automatic", f"{SIX[5]}/automatic", 3)
    yield at_most(f"{CENTRES}/automatic/passes", 10)


def over_best(case: str, ours: str, rivals: list[str], bound: float) -> Target:
    def measure(results: Results) -> float:
        best = min(figure(results, f"{case}/{rival}") for rival in rivals)
        return figure(results, f"{case}/{ours}") / best

    return Target("gpu", f"{case}: {ours} over the best of {', '.join(rivals)}", bound, measure)


def in_a_runtime() -> Iterator[Target]:
    def over_its_shader(results: Results, case: str) -> float:
        return over_best(case, "automatic", ["runtime", "runtime+tiles"], 1).measure(results)

    def of_the_six(memory: str, summary: Callable[[list[float]], float]) -> Measure:
        return lambda r: summary([over_its_shader(r, f"{it}, {memory}") for it in RUNTIMES_SIX])

    for memory, bound in (("f16 buffers", 0.5), ("f16 arrays", 0.7), ("i8 buffers", 0.5)):
        name = f"the six in {memory} over a runtime's shader"
        yield Target("gpu", f"{name}, geometric mean", bound, of_the_six(memory, geometric_mean))
        yield Target("gpu", f"{name}, worst", 1.1, of_the_six(memory, max))
    yield Target("gpu", "SPPF over a runtime's shader", 1, lambda r: over_its_shader(r, "SPPF"))
    yield versus("gpu", "NV12 to a letterbox", "automatic", 1.3, ours="into-buffer")
    yield at_most("NV12 to a letterbox/into-buffer/passes", 1)


def on_every_job(results: Results) -> Iterator[Target]:
    for case in results:
        yield over_best(case, "automatic", ["fragment", "compute"], 1.1)
        yield over_best(case, "tuned", ["automatic", "fragment", "compute"], 1.05)
        yield versus("gpu", case, "release", 1.05)
        yield versus("gpu", case, "release+compute", 1.05, ours="compute")


GROUPS = [layers, masks, frames, peaks, regions, statistics, users_own]
GROUPS += [camera, filters, answers, models, dma_bufs, beside_hand_written, apps, by_default, in_a_runtime]


def evaluate(results: Results, device: str) -> Iterator[Figure]:
    """For the targets whose contenders ran."""
    for target in chain(*(group() for group in GROUPS), on_every_job(results)):
        try:
            measured = target.measure(results)
        except KeyError:
            continue
        if device in target.devices.split():
            yield Figure(f"{device}: {target.description}", target.bound, measured, target.is_count)


def counted_cases(cases: list[str]) -> list[str]:
    """Those that a target for passes or bytes is about."""
    counts = [target.description for group in GROUPS for target in group() if target.is_count]
    return [c for c in cases if any(it.startswith((f"{c}:", f"{c}/")) or f"over {c}/" in it for it in counts)]
