# SPDX-License-Identifier: GPL-3.0-or-later
"""The eight blocks, each with its right answers. They read the same bytes as different types."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .pattern import PERIOD, Extremes, Totals

LOOP_TAG = "loop"  # on the first item of each period
CLIP_LEVEL = 20_000


@dataclass
class Meter:
    name: str
    options: dict
    expected: Callable  # of arrays start and stop: for each port, a row of real values a result
    tolerance: float = 0  # a share of the result; sums of integers need none

    @property
    def resets_itself(self):
        return "reset_tag" in self.options


def make_meters(pattern):
    i, q = pattern.astype(np.int64).T
    sums, energy = Totals(pattern), Totals(i * i + q * q)
    squares = Totals(np.column_stack([i * i - q * q, 2 * i * q]))
    clipped = Totals((abs(i) >= CLIP_LEVEL).astype(int) + (abs(q) >= CLIP_LEVEL))
    least = Extremes(pattern.min(axis=1), np.minimum)
    greatest = Extremes(pattern.max(axis=1), np.maximum)
    words = Totals(pattern.view(np.int32))
    signed_bytes = Totals(pattern.view(np.int8))
    doubled_bytes = 2 * pattern.view(np.uint8).astype(np.int64) - 255
    byte_energy = Totals((doubled_bytes**2).sum(axis=1))

    def count(start, stop):
        return (stop - start)[:, None]

    def mean_stddev(start, stop):
        n, total = count(start, stop), sums(start, stop).astype(np.longdouble)
        spread = n * energy(start, stop).astype(np.longdouble) - (total**2).sum(1, keepdims=True)
        return [total / n, np.sqrt(spread) / n]

    def power_since_loop(start, stop):
        start = start // PERIOD * PERIOD
        return [energy(start, stop) / count(start, stop)]

    return [
        Meter("sum", {"dtype": "s32", "out": "s64"}, lambda a, b: [words(a, b)]),
        Meter(
            "mean",
            {"dtype": "s8", "vlen": 4, "out": "f64", "transfer": "staged"},
            lambda a, b: [signed_bytes(a, b) / count(a, b)],
            1e-12,
        ),
        Meter("mean_stddev", {"dtype": "sc16", "out": "fc64", "ddof": 0}, mean_stddev, 1e-12),
        Meter("dot_product", {"dtype": "sc16", "out": "sc64"}, lambda a, b: [squares(a, b)]),
        Meter(
            "power",
            {"dtype": "cu8", "vlen": 2, "per_bin": False, "out": "f64"},
            lambda a, b: [byte_energy(a, b) / (8 * count(a, b))],
            1e-12,
        ),
        Meter(
            "power",
            {"dtype": "sc16", "out": "f64", "cumulative": True, "reset_tag": LOOP_TAG},
            power_since_loop,
            1e-12,
        ),
        Meter(
            "min_max",
            {"dtype": "s16", "vlen": 2, "per_bin": False, "out": "s16"},
            lambda a, b: [least(a, b), greatest(a, b)],
        ),
        Meter(
            "clip_count",
            {"dtype": "sc16", "low": -CLIP_LEVEL, "high": CLIP_LEVEL},
            lambda a, b: [clipped(a, b)],
        ),
    ]
