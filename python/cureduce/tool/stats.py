# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce stats`: mean, deviation, power, peak and clipping."""

from argparse import Namespace
from typing import Any, TextIO

import numpy as np

from .. import block, clip_count, mean_stddev, min_max, power
from . import report
from .encoding import exact_float
from .endpoints import Columns
from .measurement import Measurement, measure
from .plots import Panel
from .recording import Recording


class _Statistics(Measurement):
    def __init__(self, recording: Recording, clip_level: float | None) -> None:
        self.recordings = [recording]
        self._encoding = recording.encoding
        self._low, self._high = (-clip_level, clip_level) if clip_level else self._encoding.rails
        self.dtype = self._encoding.dtype
        means = {"mean_i": "I", "mean_q": "Q"} if self._encoding.is_complex else {"mean_i": "mean"}
        self.panels = [
            Panel("Power\n(dB re 1 count²)", {"power_db": "power"}),
            Panel("Amplitude\n(counts)", {"stddev": "deviation", "peak": "peak"}),
            Panel("Mean\n(counts)", means),
            Panel("Clipped\n(fraction)", {"clipped_fraction": "clipped"}),
        ]

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        return [
            mean_stddev(window, out=exact_float(self._encoding.is_complex), **options),
            power(window, out="f64", **options),
            min_max(window, out="f64", indices=True, **options),
            clip_count(window, low=self._low, high=self._high, **options),
        ]

    def derive(self, ports: Columns) -> Columns:
        # A real signal may peak below zero. Complex samples give magnitudes, so never do.
        depth, height = -ports["min"], ports["max"]
        min_is_first = ports["min_index"] < ports["max_index"]
        peaks_low = (depth > height) | ((depth == height) & min_is_first)
        position = np.where(peaks_low, ports["min_index"], ports["max_index"])
        return {
            "mean": ports["mean"].astype(np.complex128),
            "stddev": ports["stddev"],
            "power": ports["power"],
            "power_db": 10 * np.log10(ports["power"]),
            "peak": np.where(peaks_low, depth, height),
            "peak_index": ports["start"] + position,
            "clipped": ports["count_clipped"],
            "clipped_fraction": ports["count_clipped"] / (ports["samples"] * self._encoding.parts),
        }

    def lines(self, total: report.Facts) -> report.Lines:
        mean = total["mean"] if self._encoding.is_complex else total["mean"].real
        # Floats have no rails of their own, and are often saved as counts far beyond ±1.
        looks_unscaled = self._high == 1 and total["peak"] > 2
        hint = "; --clip-level sets other levels" if looks_unscaled else ""
        return [
            ("mean", report.number(mean)),
            ("deviation", report.number(total["stddev"])),
            ("power", f"{report.number(total['power'])} ({total['power_db']:.2f} dB)"),
            ("peak", f"{report.number(total['peak'])} at sample {total['peak_index']}"),
            (
                "clipped",
                f"{total['clipped']} values ({100 * total['clipped_fraction']:.3g}%) "
                f"at or beyond {self._low:.12g} and {self._high:.12g}{hint}",
            ),
        ]

    def facts(self) -> report.Facts:
        return report.recording_facts(self.recordings[0]) | {"clip_levels": [self._low, self._high]}


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    measure(_Statistics(recordings[0], arguments.clip_level), arguments, out)
