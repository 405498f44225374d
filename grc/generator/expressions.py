# SPDX-License-Identifier: GPL-3.0-or-later
"""Python expressions that Companion evaluates.

The generator writes a parameter's value as `@id`. Companion spells that `id` in ports, asserts and
`hide`, but `id()` in code templates, where a plain `id` is the text that the user typed.
`#id` is a count's value, rounded. In an option's rule `$samples` is the samples in a result,
`$result_bytes` is its size, `$out` is its type, `$overlaps` is whether windows do, `$panes` is the
states that they then keep, `$rows` is the templates as a list of lists, `$lags` is the lowest and
highest lag, and `$cells` is the size of a map.
"""

import re
from typing import Any

Fields = dict[str, Any]  # one mapping of a block definition

OVERLAPS = "(@hop is not None and #hop < #window)"
TEMPLATE_ROWS = (
    "(@templates if len(@templates) and hasattr(@templates[0], '__len__') else [@templates])"
)
LAGS = "(@lags if hasattr(@lags, '__len__') else (-@lags, @lags))"
CELLS = f"(2 * #dopplers + 1) * round({LAGS}[-1] - {LAGS}[0] + 1)"


def _spelled(expression: str, call: str) -> str:
    return re.sub(r"@(\w+)", rf"\1{call}", re.sub(r"#(\w+)", r"round(@\1)", expression))


def live(expression: str) -> str:
    """For a port, an assert or `hide`."""
    return "${ " + _spelled(expression, "") + " }"


def in_template(expression: str) -> str:
    """For a code template."""
    return "${ " + _spelled(expression, "()") + " }"


def template_if(expression: str) -> str:
    """The line that opens a condition in a code template."""
    return "% if " + _spelled(expression, "()") + ":"


def check(rule: str, expression: str) -> str:
    """An assert. Companion quotes a failed one whole, so it starts with the rule in words."""
    return live(f"{rule!r} and ({expression})")


def has_values(name: str) -> str:
    return f"len(@{name}) > 0"


def as_names(name: str) -> str:
    """A list of names, from a field that may hold just one."""
    return f"([@{name}] if isinstance(@{name}, str) else @{name})"


def unmentioned(name: str) -> str:
    """An id as a string, in a callback. Companion underlines each parameter whose id it finds in
    one, to say that it can change while running."""
    return f"{name.upper()!r}.casefold()"


def is_whole(name: str) -> str:
    """The test that the library's `whole_number` makes."""
    return f"abs(@{name} - #{name}) <= 1e-13 * max(abs(@{name}), 1)"


def visibility(on_canvas: str = "True", in_dialog: str = "True") -> str:
    """A parameter's `hide`, from the conditions under which it shows."""
    shown = {"True": "'none'", "False": "'part'"}.get(
        on_canvas, f"'none' if {on_canvas} else 'part'"
    )
    if in_dialog != "True":
        return live(f"({shown}) if {in_dialog} else 'all'")
    return live(shown) if " " in shown else shown.strip("'")
