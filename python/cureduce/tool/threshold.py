# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of correlate's peaks score enough to be matches."""

import math
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .background import BackgroundFinder
from .encoding import Array
from .matches import END, MATCH
from .template_shape import degrees_of_freedom

_EXACT_COPY = 0.99999  # the least that one scores, in single precision
_MOST_DEFAULT = 0.999
_FALSE_MATCHES_A_SAMPLE = 1e-10  # in noise, over all templates and offsets
_NOISY_ROWS = 0.002  # white noise may pass for background in this share of rows

# A row is the best peak in about half a template's length. One threshold serves a stretch of rows,
# and comes from that stretch and those around it.
_STRETCH, _BEFORE, _AFTER = 16, 4, 1
_REMEMBERED = 64  # stretches, for a background that comes in bursts
_WITNESSES = 3  # one or two overlaps may be packets that collided
# The threshold lies so many spreads above the background, within these multiples of it.
_SPREADS, _LEAST_GROWTH, _MOST_GROWTH = 12, 1.1, 3
_CHERNOFF_ROUNDS = 200
_MOST_HEADROOM = 1 / 3  # of the way from the background to a perfect score


class Threshold(Protocol):
    lowest: Array  # that each template has had
    highest: Array

    def select(self, peaks: Array, reached: int) -> tuple[Array, int]:
        """Takes the windows up to the start `reached`, which is END after the last.

        Gives the peaks that have now passed, and a start before which no more will.
        """


class FixedThreshold:
    def __init__(self, score: float, templates: int) -> None:
        self.lowest = self.highest = np.full(templates, score)

    def select(self, peaks: Array, reached: int) -> tuple[Array, int]:
        return peaks[peaks["score"] >= np.minimum(self.lowest, _EXACT_COPY)], reached


def _noise_score(length: Array | int, rarity: float, is_complex: bool) -> Array:
    """What white noise passes with probability exp(-rarity).

    If complex, it scores above t with probability (1 - t)^(length - 1).
    """
    freedom = np.maximum(length - 1, 1e-9) / (1 if is_complex else 2)
    return np.asarray(np.minimum(-np.expm1(-rarity / freedom), _MOST_DEFAULT))


def _around_each_stretch(values: Array) -> Array:
    """By stretch and template, the values in the rows that set its threshold, from the least up."""
    rows = (_BEFORE + 1 + _AFTER) * _STRETCH
    return np.sort(sliding_window_view(values, rows, axis=0)[::_STRETCH])


def _clear_of(background: Array, usual: Array) -> Array:
    """Just above a steady background such as a DC offset, and far above one that varies."""
    most = np.minimum(_MOST_GROWTH * background, background + _MOST_HEADROOM * (1 - background))
    clear = np.maximum(background + _SPREADS * (background - usual), _LEAST_GROWTH * background)
    return np.asarray(np.minimum(clear, most))


class BackgroundThreshold:
    """Follows the recording's background.

    It stays between what white noise scores and what noise with the template's spectrum does.
    """

    def __init__(
        self, templates: Array, offsets: Array, window: int, all_templates: int, is_complex: bool
    ) -> None:
        """`window` is the block's, and at most half a template's length."""
        count, length = templates.shape
        self._windows_a_row = length // 2 // window
        self._row_samples = window * self._windows_a_row

        rarity = math.log(len(offsets) * all_templates / _FALSE_MATCHES_A_SAMPLE)
        self._floor = _noise_score(length, rarity, is_complex)
        freedoms = np.array([degrees_of_freedom(each, rarity) for each in templates])
        self._ceiling = np.maximum(_noise_score(freedoms, rarity, is_complex), self._floor)
        self.lowest, self.highest = self._ceiling, np.full(count, self._floor)
        tries = len(offsets) * self._row_samples
        noisy = float(_noise_score(length, math.log(tries / _NOISY_ROWS), is_complex))
        self._finder = BackgroundFinder(templates, np.ptp(offsets), self._row_samples, noisy)

        self._rows = self._no_rows(self._finder.margin + _BEFORE * _STRETCH)
        self._spare_windows = self._no_rows(0)
        self._judged_rows = 0
        self._waiting = np.empty(0, MATCH)
        self._past = np.zeros((_REMEMBERED, count))  # thresholds

    def select(self, peaks: Array, reached: int) -> tuple[Array, int]:
        self._add_rows(peaks, is_last=reached == END)
        waiting = np.concatenate([self._waiting, peaks[peaks["score"] >= self._floor]])
        row = waiting["start"] // self._row_samples - self._judged_rows
        needed = self._judge_stretches()
        is_judged = row < len(needed)
        bar = self._ceiling[waiting["template"]]  # a match this good need not wait
        bar[is_judged] = needed[row[is_judged], waiting["template"][is_judged]]
        passes = waiting["score"] >= bar
        self._waiting = waiting[~passes & ~is_judged]
        return waiting[passes], int(self._waiting["start"].min(initial=reached))

    def _no_rows(self, count: int) -> Array:
        """For beyond the recording's ends."""
        rows = np.zeros((count, len(self._ceiling)), MATCH)
        rows["score"] = np.nan
        return rows

    def _add_rows(self, peaks: Array, is_last: bool) -> None:
        windows = (
            np.concatenate([self._spare_windows, peaks]) if len(self._spare_windows) else peaks
        )
        if is_last:
            windows = np.concatenate([windows, self._no_rows(-len(windows) % self._windows_a_row)])
        whole = len(windows) - len(windows) % self._windows_a_row
        rows, self._spare_windows = windows[:whole], windows[whole:]
        if self._windows_a_row > 1:
            groups = rows.reshape(-1, self._windows_a_row, len(self._ceiling))
            best = np.nan_to_num(groups["score"]).argmax(1)
            rows = np.take_along_axis(groups, best[:, None], 1)[:, 0]
        beyond = self._no_rows((self._finder.margin + (_AFTER + 1) * _STRETCH - 1) * is_last)
        self._rows = np.concatenate([self._rows, rows, beyond])

    def _judge_stretches(self) -> Array:
        """The score that is needed in each further row whose surroundings are now known."""
        margin = self._finder.margin
        surroundings = 2 * margin + (_BEFORE + _AFTER) * _STRETCH
        judged = (len(self._rows) - surroundings) // _STRETCH * _STRETCH
        if judged <= 0:
            return np.empty((0, len(self._ceiling)))
        rows, self._rows = self._rows[: surroundings + judged], self._rows[judged:]
        self._judged_rows += judged
        labels = self._finder.label(rows)
        thresholds = self._thresholds(rows["score"][margin:-margin], labels.is_background)
        past = np.concatenate([self._past, thresholds])
        self._past = past[-_REMEMBERED:]
        self.lowest = np.minimum(self.lowest, thresholds.min(0))
        self.highest = np.maximum(self.highest, thresholds.max(0))

        # A burst may be too short to measure, so only a lone peak gets the benefit of the doubt.
        remembered = sliding_window_view(past, _REMEMBERED + 1, axis=0).max(-1).repeat(_STRETCH, 0)
        own = slice(_BEFORE * _STRETCH, -_AFTER * _STRETCH)
        needed = np.where(labels.is_crowded[own], remembered, thresholds.repeat(_STRETCH, 0))
        is_sidelobe = labels.is_overlapped[own] & (remembered > self._floor)
        return np.where(is_sidelobe, self._ceiling, needed)

    def _thresholds(self, scores: Array, is_background: Array) -> Array:
        """One for each stretch and template."""
        stretches = len(scores) // _STRETCH - _BEFORE - _AFTER
        if not is_background.any():
            return np.full((stretches, len(self._ceiling)), self._floor)
        background = _around_each_stretch(np.where(is_background, scores, 0))[..., -_WITNESSES]
        every = _around_each_stretch(scores)  # with NaN last
        quarter = np.count_nonzero(every >= 0, -1, keepdims=True) // 4
        usual = np.nan_to_num(np.take_along_axis(every, quarter, -1)[..., 0])
        return np.asarray(np.clip(_clear_of(background, usual), self._floor, self._ceiling))


def _mean_rarity(rarity: float, dwells: float) -> float:
    """What a mean of so many rarities passes with probability exp(-rarity), after Chernoff."""
    mean = 1 + rarity / dwells
    for _ in range(_CHERNOFF_ROUNDS):
        mean = 1 + rarity / dwells + math.log(mean)
    return mean


class DecoyThreshold:
    """For scores that are averaged over dwells, whose peaks say nothing of their neighbours.

    Each template has a decoy, with its spectrum and other phases. That matches the background as
    well as the template does, and the signal no better than noise.
    """

    def __init__(
        self, templates: Array, tries: int, dwells: int, all_filters: int, is_complex: bool
    ) -> None:
        """`tries` is the positions and offsets of which a result is the best."""
        count, length = templates.shape
        phases = np.exp(2j * np.pi * np.random.default_rng(0).random(length))
        scaled = templates / abs(templates).max(1, keepdims=True)
        self.decoys = np.fft.ifft(np.fft.fft(scaled) * phases)

        draws = dwells if is_complex else dwells / 2  # a real score has half the freedom
        rarity = _mean_rarity(math.log(all_filters / _FALSE_MATCHES_A_SAMPLE), draws)
        self._growth = rarity / _mean_rarity(math.log(tries), draws)
        self._floor = _noise_score(length, rarity, is_complex=True)
        freedoms = np.array([degrees_of_freedom(each, rarity) for each in templates])
        self._ceiling = np.maximum(_noise_score(freedoms, rarity, is_complex=True), self._floor)
        self.lowest, self.highest = self._ceiling, np.full(count, self._floor)

    def select(self, peaks: Array, reached: int) -> tuple[Array, int]:
        own, decoys = np.split(peaks, 2, axis=1)
        needed = np.clip(self._growth * np.nan_to_num(decoys["score"]), self._floor, self._ceiling)
        self.lowest = np.minimum(self.lowest, needed.min(0, initial=1))
        self.highest = np.maximum(self.highest, needed.max(0, initial=0))
        return own[own["score"] >= needed], reached
