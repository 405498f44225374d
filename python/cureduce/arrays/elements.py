# SPDX-License-Identifier: GPL-3.0-or-later
"""Chooses the sample type that an array is read as, and the conversion that this takes."""

import itertools
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .. import _arrays

# The element type of an array that holds a sample type whole, or as pairs of I and Q.
WHOLE = {
    "u8": "uint8", "s8": "int8", "u16": "uint16", "s16": "int16", "u32": "uint32", "s32": "int32",
    "s64": "int64", "f32": "float32", "f64": "float64", "fc32": "complex64", "fc64": "complex128",
}  # fmt: skip
PARTS = {
    "cu8": "uint8", "sc8": "int8", "sc16": "int16", "sc32": "int32", "sc64": "int64",
    "fc32": "float32", "fc64": "float64",
}  # fmt: skip
_DTYPES = {element: dtype for dtype, element in WHOLE.items()}

# What an element may become, the best first. The values never choose, so that a result's type does
# not depend on them.
_NARROW_INTEGERS = ("int8", "uint8", "uint16")
_WIDE_INTEGERS = ("int32", "uint32", "int64", "uint64")
_CONVERSIONS = {
    "bool": ["uint8", "int8", "int16", "float32"],
    "float16": ["float32"],
    "bfloat16": ["float32"],
    "complex32": ["complex64"],
    **{each: ["int16", "int32", "float32"] for each in _NARROW_INTEGERS},
    **{each: ["int64", "float64", "int32", "float32", "int16", "int8"] for each in _WIDE_INTEGERS},
}
_FOR_AN_FFT = {"float64": ["float32"], "complex128": ["complex64"]}


class Reading(NamedTuple):
    """How one array becomes samples."""

    dtype: str
    element: str  # of the array
    converted: str  # the element that is read, which may be the same

    @property
    def is_pairs(self) -> bool:
        return WHOLE.get(self.dtype) != self.converted


@cache
def options_of(name: str) -> set[str]:
    rows = {row["name"]: row["options"] for row in _arrays.reductions()}
    if name not in rows:
        raise ValueError(f"{name!r} is not a block: it must be one of {', '.join(rows)}")
    return {each["name"] for each in rows[name]}


@cache
def finds_boxes(name: str) -> bool:
    return any(row["finds_boxes"] for row in _arrays.reductions() if row["name"] == name)


@cache
def _variants_of(name: str) -> list[tuple[str, str, str]]:
    """The types of its first input, its later ones and its output."""
    rows = (row for row in _arrays.variants() if row["block"] == name)
    return [(row["dtype"], row["dtype_b"] or row["dtype"], row["out"]) for row in rows]


def exact_range(element: str) -> tuple[int, int]:
    """The element holds every whole number from the one to the other."""
    if element.startswith("float"):
        most = 2 ** (int(np.finfo(element).nmant) + 1)
        return -most, most
    return int(np.iinfo(element).min), int(np.iinfo(element).max)


def _conversions(name: str, element: str, options: Mapping[str, Any]) -> list[str]:
    takes = options_of(name)
    if takes & {"fft_size", "templates", "lags"} and element in _FOR_AN_FFT:
        return _FOR_AN_FFT[element]
    choices = _CONVERSIONS.get(element, [])
    if element not in (*_NARROW_INTEGERS, *_WIDE_INTEGERS) or options.get("dtype"):
        return choices
    # These defaults follow from the type, so another type would change their meaning.
    if str(options.get("full_scale")) == "auto":
        return []
    if "low" in takes and (options.get("low") is None or options.get("high") is None):
        return ["int32"] * (element in _WIDE_INTEGERS)
    return choices


def _readings(
    name: str, element: str, argument: str, port: int, options: Mapping[str, Any]
) -> list[Reading]:
    """The ways to read one array, the best first."""
    taken = list(dict.fromkeys(row[port] for row in _variants_of(name)))
    own, named = _DTYPES.get(element), options.get(argument)
    choices = [element] if own in taken else [element, *_conversions(name, element, options)]
    if named is None:
        found = [Reading(_DTYPES[to], element, to) for to in choices if _DTYPES.get(to) in taken]
        if not found:
            raise ValueError(_refusal(name, element, taken))
        return found

    dtype = _arrays.type_name(argument, named)
    for to in choices:
        if to in (WHOLE.get(dtype), PARTS.get(dtype)):
            return [Reading(dtype, element, to)]
    fitting = [each for each, held in (*WHOLE.items(), *PARTS.items()) if held == element]
    is_read = f"is {' or '.join(fitting)}" if fitting else f"is not {dtype}"
    raise ValueError(
        f"{argument}={named!r} is not allowed: an array of {element} {is_read};"
        f" cast it to {WHOLE.get(dtype) or PARTS[dtype]} first"
    )


def _refusal(name: str, element: str, taken: Sequence[str]) -> str:
    elements = [WHOLE[each] for each in taken if each in WHOLE]
    is_complex = element.startswith("complex")
    nearest = ["complex128", "complex64"] if is_complex else ["float64", "float32"]
    cast = next((each for each in nearest if each in elements), None)
    cure = f"cast it to {cast} first" if cast else "give it a real array, such as its magnitudes"
    pairs = [each for each in taken if PARTS.get(each) == element]
    hint = f', or say dtype="{pairs[0]}" if it holds I and Q' if pairs else ""
    return f"an array of {element} is not allowed: {name} takes {', '.join(elements)}; {cure}{hint}"


def readings_of(name: str, elements: Sequence[str], options: dict[str, Any]) -> list[Reading]:
    """One for each array. Also sets `dtype` and `dtype_b`."""
    arguments = ["dtype"] * len(elements)
    is_pair = "dtype_b" in options_of(name) and len(elements) == 2
    if is_pair and (options.get("dtype_b") or elements[0] != elements[1]):
        arguments[1] = "dtype_b"
    kinds = list(dict.fromkeys(zip(elements, arguments, strict=True)))
    ways = [
        _readings(name, element, argument, int(argument == "dtype_b"), options)
        for element, argument in kinds
    ]
    out = options.get("out") and _arrays.type_name("out", options["out"])

    def is_taken(way: tuple[Reading, ...]) -> bool:
        types = [each.dtype for each in way]
        return ("dtype_b" in arguments or len(set(types)) == 1) and any(
            row[:2] == (types[0], types[-1]) and (not out or row[2] == out)
            for row in _variants_of(name)
        )

    # If none is taken, the block says why the best is not.
    best = next(filter(is_taken, itertools.product(*ways)), tuple(way[0] for way in ways))
    chosen = dict(zip(kinds, best, strict=True))
    readings = [chosen[kind] for kind in zip(elements, arguments, strict=True)]
    for argument, each in zip(reversed(arguments), reversed(readings), strict=True):
        options[argument] = each.dtype
    for argument, each in zip(arguments, readings, strict=True):
        if each.dtype != options[argument]:
            raise ValueError(f"the arrays' types differ: {readings[0].dtype} and {each.dtype}")
    return readings
