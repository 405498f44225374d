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
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

WINDOWS = (16, 64, 256, 1000, 16384, 1 << 20, 1 << 24)  # as in device/kernels.cpp
SLIDING_WINDOWS = (64, 4096, 1 << 20)
BANKS, TAPS = (1, 16, 64), 1024  # as in common/search.h
FRAME, POINTS_AT_ONCE = 8192, 1 << 25
MATRIX_WINDOW, WELCH_BINS, WELCH_FRAMES = 1 << 16, 4096, 4096  # as in device/arrays.cpp
INPUT_BYTES = 1 << 30
REPEATS, MOST_SECONDS = 9, 0.25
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
Figures = dict[str, float]
Case = tuple[str, str, str, Callable[[Any], Figures]]  # section, name, who and measurement


def timed(library: Library, run: Callable[[], Any]) -> tuple[Any, float]:
    """What `run` gives, and its median time in milliseconds."""
    results = run()
    events, end = [library.record()], time.monotonic() + MOST_SECONDS
    # Each event follows a launch, so the queue stays full. A slow call that waits gets fewer turns.
    while len(events) == 1 or (len(events) <= REPEATS and time.monotonic() < end):
        results = run()
        events.append(library.record())
    events[-1].synchronize()
    return results, statistics.median(library.milliseconds(*e) for e in itertools.pairwise(events))


def require_close(got: Any, want: complex, index: int) -> None:
    if not abs(complex(got.item()) - want) <= TOLERANCE * abs(want):
        raise ArithmeticError(f"wrong answer: result {index} is {got.item()}, not {want}")


def reference(reduction: str, rows: list[Any]) -> complex:
    """One window's answer (the deviation, for mean_stddev) from double-precision rows."""
    if reduction == "sum":
        return complex(rows[0].sum())
    if reduction == "mean_stddev":
        return complex((abs(rows[0] - rows[0].mean()) ** 2).sum() / (len(rows[0]) - 1)) ** 0.5
    return complex((rows[0] * rows[1].conj()).sum())


def measure(library: Library, job: str, window: int) -> Figures:
    reduction, dtype = job.split()
    sample_bytes = 8 if dtype == "fc32" else 4
    windows = min(INPUT_BYTES, library.free_bytes // 6) // sample_bytes // window
    inputs = [
        library.random(windows * window, dtype).reshape(windows, window)
        for _ in range(2 if reduction == "dot_product" else 1)
    ]
    results, milliseconds = timed(library, lambda: library.reduce(reduction, inputs))
    for index in (0, windows - 1):
        want = reference(reduction, [library.widened(each[index]) for each in inputs])
        require_close(results[index], want, index)
    return {"gbps": len(inputs) * windows * window * sample_bytes / milliseconds / 1e6}


def measure_sliding_sum(library: CuPy, window: int) -> Figures:
    """A running total in double, and then a difference."""
    x = library.random(min(INPUT_BYTES, library.free_bytes // 12) // 4, "f32")

    def run() -> Any:
        totals = library.cupy.cumsum(x, dtype="float64")
        return (totals[window:] - totals[:-window]).astype("float32")

    results, milliseconds = timed(library, run)
    for index in (0, len(results) - 1):
        want = library.widened(x[index + 1 : index + 1 + window]).sum()
        require_close(results[index], want, index)
    return {"gbps": 4 * len(results) / milliseconds / 1e6}


def measure_bank(library: Torch, templates: int) -> Figures:
    """Overlap-save, with the peak of |c| in each frame and no normalising."""
    torch, step = library.torch, FRAME - TAPS + 1
    at_once = POINTS_AT_ONCE // FRAME // templates
    x = library.random(4 * at_once * step + TAPS - 1, "fc32")
    taps = library.random(templates * TAPS, "fc32").reshape(templates, TAPS)
    spectra = torch.fft.fft(taps, FRAME).conj().resolve_conj()

    def run() -> Any:
        for frames in x.unfold(0, FRAME, step).split(at_once):
            c = torch.fft.ifft(torch.fft.fft(frames)[:, None] * spectra, norm="forward")
            peaks = c[..., :step].abs().max(dim=-1)
        return peaks

    peaks, milliseconds = timed(library, run)
    start = len(x) - FRAME + int(peaks.indices[-1, -1])
    want = (library.widened(x[start : start + TAPS]) * taps[-1].conj()).sum().abs().item()
    require_close(peaks.values[-1, -1] / FRAME, want, start)
    msps = (len(x) - TAPS + 1) / milliseconds / 1e3
    return {"msps": msps, "gbps": 8 * msps / 1e3}


def measure_welch(library: CuPy) -> Figures:
    """Half overlap, with no detrending. Each row is one result's samples."""
    cupy, welch = library.cupy, importlib.import_module("cupyx.scipy.signal").welch
    samples = (WELCH_FRAMES + 1) * WELCH_BINS // 2
    x = library.random(8 * samples, "f32").view("complex64").reshape(4, samples)
    taper = cupy.hanning(WELCH_BINS).astype("float32")
    options = {"detrend": False, "return_onesided": False, "scaling": "spectrum"}
    (_, powers), milliseconds = timed(library, lambda: welch(x, window=taper, **options))
    require_close(powers[-1, 0], 0.5, 0)  # the mean is (1 + j) / 2
    return {"msps": x.size / milliseconds / 1e3, "gbps": 8 * x.size / milliseconds / 1e6}


def measure_float_pairs(library: Torch, inputs: int) -> Figures:
    """The best of both layouts, in single and in double precision."""
    torch = library.torch
    windows = INPUT_BYTES // 8 // inputs // MATRIX_WINDOW
    x = library.random(windows * inputs * MATRIX_WINDOW, "fc32")
    layouts = x.reshape(windows, inputs, -1), x.reshape(windows, -1, inputs).mT

    def time_of(rows: Any, kind: Any) -> float:
        def run() -> Any:
            converted = rows.to(kind)
            return torch.bmm(converted, converted.mH)

        matrices, milliseconds = timed(library, run)
        want = (library.widened(rows[-1, -1]) * rows[-1, 0].conj()).sum().item()
        require_close(matrices[-1, -1, 0], want, windows - 1)
        return milliseconds

    kinds = torch.complex64, torch.complex128
    milliseconds = min(itertools.starmap(time_of, itertools.product(layouts, kinds)))
    return {"msps": len(x) / milliseconds / 1e3, "gbps": 8 * len(x) / milliseconds / 1e6}


def measure_byte_pairs(library: Torch, inputs: int) -> Figures:
    """I and Q as inputs of their own, laid out as _int_mm needs. Joining them is not timed."""
    torch = library.torch
    windows = min(INPUT_BYTES // 2 // inputs // MATRIX_WINDOW, 32)
    shape = windows, 2 * inputs, MATRIX_WINDOW
    x = torch.randint(-64, 128, shape, dtype=torch.int8, device="cuda")
    matrices, milliseconds = timed(library, lambda: [torch._int_mm(each, each.T) for each in x])
    require_close(matrices[-1][-1, 0], (x[-1, -1].long() * x[-1, 0]).sum().item(), windows - 1)
    return {"msps": x.numel() / 2 / milliseconds / 1e3, "gbps": x.numel() / milliseconds / 1e6}


def measure_histogram(library: Torch, dtype: str, constant: bool) -> Figures:
    torch = library.torch
    if dtype == "u8":
        x = torch.randint(256, (INPUT_BYTES,), dtype=torch.uint8, device="cuda")
        run = partial(torch.bincount, x, minlength=256)
    else:
        x = library.random(INPUT_BYTES // 4, "f32") * 1.5 - 0.5
        run = partial(torch.histc, x, 256, -1, 1)
    if constant:
        x.fill_(62 if dtype == "u8" else 0.186)
    counts, milliseconds = timed(library, run)
    require_close(counts.sum(), len(x), 0)
    return {"msps": len(x) / milliseconds / 1e3, "gbps": INPUT_BYTES / milliseconds / 1e6}


def all_cases() -> Iterator[Case]:
    for who, jobs in (
        ("torch", ["sum f32", "mean_stddev f32", "dot_product fc32"]),
        ("cupy", ["sum f32"]),
    ):
        for job, window in itertools.product(jobs, WINDOWS):
            yield "peers", f"{job} {window}", who, partial(measure, job=job, window=window)
    for window in SLIDING_WINDOWS:
        run = partial(measure_sliding_sum, window=window)
        yield "sliding_device", f"sum f32 {window}", "cupy", run
    for count in BANKS:
        run = partial(measure_bank, templates=count)
        yield "search_device", f"correlate {count}x{TAPS}", "torch", run
    yield "welch_device", "half overlap fc32", "cupy", measure_welch
    for count in (4, 8, 16, 32, 64, 128, 256):
        yield "pairs_device", f"fc32 {count}", "torch", partial(measure_float_pairs, inputs=count)
    for count in (64, 256):
        yield "pairs_device", f"sc8 {count}", "torch", partial(measure_byte_pairs, inputs=count)
    for dtype, kind in itertools.product(("u8", "f32"), ("noise", "constant")):
        run = partial(measure_histogram, dtype=dtype, constant=kind == "constant")
        yield "histogram_device", f"{kind} {dtype}", "torch", run


@cache
def load(who: str) -> Library | None:
    try:
        return Torch() if who == "torch" else CuPy()
    except Exception as failure:  # each library has its own errors for a missing GPU
        print(f"skipped: {who}: {failure}", file=sys.stderr)
        return None


def main(cases: Iterator[Case], load: Callable[[str], Any]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", help="sections, with commas")
    parser.add_argument("--filter", default="")
    parser.add_argument("--from", dest="first", type=int, default=0)
    options = parser.parse_args()

    for index, (section, name, who, run) in enumerate(cases):
        signal.alarm(0)
        if (
            index < options.first
            or (options.only and section not in options.only.split(","))
            or not re.search(options.filter, f"{section} {name} {who}")
            or not (library := load(who))
        ):
            continue
        case = {"section": section, "name": name, "who": who}
        print(json.dumps({**case, "begin": index}), flush=True)
        signal.alarm(SECONDS_PER_CASE)
        try:
            outcome: dict[str, object] = {"figures": run(library)}
        except Exception as failure:
            outcome = {"error": f"{type(failure).__name__}: {failure}"}
        print(json.dumps({**case, **outcome}), flush=True)


if __name__ == "__main__":
    main(all_cases(), load)
