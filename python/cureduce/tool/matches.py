# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns correlate's results into one list of matches, in order of time."""

import threading
from collections.abc import Callable

import numpy as np

from .encoding import Array
from .endpoints import Columns

MATCH = np.dtype(
    [("start", "i8"), ("template", "i8"), ("score", "f8"), ("frequency", "f8"), ("phase", "f8")]
)
END = np.iinfo(np.int64).max


def peaks_of(ports: Columns, templates: int) -> Array:
    """A row for each window, and a column for each of the block's templates."""
    peaks = np.empty((len(ports["start"]), templates), MATCH)
    peaks["start"] = ports["start"][:, None] + ports["index"].reshape(peaks.shape)
    peaks["template"] = np.arange(templates)
    for field, port in (("score", "peak"), ("frequency", "frequency"), ("phase", "phase")):
        peaks[field] = ports[port].reshape(peaks.shape)
    return peaks


class PeakPicker:
    """Keeps a template's best peak in each window, unless a better one is less than a window away.

    A match near a window's edge also gives the next window a high peak.
    """

    def __init__(self, window: int) -> None:
        self._window = window
        self._held = np.empty(0, MATCH)
        self._settled = 0  # windows

    def add(self, peaks: Array, reached: int) -> tuple[Array, int]:
        """Takes peaks, and a start before which no more will come. Gives the same of matches."""
        peaks = self._best_of_each_window(np.concatenate([self._held, peaks]))
        are_rivals = (np.diff(peaks["template"]) == 0) & (np.diff(peaks["start"]) < self._window)
        rises = np.diff(peaks["score"]) > 0
        is_beaten = np.zeros(len(peaks), bool)
        is_beaten[:-1] |= are_rivals & rises
        is_beaten[1:] |= are_rivals & ~rises

        windows, settled = peaks["start"] // self._window, reached // self._window - 1
        is_due = (self._settled <= windows) & (windows < settled)
        self._held, self._settled = peaks[windows >= settled - 1], settled
        return peaks[is_due & ~is_beaten], settled * self._window

    def _best_of_each_window(self, peaks: Array) -> Array:
        """In order of template, and then of time."""
        windows = peaks["start"] // self._window
        order = np.lexsort((peaks["start"], -peaks["score"], windows, peaks["template"]))
        places = np.stack([windows, peaks["template"]])[:, order]
        return np.asarray(peaks[order[np.diff(places, prepend=-1).any(0)]])


class Merger:
    """Hands on several pickers' matches in order. Each picker may be on a thread of its own."""

    def __init__(self, pickers: int, on_matches: Callable[[Array], None]) -> None:
        self._reached = [0] * pickers
        self._waiting = np.empty(0, MATCH)
        self._on_matches = on_matches
        self._lock = threading.Lock()

    def add(self, picker: int, matches: Array, reached: int) -> None:
        with self._lock:
            self._reached[picker] = reached
            waiting = np.concatenate([self._waiting, matches])
            is_due = waiting["start"] < min(self._reached)
            self._waiting, due = waiting[~is_due], waiting[is_due]
            if len(due):
                self._on_matches(due[np.lexsort((due["template"], due["start"]))])
