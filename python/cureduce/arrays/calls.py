# SPDX-License-Identifier: GPL-3.0-or-later
"""Works out all about a call that its arrays' contents do not change."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .. import _arrays
from .elements import PARTS, WHOLE, Reading, options_of, readings_of
from .keeping import kept
from .libraries import GpuLibrary, Library
from .results import tuple_type
from .shapes import Shape, shape_of_samples, streams_in

# Of each array, its library's dtype and its shape.
Forms = tuple[tuple[Any, Shape], ...]


def forms_of(arrays: Sequence[Any]) -> Forms:
    return tuple([(each.dtype, each.shape) for each in arrays])


def _element_of(dtype: Any) -> str:
    return str(dtype.name if isinstance(dtype, np.dtype) else dtype).removeprefix("torch.")


def _bytes_of(dtype: str) -> int:
    return int(np.dtype(WHOLE.get(dtype) or PARTS[dtype]).itemsize) * (1 if dtype in WHOLE else 2)


class Inputs:
    """A call's arrays as a block's inputs. It completes the options with what they imply."""

    def __init__(self, name: str, forms: Forms, options: dict[str, Any]) -> None:
        self.readings = readings_of(name, [_element_of(dtype) for dtype, _ in forms], options)
        shapes = [
            shape_of_samples(tuple(shape), reading)
            for (_, shape), reading in zip(forms, self.readings, strict=True)
        ]
        first = self.readings[0].dtype
        for shape, reading in zip(shapes, self.readings, strict=True):
            if shape != shapes[0]:
                read = f", as {first} and {reading.dtype}" * (reading.dtype != first)
                raise ValueError(f"the arrays' lengths differ: {shapes[0]} and {shape}{read}")
        if "inputs" in options_of(name) and not options.get("interleaved"):
            options.setdefault("inputs", len(forms))
        self.shape = shapes[0]
        self.streams = streams_in(self.shape, name, options)
        self.sample_bytes = [_bytes_of(each.dtype) for each in self.readings]
        self._are_ready = self.streams.order is None and all(
            each.element == each.converted for each in self.readings
        )

    def prepared(self, library: Library, arrays: Sequence[Any]) -> list[Any]:
        """As the block reads them: of its types, and with one stream after another."""
        if not self._are_ready:
            pairs = zip(arrays, self.readings, strict=True)
            arrays = [self._arranged(library, array, reading) for array, reading in pairs]
        return [library.contiguous(each) for each in arrays]

    def aligned(self, library: GpuLibrary, arrays: Sequence[Any]) -> list[Any]:
        """A slice of flat IQ can start in the middle of a sample's word."""
        return [
            library.copy(each) if library.address(each) % size else each
            for each, size in zip(arrays, self.sample_bytes, strict=True)
        ]

    def _arranged(self, library: Library, array: Any, reading: Reading) -> Any:
        if order := self.streams.order:
            array = array.reshape(self.shape + (2,) * reading.is_pairs)
            array = library.module.moveaxis(array, order, tuple(range(len(order))))
        if reading.element != reading.converted:
            array = library.converted(array, reading.element, reading.converted)
        return array


class Ports:
    """The arrays in which a reduction's results come."""

    def __init__(self, name: str, reduction: _arrays.reduction, inputs: int) -> None:
        if len(wanted := reduction.input_types()) != inputs:
            raise ValueError(f"this {name} reads {len(wanted)} arrays, and has {inputs}")
        ports = reduction.ports()
        # The shape and the element of one result.
        self.forms = [
            ((vlen,) * (vlen > 1) + (2,) * (dtype not in WHOLE), (PARTS | WHOLE)[dtype])
            for _, dtype, vlen in ports
        ]
        self.result_bytes = [_bytes_of(dtype) * vlen for _, dtype, vlen in ports]
        self.models = [np.empty((0, *shape), element) for shape, element in self.forms]
        self._tuple = tuple_type(name, tuple(port for port, *_ in ports))

    def answer(self, arrays: list[Any]) -> Any:
        return arrays[0] if len(arrays) == 1 else self._tuple(*arrays)


class Run:
    """One way to get a call's results: its streams in turn, or joined as one."""

    def __init__(self, call: "Call", joined: tuple[_arrays.reduction, int, int, bool] | None):
        self.reduction, self.items_each, self.results_each, _ = joined or (
            call.reduction, call.items, call.results, True
        )  # fmt: skip
        self.streams = 1 if joined else call.streams
        self.items = self.items_each * (call.streams if joined else 1)
        self.results = self.reduction.results_in(self.items)
        self.is_slow_to_start = self.reduction.is_slow_to_start()
        # Only a tail makes a reducer depend on the length, so other lengths can share one.
        self.items_with_tail = self.items * call.has_tail
        samples = self.items * self.reduction.item_samples()
        self.steps = [samples * size for size in call.inputs.sample_bytes]
        self.steps += [self.results * size for size in call.ports.result_bytes]
        first = call.inputs.streams.batch + (self.results_each,) * (not call.is_whole)
        self.forms = [(first + shape, element) for shape, element in call.ports.forms]

    @cached_property
    def for_device(self) -> tuple[_arrays.reducer | None, int]:
        """Its reducer, unless that would hold GPU memory, and the scratch bytes that it needs."""
        reducer = self.reduction.on_device(self.items_with_tail)
        return None if reducer.holds_memory() else reducer, reducer.scratch_bytes(self.results)


_reduction_for = kept(lambda name, items, options: _arrays.reduction(name, options, items))


class Call:
    """A call of `reduce`."""

    def __init__(self, name: str, forms: Forms, options: dict[str, Any]) -> None:
        self.inputs = Inputs(name, forms, options)
        self.streams, self.items = math.prod(self.inputs.streams.batch), self.inputs.streams.items
        self.is_whole = "window" in options_of(name) and "window" not in options
        self.has_tail = options.get("tail") == "emit"
        self.reduction = _reduction_for(name, self.items * self.is_whole, options)
        self.ports = Ports(name, self.reduction, len(forms))
        self.results = self.reduction.results_in(self.items)

        in_turn = Run(self, None)
        joined = self.reduction.join(self.items) if self.streams > 1 else None
        # A launch for each stream costs a GPU far more than a copy of them all.
        self.with_copy = Run(self, joined) if joined else in_turn
        self.with_no_copy = self.with_copy if joined and joined[1] == self.items else in_turn
        self.on_host = self.with_no_copy if joined and joined[3] else in_turn

    def placed(self, library: Library, run: Run, port: Any) -> Any:
        """A port's results in the place of the time axis."""
        batch, _, time_axis, _ = self.inputs.streams
        if run.results_each != self.results:
            port = port[(slice(None),) * len(batch) + (slice(self.results),)]
        if time_axis != len(batch) and not self.is_whole:
            port = library.module.moveaxis(port, len(batch), time_axis)
        return port


call_for = kept(Call)
