# SPDX-License-Identifier: GPL-3.0-or-later
"""Times reduce on the CPU beside PyTorch, SciPy, NumPy and bottleneck, and checks both answers."""

import importlib
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import peers
import reduce as reduce_cases
from numpy.lib.stride_tricks import sliding_window_view
from peers import FRAME, MATRIX_WINDOW, TAPS, Case, Figures

SAMPLES = 1 << 25
SEARCHED_SAMPLES, TEMPLATES = 1 << 21, 64
BINS, SPECTROGRAM_BINS, DEVIATION_WINDOW = 4096, 1024, 256
REPEATS, LEAST_SECONDS = 5, 0.3

Run = Callable[[], Any]


class Job(NamedTuple):
    """Both ways give the same numbers, of which `right` holds the last."""

    samples: int
    ours: Callable[[Any], Run]  # from reduce
    theirs: Callable[[Any], list[Run]]  # from the peer's module; the fastest counts
    right: Any


def noise(count: int, is_complex: bool = False) -> Any:
    parts = np.random.default_rng(0).random(count * (1 + is_complex), np.float32) * 1.5 - 0.5
    return parts.view(np.complex64) if is_complex else parts


def hann(size: int) -> Any:
    return (np.hanning(size) / np.hanning(size).sum()).astype(np.float32)


def total() -> Job:
    x = noise(SAMPLES, True)
    return Job(
        len(x),
        lambda reduce: partial(reduce, "sum", x),
        lambda torch: [torch.from_numpy(x).sum],
        x.sum(dtype=complex),
    )


def extremes() -> Job:
    x = noise(SAMPLES)
    return Job(
        len(x),
        lambda reduce: partial(reduce, "min_max", x),
        lambda peer: [lambda: (x.min(), x.max())] if peer is np else [peer.from_numpy(x).aminmax],
        [x.min(), x.max()],
    )


def histogram() -> Job:
    x = noise(SAMPLES)
    return Job(
        len(x),
        lambda reduce: partial(reduce, "histogram", x),
        lambda torch: [partial(torch.histc, torch.from_numpy(x), 256, -1, 1)],
        np.count_nonzero(x >= 127 / 128),
    )


def spectrum() -> Job:
    x = noise(SAMPLES, True)
    frames, taper = x.reshape(-1, BINS), hann(BINS)

    def with_torch(torch: Any) -> list[Run]:
        rows, weights = torch.from_numpy(frames), torch.from_numpy(taper)
        return [lambda: torch.fft.fft(rows * weights).abs().square().mean(dim=0).roll(BINS // 2)]

    last_bin = taper * np.exp(-2j * np.pi * np.arange(BINS) * (BINS // 2 - 1) / BINS)
    return Job(
        len(x),
        lambda reduce: lambda: reduce("spectrum", x, fft_size=BINS).mean,
        with_torch,
        np.mean(abs(frames @ last_bin) ** 2),
    )


def search() -> Job:
    """PyTorch's is overlap-save, with no normalising."""
    step = FRAME - TAPS + 1
    x = noise(SEARCHED_SAMPLES // step * step + TAPS - 1, True)
    templates = noise(TEMPLATES * TAPS, True).reshape(TEMPLATES, TAPS)  # the input begins with them
    energy = np.vdot(templates[-1], templates[-1]).real

    def with_torch(torch: Any, frames_at_once: int) -> Run:
        spectra = torch.fft.fft(torch.from_numpy(templates), FRAME).conj().resolve_conj()

        def run() -> Any:
            peaks = []
            for frames in torch.from_numpy(x).unfold(0, FRAME, step).split(frames_at_once):
                c = torch.fft.ifft(torch.fft.fft(frames)[:, None] * spectra)
                peaks.append(c[..., :step].abs().amax(dim=(0, 2)))
            return torch.stack(peaks).amax(dim=0) / energy

        return run

    return Job(
        len(x),
        lambda reduce: lambda: reduce("correlate", x, templates=templates).peak,
        lambda torch: [with_torch(torch, frames) for frames in (4, 64)],
        1,
    )


def covariance(inputs: int) -> Job:
    x = noise(SAMPLES, True).reshape(-1, inputs)

    def with_torch(torch: Any) -> list[Run]:
        rows = torch.from_numpy(x).reshape(-1, MATRIX_WINDOW, inputs).mT
        return [
            partial(lambda each: torch.bmm(each, each.mH) / MATRIX_WINDOW, layout)
            for layout in (rows, rows.contiguous())
        ]

    last = x[-MATRIX_WINDOW:].astype(complex)
    return Job(
        x.size,
        lambda reduce: partial(reduce, "covariance", x, window=MATRIX_WINDOW, inputs=inputs,
                               interleaved=True),
        with_torch,
        last[:, -1] @ last.conj() / MATRIX_WINDOW,
    )  # fmt: skip


def spectrogram() -> Job:
    x = noise(SAMPLES // 2, True)
    frames, taper = x.reshape(-1, SPECTROGRAM_BINS), hann(SPECTROGRAM_BINS)
    centring = taper * (-1) ** np.arange(SPECTROGRAM_BINS, dtype=np.float32)

    def with_scipy(fft: Any) -> Any:
        spectra = fft.fft(frames * centring, overwrite_x=True)
        return 10 * np.log10(spectra.real**2 + spectra.imag**2)

    options = {"fft_size": SPECTROGRAM_BINS, "window": 1, "db": True}
    return Job(
        len(x),
        lambda reduce: lambda: reduce("spectrum", x, **options).mean,
        lambda fft: [partial(with_scipy, fft)],
        20 * np.log10(abs(np.fft.fft(frames[-1] * centring.astype(float)))),
    )


def moving_deviation() -> Job:
    x = noise(SAMPLES // 2)
    return Job(
        len(x),
        lambda reduce: partial(reduce, "stddev", x, window=DEVIATION_WINDOW, hop=1),
        lambda bottleneck: [partial(bottleneck.move_std, x, DEVIATION_WINDOW, ddof=1)],
        sliding_window_view(x, DEVIATION_WINDOW)[-9:].std(axis=1, ddof=1, dtype=float),
    )


# Each section's jobs, with the module of their peer.
JOBS: dict[str, dict[str, tuple[Callable[[], Job], str]]] = {
    "reduce_cores": {
        "sum fc32": (total, "torch"),
        "min_max f32": (extremes, "torch"),
        "histogram f32": (histogram, "torch"),
        "spectrum fc32": (spectrum, "torch"),
        "correlate fc32": (search, "torch"),
        "covariance of 8": (partial(covariance, 8), "torch"),
        "covariance of 64": (partial(covariance, 64), "torch"),
    },
    "reduce_a_core": {
        "spectrogram in dB": (spectrogram, "scipy.fft"),
        "min_max f32": (extremes, "numpy"),
        "moving deviation": (moving_deviation, "bottleneck"),
    },
}


def rates_of(run: Run, samples: int, last: Any) -> Figures:
    got, right = np.ravel(np.asarray(run())), np.ravel(last)
    if not np.allclose(got[-len(right) :], right, peers.TOLERANCE, 0):
        raise ArithmeticError(f"wrong answer: it ends with {got[-1]}, not {right[-1]}")
    times: list[float] = []
    began = time.process_time()
    while len(times) < (REPEATS if sum(times) < 1 else 2) or sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return {
        "msps": samples / statistics.median(times) / 1e6,
        "msps_a_core": samples * len(times) / (time.process_time() - began) / 1e6,
    }


def measure(library: Any, make: Callable[[], Job], ours: bool, threads: int) -> Figures:
    job = make()
    runs = [job.ours(partial(library, threads=threads))] if ours else job.theirs(library)
    return max(
        (rates_of(run, job.samples, job.right) for run in runs), key=lambda rates: rates["msps"]
    )


def all_cases() -> Iterator[Case]:
    for section, jobs in JOBS.items():
        for name, (make, peer) in jobs.items():
            # Threads that share a core are each charged in full, so one thread meets one.
            threads = 0 if peer == "torch" else 1
            for who in ("cpu", peer):
                run = partial(measure, make=make, ours=who == "cpu", threads=threads)
                yield section, name, who, run


def load(who: str) -> Any:
    try:
        return reduce_cases.load(who) if who == "cpu" else importlib.import_module(who)
    except ImportError as failure:
        print(f"skipped: {who}: {failure}", file=sys.stderr)
        return None


if __name__ == "__main__":
    peers.main(all_cases(), load)
