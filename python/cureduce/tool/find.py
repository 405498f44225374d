# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce find`: where known waveforms occur in a recording, and at what frequency."""

import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from .. import block, correlate
from . import report
from .encoding import Array
from .endpoints import Columns
from .flowgraph import Flowgraph, Run
from .inputs import refuse_overwriting
from .matches import END, MATCH, Merger, PeakPicker, peaks_of
from .messages import ToolError, hertz, printable, warn, warn_of_nan
from .plots import Plot
from .recording import Recording
from .threshold import BackgroundThreshold, DecoyThreshold, FixedThreshold, Threshold

_TYPES = ("cu8", "sc8", "sc16", "fc32", "s16", "f32")
# The block's limits.
_MOST_TEMPLATES = 1024
_MOST_LENGTH = 2**18
_MOST_VALUES = 2**24
_MOST_FILTERS = 2**16
_MOST_DWELL_SCORES = 2**26
_MOST_PLOTTED = 20_000


@dataclass(frozen=True)
class _Bank:
    """The templates of one length, which share a block."""

    numbers: list[int]
    values: Array  # then any decoys
    frequencies: Array  # cycles a sample
    window: int
    block_window: int  # with all its dwells
    dwells: int
    threshold: Threshold

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        options = options | {"frequencies": self.frequencies, "dwells": self.dwells, "out": "f64"}
        # A last result of fewer dwells would be noisier than the threshold allows for.
        options["tail"] = "drop" if self.dwells > 1 else "emit"
        return [correlate(self.values, window // self.dwells, **options)]


def _length(template: Recording, recording: Recording) -> int:
    if template.samples is None:
        raise ToolError(f"{template.name}: a template must be a file, not a pipe")
    if not 2 <= template.samples <= _MOST_LENGTH:
        raise ToolError(
            f"{template.name}: a template has 2 to {_MOST_LENGTH:,} samples, "
            f"and this has {template.samples:,}"
        )
    _require_room(recording, recording.samples, template)
    if template.sample_rate and recording.sample_rate not in (None, template.sample_rate):
        warn(f"{template.name}: its sample rate is not {recording.name}'s, and is not converted")
    return template.samples


def _require_room(recording: Recording, samples: int | None, template: Recording) -> None:
    if samples is not None and samples < (template.samples or 0):
        raise ToolError(
            f"{recording.name}: its {samples:,} samples are fewer than the "
            f"{template.samples:,} of the template {template.name}"
        )


def _read(template: Recording) -> Array:
    values = np.concatenate(list(template.read("fc64"))).view(np.complex128).ravel()
    if not np.isfinite(values).all():
        raise ToolError(f"{template.name}: the template has NaN or infinity; is the format right?")
    if not values.any():
        raise ToolError(f"{template.name}: the template is all zeros, which match nothing")
    return values


def _frequencies(recording: Recording, arguments: Namespace, length: int, count: int) -> Array:
    if arguments.step and not arguments.span:
        raise ToolError("--step needs --span")
    if not arguments.span and not arguments.centre:
        return np.zeros(1)
    rate, span = recording.sample_rate, arguments.span or 0
    if rate is None:
        raise ToolError(f"--span and --centre need --sample-rate, which {recording.name} lacks")
    if abs(arguments.centre) + span / 2 > rate / 2:
        raise ToolError(f"--span and --centre reach past ±{hertz(rate / 2)}, half the rate")
    # Halfway between two such steps, a match loses 0.9 dB.
    step = arguments.step or rate / (2 * length)
    side = math.floor(span / 2 / step + 1e-9)
    if (2 * side + 1) * count > _MOST_FILTERS:
        raise ToolError(
            f"{2 * side + 1:,} offsets times {count:,} templates is more than {_MOST_FILTERS:,}; "
            "give a smaller --span or a larger --step"
        )
    return np.asarray((arguments.centre + step * np.arange(-side, side + 1)) / rate)


def _require_dwells(recording: Recording, samples: int | None, bank: _Bank) -> None:
    count, length = bank.values.shape
    filters = count * len(bank.frequencies)
    if bank.dwells == 1:
        return
    if samples is not None and (held := (samples - length + 1) // bank.window) < bank.dwells:
        raise ToolError(
            f"{recording.name}: its {samples:,} samples hold {held:,} dwells of {bank.window:,} "
            f"and a template's length, not --dwells {bank.dwells}"
        )
    is_too_many = count > _MOST_TEMPLATES or bank.values.size > _MOST_VALUES
    if is_too_many or filters > min(_MOST_FILTERS, _MOST_DWELL_SCORES // bank.window):
        doubled = "; with no --threshold, each template counts twice" * (count > len(bank.numbers))
        raise ToolError(
            f"{count:,} templates, {len(bank.frequencies):,} offsets and a window of "
            f"{bank.window:,} are more than --dwells can search at once{doubled}"
        )


def _banks(recording: Recording, templates: list[Recording], arguments: Namespace) -> list[_Bank]:
    lengths = [_length(each, recording) for each in templates]
    if len(lengths) > _MOST_TEMPLATES or sum(lengths) > _MOST_VALUES:
        raise ToolError(
            f"there may be {_MOST_TEMPLATES:,} templates with {_MOST_VALUES:,} samples in all, "
            f"and there are {len(lengths):,} with {sum(lengths):,}"
        )
    banks, dwells = [], arguments.dwells
    for length in dict.fromkeys(lengths):
        numbers = [number for number, each in enumerate(lengths) if each == length]
        frequencies = _frequencies(recording, arguments, length, len(lengths))
        values = np.array([_read(templates[number]) for number in numbers])
        window = arguments.window or (length if dwells > 1 else length // 2)
        block_window = window * dwells
        threshold: Threshold
        if arguments.threshold:
            threshold = FixedThreshold(arguments.threshold, len(numbers))
        elif dwells > 1:
            filters = len(frequencies) * len(lengths)
            threshold = DecoyThreshold(
                values, window * len(frequencies), dwells, filters, recording.encoding.is_complex
            )
            values = np.concatenate([values, threshold.decoys])
        else:
            block_window = min(window, length // 2)  # a longer one would hide the background
            threshold = BackgroundThreshold(
                values, frequencies, block_window, len(lengths), recording.encoding.is_complex
            )
        banks.append(_Bank(numbers, values, frequencies, window, block_window, dwells, threshold))
        _require_dwells(recording, recording.samples, banks[-1])
    return banks


def _names_of(templates: list[Recording]) -> Array:
    """With their folders only if the files' own names do not tell them apart."""
    short = [Path(each.name).name for each in templates]
    names = short if len(set(short)) == len(short) else [each.name for each in templates]
    return np.array([printable(name) for name in names])


def _columns(matches: Array, recording: Recording) -> Columns:
    start, rate = recording.first + matches["start"], recording.sample_rate
    return {
        "start": start,
        **({"time": start / rate} if rate else {}),
        "template": matches["template"],
        "score": matches["score"],
        "frequency": (matches["frequency"] * (rate or 1)).round(6 if rate else 15),
        "phase_degrees": np.degrees(matches["phase"]),
    }


class _Listing:
    """Writes matches as they come, and keeps the best for a plot."""

    def __init__(self, out: TextIO, style: str, recording: Recording, names: Array) -> None:
        self.writer = report.RowWriter(out, style, "matches")
        self.best = np.empty(0, MATCH)
        self.count = 0
        self._recording, self._names = recording, names if style == "table" else None

    def add(self, matches: Array) -> None:
        columns = _columns(matches, self._recording)
        if self._names is not None:
            columns["template"] = self._names[matches["template"]]
        self.writer.write(columns)
        self.count += len(matches)
        self.best = np.concatenate([self.best, matches])
        if len(self.best) > _MOST_PLOTTED:
            self.best = self.best[np.argsort(-self.best["score"])[:_MOST_PLOTTED]]


class _Sieve:
    """Turns one bank's results into matches."""

    def __init__(self, bank: _Bank, on_matches: Callable[[Array, int], None]) -> None:
        self._bank, self._on_matches = bank, on_matches
        self._picker = PeakPicker(bank.window if bank.dwells == 1 else 1)
        self.saw_nan = False

    def add(self, ports: Columns) -> None:
        peaks = peaks_of(ports, len(self._bank.values))
        self.saw_nan |= bool(np.isnan(peaks["score"]).any())
        self._sift(peaks, int(ports["start"][-1]) + self._bank.block_window)

    def finish(self) -> None:
        self._sift(np.empty((0, len(self._bank.values)), MATCH), END)

    def _sift(self, peaks: Array, reached: int) -> None:
        matches, reached = self._picker.add(*self._bank.threshold.select(peaks, reached))
        matches["template"] = np.take(self._bank.numbers, matches["template"])
        self._on_matches(matches, reached)


def _search(
    recording: Recording, banks: list[_Bank], arguments: Namespace, listing: _Listing, live: bool
) -> Run:
    dtype = recording.encoding.single_dtype(_TYPES)
    graph = Flowgraph([recording], dtype, arguments.backend, arguments.device)
    merger = Merger(len(banks), listing.add)
    sieves = [_Sieve(bank, partial(merger.add, which)) for which, bank in enumerate(banks)]
    for bank, sieve in zip(banks, sieves, strict=True):
        graph.add_windows(bank.make_blocks, bank.block_window, sieve.add)
    finished = graph.run(show_progress=not live)
    for sieve in sieves:
        sieve.finish()
    if any(sieve.saw_nan for sieve in sieves):
        warn_of_nan("nothing is found")
    return finished


def _template_facts(templates: list[Recording], banks: list[_Bank]) -> list[report.Facts]:
    facts = {
        number: {
            "file": templates[number].name,
            "samples": templates[number].samples,
            "offsets": len(bank.frequencies),
            "window": bank.window,
            "threshold": float(bank.threshold.lowest[place]),
            "highest_threshold": float(bank.threshold.highest[place]),
        }
        for bank in banks
        for place, number in enumerate(bank.numbers)
    }
    return [facts[number] for number in range(len(templates))]


def _template_line(facts: report.Facts) -> str:
    ends = dict.fromkeys(f"{facts[name]:.3g}" for name in ("threshold", "highest_threshold"))
    words = "{file}: {samples:,} samples, threshold {0}, offsets tried {offsets:,}"
    return words.format(" to ".join(ends), **facts)


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    recording, *templates = recordings
    if arguments.plot:
        refuse_overwriting(str(arguments.plot), arguments.plot, templates)
    plot = Plot(arguments.plot, [recording]) if arguments.plot else None
    banks = _banks(recording, templates, arguments)
    names = _names_of(templates)
    listing = _Listing(out, arguments.style, recording, names)
    finished = _search(recording, banks, arguments, listing, out.isatty())
    for template in templates:
        _require_room(recording, finished.samples, template)
    for bank in banks:
        _require_dwells(recording, finished.samples, bank)

    count = f"{listing.count:,} match{'' if listing.count == 1 else 'es'}"
    if plot:
        shown = f", of which the best {_MOST_PLOTTED:,}" * (listing.count > _MOST_PLOTTED)
        columns = _columns(listing.best, recording)
        plot.draw_matches(columns, names, finished.samples, count + shown)
    described = _template_facts(templates, banks)
    if arguments.style == "table":
        lines = [(f"template {i}", _template_line(facts)) for i, facts in enumerate(described)]
        lines.append(("found", count))
        if listing.count:
            best = listing.best[listing.best["score"].argmax()]
            place = f"template {best['template']} at sample {recording.first + best['start']}"
            lines.append(("best", f"{names[best['template']]}, {place}, score {best['score']:.3g}"))
        lines += report.picture_lines(arguments)
        out.write("\n" * bool(listing.count))
        report.write_summary(out, [recording], finished, lines)
        return
    if not listing.count:
        listing.add(listing.best)  # for CSV's heading
    facts = report.recording_facts(recording) | {"templates": described, "dwells": arguments.dwells}
    listing.writer.finish(facts | report.run_facts(finished))
