# SPDX-License-Identifier: GPL-3.0-or-later
"""What `stats` and `compare` share: results for the whole input or for each window, and a plot."""

from abc import ABC, abstractmethod
from argparse import Namespace
from typing import Any, TextIO

import numpy as np

from .. import block
from . import report
from .endpoints import Columns
from .flowgraph import Flowgraph, Run
from .messages import warn_of_nan
from .plots import Envelope, Panel, Plot
from .recording import Recording

_PLOT_POINTS = 1000  # about one for each pixel
_PIPE_PLOT_WINDOW = 16384  # a pipe's length is unknown; this is 8 ms of an RTL-SDR


class Measurement(ABC):
    """A set of blocks, and how their outputs are shown."""

    recordings: list[Recording]
    panels: list[Panel]
    first: int  # the sample at which it starts

    @abstractmethod
    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        """The blocks, whose outputs must be 64 bits wide and have distinct names."""

    @abstractmethod
    def derive(self, ports: Columns) -> Columns:
        """The reported columns, from the blocks' outputs and the columns `start` and `samples`."""

    @abstractmethod
    def lines(self, total: report.Facts) -> report.Lines:
        """The columns of the whole input, in words."""

    @abstractmethod
    def facts(self) -> report.Facts:
        """What JSON output says about the inputs and settings."""


def _columns(measurement: Measurement, ports: Columns) -> Columns:
    ports = ports | {"start": ports["start"] + measurement.first}
    columns = {"start": ports["start"]}
    if rate := measurement.recordings[0].sample_rate:
        columns["time"] = ports["start"] / rate
    with np.errstate(all="ignore"):  # silence is -inf dB
        return {**columns, "samples": ports["samples"], **measurement.derive(ports)}


def _plot_window(recordings: list[Recording]) -> int:
    lengths = [each.samples for each in recordings if each.samples is not None]
    return max(-(-min(lengths) // _PLOT_POINTS), 2) if lengths else _PIPE_PLOT_WINDOW


def _write_total(
    measurement: Measurement, ports: dict[str, Any], run: Run, arguments: Namespace, out: TextIO
) -> None:
    ports = {**ports, "start": 0, "samples": run.samples}
    columns = _columns(measurement, {name: np.array([value]) for name, value in ports.items()})
    total = {name: column.item() for name, column in columns.items()}
    if run.samples > 1 and any(np.isnan(value).any() for value in ports.values()):
        warn_of_nan()
    if arguments.style == "csv":
        report.RowWriter(out, "csv").write(columns)
    elif arguments.style != "table":
        results = {name: value for name, value in total.items() if name not in ("start", "time")}
        report.write_json(
            out, measurement.facts() | results | report.run_facts(run), arguments.style
        )
    else:
        plotted = report.picture_lines(arguments)
        report.write_summary(out, measurement.recordings, run, measurement.lines(total) + plotted)


def measure(measurement: Measurement, graph: Flowgraph, arguments: Namespace, out: TextIO) -> Run:
    """Adds the measurement to whatever else `graph` holds, and runs it."""
    recordings = measurement.recordings
    plot = Plot(arguments.plot, recordings) if arguments.plot else None
    # A plot takes the place of the table of windows, but not of output meant for a program.
    lists_windows = arguments.window and (plot is None or arguments.style != "table")
    window = arguments.window or _plot_window(recordings)
    writer = report.RowWriter(out, arguments.style)
    envelope = Envelope()

    def on_rows(ports: Columns) -> None:
        columns = _columns(measurement, ports)
        if lists_windows:
            writer.write(columns)
        if plot:
            envelope.add(report.flattened(columns))

    if lists_windows or plot:
        graph.add_windows(measurement.make_blocks, window, on_rows)
    total = None if lists_windows else graph.add_total(measurement.make_blocks)
    run = graph.run(show_progress=not (lists_windows and out.isatty()))
    if plot and run.samples:
        plot.draw_windows(envelope, measurement.panels, window)
    if total:
        _write_total(measurement, total(), run, arguments, out)
    else:
        writer.finish({**measurement.facts(), "window": window, **report.run_facts(run)})
    return run
