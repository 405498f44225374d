# SPDX-License-Identifier: GPL-3.0-or-later
"""Any number of spectra, kept at about the size of a picture."""

import numpy as np

from .encoding import Array

MOST_ROWS, MOST_COLUMNS = 512, 1024  # no more than the pixels, or drawing would thin a lone peak


def greatest_of_runs(values: Array, most: int, axis: int) -> tuple[Array, Array]:
    """Leaves at most so many along an axis. Also gives where each run starts."""
    firsts = np.unique(np.arange(most) * values.shape[axis] // most)
    return np.fmax.reduceat(values, firsts, axis), firsts


class Waterfall:
    """Each cell holds the greatest level that it covers, so a short or narrow signal stays."""

    def __init__(self, bins: int) -> None:
        self._cells = np.full((MOST_ROWS, min(bins, MOST_COLUMNS)), np.nan, np.float32)
        self._spectra = 0
        self.spectra_per_row = 1

    def add(self, spectra: Array) -> None:
        first, self._spectra = self._spectra, self._spectra + len(spectra)
        while self._spectra > MOST_ROWS * self.spectra_per_row:
            self.spectra_per_row *= 2
            halved = np.fmax(self._cells[::2], self._cells[1::2])
            self._cells = np.concatenate([halved, np.full_like(halved, np.nan)])
        rows = np.arange(first, self._spectra) // self.spectra_per_row
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        levels = greatest_of_runs(np.fmax.reduceat(spectra, starts), MOST_COLUMNS, 1)[0]
        self._cells[rows[starts]] = np.fmax(self._cells[rows[starts]], levels)

    @property
    def levels(self) -> Array:
        return self._cells[: -(-self._spectra // self.spectra_per_row)]
