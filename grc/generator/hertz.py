# SPDX-License-Identifier: GPL-3.0-or-later
"""Fields that take hertz for an option that does not, since a dialog knows the sample rate.

Each stands before its option's own field, which serves while it is empty.
"""

import re
from typing import NamedTuple


class HertzField(NamedTuple):
    label: str
    help: str
    dtype: str
    default: str
    is_set: str
    value: str  # an expression for the option's value
    code: str  # the same in a Python flowgraph, from the fields as they were typed


HERTZ_FIELDS = {
    "frequencies": HertzField(
        "Frequencies (Hz)",
        "The offsets to try, in hertz. The frequency port still gives cycles a sample.",
        "real_vector",
        "[]",
        "len(@frequencies_hz) > 0",
        "list(map(float(@sample_rate or 1).__rtruediv__, map(float, @frequencies_hz)))",
        "[hertz / ({rate}) for hertz in ({hertz})]",
    ),
    "dopplers": HertzField(
        "Greatest Doppler (Hz)",
        "Gives enough rows to reach this shift each way. They lie Sample Rate / Window apart.",
        "real",
        "0",
        "@dopplers_hz != 0",
        "-round(-@dopplers_hz * #window // (@sample_rate or 1))",
        "-round(-({hertz}) * ({window}) // ({rate}))",
    ),
}


def with_hertz(expression: str) -> str:
    """Makes an expression read each option from the field that is in use."""

    def chosen(own: re.Match[str]) -> str:
        field = HERTZ_FIELDS[own[1]]
        return f"({field.value} if {field.is_set} else {own[0]})"

    return re.sub(rf"[@#]({'|'.join(HERTZ_FIELDS)})\b", chosen, expression)
