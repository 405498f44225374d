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
_EXACT_COPY = 0.99999  # the least that one scores, in single precision


class PeakPicker:
    """Keeps the peaks that reach a threshold, unless a better one is less than a window away.

    A match near a window's edge also gives the next window a high peak.
    """

    def __init__(self, templates: list[int], window: int, threshold: float) -> None:
        self._templates, self._window = templates, window
        self._threshold = min(threshold, _EXACT_COPY)
        self._nothing = np.zeros((1, len(templates)), MATCH)
        self._nothing["score"] = -1
        self._held = np.concatenate([self._nothing] * 2)  # the last decided row, and the next
        self.saw_nan = False

    def add(self, ports: Columns) -> tuple[Array, int]:
        """The matches that these results settle, and a start before which no more will come."""
        rows = np.empty((len(ports["start"]), len(self._templates)), MATCH)
        rows["start"] = ports["start"][:, None] + ports["index"].reshape(rows.shape)
        rows["template"] = self._templates
        for field, port in (("score", "peak"), ("frequency", "frequency"), ("phase", "phase")):
            rows[field] = ports[port].reshape(rows.shape)
        self.saw_nan |= bool(np.isnan(rows["score"]).any())
        return self._decide(rows), int(ports["start"][-1])

    def finish(self) -> tuple[Array, int]:
        return self._decide(self._nothing), END

    def _decide(self, added: Array) -> Array:
        rows = np.concatenate([self._held, added])
        self._held = rows[-2:]
        before, own, after = rows[:-2], rows[1:-1], rows[2:]
        beaten = (own["start"] - before["start"] < self._window) & (before["score"] >= own["score"])
        beaten |= (after["start"] - own["start"] < self._window) & (after["score"] > own["score"])
        return np.asarray(own[(own["score"] >= self._threshold) & ~beaten])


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
