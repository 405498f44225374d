# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce spectrum`: the mean, max and min power in each frequency bin."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

import numpy as np

from . import report
from .endpoints import Columns
from .flowgraph import MAX_WINDOW, Flowgraph, Run
from .messages import ToolError, hertz, warn_of_nan
from .plots import Plot
from .recording import Recording
from .spectrogram_file import SpectrogramFile
from .spectrometer import POWERS, Spectrometer
from .waterfall import Waterfall


def _columns(meter: Spectrometer, curves: Columns) -> Columns:
    return {f"{name}_db" if name in POWERS else name: curves[name] for name in meter.curves}


def _rows(meter: Spectrometer, ports: Columns, with_curves: bool) -> Columns:
    frequencies, rate = meter.frequencies, meter.recording.sample_rate
    start, curves = meter.recording.first + ports["start"] * meter.step, meter.in_band(ports)
    rows = {
        "start": start,
        **({"time": start / rate} if rate else {}),
        "samples": ports["samples"] * meter.step,
        "frames": ports["samples"],
        "peak_frequency": frequencies[curves[meter.leading].argmax(axis=1)],
        "peak_db": curves[meter.leading].max(axis=1),
    }
    axis = {"low_frequency": frequencies[0], "frequency_step": (rate or 1) / meter.size}
    if with_curves:
        rows |= {name: np.full(len(start), value) for name, value in axis.items()}
        rows |= _columns(meter, curves)
    return rows


def _strongest(meter: Spectrometer, curves: Columns) -> str:
    levels = curves[meter.leading]
    frequency = meter.frequencies[levels.argmax()]
    place = hertz(frequency) if meter.recording.sample_rate else f"{frequency:.6g} cycles a sample"
    return f"{levels.max():.2f} {meter.unit} at {place}"


def _detail(meter: Spectrometer, frames: int) -> str:
    words = f"{frames:,} × {meter.size:,}-point FFT, {meter.settings['taper']} taper"
    if (taps := meter.settings["taps_per_bin"]) > 1:
        words += f", {taps} taps a bin"
    return words + f", {meter.settings['overlap']:.0%} overlap" * bool(meter.settings["overlap"])


def _facts(meter: Spectrometer, finished: Run) -> report.Facts:
    sizes = {"fft_size": meter.size, "frames": meter.frames_in(finished.samples)}
    facts = report.recording_facts(meter.recording) | sizes | meter.settings
    return facts | report.run_facts(finished)


def _write_total(
    meter: Spectrometer, curves: Columns, facts: report.Facts, style: str, out: TextIO
) -> None:
    columns = {"frequency": meter.frequencies} | _columns(meter, curves)
    if style == "csv":
        report.RowWriter(out, "csv").write(columns)
    else:
        listed = {name: column.tolist() for name, column in columns.items()}
        report.write_json(out, facts | listed, style)


def _npy_line(meter: Spectrometer, path: Path, shape: tuple[int, ...], frames: int) -> str:
    ends = f"{meter.frequencies[0]:.10g} to {meter.frequencies[-1]:.10g}"
    unit = "Hz" if meter.recording.sample_rate else "cycles a sample"
    return (
        f"{path}: {', '.join(meter.pictured)} in {shape[-2]:,} rows of {frames * meter.step:,} "
        f"samples, by {shape[-1]:,} bins from {ends} {unit}"
    )


def _has_nan(curves: Columns) -> bool:
    """A NaN reaches every bin. A last row of one frame has no kurtosis, whatever its samples."""
    return any(np.isnan(curves[name][..., 0]).any() for name in POWERS if name in curves)


def _prepare(recording: Recording, arguments: Namespace) -> Spectrometer:
    meter = Spectrometer(recording, arguments)
    if recording.samples is not None:
        meter.frames_in(recording.samples)
    if arguments.levels and not arguments.levels[0] < arguments.levels[1]:
        raise ToolError("--levels takes the lower level first")
    others = arguments.plot, arguments.waterfall, arguments.window, arguments.npy
    if arguments.style == "table" and not any(others):
        arguments.plot = Path(f"{recording.files[0].stem}.spectrum.png")
    return meter


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    (recording,) = recordings
    meter, is_table = _prepare(recording, arguments), arguments.style == "table"
    plot, picture = (
        Plot(path, recordings) if path else None for path in (arguments.plot, arguments.waterfall)
    )
    bins = len(meter.frequencies)
    saved = arguments.npy and SpectrogramFile(arguments.npy, recording, len(meter.pictured), bins)
    # A file takes the place of the table of windows, but not of output meant for a program.
    lists_windows = arguments.window and not (is_table and (plot or picture or saved))
    frames = meter.frames_for(arguments.window) if arguments.window else meter.waterfall_frames()
    writer = report.RowWriter(out, arguments.style)
    waterfalls = {name: Waterfall(bins) for name in meter.pictured if picture}
    saw_nan = False

    def on_rows(ports: Columns) -> None:
        nonlocal saw_nan
        curves = meter.in_band(ports)
        saw_nan |= _has_nan(curves)
        if lists_windows:
            writer.write(_rows(meter, ports, with_curves=not is_table))
        for name, waterfall in waterfalls.items():
            waterfall.add(curves[name])
        if saved:
            saved.add([curves[name] for name in meter.pictured])

    graph = Flowgraph(recordings, meter.dtype, arguments.backend, arguments.device)
    if lists_windows or picture or saved:
        graph.add_windows(
            meter.make_blocks if lists_windows else meter.make_pictured, frames, on_rows
        )
    # The whole file's spectrum takes every FFT again, which --npy alone need not wait for.
    needs_total = plot or (picture and is_table) or not (lists_windows or (saved and is_table))
    total = graph.add_total(meter.make_blocks, MAX_WINDOW // meter.size) if needs_total else None
    with saved.written() if saved else nullcontext():
        finished = graph.run(show_progress=not (lists_windows and out.isatty()))
        detail = _detail(meter, meter.frames_in(finished.samples))

    curves = meter.in_band(total()) if total else {}
    if saw_nan or _has_nan(curves):
        warn_of_nan()
    scale = meter.label, arguments.levels
    if picture:
        picture.draw_waterfalls(waterfalls, meter.frequencies, frames * meter.step, *scale, detail)
    if plot:
        drawn = {name: curves[name] for name in meter.curves}
        plot.draw_spectrum(drawn, meter.frequencies, *scale, detail)
    if lists_windows:
        sizes = {"window": frames * meter.step, "frequency": meter.frequencies.tolist()}
        writer.finish(_facts(meter, finished) | sizes)
    elif not is_table:
        row = {"window": frames * meter.step} if saved else {}
        _write_total(meter, curves, _facts(meter, finished) | row, arguments.style, out)
    else:
        lines = [
            ("spectrum", detail),
            *([("strongest", _strongest(meter, curves))] if total else []),
        ]
        lines += report.picture_lines(arguments)
        lines += [("npy", _npy_line(meter, arguments.npy, saved.shape, frames))] if saved else []
        report.write_summary(out, recordings, finished, lines)
