# SPDX-License-Identifier: GPL-3.0-or-later
"""A line on the terminal that shows how far a long run has come."""

import sys

PROGRESS_SECONDS = 0.5  # between two showings
_ERASE_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, total: int | None, is_live: bool, wanted: bool) -> None:
        self._total, self._is_live = total, is_live
        self._enabled = wanted and sys.stderr.isatty()
        self._shown_at = 0.0

    def show(self, samples: int, seconds: float) -> None:
        if not self._enabled or seconds < self._shown_at + PROGRESS_SECONDS:
            return
        text = f"{samples:,} samples, {samples / seconds / 1e6:.1f} MS/s"
        if self._is_live:
            text += "; Ctrl-C ends the input"
        elif samples and self._total:
            left = seconds * (self._total - samples) / samples
            text = f"{samples / self._total:4.0%}  {text}, {left:.0f} s left"
        print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)
        self._shown_at = seconds

    def clear(self) -> None:
        if self._shown_at:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
