# SPDX-License-Identifier: GPL-3.0-or-later
"""What the tool says on standard error."""

import sys


class ToolError(Exception):
    """A problem that the user can mend. It is shown as one line, with no traceback."""


def printable(text: str) -> str:
    """One line, whatever a file's name or content has put into `text`."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(kind: str, text: str) -> None:
    print(f"cureduce: {kind}: {printable(text)}", file=sys.stderr, flush=True)


def warn(text: str) -> None:
    say("warning", text)


def warn_of_nan(consequence: str = "") -> None:
    where = f", where {consequence}" * bool(consequence)
    warn(f"the samples include NaN or infinity{where}; is the format right?")


def si_prefix(value: float) -> tuple[float, str]:
    prefixes = ((1e9, "G"), (1e6, "M"), (1e3, "k"))
    return next((each for each in prefixes if abs(value) >= each[0]), (1.0, ""))


def hertz(value: float, unit: str = "Hz") -> str:
    scale, prefix = si_prefix(value)
    return f"{value / scale:.10g} {prefix}{unit}"
