# SPDX-License-Identifier: GPL-3.0-or-later
"""A looped stream whose results over any span take constant time to work out."""

import numpy as np

PERIOD = 1_000_003  # items of four bytes; a prime, so that no window or batch keeps step with it


def make_pattern(seed):
    return np.random.default_rng(seed).integers(-32768, 32768, (PERIOD, 2), np.int16)


class Totals:
    """Exact sums of one integer, or one row of them, for each item of the period."""

    def __init__(self, terms):
        terms = terms.astype(np.int64).reshape(PERIOD, -1)
        self._before = np.cumsum(terms, axis=0) - terms
        self._whole = terms.sum(axis=0)

    def __call__(self, start, stop):
        loops = stop // PERIOD - start // PERIOD
        within = self._before[stop % PERIOD] - self._before[start % PERIOD]
        return loops[:, None] * self._whole + within


class Extremes:
    """The extreme of any span, from two overlapping spans whose length is a power of two."""

    def __init__(self, values, pick):
        self._pick = pick
        levels = [values]
        while 2 ** len(levels) <= PERIOD:
            levels.append(pick(levels[-1], np.roll(levels[-1], -(2 ** (len(levels) - 1)))))
        self._levels = np.array(levels)

    def __call__(self, start, stop):
        length = np.minimum(stop - start, PERIOD)
        level = np.log2(length).astype(np.int64)
        first = self._levels[level, start % PERIOD]
        last = self._levels[level, (start + length - 2**level) % PERIOD]
        return self._pick(first, last)[:, None]
