# SPDX-License-Identifier: GPL-3.0-or-later
"""The words on a block's Documentation tab."""

import math
import re

from .catalog import Option, Reduction

# Where Companion's field is not quite the keyword.
_IN_COMPANION = {
    "sample_rate": "Here it is samples a second: Companion divides it by any Vector Length.",
    "window": "A change while running applies at the next window boundary; a bad one is logged, and"
    " the old value stays.",
}
_PORTS = [
    "Stream outputs are optional, but connect them from the top with no gap: give a Null Sink to"
    " one that you skip.",
    "result: a dict with the newest value of each output. A Function Probe can call last.",
]
_RESET = (
    "reset: a message from a button or a strobe starts a new window and clears what is cumulative."
)
_DETECTION = (
    "detection: a dict for each peak that reaches Threshold: template, offset, score, frequency,"
    " phase, and time where known."
)
_WIDE_TYPES = (
    "Stock blocks lack some types, so these ports are vectors: cu8 is byte × 2, f64 is float × 2,"
    " fc64 is complex × 2, s64 and sc32 are int × 2, and sc64 is int × 4."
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


def _explained(option: Option, reduction: Reduction) -> str:
    def label(keyword: re.Match[str]) -> str:
        return reduction.options[keyword[1]].short_label

    text = re.sub(r"`(\w+)`", label, option.help)
    return f"{option.short_label}: {text} {_IN_COMPANION.get(option.name, '')}".strip()


def documentation(reduction: Reduction) -> str:
    """Companion sets a line that ends in a colon in bold."""
    sections = {
        "Formula:": reduction.formula.splitlines(),
        "Parameters:": [_explained(option, reduction) for option in reduction.options.values()],
        "Ports:": [
            *_PORTS,
            *[_DETECTION] * ("threshold" in reduction.options),
            *[_RESET] * reduction.is_windowed,
            _WIDE_TYPES,
        ],
    }
    bullet = {"Formula:": "    "}
    parts = [
        "\n".join([title, *(bullet.get(title, "• ") + line for line in lines)])
        for title, lines in sections.items()
    ]
    return "\n\n".join([reduction.summary, *parts])
