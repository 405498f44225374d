# SPDX-License-Identifier: GPL-3.0-or-later
"""Python expressions that Companion evaluates.

The generator writes a parameter's value as `@id`. Companion spells that `id` in ports, asserts and
`hide`, but `id()` in code templates, where a plain `id` is the text that the user typed.
"""

import re
from typing import Any

Fields = dict[str, Any]  # one mapping of a block definition

_PARAMETER = re.compile(r"@(\w+)")


def live(expression: str) -> str:
    """For a port, an assert or `hide`."""
    return "${ " + _PARAMETER.sub(r"\1", expression) + " }"


def in_template(expression: str) -> str:
    """For a code template."""
    return "${ " + _PARAMETER.sub(r"\1()", expression) + " }"


def template_if(expression: str) -> str:
    """The line that opens a condition in a code template."""
    return "% if " + _PARAMETER.sub(r"\1()", expression) + ":"


def check(rule: str, expression: str) -> str:
    """An assert. Companion quotes a failed one whole, so it starts with the rule in words."""
    return live(f"{rule!r} and ({expression})")


def visibility(on_canvas: str = "True", in_dialog: str = "True") -> str:
    """A parameter's `hide`, from the conditions under which it shows."""
    shown = {"True": "'none'", "False": "'part'"}.get(
        on_canvas, f"'none' if {on_canvas} else 'part'"
    )
    if in_dialog != "True":
        return live(f"({shown}) if {in_dialog} else 'all'")
    return live(shown) if " " in shown else shown.strip("'")
