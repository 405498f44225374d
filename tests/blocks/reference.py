# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's formulas in float64 NumPy, and one example of each kind of windowed block."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from gnuradio.fft import window as tapers

from .samples import COMPLEX, PART, is_float, noise, parts, widen, widest_out

NAMED_TAPERS = {
    "rect": tapers.rectangular,
    "hann": tapers.hann,
    "hamming": tapers.hamming,
    "blackman": tapers.blackman,
    "blackman_harris": tapers.blackman_harris,
    "flattop": tapers.flattop,
}


def energy(x):
    return (x.real**2 + x.imag**2).sum(0)


def deviation(x, ddof=1):
    if len(x) <= ddof:
        return np.full(x.shape[1:], np.nan)
    return np.sqrt(energy(x - x.mean(0)) / (len(x) - ddof))


def dot(a, b, conjugate=False, normalize=False):
    total = (a * (b.conj() if conjugate else b)).sum(0)
    return total / np.sqrt(energy(a) * energy(b)) if normalize else total


def relative_error(a, b):
    larger = np.maximum(abs(a), abs(b))
    return (abs(a - b) / np.where(larger == 0, 1, larger)).mean(0)


def min_max(x):
    # Squares of integers are exact, so equal magnitudes stay equal.
    keys = x.real**2 + x.imag**2 if np.iscomplexobj(x) else x
    values = abs(x) if np.iscomplexobj(x) else x
    return [values.min(0), values.max(0), keys.argmin(0), keys.argmax(0)]


def clip_count(x, dtype):
    low, high = -1, 1
    if not is_float(dtype):
        rails = np.iinfo(PART[dtype])
        low, high = widen([rails.min, rails.max], dtype).view(np.float64)
    values = [x.real, x.imag] if dtype in COMPLEX else [x]
    return sum(((part <= low) | (part >= high)).sum(0) for part in values)


def spectrum(x, fft_size, taper="hann"):
    taper = np.array(NAMED_TAPERS[taper](fft_size) if isinstance(taper, str) else taper, float)
    bins = np.fft.fftshift(np.fft.fft(x.reshape(-1, fft_size) * taper), axes=1)
    power = abs(bins) ** 2 / taper.sum() ** 2
    return [power.mean(0), power.max(0), power.min(0)]


def assert_spectra_close(got, expected, peak):
    """A single-precision FFT errs in amplitude by a share of the strongest bin's."""
    np.testing.assert_allclose(np.sqrt(got), np.sqrt(expected), rtol=0, atol=5e-6 * np.sqrt(peak))


@dataclass(frozen=True)
class Kind:
    """A block with its types and options, which knows its own right answers.

    Lengths count what `window` counts: items, or frames for the spectrum.
    """

    name: str
    dtype: str
    options: dict = field(default_factory=dict)
    has_taps: bool = False
    frame: int = 1  # input items in one step of the window

    def __str__(self):
        return "-".join([self.name, self.dtype, *self.options, *["taps"] * self.has_taps])

    def of(self, dtype):
        return replace(self, dtype=dtype)

    @property
    def input_count(self):
        return 1 + (self.name in ("dot_product", "relative_error", "evm") and not self.has_taps)

    @property
    def step(self):
        """Raw values in one step of the window."""
        return self.frame * self.options.get("vlen", 1) * parts(self.dtype)

    def make(self, make, window, **options):
        keeps_phase = self.name in ("sum", "mean", "mean_stddev", "dot_product")
        options = {"out": widest_out(self.dtype) if keeps_phase else "f64"} | options
        if self.has_taps:
            options["taps"] = self.taps(window)
        sizes = (self.frame, window) if self.name == "spectrum" else (window,)
        return make(self.name, *sizes, self.dtype, **self.options, **options)

    def taps(self, window):
        return widen(noise(widest_out(self.dtype), window, seed=99), widest_out(self.dtype))

    def inputs(self, length):
        count = length * self.step // parts(self.dtype)
        return [noise(self.dtype, count, seed) for seed in range(self.input_count)]

    def cut(self, inputs, start, stop):
        return [raw[start * self.step : stop * self.step] for raw in inputs]

    def expected(self, inputs, window):
        """Each port's result for all of `inputs`."""
        vlen = self.options.get("vlen", 1) if self.options.get("per_bin", True) else 1
        x, *others = (widen(raw, self.dtype).reshape(-1, vlen) for raw in inputs)
        y = np.resize(self.taps(window), len(x))[:, None] if self.has_taps else [x, *others][-1]
        flags = {key: key in self.options for key in ("conjugate", "normalize")}
        return {
            "sum": lambda: [x.sum(0)],
            "mean": lambda: [x.mean(0)],
            "stddev": lambda: [deviation(x)],
            "mean_stddev": lambda: [x.mean(0), deviation(x)],
            "dot_product": lambda: [dot(x, y, **flags)],
            "relative_error": lambda: [relative_error(x, y)],
            "power": lambda: [energy(x) / len(x)],
            "min_max": lambda: min_max(x),
            "clip_count": lambda: [clip_count(x, self.dtype)],
            "evm": lambda: [np.sqrt(energy(x - y) / energy(y))],
            "spectrum": lambda: spectrum(x, self.frame),
        }[self.name]()

    def check(self, outputs, inputs, spans, window=None):
        """Asserts that the outputs are the results of these (start, stop) spans, and no more."""
        rows = [self.expected(self.cut(inputs, *span), window) for span in spans]
        for port, output in enumerate(outputs):
            got = output.values().reshape(-1, output.vlen)
            expected = np.array([row[port] for row in rows]).reshape(-1, output.vlen)
            assert got.shape == expected.shape, f"{self} port {port}"
            if self.name == "spectrum":
                assert_spectra_close(got, expected, max(row[1].max() for row in rows))
            else:
                tolerance = 1e-6 if self.name == "relative_error" else 1e-11
                floor = tolerance * np.nanmax(abs(expected), initial=0)
                np.testing.assert_allclose(got, expected, 0, floor, err_msg=f"{self} port {port}")


def spans(start, stop, window, tail=False):
    """The windows from `start` to `stop`, with or without an unfinished last one."""
    ends = range(start + window, stop + (window if tail else 1), window)
    return [(end - window, min(end, stop)) for end in ends]


KINDS = [
    Kind("sum", "sc16"),
    Kind("sum", "f32", {"vlen": 5}),
    Kind("mean", "cu8", {"vlen": 3, "per_bin": False}),
    Kind("stddev", "s16"),
    Kind("mean_stddev", "fc32"),
    Kind("mean_stddev", "f64", {"vlen": 4}),
    Kind("dot_product", "fc32", {"conjugate": True}),
    Kind("dot_product", "sc16", {"normalize": True}),
    Kind("dot_product", "f32", has_taps=True),
    Kind("relative_error", "f32"),
    Kind("power", "sc8"),
    Kind("min_max", "s8", {"indices": True}),
    Kind("min_max", "fc32", {"indices": True, "vlen": 6}),
    Kind("clip_count", "fc32"),
    Kind("evm", "sc16"),
    Kind("spectrum", "sc16", frame=16),
]

every_kind = pytest.mark.parametrize("kind", KINDS, ids=str)
