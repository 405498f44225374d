# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce spectrum`: the mean, max and min power in each frequency bin."""

from argparse import Namespace
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from .. import block, spectrum
from . import report
from .endpoints import Columns
from .flowgraph import MAX_WINDOW, Flowgraph
from .messages import ToolError, warn
from .plots import Plot
from .recording import Recording

_SPECTRUM_TYPES = ("cu8", "sc8", "sc16", "fc32")


def _require_one_frame(recording: Recording, samples: int | None, fft_size: int) -> None:
    if samples is not None and samples < fft_size:
        raise ToolError(
            f"{recording.name}: its {samples:,} samples do not fill one FFT of {fft_size:,}; "
            "give a smaller --fft-size"
        )


def _plot_path(recording: Recording, arguments: Namespace) -> Path | None:
    if arguments.plot or arguments.style != "table":
        return arguments.plot and Path(arguments.plot)
    return Path(f"{recording.files[0].stem}.spectrum.png")


def _frequencies(recording: Recording, fft_size: int) -> Columns:
    offsets = (np.arange(fft_size) - fft_size // 2) / fft_size
    if recording.sample_rate is None:
        return {"frequency": offsets}
    return {"frequency": (recording.frequency or 0) + offsets * recording.sample_rate}


def _strongest(recording: Recording, columns: Columns) -> str:
    index = np.argmax(columns["mean_db"])
    frequency = columns["frequency"][index]
    place = report.hertz(frequency) if recording.sample_rate else f"{frequency:.6g} cycles a sample"
    return f"{columns['mean_db'][index]:.2f} dB at {place}"


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    (recording,) = recordings
    fft_size, taper = arguments.fft_size, arguments.taper
    if arguments.frequency is not None:
        if recording.sample_rate is None:
            raise ToolError(f"--frequency needs --sample-rate, which {recording.name} lacks")
        recording.frequency = arguments.frequency
    _require_one_frame(recording, recording.samples, fft_size)
    path = _plot_path(recording, arguments)
    plot = Plot(path, recordings) if path else None

    def make_blocks(window: int, options: dict[str, Any]) -> list[block]:
        return [spectrum(fft_size, window, taper=taper, db=True, out="f64", **options)]

    # The FFT is single-precision, so narrowing the other types loses nothing that it would keep.
    dtype = recording.encoding.dtype if recording.encoding.dtype in _SPECTRUM_TYPES else "fc32"
    graph = Flowgraph(recordings, dtype, arguments.backend, arguments.device)
    total = graph.add_total(make_blocks, MAX_WINDOW // fft_size)
    finished = graph.run()
    _require_one_frame(recording, finished.samples, fft_size)
    frames = finished.samples // fft_size
    columns = _frequencies(recording, fft_size)
    columns |= {f"{name}_db": np.asarray(levels) for name, levels in total().items()}
    if np.isnan(columns["mean_db"]).any():
        warn("the samples include NaN or infinity; is the format right?")

    detail = f"{frames:,} × {fft_size:,}-point FFT, {taper} taper"
    if plot:
        plot.draw_spectrum(columns, detail)
    if arguments.style == "csv":
        report.RowWriter(out, "csv").write(columns)
    elif arguments.style == "json":
        settings = {"fft_size": fft_size, "taper": taper, "frames": frames}
        curves = {name: column.tolist() for name, column in columns.items()}
        facts = report.recording_facts(recording) | settings | report.run_facts(finished)
        report.write_json(out, facts | curves)
    else:
        lines = [("spectrum", detail), ("strongest", _strongest(recording, columns))]
        report.write_summary(out, recordings, finished, [*lines, ("plot", str(path))])
