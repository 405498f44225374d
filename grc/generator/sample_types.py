# SPDX-License-Identifier: GPL-3.0-or-later
"""How each sample type appears in Companion."""

from collections.abc import Iterable
from typing import NamedTuple


class SampleType(NamedTuple):
    kind: str
    size: int  # bytes
    port: str  # Companion's port type
    lanes: int  # values of that port type in one sample
    part: str  # the real type of the same width


# In menu order. Stock sources and sinks have no unsigned or 64-bit types and do not connect to
# sc32, so those travel as vectors of a type that they do have. cu8 is two s8, not sc8, so that
# Companion refuses to connect a radio's signed bytes to it.
SAMPLE_TYPES = {
    "f32": SampleType("float", 4, "float", 1, "f32"),
    "f64": SampleType("float", 8, "float", 2, "f64"),
    "s8": SampleType("integer", 1, "byte", 1, "s8"),
    "s16": SampleType("integer", 2, "short", 1, "s16"),
    "s32": SampleType("integer", 4, "int", 1, "s32"),
    "s64": SampleType("integer", 8, "int", 2, "s64"),
    "u8": SampleType("unsigned", 1, "byte", 1, "u8"),
    "u16": SampleType("unsigned", 2, "short", 1, "u16"),
    "u32": SampleType("unsigned", 4, "int", 1, "u32"),
    "fc32": SampleType("complex float", 8, "complex", 1, "f32"),
    "fc64": SampleType("complex float", 16, "complex", 2, "f64"),
    "cu8": SampleType("RTL-SDR bytes", 2, "s8", 2, "u8"),
    "sc8": SampleType("complex integer", 2, "sc8", 1, "s8"),
    "sc16": SampleType("complex integer", 4, "sc16", 1, "s16"),
    "sc32": SampleType("complex integer", 8, "int", 2, "s32"),
    "sc64": SampleType("complex integer", 16, "int", 4, "s64"),
}


def in_menu_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=list(SAMPLE_TYPES).index)


def is_complex(name: str) -> bool:
    return SAMPLE_TYPES[name].part != name


def is_float(name: str) -> bool:
    return name.startswith("f")


def as_complex(name: str) -> str:
    """The complex type whose parts are of this type; a complex type is its own."""
    if is_complex(name):
        return name
    return next(wide for wide, row in SAMPLE_TYPES.items() if row.part == name and wide != name)


def rails(name: str) -> list[float]:
    """The least and greatest value that a converter gives."""
    if name == "cu8":
        return [-127.5, 127.5]
    half_range = 2 ** (8 * SAMPLE_TYPES[SAMPLE_TYPES[name].part].size - 1)
    return [-1, 1] if is_float(name) else [-half_range, half_range - 1]


def edges(name: str) -> list[float]:
    """What a histogram spans by default."""
    span = 2 if is_float(name) else 2 ** (8 * SAMPLE_TYPES[SAMPLE_TYPES[name].part].size)
    return [0, span] if name.startswith("u") else [-span // 2, span // 2]
