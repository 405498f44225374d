# SPDX-License-Identifier: GPL-3.0-or-later
"""Reduces samples that come in pieces."""

import copy
import threading
from typing import Any

from .. import _arrays
from .calls import Forms, Inputs, Ports, forms_of
from .elements import finds_boxes, options_of
from .libraries import NUMPY, GpuLibrary, Library, library_of
from .results import boxes_from

# The options that a stream's first arrays settle.
_SETTLED = ("dtype", "dtype_b", "vlen", "inputs")


class stream:
    """The block `name` with no flowgraph. It takes the block's keywords.

    Arrays are read as by `reduce`, and the first ones settle the types and the shape of an item.
    However the samples are cut into pieces, the results are those of `reduce` on the whole, bit
    for bit. It runs on the CPU, unless `backend` is "cuda".
    """

    def __init__(self, name: str, **options: Any) -> None:
        if "window" in options_of(name) and options.get("window") is None:
            raise ValueError(f"a stream of {name} needs a window, since it has no known length")
        if options.pop("axis", None) is not None:
            raise ValueError("a stream has no axis: give it items by vlen for several channels")
        _arrays.check_keywords(name, options)
        self._name = name
        # The caller may change its lists before the first push.
        self._options = {key: _copied(value) for key, value in options.items()}
        self._lock = threading.Lock()
        self._library: Library = NUMPY
        self._forms: Forms = ()  # of the last arrays
        self._settled: dict[str, Any] | None = None
        self._native: _arrays.stream | None = None

    def push(self, *arrays: Any) -> Any:
        """Takes the next samples, of any length, and gives the results that they finish."""
        library = library_of(arrays)
        if isinstance(library, GpuLibrary):
            raise ValueError("a stream takes arrays in the host's memory, and these are on a GPU")
        hosted = [library.to_numpy(each) for each in arrays]
        with self._lock:
            if (forms := forms_of(hosted)) != self._forms:
                self._read(forms)
            self._library = library
            return self._feed(self._inputs.prepared(NUMPY, hosted), self._inputs.streams.items)

    def flush(self) -> Any:
        """Ends the stream as `tail` says, and gives its last results."""
        with self._lock:
            if self._native is None:  # nothing came, so the block's defaults give the types
                reduction = _arrays.reduction(self._name, self._options, 0)
                self._start(reduction, len(reduction.input_types()))
            return self._feed([], 0)

    def reset(self) -> None:
        """Forgets the samples so far, and begins a new stream."""
        with self._lock:
            if self._settled is None:
                self._native = None
            elif self._native is not None:
                self._native.reset()

    def _read(self, forms: Forms) -> None:
        options = dict(self._options)
        inputs = Inputs(self._name, forms, options)
        settled = {key: options[key] for key in _SETTLED if key in options}
        settled = {"vlen": 1, "arrays": len(forms)} | settled
        if self._native is None:
            self._start(_arrays.reduction(self._name, options, 0), len(forms))
            self._settled = settled
        elif self._settled not in (None, settled):
            raise ValueError(f"these arrays have {settled}, and the stream's had {self._settled}")
        self._inputs, self._forms = inputs, forms if self._settled else ()

    def _start(self, reduction: _arrays.reduction, inputs: int) -> None:
        self._ports = Ports(self._name, reduction, inputs)
        self._native = _arrays.stream(reduction)

    def _feed(self, arrays: list[Any], items: int) -> Any:
        assert self._native is not None
        ports = self._native.push(arrays, items, self._ports.models)
        if finds_boxes(self._name):
            return boxes_from(self._name, self._native.take_boxes(), self._library.from_numpy)
        return self._ports.answer([self._library.from_numpy(port) for port in ports])


def _copied(value: Any) -> Any:
    return copy.deepcopy(value) if hasattr(value, "__len__") else value
