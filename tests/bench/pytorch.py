"""Times PyTorch's CUDA pooling, channels last, inside a CUDA graph so that no launch is timed."""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

RUNS = 100


def pooling(torch: Any, case: dict[str, Any]) -> Callable[[Any], Any]:
    functional = torch.nn.functional
    if case["boxes"]:
        roi_align = importlib.import_module("torchvision.ops").roi_align
        rows = functional.pad(torch.tensor(case["boxes"]).float().view(-1, 4), (1, 0))
        boxes = {"cpu": rows, "cuda": rows.cuda()}
        return lambda x: roi_align(x, boxes[x.device.type], 7, 1, case["samples"], aligned=True)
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

    def peaks(x: Any) -> Any:
        kept = torch.where(x == functional.max_pool2d(x, **window), x, -torch.inf)
        return kept.permute(0, 2, 3, 1).flatten(1).topk(case["top"]).values

    if case["top"]:
        return peaks
    if case["reduction"] == "max":
        return lambda x: functional.max_pool2d(x, **window)
    return lambda x: functional.avg_pool2d(x, count_include_pad=False, **window)


def time_eagerly(torch: Any, call: Callable[[], Any], rounds: int) -> float:
    def time_batch() -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(RUNS):
            call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1000 / RUNS

    time_batch()
    return statistics.median(time_batch() for _ in range(rounds))


def time_histogram(torch: Any, rounds: int) -> float:
    """It takes no bytes, so it gets the mask as floats."""
    x = torch.randint(0, 256, (1080, 1920), device="cuda").float()
    assert torch.equal(x.histc(256, 0, 256).long(), x.long().flatten().bincount())
    return time_eagerly(torch, lambda: x.histc(256, 0, 256), rounds)


def time_detection(torch: Any, rounds: int) -> float:
    """The size of its result depends on the data, so no graph can hold it."""
    ops = importlib.import_module("torchvision.ops")
    x = torch.rand((84, 8400), device="cuda")
    x[:2] *= 640
    x[2:4] = 20 + 180 * x[2:4]

    def detect() -> Any:
        scores, classes = x[4:].max(0)
        best, anchors = scores.topk(512)
        boxes = ops.box_convert(x[:4, anchors].T, "cxcywh", "xyxy")
        return boxes[ops.batched_nms(boxes, best, classes[anchors], 0.5)[:100]]

    return time_eagerly(torch, detect, rounds)


EAGER = {"histogram x10": time_histogram, "detect x1": time_detection}


def time_case(torch: Any, case: dict[str, Any], rounds: int) -> float:
    if case["name"] in EAGER:
        return EAGER[case["name"]](torch, rounds)
    pool = pooling(torch, case)
    x = torch.rand(case["shape"], device="cuda").permute(0, 3, 1, 2)
    # RoIAlign has no kernel for channels last, and would time a copy.
    x = x.contiguous() if case["boxes"] else x
    pool(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(RUNS):
            y = pool(x)

    def time_batch() -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1000 / RUNS

    time_batch()
    torch.testing.assert_close(y.cpu(), pool(x.cpu()), rtol=1e-5, atol=1e-4)
    return statistics.median(time_batch() for _ in range(rounds))


def measure(cases: list[dict[str, Any]], rounds: int) -> dict[str, float]:
    """Milliseconds by case name; nothing where there is no PyTorch with CUDA."""
    torch = importlib.util.find_spec("torch") and importlib.import_module("torch")
    if not torch or not torch.cuda.is_available():
        return {}
    has_vision = importlib.util.find_spec("torchvision") is not None
    runnable = (c for c in cases if has_vision or not (c["boxes"] or "detect" in c["name"]))
    return {case["name"]: time_case(torch, case, rounds) for case in runnable}
