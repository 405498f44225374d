# SPDX-License-Identifier: GPL-3.0-or-later
"""A recording whose metadata restates its tuning and its time along the way."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..messages import hertz, warn
from ..recording import Recording

_MOST_NUMBER = 2**63  # this also refuses NaN and infinity


class Capture(NamedTuple):
    """What holds from one sample on. Numbers are as the file has them, and may be None."""

    start: int
    frequency: Any = None
    rate: Any = None
    time: float | None = None  # seconds, from any origin
    time_error: float = 0  # how coarse that is, beyond half a sample
    lost: int | None = None  # samples before it that are not in the file


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and bool(abs(value) < _MOST_NUMBER)


def _gap(before: Capture, now: Capture, rate: float | None) -> str:
    if before.lost is not None and now.lost is not None and now.lost != before.lost:
        return f"{now.lost - before.lost:,} samples"
    if not rate or before.time is None or now.time is None:
        return ""
    seconds = now.time - before.time - (now.start - before.start) / rate
    return f"{seconds:.6g} s" if abs(seconds) > 0.5 / rate + now.time_error else ""


def _take_first(recording: Recording, field: str, value: Any, start: int) -> tuple[str, str]:
    """Gives the kind of warning that the value calls for, and its words; or two empty strings."""
    first = getattr(recording, field)
    if not is_number(value) or (field == "sample_rate" and value <= 0):
        words = f"ignoring a {field.replace('_', ' ')} of {str(value)[:40]}"
        return f"odd {field}", words + ", which is text" * isinstance(value, str)
    if first is None or value == first:
        setattr(recording, field, float(value))
        return "", ""
    change, unit = ("it is retuned", "Hz") if field == "frequency" else ("its rate changes", "S/s")
    new, old = hertz(value, unit), hertz(first, unit)
    return field, f"{change} to {new} at sample {start:,}; taking {old} throughout"


def apply_captures(recording: Recording, captures: Iterable[Capture]) -> None:
    """Takes the first rate and frequency, and warns once of each kind of change or oddity."""
    said: dict[str, str] = {}
    before = None
    for now in captures:
        for field, value in ("frequency", now.frequency), ("sample_rate", now.rate):
            if value is not None:
                said.setdefault(*_take_first(recording, field, value, now.start))
        if before and (gap := _gap(before, now, recording.sample_rate)):
            words = f"there is a gap of {gap} at sample {now.start:,}, which times do not count"
            said.setdefault("gap", words)
        before = now
    for text in filter(None, said.values()):
        warn(f"{recording.name}: {text}")
