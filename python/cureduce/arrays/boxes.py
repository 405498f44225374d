# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the boxes in a whole array."""

from collections.abc import Sequence
from typing import Any

from .. import _arrays
from .calls import Inputs, Ports, forms_of
from .libraries import NUMPY, GpuLibrary, Library
from .results import boxes_from


def _read(name: str, arrays: Sequence[Any], options: dict[str, Any]) -> tuple[Inputs, Any, Ports]:
    if "axis" in options:
        raise ValueError(
            f"axis={options['axis']!r} is not allowed: each stream has its own number of boxes,"
            f" so call {name} for each"
        )
    inputs = Inputs(name, forms_of(arrays), options)
    reduction = _arrays.reduction(name, options, 0)
    reduction.results_in(inputs.streams.items)  # refuses too few
    return inputs, reduction, Ports(name, reduction, len(arrays))


def find_boxes(name: str, library: Library, arrays: Sequence[Any], options: dict[str, Any]) -> Any:
    if not isinstance(library, GpuLibrary):
        hosted = [library.to_numpy(each) for each in arrays]
        inputs, reduction, ports = _read(name, hosted, options)
        stream = _arrays.stream(reduction)
        stream.push(inputs.prepared(NUMPY, hosted), inputs.streams.items, ports.models)
        stream.push([], 0, ports.models)
        return boxes_from(name, stream.take_boxes(), library.from_numpy)

    device = library.device_of(arrays[0])
    with library.using(device):
        library.empty((0,), "uint8", device)  # some libraries make the device current only so
        taken = [library.taken(each) for each in arrays]
        inputs, reduction, _ = _read(name, taken, options)
        (samples,) = inputs.aligned(library, inputs.prepared(library, taken))
        queue = library.stream()
        capsule = samples.__dlpack__(stream=queue or 1)
        found = reduction.boxes_on_device(capsule, inputs.streams.items, queue)
        return boxes_from(name, found, library.from_numpy)
