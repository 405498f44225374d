# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce stats --histogram`: how often each I and Q value occurs."""

from argparse import Namespace
from typing import Any

import numpy as np

from .. import block, histogram
from .flowgraph import Flowgraph
from .plots import Plot
from .recording import Recording

_MOST_BITS = 16  # the block's limit
_MOST_BARS = 512
_HEADROOM = 64  # over the first floats, which are all that is known of their scale


def _range(recording: Recording) -> tuple[float, float]:
    low, high = recording.rails
    if recording.converter_bits:
        return low - recording.step / 2, high + recording.step / 2
    first = next(recording.read("fc64")).view(np.float64)
    peak = np.abs(first[np.isfinite(first)]).max(initial=0)
    reach = float(np.clip(_HEADROOM * peak, 1e-30, 1e100)) if peak else high
    return -reach, reach


class Histogram:
    def __init__(self, graph: Flowgraph, recording: Recording, arguments: Namespace) -> None:
        self._plot = Plot(arguments.histogram, [recording])
        self._full_scale = recording.full_scale if arguments.dbfs else None
        self._rails = recording.rails if recording.converter_bits else ()
        bins = 2 ** min(recording.converter_bits or _MOST_BITS, _MOST_BITS)
        low, high = _range(recording)
        self._edges = np.linspace(low, high, bins + 1)

        def make_blocks(window: int, options: dict[str, Any]) -> list[block]:
            return [histogram(window, bins=bins, low=low, high=high, **options)]

        self._total = graph.add_total(make_blocks)

    def draw(self) -> None:
        """Only the bins from the first value to the last, joined to a number that can be seen."""
        counts = self._total()["counts"]
        used = np.flatnonzero(counts) if counts.any() else np.zeros(1, int)
        first, end = used[0], used[-1] + 1
        starts = np.arange(first, end, -(-(end - first) // _MOST_BARS))
        bars, edges = np.add.reduceat(counts[:end], starts), self._edges[[*starts, end]]
        rails = [rail for rail in self._rails if edges[0] <= rail <= edges[-1]]
        self._plot.draw_histogram(bars, edges, rails, self._full_scale)
