# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce spectrum`: the mean, max and min power in each frequency bin."""

from argparse import Namespace
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from .. import block, spectrum
from . import report
from .encoding import Array
from .endpoints import Columns
from .flowgraph import MAX_WINDOW, Flowgraph, Run
from .messages import ToolError, hertz, warn
from .plots import Plot, power_unit
from .recording import Recording
from .waterfall import MOST_ROWS, Waterfall

FRAME_TYPES = ("cu8", "sc8", "sc16", "fc32", "s8", "s16", "f32")
_UNSIZED_WATERFALL_FRAMES = 16  # in each spectrum, where the length is unknown


def in_hertz(recording: Recording, cycles: Array) -> Array:
    """Frequencies stay in cycles a sample if the rate is unknown."""
    rate = recording.sample_rate
    return (recording.frequency or 0) + cycles * rate if rate else cycles


def frequencies_of(recording: Recording, size: int) -> Array:
    bins = np.arange(size) - size // 2 if recording.encoding.is_complex else np.arange(size // 2)
    return in_hertz(recording, bins / size)


class _Spectrometer:
    """The block's settings, and what follows from them."""

    def __init__(self, recording: Recording, arguments: Namespace) -> None:
        self.recording = recording
        self.size: int = arguments.fft_size
        names = "taper", "overlap", "taps_per_bin", "scaling"
        self.settings = {name: getattr(arguments, name) for name in names}
        self.settings["full_scale"] = recording.full_scale if arguments.dbfs else None
        self._kurtosis: bool = arguments.kurtosis
        self._is_density: bool = arguments.scaling == "density"
        if self._is_density and recording.sample_rate is None:
            raise ToolError(f"--scaling density needs --sample-rate, which {recording.name} lacks")
        self.step: int = self.size - round(arguments.overlap * self.size)
        if not 0 <= arguments.overlap < 1 or self.step < 1:
            raise ToolError(f"--overlap {arguments.overlap:g} is not from 0 to a sample below 1")
        self._span: int = self.size * int(arguments.taps_per_bin)

    @property
    def dtype(self) -> str:
        return self.recording.encoding.single_dtype(FRAME_TYPES)

    @property
    def frequencies(self) -> Array:
        return frequencies_of(self.recording, self.size)

    @property
    def unit(self) -> str:
        return ("dBFS" if self.settings["full_scale"] else "dB") + "/Hz" * self._is_density

    @property
    def label(self) -> str:
        per = "per hertz" if self._is_density else "in a bin"
        return f"Power {per} ({power_unit(bool(self.settings['full_scale']))})"

    def frames_in(self, samples: int) -> int:
        if samples < self._span:
            raise ToolError(
                f"{self.recording.name}: its {samples:,} samples do not fill one FFT of "
                f"{self._span:,}; give a smaller --fft-size"
            )
        return (samples - self._span) // self.step + 1

    def frames_for(self, window: int) -> int:
        """A window of samples, to the nearest whole frame."""
        frames, least = round(window / self.step), 1 + self._kurtosis
        if frames < least:
            raise ToolError(
                f"--window is {window:,} samples, and a spectrum needs {least * self.step:,}; "
                "give a longer one, or a smaller --fft-size"
            )
        return frames

    def waterfall_frames(self) -> int:
        samples = self.recording.samples
        frames = -(-self.frames_in(samples) // MOST_ROWS) if samples else _UNSIZED_WATERFALL_FRAMES
        return max(frames, 1 + self._kurtosis)

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        # A rate also paces a block, so only a density gets one, with buffers that suit a file.
        density = {"sample_rate": self.recording.sample_rate, "batch_bytes": 4 << 20}
        options = options | self.settings | (density if self._is_density else {})
        return [spectrum(self.size, window, kurtosis=self._kurtosis, db=True, out="f64", **options)]


def _curves(ports: dict[str, Any]) -> Columns:
    curves = {f"{name}_db": np.asarray(ports[name]) for name in ("mean", "max", "min")}
    return curves | ({"kurtosis": ports["kurtosis"]} if "kurtosis" in ports else {})


def _rows(meter: _Spectrometer, ports: Columns, with_curves: bool) -> Columns:
    frequencies, rate = meter.frequencies, meter.recording.sample_rate
    start = ports["start"] * meter.step
    rows = {
        "start": start,
        **({"time": start / rate} if rate else {}),
        "samples": ports["samples"] * meter.step,
        "frames": ports["samples"],
        "peak_frequency": frequencies[ports["mean"].argmax(axis=1)],
        "peak_db": ports["mean"].max(axis=1),
    }
    axis = {"low_frequency": frequencies[0], "frequency_step": (rate or 1) / meter.size}
    if with_curves:
        rows |= {name: np.full(len(start), value) for name, value in axis.items()} | _curves(ports)
    return rows


def _strongest(meter: _Spectrometer, columns: Columns) -> str:
    index = np.argmax(columns["mean_db"])
    frequency = columns["frequency"][index]
    place = hertz(frequency) if meter.recording.sample_rate else f"{frequency:.6g} cycles a sample"
    return f"{columns['mean_db'][index]:.2f} {meter.unit} at {place}"


def _detail(meter: _Spectrometer, frames: int) -> str:
    words = f"{frames:,} × {meter.size:,}-point FFT, {meter.settings['taper']} taper"
    if (taps := meter.settings["taps_per_bin"]) > 1:
        words += f", {taps} taps a bin"
    return words + f", {meter.settings['overlap']:.0%} overlap" * bool(meter.settings["overlap"])


def _facts(meter: _Spectrometer, finished: Run) -> report.Facts:
    sizes = {"fft_size": meter.size, "frames": meter.frames_in(finished.samples)}
    facts = report.recording_facts(meter.recording) | sizes | meter.settings
    return facts | report.run_facts(finished)


def _write_total(
    meter: _Spectrometer, columns: Columns, finished: Run, arguments: Namespace, out: TextIO
) -> None:
    if arguments.style == "csv":
        report.RowWriter(out, "csv").write(columns)
    elif arguments.style != "table":
        curves = {name: column.tolist() for name, column in columns.items()}
        report.write_json(out, _facts(meter, finished) | curves, arguments.style)
    else:
        detail = _detail(meter, meter.frames_in(finished.samples))
        lines = [("spectrum", detail), ("strongest", _strongest(meter, columns))]
        report.write_summary(
            out, [meter.recording], finished, lines + report.picture_lines(arguments)
        )


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    (recording,) = recordings
    meter = _Spectrometer(recording, arguments)
    if recording.samples is not None:
        meter.frames_in(recording.samples)
    is_table = arguments.style == "table"
    if is_table and not (arguments.plot or arguments.waterfall or arguments.window):
        arguments.plot = Path(f"{recording.files[0].stem}.spectrum.png")
    plot, picture = (
        Plot(path, recordings) if path else None for path in (arguments.plot, arguments.waterfall)
    )
    # A picture takes the place of the table of windows, but not of output meant for a program.
    lists_windows = arguments.window and not (is_table and (plot or picture))
    frames = meter.frames_for(arguments.window) if arguments.window else meter.waterfall_frames()
    writer, waterfall = report.RowWriter(out, arguments.style), Waterfall(len(meter.frequencies))

    def on_rows(ports: Columns) -> None:
        if lists_windows:
            writer.write(_rows(meter, ports, with_curves=not is_table))
        if picture:
            waterfall.add(ports["mean"])

    graph = Flowgraph(recordings, meter.dtype, arguments.backend, arguments.device)
    if lists_windows or picture:
        graph.add_windows(meter.make_blocks, frames, on_rows)
    needs_total = plot or not lists_windows
    total = graph.add_total(meter.make_blocks, MAX_WINDOW // meter.size) if needs_total else None
    finished = graph.run(show_progress=not (lists_windows and out.isatty()))
    detail = _detail(meter, meter.frames_in(finished.samples))

    if picture:
        covered = len(waterfall.levels) * waterfall.spectra_per_row * frames * meter.step
        picture.draw_waterfall(waterfall.levels, meter.frequencies, covered, meter.label, detail)
    columns = {"frequency": meter.frequencies} | (_curves(total()) if total else {})
    if total and np.isnan(columns["mean_db"]).any():
        warn("the samples include NaN or infinity; is the format right?")
    if plot:
        plot.draw_spectrum(columns, meter.label, detail)
    if lists_windows:
        sizes = {"window": frames * meter.step, "frequency": meter.frequencies.tolist()}
        writer.finish(_facts(meter, finished) | sizes)
    else:
        _write_total(meter, columns, finished, arguments, out)
