# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce stats`: mean, deviation, power, peak and clipping."""

from argparse import Namespace
from typing import Any, TextIO

import numpy as np

from .. import block, clip_count, mean_stddev, min_max, power
from . import report
from .encoding import exact_float
from .endpoints import Columns
from .flowgraph import Flowgraph
from .histogram import Histogram
from .measurement import Measurement, measure
from .plots import Panel, power_unit
from .recording import Recording


class _Statistics(Measurement):
    def __init__(self, recording: Recording, clip_level: float | None, dbfs: bool) -> None:
        self.recordings, self.first = [recording], recording.first
        self._encoding = recording.encoding
        self._low, self._high = (-clip_level, clip_level) if clip_level else recording.rails
        self._full_scale = recording.full_scale if dbfs else None
        self._decibels = "dBFS" if dbfs else "dB"
        unit = "full scale" if dbfs else "counts"
        means = {"mean_i": "I", "mean_q": "Q"} if self._encoding.is_complex else {"mean_i": "mean"}
        self.panels = [
            Panel(f"Power\n({power_unit(dbfs)})", {"power_db": "power"}),
            Panel(f"Amplitude\n({unit})", {"stddev": "deviation", "peak": "peak"}),
            Panel(f"Mean\n({unit})", means),
            Panel("Clipped\n(fraction)", {"clipped_fraction": "clipped"}),
        ]

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        scaled: dict[str, Any] = options | {"full_scale": self._full_scale}
        return [
            mean_stddev(window, out=exact_float(self._encoding.is_complex), **scaled),
            power(window, out="f64", **scaled),
            min_max(window, out="f64", indices=True, **scaled),
            clip_count(window, low=self._low, high=self._high, **options),
        ]

    def derive(self, ports: Columns) -> Columns:
        # A real signal may peak below zero. Complex samples give magnitudes, so never do.
        depth, height = -ports["min"], ports["max"]
        min_is_first = ports["min_index"] < ports["max_index"]
        peaks_low = (depth > height) | ((depth == height) & min_is_first)
        position = np.where(peaks_low, ports["min_index"], ports["max_index"])
        peak = np.where(peaks_low, depth, height)
        return {
            "mean": ports["mean"].astype(np.complex128),
            "stddev": ports["stddev"],
            "power": ports["power"],
            "power_db": 10 * np.log10(ports["power"]),
            "peak": peak,
            "peak_index": ports["start"] + position,
            "clipped": ports["count_clipped"],
            "clipped_fraction": ports["count_clipped"] / (ports["samples"] * self._encoding.parts),
            "peak_to_average_db": 10 * np.log10(peak**2 / ports["power"]),
        }

    def lines(self, total: report.Facts) -> report.Lines:
        mean = total["mean"] if self._encoding.is_complex else total["mean"].real
        # Floats have no rails of their own, and are often saved as counts far beyond ±1.
        looks_unscaled = self._high == 1 and total["peak"] > 2
        hint = "; --clip-level sets other levels" if looks_unscaled else ""
        return [
            ("mean", report.number(mean)),
            ("deviation", report.number(total["stddev"])),
            (
                "power",
                f"{report.number(total['power'])} ({total['power_db']:.2f} {self._decibels})",
            ),
            ("peak", f"{report.number(total['peak'])} at sample {total['peak_index']}"),
            ("peak to average", f"{total['peak_to_average_db']:.2f} dB"),
            (
                "clipped",
                f"{total['clipped']} values ({100 * total['clipped_fraction']:.3g}%) "
                f"at or beyond {self._low:.12g} and {self._high:.12g}{hint}",
            ),
        ]

    def facts(self) -> report.Facts:
        levels = {"clip_levels": [self._low, self._high], "full_scale": self._full_scale}
        return report.recording_facts(self.recordings[0]) | levels


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    (recording,) = recordings
    graph = Flowgraph(recordings, recording.encoding.dtype, arguments.backend, arguments.device)
    histogram = Histogram(graph, recording, arguments) if arguments.histogram else None
    measure(_Statistics(recording, arguments.clip_level, arguments.dbfs), graph, arguments, out)
    if histogram:
        histogram.draw()
