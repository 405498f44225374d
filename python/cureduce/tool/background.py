# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the peaks that show what a recording scores where no match is.

A share of all the scores would not do, since a recording may be nothing but matches. But copies of
a template do not overlap. So of two peaks that do, and that are no match's sidelobes, the lesser is
background.
"""

from typing import NamedTuple

import numpy as np

from .encoding import Array
from .template_shape import duration, likeness

_OVERLAP = 0.8  # of a template's duration; packets sent back to back may share a guard time
_OFF_GRID_LOSS = 0.8  # a match between two offsets scores this much of its strength
_FAR_BETTER = 1.5
_ONE_PEAK = 0.55  # at this likeness, two like scores may belong to one wide peak
_NEAR_CYCLES = 8  # of offset over a template; sidelobes are worked out this far, and bounded beyond


def _sidelobes(scores: Array, alike: Array, shares: Array) -> Array:
    """The most amplitude that matches can give where the template covers only a share of them."""
    strengths = np.minimum(scores / _OFF_GRID_LOSS, 1)
    return np.asarray(alike * np.sqrt(strengths / np.maximum(1 - strengths * (1 - shares), 1e-9)))


class Labels(NamedTuple):
    """Of each peak."""

    is_background: Array
    is_overlapped: Array  # by a better one
    is_crowded: Array  # another that is nearly as good, or better, lies close by


class BackgroundFinder:
    """Takes rows of peaks, each the best of `row_samples`, with a column for each template."""

    def __init__(self, templates: Array, span: float, row_samples: int, noise_score: float) -> None:
        """`span` is the width of the offsets that are tried, in cycles a sample."""
        self._length = templates.shape[1]
        self._near_offset = min(span, _NEAR_CYCLES / self._length)
        self._likeness = np.array([likeness(each, self._near_offset) for each in templates])
        self._durations = np.array([duration(each) for each in templates])
        self._noise_score = noise_score
        self._reach = -(-self._length // row_samples) + 1  # in rows
        self.margin = 2 * self._reach  # rows at each end that only serve as neighbours

    def label(self, rows: Array) -> Labels:
        reach, scores, starts = self._reach, rows["score"], rows["start"]
        row, template = np.nonzero(scores[reach:-reach] > self._noise_score)
        own = row + reach, template
        near = own[0] + np.r_[-reach:0, 1 : reach + 1][:, None], template
        score, others = scores[own], np.nan_to_num(scores[near])
        lags = np.minimum(abs(starts[near] - starts[own]), self._length)
        offsets = abs(rows["frequency"][near] - rows["frequency"][own])
        is_near = offsets <= self._near_offset * 1.001
        shares = self._likeness[template, 1, lags]
        alike = np.where(is_near, self._likeness[template, 0, lags], shares)

        is_apart = alike < _ONE_PEAK
        is_better = (others > score) | ((others == score) & (near[0] < own[0]))
        is_rival = (is_better & is_apart) | (others > _FAR_BETTER * score)
        overlaps = is_rival & (lags < _OVERLAP * self._durations[template])
        # Between two matches, the sidelobes of both add up.
        by_side = (_sidelobes(others, alike, shares) * is_rival).reshape(2, reach, -1).max(1)

        labels = np.zeros((4, *rows.shape), bool)
        stands_out, is_background, is_overlapped, is_crowded = labels
        stands_out[own] = np.sqrt(score) > by_side.sum(0) + np.sqrt(self._noise_score)
        are_several = (is_apart & stands_out[near]).sum(0) > 1
        is_background[own] = stands_out[own] & (overlaps & stands_out[near]).any(0) & are_several
        is_overlapped[own] = overlaps.any(0)
        is_crowded[own] = (is_apart & (others > score / _FAR_BETTER)).any(0)
        return Labels(*labels[1:, self.margin : -self.margin])
