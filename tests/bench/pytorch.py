"""Times PyTorch's CUDA pooling on the f32 cases: channels last, one wait for each batch."""
import statistics
import time

RUNS = 250


def pooling(case):
    from torch.nn import functional

    if case["window"] == 0:
        return lambda x: functional.adaptive_avg_pool2d(x, 1)
    # On these shapes, `same` at stride 2 pads only after the input, which is what ceil mode does.
    same = case["pad"] == "same"
    window = dict(
        kernel_size=case["window"],
        stride=case["stride"],
        ceil_mode=same,
        padding=case["window"] // 2 if same and case["stride"] == 1 else 0,
    )
    if case["reduction"] == "max":
        return lambda x: functional.max_pool2d(x, **window)
    return lambda x: functional.avg_pool2d(x, count_include_pad=False, **window)


def measure(cases, rounds):
    """Milliseconds by case name; nothing where there is no PyTorch with CUDA."""
    try:
        import torch
    except ImportError:
        return {}
    if not torch.cuda.is_available():
        return {}

    def time_batch(pool, x):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(RUNS):
            pool(x)
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1000 / RUNS

    times = {}
    for case in cases:
        if case["dtype"] == "f32" and not case["name"].startswith("scale"):
            pool = pooling(case)
            x = torch.rand(case["shape"], device="cuda").permute(0, 3, 1, 2)
            torch.testing.assert_close(pool(x).cpu(), pool(x.cpu()))
            times[case["name"]] = statistics.median(time_batch(pool, x) for _ in range(rounds))
    return times
