# SPDX-License-Identifier: GPL-3.0-or-later
"""Times the ways to call for the same work: again and again, along an axis, and in pieces."""

import sys
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import peers
from peers import TAPS, Case, Figures, require_close
from reduce import SMALL_CALLS, SMALL_SAMPLES, load, package, seconds_of

BATCH, BINS = (4096, 2, 8192), 1024
PIECE, STREAM_SAMPLES = 1 << 16, 1 << 24
JOBS: dict[str, dict[str, int]] = {"power": {}, "spectrum": {"fft_size": BINS}}
BUSY_PASSES = 400  # over 1 GiB, which keep the GPU busy for a fifth of a second or more


def noise(shape: tuple[int, ...], who: str) -> Any:
    """In CuPy, unless it is for the CPU."""
    xp = np if who in ("cpu", "numpy") else sys.modules["cupy"]
    parts = xp.random.default_rng(0).random((*shape[:-1], 2 * shape[-1]), np.float32)
    parts -= 0.25
    return parts.view(np.complex64)


def first_port(answer: Any) -> Any:
    return answer[0] if isinstance(answer, tuple) else answer


def last_of(name: str, x: Any) -> complex:
    """The last number that a job gives for one window."""
    x = (x if isinstance(x, np.ndarray) else x.get()).astype(complex)
    if name == "power":
        return complex(np.mean(abs(x) ** 2))
    spectra = np.fft.fft(x.reshape(-1, BINS) * np.hanning(BINS) / np.hanning(BINS).sum())
    return complex(np.mean(abs(spectra[:, BINS // 2 - 1]) ** 2))


def measure_repeated(reduce: Any, who: str) -> Figures:
    """Calls one after another, until the last has given its answer."""
    x = noise((SMALL_SAMPLES,), who)
    xp = np if isinstance(x, np.ndarray) else sys.modules["cupy"]
    taper = xp.hanning(BINS).astype(np.float32)
    taper *= (-1) ** xp.arange(BINS) / taper.sum()

    def call() -> Any:
        if who in ("cpu", "cuda"):
            return reduce("spectrum", x, fft_size=BINS).mean
        return abs(xp.fft.fft(x * taper)) ** 2

    last, seconds = seconds_of(
        lambda: np.array(float([call() for _ in range(SMALL_CALLS)][-1][-1]))
    )
    require_close(last, last_of("spectrum", x), 0)
    return {"microseconds": 1e6 * seconds / SMALL_CALLS}


def measure_axis(reduce: Any, name: str, place: str, has_axis: bool) -> Figures:
    """Both ways give the same results, since the one stream has a window for each row."""
    x = noise(BATCH, "cuda" if place == "device" else "cpu")
    options = JOBS[name] | ({"backend": "cuda"} if place == "link" else {})
    window = BATCH[-1] // JOBS[name].get("fft_size", 1)
    if has_axis:
        run = partial(reduce, name, x, axis=-1, **options)
    else:
        run = partial(reduce, name, x.ravel(), window=window, **options)
    if place == "device":
        answer, milliseconds = peers.timed(peers.CuPy(), run)
    else:
        answer, seconds = seconds_of(run)
        milliseconds = 1e3 * seconds
    require_close(first_port(answer).ravel()[-1], last_of(name, x[-1, -1]), 0)
    return {"msps": x.size / milliseconds / 1e3}


def measure_waiting(reduce: Any) -> Figures:
    """How long a repeated search takes to return, while the GPU is busy with other work."""
    cupy = peers.CuPy().cupy
    x, other = noise((1 << 20,), "cuda"), cupy.zeros(peers.INPUT_BYTES // 4, np.float32)
    template = x[5000 : 5000 + TAPS].get()
    other += 1
    reduce("correlate", x, templates=template).peak.get()
    began = time.perf_counter()
    for _ in range(BUSY_PASSES):
        other += 1
    called = time.perf_counter()
    answer = reduce("correlate", x, templates=template.copy())
    returned = time.perf_counter()
    require_close(answer.index, 5000, 0)
    return {
        "milliseconds": 1e3 * (returned - called),
        "busy_ms": 1e3 * (time.perf_counter() - began),
    }


def measure_pieces(reduce: Any, name: str, in_pieces: bool) -> Figures:
    x = noise((STREAM_SAMPLES,), "cpu")
    options = JOBS[name] | {"window": PIECE // JOBS[name].get("fft_size", 1), "threads": 1}
    if in_pieces:
        stream = package().stream(name, **options)
        pieces = list(x.reshape(-1, PIECE))
        answer, seconds = seconds_of(lambda: [stream.push(piece) for piece in pieces][-1])
    else:
        answer, seconds = seconds_of(partial(reduce, name, x, **options))
    require_close(first_port(answer).ravel()[-1], last_of(name, x[-PIECE:]), 0)
    return {"msps": x.size / seconds / 1e6}


def all_cases() -> Iterator[Case]:
    for who in ("cpu", "numpy", "cuda", "cupy"):
        yield "reduce_repeated", "spectrum fc32", who, partial(measure_repeated, who=who)
    yield "reduce_waiting", "correlate fc32", "cuda", measure_waiting
    for name in JOBS:
        for way in ("flat", "axis"):
            for place, who in (("host", "cpu"), ("link", "cuda"), ("device", "cuda")):
                run = partial(measure_axis, name=name, place=place, has_axis=way == "axis")
                yield "reduce_axis", f"{name} {place} {way}", who, run
        for way in ("whole", "pieces"):
            run = partial(measure_pieces, name=name, in_pieces=way == "pieces")
            yield "reduce_pieces", f"{name} {way}", "cpu", run


if __name__ == "__main__":
    peers.main(all_cases(), load)
