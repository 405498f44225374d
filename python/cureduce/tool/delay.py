# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce delay`: how much later B hears a signal than A does."""

import cmath
import math
from argparse import Namespace
from typing import TextIO

import numpy as np

from . import report
from .duration import in_samples
from .endpoints import Columns
from .lag_search import LagSearch, Peak
from .messages import ToolError, hertz
from .plots import Envelope, Panel, Plot
from .recording import Recording

_MOST_CLUTTER = 1024  # the block's limit


def _search_for(recordings: list[Recording], arguments: Namespace) -> LagSearch:
    first, clutter = recordings[0], arguments.clutter and tuple(arguments.clutter)
    doppler = arguments.max_doppler and arguments.max_doppler / first.rate_for("--max-doppler")
    if clutter and not 0 <= clutter[1] - clutter[0] < _MOST_CLUTTER:
        raise ToolError(f"--clutter takes the lower lag first, and at most {_MOST_CLUTTER:,} lags")
    return LagSearch(
        recordings,
        arguments.window,
        arguments.max_delay and in_samples(arguments.max_delay, first),
        doppler,
        clutter,
    )


def _columns(peak: Peak, first: Recording) -> Columns:
    rate, start = first.sample_rate, first.first + peak.start
    values = {
        "start": start,
        **({"time": start / rate} if rate else {}),
        "samples": peak.samples,
        "match": peak.is_match,
        "delay": peak.delay,
        **({"delay_seconds": peak.delay / rate} if rate else {}),
        "doppler": peak.doppler * (rate or 1),
        "coherence": np.minimum(abs(peak.cell), 1),
        "phase_degrees": math.degrees(cmath.phase(peak.cell)) if peak.is_match else math.nan,
    }
    return {name: np.array([value]) for name, value in values.items()}


def _lines(found: report.Facts, search: LagSearch) -> report.Lines:
    searched = [("searched", f"±{search.max_delay:,} samples")]
    if not found["match"]:
        words = f"no match: noise alone could give the best coherence, {found['coherence']:.3g}"
        return [*searched, ("delay", words)]
    seconds = f" ({found['delay_seconds']:.9g} s)" if "delay_seconds" in found else ""
    order = "later" if found["delay"] >= 0 else "earlier"
    return [
        *searched,
        ("delay", f"{found['delay']:.2f} samples{seconds}: it comes {order} in B than in A"),
        *[("doppler", hertz(float(f"{found['doppler']:.5g}")))] * bool(search.dopplers),
        ("coherence", f"{found['coherence']:.4f}"),
        ("phase", f"{found['phase_degrees']:.2f} degrees"),
    ]


def _panels(search: LagSearch) -> list[Panel]:
    return [
        Panel("Delay (samples)", {"delay": "delay"}),
        *[Panel("Doppler (Hz)", {"doppler": "doppler"})] * bool(search.dopplers),
        Panel("Coherence", {"coherence": "coherence"}),
        Panel("Phase (degrees)", {"phase_degrees": "phase"}),
    ]


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    search = _search_for(recordings, arguments)
    plot = Plot(arguments.plot, recordings) if arguments.plot else None
    lists_rows = bool(arguments.window) or arguments.style == "csv"
    writer, envelope = report.RowWriter(out, arguments.style), Envelope()
    found: report.Facts = {}

    def on_peak(peak: Peak) -> None:
        columns = _columns(peak, recordings[0])
        found.update({name: column.item() for name, column in columns.items()})
        if lists_rows:
            writer.write(columns)
        if plot and arguments.window:
            envelope.add(columns)
        elif plot:
            detail = dict(_lines(found, search))["delay"]
            plot.draw_lags(abs(peak.cells), search.window, detail)

    shows_progress = not (arguments.window and out.isatty())
    finished = search.run(arguments.backend, arguments.device, on_peak, shows_progress)
    if plot and arguments.window:
        plot.draw_windows(envelope, _panels(search), search.window)
    facts = report.pair_facts(recordings) | {"max_delay": search.max_delay}
    if lists_rows:
        writer.finish(facts | {"window": search.window} | report.run_facts(finished))
    elif arguments.style == "table":
        lines = _lines(found, search) + report.picture_lines(arguments)
        report.write_summary(out, recordings, finished, lines, ("A", "B"))
    else:
        results = {name: value for name, value in found.items() if name not in ("start", "time")}
        report.write_json(out, facts | results | report.run_facts(finished), arguments.style)
