# SPDX-License-Identifier: GPL-3.0-or-later
"""Every block's reduction on arrays, with no flowgraph."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .. import _arrays
from .calls import Call, call_for
from .libraries import NUMPY, GpuLibrary, library_of

__all__ = ["reduce"]


def reduce(name: str, *arrays: Any, window: float | None = None, **options: Any) -> Any:
    """Gives what the block `name` would for these arrays, and takes its keywords.

    A 1-D array is a stream, and a 2-D one is items by `vlen`. `dtype` comes from the array; name
    it for integer IQ, which may be flat or have a last axis of 2.

    The first axis of the answer counts results. With no `window` there is one result of
    everything, and no such axis. Several ports come as a named tuple.

    NumPy arrays are reduced on the CPU, unless `backend` is "cuda". CuPy and PyTorch arrays on a
    GPU are read where they lie, on that library's current stream, and give its arrays.
    """
    library = library_of(arrays)
    arrays = tuple(map(library.contiguous, arrays))
    if window is not None:
        options["window"] = window
    if not isinstance(library, GpuLibrary):
        hosted = [library.to_numpy(each) for each in arrays]
        call = call_for(name, hosted, options)
        return call.answer([library.from_numpy(port) for port in _on_host(call, hosted)])

    device = library.device_of(arrays[0])
    _require_device(options, device)
    call = call_for(name, arrays, options)
    with library.using(device):
        return call.answer(_on_device(call, library, arrays))


def _require_device(options: dict[str, Any], device: int) -> None:
    for key, allowed in ("backend", ("auto", "cuda")), ("device", (device,)):
        if key in options and options[key] not in allowed:
            raise ValueError(f"{key}={options[key]!r} is not allowed: the array is on GPU {device}")


def _on_host(call: Call, arrays: Sequence[Any]) -> list[Any]:
    ports = [NUMPY.empty(shape, element) for shape, element in call.ports]
    call.reduction.run(arrays, call.items, ports)
    return ports


@lru_cache(maxsize=2)
def _resident(reduction: _arrays.reduction, items: int) -> _arrays.reducer:
    """These keep their tables and FFT plans on the GPU from call to call, so few are kept."""
    return reduction.on_device(items)


def _on_device(call: Call, library: GpuLibrary, arrays: Sequence[Any]) -> list[Any]:
    reducer, scratch_bytes = call.for_device
    reducer = _resident(call.reduction, call.items_with_tail) if reducer is None else reducer
    # A slice of flat IQ can start in the middle of a sample's word.
    arrays = [
        library.copy(each) if library.address(each) % size else each
        for each, size in zip(arrays, call.sample_bytes, strict=True)
    ]
    ports = [library.empty(shape, element) for shape, element in call.ports]
    scratch = library.empty((scratch_bytes,), "uint8") if scratch_bytes else None
    stream = library.stream()
    reducer.run(
        [each.__dlpack__(stream=stream or 1) for each in arrays],  # DLPack calls the default 1
        [library.address(port) for port in ports],
        call.results,
        0 if scratch is None else library.address(scratch),
        stream,
    )
    return ports
