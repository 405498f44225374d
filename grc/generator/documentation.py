# SPDX-License-Identifier: GPL-3.0-or-later
"""The words on a block's Documentation tab."""

import math
import re

from . import catalog
from .catalog import Option, Reduction
from .hertz import HERTZ_FIELDS
from .sample_types import SAMPLE_TYPES

_SEVERAL_PORTS = (
    "Stream ports are optional, but GNU Radio needs those that are wired to run from the top with"
    " no gap. To skip one, name the rest in Outputs."
)
_RESULT = "result: a dict with the newest value of each output. A Function Probe can call last."
_RESET = (
    "reset: a message from a button or a strobe starts a new window and clears what is cumulative."
)


def range_text(option: Option) -> str:
    def shown(number: float) -> str:
        for less, suffix in ((0, ""), (1, " − 1")):
            if number > 4096 and int(number + less).bit_count() == 1:
                return f"2^{int(number + less).bit_length() - 1}{suffix}"
        return f"{number:.15g}"

    if math.isinf(option.most):
        return f"{shown(option.least)} or more, and finite"
    return f"{shown(option.least)} to {shown(option.most)}"


def _with_labels(text: str, reduction: Reduction) -> str:
    return re.sub(r"`(\w+)`", lambda keyword: reduction.options[keyword[1]].short_label, text)


def _explained(option: Option, reduction: Reduction) -> str:
    text = _with_labels(option.help, reduction)
    if option.name == "sample_rate" and "vlen" in reduction.options:
        text += " Here it is samples a second: Companion divides it by Vector Length."
    if option.name == "dtype" and "cu8" in catalog.input_types(reduction.name):
        text += " Each cu8 byte means byte − 127.5."
    if option.name == "outputs":
        text += " Write them as ['a', 'b'], in the order of the ports."
    if hertz := HERTZ_FIELDS.get(option.name):
        text += f"\n• {hertz.label}: {hertz.help}"
    return f"{option.short_label}: {text}"


def _vector_types(reduction: Reduction) -> str:
    rows = [row for row in catalog.variants() if row.block == reduction.name]
    used = {row.dtype for row in rows} | {row.out for row in rows}
    used |= {"s64" for port in reduction.ports if port.kind == "position"}
    stock = {"s8": "byte"}
    wide = [
        f"{name} is {stock.get(row.port, row.port)} × {row.lanes}"
        for name, row in SAMPLE_TYPES.items()
        if name in used and row.lanes > 1
    ]
    return f"Stock blocks lack some types, so these ports are vectors: {', '.join(wide)}."


def documentation(reduction: Reduction) -> str:
    """Companion sets a line that ends in a colon in bold."""
    options = reduction.options.values()
    sections = {
        "Formula:": reduction.formula.splitlines(),
        "Parameters that follow their variables while running:": [
            *(_explained(option, reduction) for option in options if option.is_live),
            "A bad new value is logged, and the old one stays."
            + " A good one applies at the next window boundary." * reduction.is_windowed,
        ],
        "Parameters that are read once, at the start:": [
            _explained(option, reduction) for option in options if not option.is_live
        ],
        "Ports:": [
            *(f"{p.name}: {_with_labels(p.help, reduction)}" for p in reduction.ports if p.help),
            *[_SEVERAL_PORTS] * (len(reduction.ports) > 1),
            _RESULT,
            *[f"detection: {reduction.detection}"] * bool(reduction.detection),
            *[_RESET] * reduction.is_windowed,
            _vector_types(reduction),
        ],
    }
    bullet = {"Formula:": "    "}
    parts = [
        "\n".join([title, *(bullet.get(title, "• ") + line for line in lines)])
        for title, lines in sections.items()
    ]
    return "\n\n".join([reduction.summary, *parts])
