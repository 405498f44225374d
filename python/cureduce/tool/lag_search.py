# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds how much later B hears what A does, in each window of A.

Both recordings get zeros before and after them, so that every lag uses all the samples that
overlap there.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import lag_peak
from .encoding import Array
from .flowgraph import Run
from .messages import ToolError, hertz, warn_of_nan
from .progress import Progress
from .recording import Recording
from .streams import Stream

# The block's limits, and its segments for each Doppler row.
MOST_DELAY, _MOST_CELLS, _LONGEST_WHOLE_WINDOW, _SEGMENTS_A_ROW = 2**20, 2**24, 2**24, 8
_MARGIN = 2048  # further lags, which give a peak at the end of the search its surroundings
_PIECE, _CELLS_A_PUSH = 2**17, 2**22
# A lag with less of A's energy than this share is noisier, and must not win by that.
_LEAST_SHARE = 0.5


@dataclass(frozen=True)
class Peak:
    start: int
    samples: int
    is_match: bool
    delay: float
    doppler: float  # cycles a sample
    cell: complex
    cells: Array  # the map, as Doppler rows by the lags that were searched


def require_comparable(recordings: list[Recording]) -> None:
    for each in recordings:
        if each.samples is None:
            raise ToolError(f"{each.name}: finding a delay needs its length; save it to a file")
    a, b = recordings
    if a.sample_rate and b.sample_rate and a.sample_rate != b.sample_rate:
        raise ToolError(
            f"the sample rates differ: {a.name} has {hertz(a.sample_rate, 'S/s')} and {b.name} has "
            f"{hertz(b.sample_rate, 'S/s')}; resample one, or give --sample-rate if a file is wrong"
        )


def _padded(recording: Recording, dtype: str, zeros: int, end: int, step: int) -> Iterator[Array]:
    """So many zeros, the samples up to `end`, and zeros for ever, in pieces of `step`."""
    number = np.complex64 if dtype == "fc32" else np.float32
    pending: Array = np.zeros(zeros, number)
    for piece in recording.read(dtype):
        pending = np.concatenate([pending, piece[:end].view(number).ravel()])
        whole = len(pending) - len(pending) % step
        yield from pending[:whole].reshape(-1, step)
        pending = pending[whole:]
        if (end := end - len(piece)) < 0:
            break
    yield np.pad(pending, (0, step - len(pending)))
    while True:
        yield np.zeros(step, number)


class _RunningEnergy:
    """A stream's energy before each of some samples."""

    def __init__(self, places: Array, first: int) -> None:
        self._places = np.unique(places)
        self._energies = np.zeros(len(self._places))
        self._reached, self._total = first, 0.0

    def add(self, piece: Array) -> None:
        powers = np.nan_to_num(abs(piece), posinf=0).astype(np.float64) ** 2
        sums = self._total + np.cumsum(powers)
        bounds = self._reached, self._reached + len(piece)
        own = slice(*np.searchsorted(self._places, bounds, "right"))
        self._energies[own] = sums[self._places[own] - self._reached - 1]
        self._reached, self._total = bounds[1], sums[-1]

    def before(self, samples: Array) -> Array:
        return self._energies[np.searchsorted(self._places, samples)]


class LagSearch:
    def __init__(
        self,
        recordings: list[Recording],
        window: int | None = None,
        max_delay: int | None = None,
        max_doppler: float = 0,
        clutter: tuple[int, int] | None = None,
    ) -> None:
        """With no `window` there is one result. `max_doppler` is in cycles a sample."""
        require_comparable(recordings)
        self._recordings, self._clutter = recordings, clutter
        a_samples, self._b_samples = (each.samples or 0 for each in recordings)
        shorter = min(a_samples, self._b_samples)
        usual = min(shorter // (4 if clutter else 2), MOST_DELAY)
        self.max_delay = usual if max_delay is None else max_delay
        if self.max_delay > MOST_DELAY:
            raise ToolError(f"--max-delay is {self.max_delay:,} samples, and the limit is 2^20")
        self.max_delay = min(self.max_delay, max(a_samples, self._b_samples) - 1)
        self._reach = min(self.max_delay + min(_MARGIN, shorter // 8), MOST_DELAY)

        # The fit of clutter would take the zeros for signal, so with it they are never read.
        low, high = clutter or (0, 0)
        self._before, self._after = self._reach + max(high, 0), self._reach + max(-low, 0)
        self._first = self._before if clutter else 0
        self._end = (
            shorter - self._after if clutter else min(a_samples, self._b_samples + self.max_delay)
        )
        if self._end - self._first < (window if clutter and window else 1):
            raise ToolError(
                f"with --clutter, the {shorter:,} samples leave no window between the delays; "
                "give a smaller --max-delay"
            )
        self._choose_window(window, max_doppler)
        self._lags = np.arange(-self._reach, self._reach + 1)

    def run(self, backend: str, device: int, on_peak: Callable[[Peak], None], shows: bool) -> Run:
        """`shows` asks for a line of progress."""
        dtype = "fc32" if any(each.encoding.is_complex for each in self._recordings) else "f32"
        cells = (2 * self.dopplers + 1) * len(self._lags)
        options: dict[str, Any] = {"dtype": dtype, "backend": backend, "device": device}
        options |= {"window": self.window, "lags": self._reach, "clutter": self._clutter}
        options |= {"dopplers": self.dopplers, "outputs": ["map"]}
        stream = Stream("cross_correlate", options, np.empty((0, cells), np.complex64))

        zeros, step = (
            self._before - self._first,
            min(_PIECE, self.window * max(_CELLS_A_PUSH // cells, 1)),
        )
        a, b = self._recordings
        pieces = zip(
            _padded(a, dtype, zeros, self._end + self._after * bool(self._clutter), step),
            _padded(b, dtype, zeros, self._b_samples, step),
            strict=True,
        )
        starts = range(self._first, self._first + self._windows * self.window, self.window)
        energy = _RunningEnergy(self._edge_places(), -zeros)
        needed, waiting = zeros + starts.stop + self._after, iter(starts)
        progress, started, saw_nan = Progress(needed, False, shows), time.perf_counter(), False
        try:
            for fed, pair in zip(range(0, needed, step), pieces, strict=False):
                energy.add(pair[0])
                for each in stream.push([piece[: needed - fed] for piece in pair]):
                    peak = self._peak_of(each.reshape(-1, len(self._lags)), next(waiting), energy)
                    saw_nan |= bool(np.isnan(peak.cell))
                    on_peak(peak)
                progress.show(fed, time.perf_counter() - started)
        finally:
            progress.clear()
        if saw_nan:
            warn_of_nan("nothing matches")
        samples = min(starts.stop, self._end) - self._first
        return stream.summary(samples, time.perf_counter() - started)

    def _choose_window(self, given: int | None, max_doppler: float) -> None:
        span = self._end - self._first
        self.window = min(given or span, span)
        # One more row gives the outermost shift a neighbour.
        self.dopplers = math.ceil(max_doppler * self.window) + 1 if max_doppler else 0
        if (self.dopplers or self._clutter) and self.window > _LONGEST_WHOLE_WINDOW:
            raise ToolError(
                f"--max-doppler and --clutter take up to 2^24 samples at once, and not "
                f"{self.window:,}; give a shorter --window"
            )
        if (2 * self.dopplers + 1) * (2 * self._reach + 1) > _MOST_CELLS:
            raise ToolError(
                f"{2 * self.dopplers + 1:,} Doppler rows times {2 * self._reach + 1:,} lags is "
                "more than 2^24; give a smaller --max-delay, --max-doppler or --window"
            )
        if segments := _SEGMENTS_A_ROW * self.dopplers:
            if segments > self.window:
                raise ToolError("--max-doppler must be well under an eighth of the sample rate")
            if not (self.window % np.arange(segments, 8 * segments + 1) == 0).any():
                self.window -= self.window % segments
        is_whole = given is None or given >= span
        self._windows = (
            1 if is_whole else (span if self._clutter else span + self.window - 1) // self.window
        )

    def _edge_places(self) -> Array:
        """Where A's overlap with B starts and ends at each lag, and the windows around those."""
        places = np.concatenate([-self._lags, self._b_samples - self._lags])
        starts = np.unique((places - self._first) // self.window) * self.window + self._first
        return np.concatenate([places, starts, starts + self.window])

    def _shares(self, start: int, energy: _RunningEnergy) -> Array:
        """At each lag, the share of the window's energy that meets B and not its zeros."""
        end = start + self.window
        if self._reach <= start and end + self._reach <= self._b_samples:
            return np.ones(len(self._lags))
        first, last = (
            energy.before(np.clip(edge - self._lags, start, end)) for edge in (0, self._b_samples)
        )
        (whole,) = np.diff(energy.before(np.array([start, end])))
        return np.asarray(np.maximum((last - first) / (whole or 1), 1e-9))

    def _peak_of(self, cells: Array, start: int, energy: _RunningEnergy) -> Peak:
        shares = self._shares(start, energy)
        margin = self._reach - self.max_delay
        searched = slice(margin, len(self._lags) - margin)
        weights = np.maximum(shares, _LEAST_SHARE * shares[searched].max()) ** -0.5
        cells = cells * weights.astype(np.float32)
        sizes = abs(cells[:, searched])
        row, lag = divmod(int(sizes.argmax()), sizes.shape[1])
        lag += margin
        is_match = sizes.max() > 0 and lag_peak.stands_out(cells[row], lag, sizes.size)
        return Peak(
            start,
            min(self.window, self._end - start),
            bool(is_match),
            lag_peak.between_lags(cells[row], lag) - self._reach if is_match else math.nan,
            (lag_peak.between_rows(cells[:, lag], row) - self.dopplers) / self.window
            if is_match
            else math.nan,
            complex(cells[row, lag] / weights[lag] / math.sqrt(shares[lag])),
            cells[:, searched],
        )
