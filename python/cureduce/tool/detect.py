# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce detect`: what is in a recording, with no template."""

import math
from argparse import Namespace
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from . import report
from .annotations import Annotations
from .detector import Detector
from .duration import Duration, in_samples
from .endpoints import Columns
from .flowgraph import Run
from .messages import ToolError, hertz, warn
from .plots import Plot, power_unit
from .recording import Recording
from .spectrometer import frequencies_of, in_hertz

_LEAST_SIZE, _MOST_SIZE = 64, 1024  # of a frame, unless the user says
# The block's default and its limits.
_HISTORY, _MOST_HISTORY_CELLS, _MOST_ROW_POINTS = 1024, 2**26, 2**23
_MOST_PLOTTED = 5000
_MOST_SPECTRA = 4096  # several for each of a waterfall's rows, which shows their greatest


@dataclass(frozen=True)
class _Resolution:
    size: int
    frames: int  # in a row

    @property
    def step(self) -> int:
        return self.size - round(self.size / 2)

    @property
    def row_samples(self) -> int:
        return self.frames * self.step

    def require_a_row(self, recording: Recording, samples: int) -> None:
        if samples < (needed := self.row_samples + self.size - self.step):
            raise ToolError(
                f"{recording.name}: its {samples:,} samples do not fill one row of {needed:,}; "
                "give a smaller --fft-size or --window"
            )


def _resolution(
    recording: Recording, size: int | None, window: int | Duration | None
) -> _Resolution:
    """By default a short recording's spectrogram has a few times as many rows as bins."""
    fitting = 2 ** round(math.log2(recording.samples or 2**62) / 2 - 1)
    usual = size or min(max(fitting, _LEAST_SIZE), _MOST_SIZE)
    if window is None:
        return _Resolution(usual, 4 if usual >= 512 else 2)
    # No row can be so few samples, so they are frames, as they are for the block.
    if isinstance(window, int) and window < (size or _LEAST_SIZE) // 2:
        chosen = _Resolution(usual, window)
    else:
        samples = in_samples(window, recording)
        frame = _Resolution(size or min(usual, max(2 ** int(math.log2(samples)), 16)), 1)
        chosen = _Resolution(frame.size, round(samples / frame.step))
    most = _MOST_ROW_POINTS // chosen.size
    if not 1 <= chosen.frames <= most:
        raise ToolError(
            f"--window is {chosen.frames:,} frames of {chosen.size:,} samples, "
            f"and a row has 1 to {most:,}"
        )
    return chosen


def _columns(recording: Recording, boxes: Columns) -> Columns:
    columns = {"start": boxes["offset"], "samples": boxes["count"]}
    if rate := recording.sample_rate:
        columns |= {"time": boxes["offset"] / rate, "duration": boxes["count"] / rate}
    for edge in ("low", "high"):
        columns[f"{edge}_frequency"] = in_hertz(recording, boxes[edge]).round(3 if rate else 9)
    with np.errstate(divide="ignore"):
        return columns | {"snr_db": boxes["snr_db"], "power_db": 10 * np.log10(boxes["power"])}


class _Listing:
    """Writes boxes as they end, and keeps the strongest for a plot."""

    def __init__(self, recording: Recording, arguments: Namespace, out: TextIO) -> None:
        self._recording, self._is_table = recording, arguments.style == "table"
        self.writer = report.RowWriter(out, arguments.style, "detections")
        self._is_plotted = bool(arguments.plot)
        self.strongest: Columns = {}
        self.count = 0

    def add(self, boxes: Columns) -> None:
        columns = _columns(self._recording, boxes)
        self.count += len(boxes["offset"])
        if self.count or not self._is_table:
            self.writer.write(columns)
        if not self._is_plotted:
            return
        both = {name: np.append(self.strongest.get(name, []), columns[name]) for name in columns}
        kept = np.argsort(-both["snr_db"], kind="stable")[:_MOST_PLOTTED]
        self.strongest = {name: column[kept] for name, column in both.items()}

    @property
    def words(self) -> str:
        return f"{self.count:,} detection{'s' * (self.count != 1)}"


def _detail(recording: Recording, grid: _Resolution) -> str:
    words = f"{grid.size:,}-point FFT, rows of {grid.frames:,} frames"
    if rate := recording.sample_rate:
        return (
            f"{words}: {hertz(float(f'{rate / grid.size:.3g}'))} by {grid.row_samples / rate:.3g} s"
        )
    return f"{words}: {grid.row_samples:,} samples"


def _search(
    recording: Recording, grid: _Resolution, hold: int, arguments: Namespace, out: TextIO
) -> tuple[_Listing, Run]:
    plot = Plot(arguments.plot, [recording]) if arguments.plot else None
    shared = {"fft_size": grid.size, "backend": arguments.backend, "device": arguments.device}
    history = min(_HISTORY, _MOST_HISTORY_CELLS // grid.size)
    own = {"window": grid.frames, "history": history, "hold": hold, "min_snr_db": arguments.min_snr}
    detector, listing = Detector(recording, shared, own), _Listing(recording, arguments, out)
    with ExitStack() as stack:
        notes = None
        if arguments.annotate:
            notes = stack.enter_context(
                closing(Annotations(recording.whole or recording, arguments))
            )
        frames = max(grid.frames, (recording.samples or 0) // grid.step // _MOST_SPECTRA)
        if plot:
            detector.add_waterfall(frames)

        def on_boxes(boxes: Columns) -> None:
            boxes["offset"] = boxes["offset"] + recording.first
            if notes:
                notes.add(boxes)
            listing.add(boxes)

        finished = detector.run(on_boxes, show_progress=not out.isatty())
        grid.require_a_row(recording, finished.samples)
        if notes:
            notes.save()
    if detector.forced_out:
        warn(f"{detector.forced_out:,} weak boxes are left out, since there were too many at once")
    if plot:
        shown = len(listing.strongest["start"])
        drawn = f", of which the strongest {shown:,}" * (shown < listing.count)
        plot.draw_waterfalls(
            {"mean": detector.waterfall},
            frequencies_of(recording, grid.size),
            frames * grid.step,
            f"Power in a bin ({power_unit(False)})",
            None,
            f"{listing.words}{drawn}; {_detail(recording, grid)}",
            listing.strongest,
        )
    return listing, finished


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    (recording,) = recordings
    recording.find_size()  # so that a compressed file gets the same resolution
    grid = _resolution(recording, arguments.fft_size, arguments.window)
    if recording.samples is not None:
        grid.require_a_row(recording, recording.samples)
    hold = in_samples(arguments.hold, recording)
    listing, finished = _search(recording, grid, hold, arguments, out)
    if arguments.style == "table":
        lines = [("resolution", _detail(recording, grid)), ("found", listing.words)]
        lines += report.picture_lines(arguments)
        lines += [("annotations", str(arguments.annotate))] * bool(arguments.annotate)
        out.write("\n" * bool(listing.count))
        report.write_summary(out, recordings, finished, lines)
        return
    sizes = {"fft_size": grid.size, "window": grid.row_samples, "frames": grid.frames}
    settings = sizes | {"hold": hold, "min_snr_db": arguments.min_snr}
    listing.writer.finish(report.recording_facts(recording) | settings | report.run_facts(finished))
