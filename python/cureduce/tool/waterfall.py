# SPDX-License-Identifier: GPL-3.0-or-later
"""Any number of spectra, kept at about the size of a picture."""

import numpy as np

from .encoding import Array

MOST_ROWS, MOST_COLUMNS = 512, 1024  # no more than the pixels, or drawing would thin a lone peak


class Waterfall:
    """Each cell holds the greatest level that it covers, so a short or narrow signal stays."""

    def __init__(self, bins: int) -> None:
        self._columns = np.unique(np.arange(MOST_COLUMNS) * bins // MOST_COLUMNS)
        self._cells = np.full((MOST_ROWS, len(self._columns)), np.nan, np.float32)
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
        levels = np.fmax.reduceat(np.fmax.reduceat(spectra, starts), self._columns, axis=1)
        self._cells[rows[starts]] = np.fmax(self._cells[rows[starts]], levels)

    @property
    def levels(self) -> Array:
        return self._cells[: -(-self._spectra // self.spectra_per_row)]
