# SPDX-License-Identifier: GPL-3.0-or-later
"""Arrays on a GPU that come and go through DLPack alone."""

import math
from typing import Any

import numpy as np

from .. import _arrays
from .shapes import Shape

# DLPack's numbers for CUDA's device and managed memory, and its kinds of element in their order.
_CUDA, _CUDA_MANAGED = 2, 13
_KINDS = ["int", "uint", "float", "handle", "bfloat", "complex", "bool"]


def is_on_gpu(array: Any) -> bool:
    place = getattr(array, "__dlpack_device__", None)
    return place is not None and place()[0] in (_CUDA, _CUDA_MANAGED)


class Borrowed:
    """Another library's array. It is ready for work on the default stream."""

    def __init__(self, array: Any) -> None:
        self._capsule = array.__dlpack__(stream=1)
        self.address, shape, kind, bits, self.is_contiguous = _arrays.describe_capsule(
            self._capsule
        )
        self.shape = tuple(shape)
        name = _KINDS[kind] if kind < len(_KINDS) else "float"
        self.dtype = name if name == "bool" else f"{name}{bits}"

    def __dlpack__(self, stream: int) -> Any:
        return self._capsule

    def reshape(self, *_: Any) -> Any:
        raise ValueError(
            "this array is not allowed, since its library is unknown and it would have to be"
            " copied: make it contiguous, with time as its last axis"
        )


class Owned:
    """An array in our own memory, which kernels on the default stream write."""

    def __init__(self, shape: Shape, element: str, device: int) -> None:
        self._shape, self._element, self._device = shape, np.dtype(element), device
        self._memory = _arrays.device_buffer(device, math.prod(shape) * self._element.itemsize)
        self.address = self._memory.address()

    def on_host(self) -> Any:
        array = np.empty(self._shape, self._element)
        self._memory.finish(array)
        return array

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._device

    def __dlpack__(self, **_: Any) -> Any:
        self._memory.finish(None)
        kind = _KINDS.index(self._element.name.rstrip("0123456789"))
        return self._memory.as_capsule(self._shape, kind, 8 * self._element.itemsize)
