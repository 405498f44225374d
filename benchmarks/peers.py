# SPDX-License-Identifier: GPL-3.0-or-later
"""Times PyTorch and CuPy where they import, and prints the same JSON lines as bench_device."""

import argparse
import importlib
import itertools
import json
import re
import signal
import statistics
import sys
from collections.abc import Callable
from typing import Any

WINDOWS = (16, 64, 256, 1000, 16384, 1 << 20, 1 << 24)  # as in device/kernels.cpp
INPUT_BYTES = 1 << 30
REPEATS = 9
SECONDS_PER_CASE = 60  # CuPy compiles its kernels on first use
TOLERANCE = 2e-3  # the peers accumulate in float


class Torch:
    """What the measurement needs of a library."""

    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")
        self.free_bytes: int = self.torch.cuda.mem_get_info()[0]

    def random(self, count: int, dtype: str) -> Any:
        kind = self.torch.complex64 if dtype == "fc32" else self.torch.float32
        return self.torch.rand(count, dtype=kind, device="cuda")

    def record(self) -> Any:
        event = self.torch.cuda.Event(enable_timing=True)
        event.record()
        return event

    def milliseconds(self, start: Any, end: Any) -> float:
        return float(start.elapsed_time(end))

    def reduce(self, reduction: str, inputs: list[Any]) -> Any:
        if reduction == "sum":
            return inputs[0].sum(dim=1)
        if reduction == "mean_stddev":
            return self.torch.std_mean(inputs[0], dim=1)[0]
        return self.torch.linalg.vecdot(inputs[1], inputs[0], dim=1)

    def widened(self, values: Any) -> Any:
        return values.to(self.torch.complex128)


class CuPy:
    """The same for CuPy, which is timed on the sum alone."""

    def __init__(self) -> None:
        self.cupy = importlib.import_module("cupy")
        self.free_bytes: int = self.cupy.cuda.runtime.memGetInfo()[0]

    def random(self, count: int, dtype: str) -> Any:
        return self.cupy.random.random(count, dtype="float32")

    def record(self) -> Any:
        event = self.cupy.cuda.Event()
        event.record()
        return event

    def milliseconds(self, start: Any, end: Any) -> float:
        return float(self.cupy.cuda.get_elapsed_time(start, end))

    def reduce(self, reduction: str, inputs: list[Any]) -> Any:
        return inputs[0].sum(axis=1)

    def widened(self, values: Any) -> Any:
        return values.get().astype("complex128")


Library = Torch | CuPy
PEERS: list[tuple[str, Callable[[], Library], list[str]]] = [
    ("torch", Torch, ["sum f32", "mean_stddev f32", "dot_product fc32"]),
    ("cupy", CuPy, ["sum f32"]),
]


def reference(reduction: str, rows: list[Any]) -> complex:
    """One window's answer (the deviation, for mean_stddev) from double-precision rows."""
    if reduction == "sum":
        return complex(rows[0].sum())
    if reduction == "mean_stddev":
        return complex((abs(rows[0] - rows[0].mean()) ** 2).sum() / (len(rows[0]) - 1)) ** 0.5
    return complex((rows[0] * rows[1].conj()).sum())


def measure(library: Library, job: str, window: int) -> dict[str, float]:
    reduction, dtype = job.split()
    sample_bytes = 8 if dtype == "fc32" else 4
    windows = min(INPUT_BYTES, library.free_bytes // 6) // sample_bytes // window
    inputs = [
        library.random(windows * window, dtype).reshape(windows, window)
        for _ in range(2 if reduction == "dot_product" else 1)
    ]
    results = library.reduce(reduction, inputs)
    events = []
    for _ in range(REPEATS + 1):  # each event follows a launch, so the queue stays full
        results = library.reduce(reduction, inputs)
        events.append(library.record())
    events[-1].synchronize()
    milliseconds = statistics.median(library.milliseconds(*e) for e in itertools.pairwise(events))

    for index in (0, windows - 1):
        want = reference(reduction, [library.widened(each[index]) for each in inputs])
        got = complex(results[index].item())
        if not abs(got - want) <= TOLERANCE * abs(want):
            raise ArithmeticError(f"wrong answer: window {index} is {got}, not {want}")
    return {"gbps": len(inputs) * windows * window * sample_bytes / milliseconds / 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", help="ignored: every case is in the section 'peers'")
    parser.add_argument("--filter", default="")
    parser.add_argument("--from", dest="first", type=int, default=0)
    options = parser.parse_args()

    indices = itertools.count()
    for who, load, jobs in PEERS:
        cases = [(next(indices), job, window) for job in jobs for window in WINDOWS]
        cases = [
            (index, job, window)
            for index, job, window in cases
            if index >= options.first and re.search(options.filter, f"peers {job} {window} {who}")
        ]
        if not cases:
            continue
        signal.alarm(0)
        try:
            library = load()
        except Exception as failure:  # each library has its own errors for a missing GPU
            print(f"skipped: {who}: {failure}", file=sys.stderr)
            continue
        for index, job, window in cases:
            case = {"section": "peers", "name": f"{job} {window}", "who": who}
            print(json.dumps({**case, "begin": index}), flush=True)
            signal.alarm(SECONDS_PER_CASE)
            try:
                outcome: dict[str, object] = {"figures": measure(library, job, window)}
            except Exception as failure:
                outcome = {"error": f"{type(failure).__name__}: {failure}"}
            print(json.dumps({**case, **outcome}), flush=True)


if __name__ == "__main__":
    main()
