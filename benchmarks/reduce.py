# SPDX-License-Identifier: GPL-3.0-or-later
"""Times cureduce.reduce beside NumPy, CuPy and PyTorch, and checks its answers."""

import importlib
import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import peers
from peers import Case, Figures, require_close

HOST_SAMPLES, SMALL_SAMPLES, SMALL_CALLS = 1 << 25, 1024, 1000
SPECTRUM_FRAMES = 256
NOISE_SAMPLES, NOISE_ARRAYS = 10**10, 40

# Each job's element type, its keywords, and the plain NumPy expression.
ON_HOST: dict[str, tuple[str, dict[str, str], Callable[..., Any]]] = {
    "power f32": ("float32", {}, lambda x: (x**2).mean()),
    "power fc32": ("complex64", {}, lambda x: (abs(x) ** 2).mean()),
    "mean_stddev f32": ("float32", {}, lambda x: (x.mean(), x.std(ddof=1))),
    "dot_product s16": ("int16", {"out": "s64"}, lambda a, b: a.astype("int64") @ b),
}

# Each job's short window, and its ports' answers from double-precision samples.
RUNNING: dict[str, tuple[int, Callable[[Any, Any], list[Any]]]] = {
    "sum fc32": (1024, lambda xp, x: [x.sum()]),
    "mean_stddev f32": (1024, lambda xp, x: [x.mean(), peers.reference("mean_stddev", [x]).real]),
    "min_max f32": (1024, lambda xp, x: [x.min(), x.max()]),
    "histogram f32": (65536, lambda xp, x: [xp.bincount((x * 128 + 128).astype(int), None, 256)]),
}
WAYS: dict[str, dict[str, object]] = {
    "plain": {},
    "cumulative": {"cumulative": True},
    "emit": {"tail": "emit"},
}
LONG_WINDOW, MISSING_SAMPLES = 1 << 20, 100  # so that every window leaves a tail
# One rounding to f32. The peers' tolerance would not tell one long window of noise from the next.
ROUNDING = 2**-23


def seconds_of(run: Callable[[], Any]) -> tuple[Any, float]:
    times = []
    for _ in range(6):
        began = time.perf_counter()
        answer = run()
        times.append(time.perf_counter() - began)
    return answer, statistics.median(times[1:])


def measure_host(reduce: Any, job: str, ours: bool) -> Figures:
    np = importlib.import_module("numpy")
    name, (element, options, plain) = job.split()[0], ON_HOST[job]
    random = np.random.default_rng(0)
    arrays = [
        random.integers(-500, 1000, HOST_SAMPLES).astype(element)
        for _ in range(1 + (name == "dot_product"))
    ]
    answer, seconds = seconds_of(
        partial(reduce, name, *arrays, **options) if ours else partial(plain, *arrays)
    )
    require_close(np.ravel(answer)[-1], np.ravel(plain(*arrays))[-1], 0)
    return {"msps": HOST_SAMPLES / seconds / 1e6}


def measure_large(reduce: Any, name: str, window: int | None) -> Figures:
    library = peers.CuPy()
    x = library.random(peers.INPUT_BYTES // 4, "f32")
    answer, milliseconds = peers.timed(library, lambda: reduce(name, x, window=window))
    last = (answer if name == "sum" else answer.stddev).ravel()[-1]
    require_close(last, peers.reference(name, [x[-(window or 0) :].astype(float)]), 0)
    return {"gbps": x.nbytes / milliseconds / 1e6}


def measure_running(reduce: Any, job: str, window: int, way: str) -> Figures:
    library, (name, dtype) = peers.CuPy(), job.split()
    x = library.random(peers.INPUT_BYTES // 4, "f32") * 1.25 - 0.5
    x = x.view("complex64" if dtype == "fc32" else "float32")[:-MISSING_SAMPLES]
    answer, milliseconds = peers.timed(library, lambda: reduce(name, x, window=window, **WAYS[way]))
    ports = answer if isinstance(answer, tuple) else [answer]
    results = len(x) // window + (way == "emit")
    if len(ports[0]) != results:
        raise ArithmeticError(f"wrong answer: {len(ports[0])} results, not {results}")
    for index in (1, results - 1):
        samples = x[0 if way == "cumulative" else index * window : (index + 1) * window]
        rights = RUNNING[job][1](
            library.cupy, samples.astype(complex if dtype == "fc32" else float)
        )
        for port, right in zip(ports, rights, strict=True):
            if not (abs(port[index] - right) <= ROUNDING * abs(right)).all():
                raise ArithmeticError(f"wrong answer: result {index} is {port[index]}, not {right}")
    return {"gbps": x.nbytes / milliseconds / 1e6}


def measure_spectrum(reduce: Any, dtype: str, bins: int, ours: bool) -> Figures:
    """The mean of each 256 frames. Ours also gives the greatest and least."""
    library = peers.Torch()
    torch, samples = library.torch, peers.INPUT_BYTES // 8
    parts = library.random(2 * samples, "f32") * 200 - 100
    x = parts.to(torch.int8) if dtype == "sc8" else parts
    frames = torch.view_as_complex(x.float().reshape(-1, SPECTRUM_FRAMES, bins, 2))
    taper = torch.hann_window(bins, periodic=False, device="cuda")
    taper *= (-1) ** torch.arange(bins, device="cuda") / taper.sum()

    def plainly(rows: Any) -> Any:
        return torch.fft.fft(rows * taper).abs().square().mean(dim=-2)

    options = {"dtype": dtype, "fft_size": bins, "window": SPECTRUM_FRAMES}
    means, milliseconds = peers.timed(
        library, lambda: reduce("spectrum", x, **options).mean if ours else plainly(frames)
    )
    require_close(means[-1, -1], plainly(library.widened(frames[-1]))[-1].item(), len(means) - 1)
    return {"msps": samples / milliseconds / 1e3}


def measure_small(reduce: Any, ours: bool) -> Figures:
    """Calls one after another, until the GPU has done the last."""
    cupy = peers.CuPy().cupy
    x = cupy.ones(SMALL_SAMPLES, "float32")
    call = partial(reduce, "sum", x) if ours else partial(cupy.sum, x)
    total, seconds = seconds_of(lambda: [call() for _ in range(SMALL_CALLS)][-1].get())
    require_close(total, SMALL_SAMPLES, 0)
    return {"microseconds": 1e6 * seconds / SMALL_CALLS}


def measure_false_boxes(reduce: Any) -> Figures:
    """Of Gaussian noise that never repeats, in arrays of several gains."""
    cupy, boxes = peers.CuPy().cupy, 0
    random = cupy.random.default_rng(0)
    for gain in range(NOISE_ARRAYS):
        x = random.standard_normal(2 * NOISE_SAMPLES // NOISE_ARRAYS, "float32").view("complex64")
        x *= 2.0 ** (gain - NOISE_ARRAYS // 2)
        boxes += len(reduce("detect", x, fft_size=1024, window=4).offset)
    return {"boxes": boxes}


def all_cases() -> Iterator[Case]:
    for job in ON_HOST:
        for who in ("cpu", "numpy"):
            yield "reduce_host", job, who, partial(measure_host, job=job, ours=who == "cpu")
    for name in ("sum", "mean_stddev"):
        for window in (1024, None):
            run = partial(measure_large, name=name, window=window)
            yield "reduce_device", f"{name} f32 {window or 'all'}", "cuda", run
    for job, (short_window, _) in RUNNING.items():
        for window, way in itertools.product((short_window, LONG_WINDOW), WAYS):
            run = partial(measure_running, job=job, window=window, way=way)
            yield "reduce_running", f"{job} {window}", way, run
    for bins in (1024, 4096):
        for dtype, who in (("fc32", "cuda"), ("sc8", "cuda"), ("fc32", "torch")):
            run = partial(measure_spectrum, dtype=dtype, bins=bins, ours=who == "cuda")
            yield "reduce_spectrum", f"spectrum {dtype} {bins}", who, run
    for who in ("cuda", "cupy"):
        yield "reduce_small", "sum f32", who, partial(measure_small, ours=who == "cuda")
    yield "reduce_noise", "detect fc32", "cuda", measure_false_boxes


@cache
def package() -> Any:
    """The one that pip has installed, or else the build's."""
    build = os.environ.get("CUREDUCE_BUILD_DIR") or Path(__file__).parents[1] / "build"
    sys.path.append(f"{build}/python")
    return importlib.import_module("cureduce" if find_spec("cureduce") else "gnuradio.cureduce")


@cache
def load(who: str) -> Any:
    if who not in ("cpu", "numpy") and not peers.load("cupy"):
        return None
    try:
        return package().reduce
    except ImportError as failure:
        print(f"skipped: reduce: {failure}; install it with pip", file=sys.stderr)
        return None


if __name__ == "__main__":
    peers.main(all_cases(), load)
