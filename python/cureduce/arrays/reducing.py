# SPDX-License-Identifier: GPL-3.0-or-later
"""Reduces whole arrays, on the host or on their GPU."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .. import _arrays
from .boxes import find_boxes
from .calls import Call, call_for, forms_of
from .elements import finds_boxes
from .keeping import MOST_HEAVY
from .libraries import NUMPY, GpuLibrary, library_of


def reduce(
    name: str, *arrays: Any, window: float | None = None, axis: int | None = None, **options: Any
) -> Any:
    """Gives what the block `name` would for these arrays, and takes its keywords.

    A 1-D array is a stream, and a 2-D one is items by `vlen`. `dtype` comes from the array; name
    it for integer IQ, which may be flat or have a last axis of 2.

    The first axis of the answer counts results. With no `window` there is one result of
    everything, and no such axis. Several ports come as a named tuple.

    `detect` gives a named tuple of columns, with a row for each box.

    With `axis`, that axis is time and the others are separate streams. Results take its place.

    Arrays in the host's memory are reduced on the CPU, unless `backend` is "cuda". Those on a GPU
    are read where they lie. NumPy, CuPy, PyTorch and JAX each get their own arrays back.
    """
    library = library_of(arrays)
    if window is not None:
        options["window"] = window
    if axis is not None:
        options["axis"] = axis
    if isinstance(library, GpuLibrary):
        _require_device(options, device := library.device_of(arrays[0]))
    if finds_boxes(name):
        return find_boxes(name, library, arrays, options)
    if not isinstance(library, GpuLibrary):
        hosted = [library.to_numpy(each) for each in arrays]
        call = call_for(name, forms_of(hosted), options)
        return call.ports.answer([library.from_numpy(port) for port in _on_host(call, hosted)])

    with library.using(device):
        taken = [library.taken(each) for each in arrays]
        call = call_for(name, forms_of(taken), options)
        return call.ports.answer(_on_device(call, library, device, taken))


def _require_device(options: dict[str, Any], device: int) -> None:
    for key, allowed in ("backend", ("auto", "cuda")), ("device", (device,)):
        if key in options and options[key] not in allowed:
            raise ValueError(f"{key}={options[key]!r} is not allowed: the array is on GPU {device}")


@lru_cache(MOST_HEAVY)
def _kept_runner(reduction: _arrays.reduction) -> _arrays.runner:
    return _arrays.runner(reduction)


@lru_cache(MOST_HEAVY)
def _kept_reducer(reduction: _arrays.reduction, items: int) -> _arrays.reducer:
    return reduction.on_device(items)


def _on_host(call: Call, arrays: Sequence[Any]) -> list[Any]:
    run = call.on_host
    ports = [np.empty(shape, element) for shape, element in run.forms]
    runner = (_kept_runner if run.is_slow_to_start else _arrays.runner)(run.reduction)
    runner.run(call.inputs.prepared(NUMPY, arrays), run.streams, run.items, ports)
    return [call.placed(NUMPY, run, port) for port in ports]


def _on_device(call: Call, library: GpuLibrary, device: int, arrays: Sequence[Any]) -> list[Any]:
    run = call.with_copy if library.can_copy else call.with_no_copy
    arrays = call.inputs.prepared(library, arrays)
    if run.items_each != call.items:
        arrays = [_resized(library, each, call, run.items_each) for each in arrays]
    arrays = call.inputs.aligned(library, arrays)
    reducer, scratch_bytes = run.for_device
    reducer = _kept_reducer(run.reduction, run.items_with_tail) if reducer is None else reducer
    ports = [library.empty(shape, element, device) for shape, element in run.forms]
    scratch = library.empty((scratch_bytes,), "uint8", device) if scratch_bytes else None
    stream = library.stream()
    try:
        reducer.run(
            [each.__dlpack__(stream=stream or 1) for each in arrays],  # DLPack calls the default 1
            [library.address(port) for port in ports],
            run.results,
            0 if scratch is None else library.address(scratch),
            stream,
            run.streams,
            run.steps,
        )
    finally:
        ports = library.finished(ports)
    return [call.placed(library, run, port) for port in ports]


def _resized(library: GpuLibrary, array: Any, call: Call, items: int) -> Any:
    """Cuts each stream, or pads it with its own start."""
    streams = array.reshape(call.streams, call.items, -1)
    if items > call.items:
        streams = library.module.concatenate([streams, streams[:, : items - call.items]], axis=1)
    return library.contiguous(streams[:, :items])
