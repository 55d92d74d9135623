"""Times CuPy's `ndimage` filters by the host, since no graph can hold their allocations."""

import importlib
import importlib.util
import statistics
import time
from typing import Any

RUNS = 100


def time_case(cupy: Any, case: dict[str, Any], rounds: int) -> float:
    ndimage = importlib.import_module("cupyx.scipy.ndimage")
    window = case["window"]
    x = cupy.random.randint(0, 256, case["shape"][1:3], dtype=cupy.uint8)
    y = cupy.empty_like(x)

    def time_batch() -> float:
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        for _ in range(RUNS):
            ndimage.maximum_filter(x, window, output=y, mode="nearest")
        cupy.cuda.Device().synchronize()
        return (time.perf_counter() - start) * 1000 / RUNS

    time_batch()
    for corner in range(0, 900, 37):
        inside = x[corner : corner + window, corner : corner + window].get()
        assert inside.max() == y[corner + window // 2, corner + window // 2].get()
    return statistics.median(time_batch() for _ in range(rounds))


def measure(cases: list[dict[str, Any]], rounds: int) -> dict[str, float]:
    """Milliseconds by case name; nothing where there is no CuPy."""
    cupy = importlib.util.find_spec("cupy") and importlib.import_module("cupy")
    if not cupy or not cupy.is_available():
        return {}
    return {case["name"]: time_case(cupy, case, rounds) for case in cases}
