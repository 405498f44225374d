# SPDX-License-Identifier: GPL-3.0-or-later
"""Pieces of the manual's pages."""

import math
from collections.abc import Iterable, Sequence

from .catalog import Option
from .documentation import range_text
from .hertz import HERTZ_FIELDS


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [
        [cell.replace("|", "\\|") for cell in row] for row in [head, ["---"] * len(head), *rows]
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def names(each: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in each)


def default_of(option: Option) -> str:
    return repr(option.default).replace("'", '"').removesuffix(".0")


def options_table(options: Iterable[Option]) -> str:
    def row(option: Option) -> list[str]:
        allowed = range_text(option) if math.isfinite(option.least) else names(option.choices)
        hertz = HERTZ_FIELDS.get(option.name)
        return [
            f"`{option.name}`",
            option.label + (f", or {hertz.label}" if hertz else ""),
            "required" if option.example else f"`{default_of(option)}`",
            option.help + f" Allowed: {allowed}." * bool(allowed),
        ]

    return table(["argument", "in Companion", "default", "meaning"], map(row, options))
