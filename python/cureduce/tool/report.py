# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes results as a table, CSV or JSON. Rows are written as they come and never kept."""

import json
import math
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

from .encoding import Array
from .endpoints import Columns
from .flowgraph import Run
from .messages import hertz
from .recording import Recording

Facts = dict[str, Any]
Lines = list[tuple[str, str]]

_COLUMN_WIDTH = 12  # fits -1.23456e-07
_LONG_COLUMNS = ("peak_frequency", "low_frequency", "high_frequency", "delay")  # need more digits


def number(value: complex) -> str:
    if isinstance(value, complex):
        return f"{value.real:.9g} {'-' if value.imag < 0 else '+'} {abs(value.imag):.9g}j"
    return f"{value:.9g}"


def recording_facts(recording: Recording) -> Facts:
    return {
        "file": recording.name,
        "format": recording.encoding.name,
        "channel": recording.channel,
        "channels": recording.channels,
        "sample_rate": recording.sample_rate,
        "centre_frequency": recording.frequency,
        "bits": recording.converter_bits,
        "first_sample": recording.first,
    }


def pair_facts(recordings: list[Recording]) -> Facts:
    first, second = map(recording_facts, recordings)
    return first | {"reference": second}


def describe(recording: Recording) -> str:
    details = [recording.encoding.name]
    if not recording.encoding.is_complex:
        details.append("real")
    if recording.converter_bits not in (None, recording.encoding.bits):
        details.append(f"{recording.bits} bits")
    if recording.channels > 1:
        details.append(f"channel {recording.channel}")
    if recording.sample_rate:
        details.append(hertz(recording.sample_rate, "S/s"))
    if recording.frequency is not None:
        details.append(hertz(recording.frequency))
    if recording.first:
        details.append(f"from sample {recording.first:,}")
    return f"{recording.name} [{', '.join(details)}]"


def run_facts(run: Run) -> Facts:
    return {
        "samples": run.samples,
        "backend": run.backend,
        "device": run.device,
        "gpu_batches": run.gpu_batches,
        "seconds": run.seconds,
        "throughput": run.samples / run.seconds,
    }


def write_summary(
    out: TextIO,
    recordings: list[Recording],
    run: Run,
    results: Lines,
    names: tuple[str, str] = ("input", "reference"),
) -> None:
    rate = run.samples / run.seconds
    byte_rate = rate * sum(each.encoding.sample_bytes for each in recordings)
    write_lines(
        out,
        [
            *zip(names, map(describe, recordings), strict=False),
            ("backend", f"{run.backend} ({run.device})" if run.device else run.backend),
            ("samples", str(run.samples)),
            *results,
            (
                "throughput",
                f"{rate / 1e6:.2f} MS/s ({byte_rate / 1e6:.1f} MB/s) over {run.seconds:.3f} s",
            ),
        ],
    )


def picture_lines(arguments: Namespace) -> Lines:
    names = "plot", "histogram", "waterfall"
    return [(name, str(path)) for name in names if (path := getattr(arguments, name, None))]


def write_lines(out: TextIO, lines: Lines) -> None:
    width = max(len(label) for label, _ in lines)
    out.writelines(f"{label:{width}}  {text}\n" for label, text in lines)


def _plain(value: Any) -> Any:
    """JSON has no complex numbers, NaN or infinity."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, complex):
        return _plain([value.real, value.imag])
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(out: TextIO, facts: Facts, style: str = "json") -> None:
    text = json.dumps(_plain(facts)) if style == "jsonl" else f"{{\n{_json_members(facts)}\n}}"
    out.write(text + "\n")


def _json_members(facts: Facts) -> str:
    return ",\n".join(f'  "{key}": {json.dumps(_plain(value))}' for key, value in facts.items())


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    return zip(*(column.tolist() for column in columns.values()), strict=True)


def flattened(columns: Columns) -> Columns:
    """A complex column `x` becomes `x_i` and `x_q`, and one of vectors `x_0`, `x_1` and so on."""
    flat: Columns = {}
    for name, column in columns.items():
        if column.dtype.kind == "c":
            flat |= {f"{name}_i": column.real, f"{name}_q": column.imag}
        elif column.ndim == 2:
            flat |= {f"{name}_{place}": each for place, each in enumerate(column.T)}
        else:
            flat[name] = column.astype(int) if column.dtype == bool else column
    return flat


def _width_of(column: Array) -> int:
    letters = column.itemsize // np.dtype("U1").itemsize if column.dtype.kind == "U" else 0
    return max(letters, _COLUMN_WIDTH)


def _form_of(name: str, column: Array) -> str:
    digits = ".10g" if name in _LONG_COLUMNS else ".6g"
    return {"i": "d", "U": "s"}.get(column.dtype.kind, digits)


class RowWriter:
    """Writes rows in the style "table", "csv", "json" or "jsonl"."""

    def __init__(self, out: TextIO, style: str, list_name: str = "windows") -> None:
        self._out = out
        self._opening = f'{{\n  "{list_name}": [\n'
        self._style = style
        self._started = False

    def write(self, columns: Columns) -> None:
        if self._style.startswith("json"):
            self._write_json(columns)
        else:
            self._write_text(flattened(columns))
            self._started = True
        self._out.flush()  # someone may be watching a live stream

    def finish(self, facts: Facts) -> None:
        """Only JSON has room for facts about the whole run."""
        if self._style == "json":
            opening = "" if self._started else self._opening
            self._out.write(f"{opening}  ],\n{_json_members(facts)}\n}}\n")

    def _write_json(self, columns: Columns) -> None:
        rows = (json.dumps(_plain(dict(zip(columns, row, strict=True)))) for row in _rows(columns))
        if self._style == "jsonl":
            self._out.writelines(row + "\n" for row in rows)
            return
        # Commas lead, so that a row's line is whole before the next row is known.
        for row in rows:
            self._out.write(f"  , {row}\n" if self._started else f"{self._opening}    {row}\n")
            self._started = True

    def _write_text(self, columns: Columns) -> None:
        if self._style == "csv":
            header, template = ",".join(columns), ",".join(["%r"] * len(columns))
        else:
            widths = {name: max(len(name), _width_of(column)) for name, column in columns.items()}
            header = " ".join(name.rjust(width) for name, width in widths.items())
            template = " ".join(
                f"%{widths[name]}{_form_of(name, columns[name])}" for name in widths
            )
        if not self._started:
            self._out.write(header + "\n")
        self._out.writelines(template % row + "\n" for row in _rows(columns))
