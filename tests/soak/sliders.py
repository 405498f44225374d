# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that slide or give matrices. Each starts afresh with every period, so results repeat."""

import numpy as np
from gnuradio import cureduce, gr
from numpy.lib.stride_tricks import sliding_window_view

from .checker import signature_of
from .meters import LOOP_TAG
from .pattern import PERIOD, Totals


class RepeatChecker(gr.sync_block):
    """Compares each port with one period's results."""

    def __init__(self, block, expected, tolerance=0, meddle=None):
        super().__init__("repeat_checker", signature_of(block)[: len(expected)], None)
        self._name, self._expected, self._tolerance = block.name(), expected, tolerance
        self.meddle = meddle or (lambda _: block.set_window(block.window()))
        self.ports = len(expected)
        self.results = self.tails = self.window_changes = 0
        self.mismatch = None

    def work(self, input_items, output_items):
        count = len(input_items[0])
        rows = np.arange(self.results, self.results + count) % len(self._expected[0])
        for port, expected in enumerate(self._expected):
            right = (abs(input_items[port][:count] - expected[rows]) <= self._tolerance).all(1)
            if not right.all() and self.mismatch is None:
                first = right.argmin()
                self.mismatch = (
                    f"{self._name}: port {port} of result {self.results + first} is"
                    f" {input_items[port][first]}, not {expected[rows[first]]}"
                )
        self.results += count
        return count


def _sums(terms, window, hop, first=0):
    start = np.arange(first, PERIOD - window + 1, hop)
    return [Totals(terms)(start, start + window)]


def _search(x, options):
    length, window = 48, 5000
    templates = np.array([x[start : start + length] for start in (77, 654_321)])
    energy = np.correlate(abs(x) ** 2, np.ones(length))
    scores = [abs(np.correlate(x, h)) ** 2 / energy / np.vdot(h, h).real for h in templates]
    peaks = np.array(scores)[:, : len(energy) // window * window].reshape(2, -1, window).max(2).T
    block = cureduce.correlate(templates, window, out="f64", **options)

    def meddle(random):  # a template's gain and phase do not change its score
        block.set_templates(templates * complex(random.random() + 1, random.random()))

    return block, RepeatChecker(block, [peaks], 1e-5, meddle)


def _dwells(x, options):
    length, window, dwells = 48, 3001, 7
    h = x[77 : 77 + length]
    scores = abs(np.correlate(x, h)) ** 2 / np.correlate(abs(x) ** 2, np.ones(length))
    whole = scores[: len(scores) - len(scores) % (window * dwells)] / np.vdot(h, h).real
    peaks = whole.reshape(-1, dwells, window).mean(1).max(1, keepdims=True)
    block = cureduce.correlate(h, window, dwells=dwells, out="f64", **options)
    return block, RepeatChecker(block, [peaks], 1e-5, lambda _: block.set_templates(1j * h))


def _lags(x, options, window, dopplers, segments):
    """The map of a stream against itself."""
    lags, start = np.arange(-2, 6), 2
    n = start + np.arange((PERIOD - len(lags) + 1) // window * window).reshape(
        -1, segments, window // segments
    )
    sums = np.stack([(x[n + lag] * x[n].conj()).sum(2) for lag in lags], 2)
    energies = np.stack([(abs(x[n + lag]) ** 2).sum((1, 2)) for lag in lags], 1)
    rows = np.fft.fft(sums, axis=1)[:, np.arange(-dopplers, dopplers + 1)]
    maps = (rows / np.sqrt(energies * energies[:, [start]])[:, None]).reshape(len(n), -1)
    own = {"dopplers": dopplers, "out": "f64", "outputs": ["map"]}
    block = cureduce.cross_correlate(window, (lags[0], lags[-1]), **options | own)
    expected = [np.ascontiguousarray(maps).view(np.float64)]
    return block, RepeatChecker(block, expected, 1e-5, lambda _: block.last("map"))


def _spectra(x, options):
    """A filter bank with overlap: alone, and on two ports that carry the same stream."""
    size, taps, step, window = 100, 3, 70, 999
    weights = np.random.default_rng(0).random(size * taps)
    frames = sliding_window_view(x, size * taps)[::step] * (weights / weights.sum())
    power = abs(np.fft.fftshift(np.fft.fft(frames)[:, ::taps], 1)) ** 2
    means = power[: len(power) // window * window].reshape(-1, window, size).mean(1)
    options = options | {"taper": weights, "taps_per_bin": taps, "overlap": 0.3}
    alone = cureduce.spectrum(size, window, out="f64", **options)
    paired = cureduce.cross_spectrum(size, window, out="fc64", triangle=True, **options)
    matrices = np.repeat(means + 0j, 3, 1).view(np.float64)
    tolerance = 1e-5 * means.max()
    return [
        (alone, RepeatChecker(alone, [means], tolerance)),
        (paired, RepeatChecker(paired, [matrices], tolerance)),
    ]


def _pairs(pattern, options):
    """An item's four bytes, as two interleaved inputs."""
    window = 200_003
    x = pattern.view(np.int8).astype(np.float64).view(np.complex128)
    terms = (x[:, :, None] * x[:, None].conj()).view(np.float64)
    options = options | {"dtype": "sc8", "interleaved": True, "average": False, "out": "sc64"}
    block = cureduce.covariance(window, **options)
    return block, RepeatChecker(block, _sums(terms, window, window))


def _statistics(pattern, options):
    """The pattern's I and Q, as one real stream and as the values of a histogram."""
    window = 100_003
    signs = np.sign(pattern.astype(np.int64))
    crossed = signs * np.roll(signs, 1, 0) < 0
    crossed[0] = False
    crossings = cureduce.zero_crossings(window, vlen=2, out="s64", **options | {"dtype": "s16"})
    bins = (pattern.astype(np.int64) + 2**15) >> 14
    counts = (bins[:, :, None] == np.arange(4)).sum(1)
    histogram = cureduce.histogram(window, bins=4, **options)
    return [
        (crossings, RepeatChecker(crossings, _sums(crossed.astype(np.int64), window, window))),
        (histogram, RepeatChecker(histogram, _sums(counts, window, window))),
    ]


def make_sliders(pattern, backend):
    """Each block with its checker."""
    options = {"dtype": "sc16", "backend": backend, "reset_tag": LOOP_TAG}
    x = pattern.astype(np.float64).view(np.complex128).ravel()
    lagged = (x * np.roll(x, 99)).view(np.float64)
    by_rows = cureduce.sum(50_021, hop=13, out="sc64", **options)
    by_panes = cureduce.dot_product(8192, hop=1024, lag=99, out="sc64", **options)
    return [
        (by_rows, RepeatChecker(by_rows, _sums(pattern, 50_021, 13))),
        (by_panes, RepeatChecker(by_panes, _sums(lagged, 8192, 1024, 99))),
        _search(x, options),
        _dwells(x, options),
        _lags(x, options, 150_001, 0, 1),
        _lags(x, options, 48_000, 2, 16),
        *_spectra(x, options),
        _pairs(pattern, options),
        *_statistics(pattern, options),
    ]
