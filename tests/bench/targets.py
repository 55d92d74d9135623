"""The speed targets, as ratios within one run."""
import operator
from statistics import geometric_mean

TINY = "7x7x1280 global avg"
LARGE = ["frame blur 31", "mask max 41", "mask max 101", "frame global avg"]
NEAR_FLOOR = ["224x224x64 max 2x2 s2", "35x35x256 avg 3x3 s1", "128x128x80 max 3x3 s1"]


def evaluate(results, device):
    """Yields (description, figure, verdict). `results[case][contender]` has "ms" and counters."""
    six = list(results)[:6]

    def ours(case, fact="ms"):
        return results[case]["fragment"][fact]

    def lead(case, over="tfjs", contender="fragment"):
        return results[case][over]["ms"] / results[case][contender]["ms"]

    def scaling(fact):
        return ours("scale blur 31 x10", fact) / ours("scale blur 31 x1", fact)

    targets = [
        (
            "gpu",
            "lead over tfjs, geometric mean of the six",
            ">=",
            3,
            lambda: geometric_mean(map(lead, six)),
        ),
        (
            "gpu",
            "least lead over tfjs, the tiny case apart",
            ">=",
            0.9,
            lambda: min(lead(case) for case in six if case != TINY),
        ),
        (
            "gpu",
            "microseconds behind tfjs on the tiny case",
            "<=",
            2,
            lambda: 1000 * (ours(TINY) - results[TINY]["tfjs"]["ms"]),
        ),
        (
            "software",
            "lead over tfjs, geometric mean of the six",
            ">=",
            2.5,
            lambda: geometric_mean(map(lead, six)),
        ),
        ("software", "least lead over tfjs of the six", ">=", 1, lambda: min(map(lead, six))),
        *(
            (device, f"lead over tfjs, {case}", ">=", 10, lambda case=case: lead(case))
            for case in LARGE
        ),
        *(
            (
                "gpu",
                f"time over the copy floor, {case}",
                "<=",
                1.25,
                lambda case=case: 1 / lead(case, "floor"),
            )
            for case in NEAR_FLOOR
        ),
        *(
            (
                device,
                f"window 101 over window 11, {kind}",
                "<=",
                3,
                lambda kind=kind: ours(f"mask {kind} 101") / ours(f"mask {kind} 11"),
            )
            for kind in ("max", "avg")
        ),
        ("software", "time for ten times the elements", "<=", 12, lambda: scaling("ms")),
        (
            "software",
            "scratch for ten times the elements",
            "<=",
            12,
            lambda: scaling("scratch_bytes"),
        ),
        (
            "software",
            "most scratch over the input as f32",
            "<=",
            3,
            lambda: max(
                ours(c, "scratch_bytes") / (4 * ours(c, "input_elements")) for c in results
            ),
        ),
        (
            "gpu",
            "most host microseconds a pass, of the six",
            "<=",
            4,
            lambda: max(ours(case, "host_us") / ours(case, "passes") for case in six),
        ),
        (
            "gpu",
            "compute's lead over PyTorch, geometric mean of the six",
            ">=",
            2,
            lambda: geometric_mean(lead(case, "pytorch", "compute") for case in six),
        ),
    ]
    for where, description, relation, bound, measure in targets:
        if where == device:
            description = f"{description} {relation} {bound}"
            try:
                figure = measure()
            except KeyError:
                yield description, "-", "not measured"
                continue
            met = {">=": operator.ge, "<=": operator.le}[relation](figure, bound)
            yield description, f"{figure:.2f}", "met" if met else "MISSED"
