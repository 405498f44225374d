# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads arrays' shapes and types as a block's inputs, and says what its ports will be."""

import math
from collections import namedtuple
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import _arrays
from .libraries import Shape

_WHOLE = {
    "u8": "uint8", "s8": "int8", "u16": "uint16", "s16": "int16", "u32": "uint32", "s32": "int32",
    "s64": "int64", "f32": "float32", "f64": "float64", "fc32": "complex64", "fc64": "complex128",
}  # fmt: skip
_PARTS = {
    "cu8": "uint8", "sc8": "int8", "sc16": "int16", "sc32": "int32", "sc64": "int64",
    "fc32": "float32", "fc64": "float64",
}  # fmt: skip
_CONSTANTS = (int, str, float, type(None), np.number, np.dtype, type)

# Of each array, its library's dtype and its shape.
Forms = tuple[tuple[Any, Shape], ...]


class Samples(NamedTuple):
    dtype: str
    shape: Shape  # with no axis for I and Q
    size: int  # bytes in each


@cache
def _options_of() -> dict[str, set[str]]:
    return {row["name"]: {each["name"] for each in row["options"]} for row in _arrays.reductions()}


def _samples(form: tuple[Any, Shape], argument: str, named: object) -> Samples:
    element, shape = str(form[0]).removeprefix("torch."), tuple(form[1])
    own = next((dtype for dtype, each in _WHOLE.items() if each == element), None)
    if own is None:
        raise ValueError(f"an array of {element} is not allowed: use {', '.join(_WHOLE.values())}")
    if not shape:
        raise ValueError("a lone number is not allowed: give an array")
    dtype = own if named is None else _arrays.type_name(argument, named)
    size = np.dtype(element).itemsize
    if dtype == own:
        return Samples(dtype, shape, size)
    if _PARTS.get(dtype) != element:
        fitting = " or ".join([own, *(each for each, part in _PARTS.items() if part == element)])
        raise ValueError(f"{argument}={named!r} is not allowed: an array of {element} is {fitting}")
    if shape[-1] % 2:
        raise ValueError(f"an array of shape {shape} cannot hold whole pairs of I and Q")
    last = () if len(shape) > 1 and shape[-1] == 2 else (shape[-1] // 2,)
    return Samples(dtype, shape[:-1] + last, 2 * size)


def _items(shape: Shape, name: str, options: dict[str, Any]) -> int:
    """Also sets `vlen` and `inputs` from the axes after the first."""
    takes = _options_of()[name]
    axes = ["vlen"] * ("vlen" in takes) + ["inputs"] * bool(options.get("interleaved"))
    if len(shape) > 1 + len(axes):
        allowed = " by ".join(["items", *axes]) if axes else "a plain stream"
        raise ValueError(f"samples of shape {shape} are not allowed: {name} takes {allowed}")
    if len(axes) == 2 and len(shape) == 2:  # one axis holds both
        given = "inputs" if "inputs" in options else "vlen"
        (other,) = set(axes) - {given}
        count = _arrays.whole_number(given, options.setdefault(given, 1))
        options.setdefault(other, max(shape[1] // max(count, 1), 1))
    elif len(shape) > 1:
        options.update(dict(zip(axes, shape[1:], strict=True)) | options)
    sizes = {
        key: _arrays.whole_number(key, options.get(key, 1 + (key == "inputs"))) for key in axes
    }
    width = max(math.prod(sizes.values()), 1)
    fits = (
        shape[0] % width == 0 if len(shape) == 1 else shape[1:] in ((width,), tuple(sizes.values()))
    )
    if not fits:
        said = " and ".join(f"{key}={size}" for key, size in sizes.items())
        raise ValueError(f"samples of shape {shape} are not whole items of {said}")
    return math.prod(shape) // width


@lru_cache(maxsize=32, typed=True)
def _reduction(name: str, items: int, /, **options: Any) -> _arrays.reduction:
    return _arrays.reduction(name, options, items)


def _cannot_change(options: dict[str, Any]) -> bool:
    """Arrays, such as templates, may have changed by the next call, even if they hash."""
    return all(isinstance(value, _CONSTANTS) for value in options.values())


class Call:
    """All about one call that its arrays' contents do not change."""

    def __init__(self, name: str, forms: Forms, /, **options: Any) -> None:
        if name not in _options_of():
            raise ValueError(
                f"{name!r} is not a block: it must be one of {', '.join(_options_of())}"
            )
        takes = _options_of()[name]
        inputs = self._read(forms, options, "dtype_b" in takes)
        if "inputs" in takes and not options.get("interleaved"):
            options.setdefault("inputs", len(inputs))
        self.items = _items(inputs[0].shape, name, options)
        self.sample_bytes = [each.size for each in inputs]

        is_whole = "window" in takes and "window" not in options
        items = self.items * is_whole
        self.reduction = (
            _reduction(name, items, **options)
            if _cannot_change(options)
            else _arrays.reduction(name, options, items)
        )
        if len(wanted := self.reduction.input_types()) != len(inputs):
            raise ValueError(f"this {name} reads {len(wanted)} arrays, and has {len(inputs)}")
        self.results = self.reduction.results_in(self.items)
        # Only a tail makes a reducer depend on the length, so other lengths can share one.
        self.items_with_tail = self.items * (options.get("tail") == "emit")

        ports = self.reduction.ports()
        first = () if is_whole else (self.results,)
        self.ports = [
            (first + (vlen,) * (vlen > 1) + (2,) * (dtype not in _WHOLE), (_PARTS | _WHOLE)[dtype])
            for _, dtype, vlen in ports
        ]
        self._tuple = _tuple_type(name, tuple(port for port, *_ in ports))

    @staticmethod
    def _read(forms: Forms, options: dict[str, Any], has_two_types: bool) -> list[Samples]:
        """Also sets `dtype` and `dtype_b`."""
        named = [("dtype", options.get("dtype"))] * len(forms)
        if (
            has_two_types
            and len(forms) == 2
            and (options.get("dtype_b") or forms[0][0] != forms[1][0])
        ):
            named[1] = "dtype_b", options.get("dtype_b")
        inputs = [_samples(form, *each) for form, each in zip(forms, named, strict=True)]
        for (argument, _), each in zip(reversed(named), reversed(inputs), strict=True):
            options[argument] = each.dtype
        for (argument, _), each in zip(named, inputs, strict=True):
            if each.dtype != options[argument]:
                raise ValueError(f"the arrays' types differ: {inputs[0].dtype} and {each.dtype}")
            if each.shape != inputs[0].shape:
                read = f", as {inputs[0].dtype} and {each.dtype}" * (each.dtype != inputs[0].dtype)
                raise ValueError(
                    f"the arrays' lengths differ: {inputs[0].shape} and {each.shape}{read}"
                )
        return inputs

    @cached_property
    def for_device(self) -> tuple[_arrays.reducer | None, int]:
        """Its reducer, unless that would hold GPU memory, and the scratch bytes that it needs."""
        reducer = self.reduction.on_device(self.items_with_tail)
        return None if reducer.holds_memory() else reducer, reducer.scratch_bytes(self.results)

    def answer(self, ports: list[Any]) -> Any:
        ports = [port[()] if isinstance(port, np.ndarray) else port for port in ports]
        return ports[0] if len(ports) == 1 else self._tuple(*ports)


@cache
def _tuple_type(name: str, ports: tuple[str, ...]) -> Any:
    return namedtuple(name, ports)


_known_call = lru_cache(maxsize=32, typed=True)(Call)


def call_for(name: str, arrays: Sequence[Any], options: dict[str, Any]) -> Call:
    forms = tuple([(each.dtype, each.shape) for each in arrays])
    return (_known_call if _cannot_change(options) else Call)(name, forms, **options)
