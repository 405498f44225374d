# SPDX-License-Identifier: GPL-3.0-or-later
"""The little that `reduce` needs of NumPy, CuPy and PyTorch. It imports neither of the last two."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

Shape = tuple[int, ...]


class Library:
    """NumPy's arrays, and whatever it can make one of."""

    name = "NumPy"

    def contiguous(self, array: Any) -> Any:
        if isinstance(array, np.ma.MaskedArray) and np.any(array.mask):
            raise ValueError("a masked array is not allowed: use its filled() or compressed()")
        array = np.asarray(array)
        return np.require(array, array.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED"])

    def empty(self, shape: Shape, element: str) -> Any:
        return np.empty(shape, element)

    def to_numpy(self, array: Any) -> Any:
        return array

    def from_numpy(self, array: Any) -> Any:
        return array


class GpuLibrary(Library, ABC):
    """It allocates on its current device and stream."""

    @abstractmethod
    def device_of(self, array: Any) -> int: ...
    @abstractmethod
    def using(self, device: int) -> AbstractContextManager[Any]: ...
    @abstractmethod
    def stream(self) -> int: ...
    @abstractmethod
    def address(self, array: Any) -> int: ...
    @abstractmethod
    def copy(self, array: Any) -> Any: ...


class CuPy(GpuLibrary):
    name = "CuPy"

    def contiguous(self, array: Any) -> Any:
        return array if array.flags.c_contiguous else array.copy("C")

    def empty(self, shape: Shape, element: str) -> Any:
        return sys.modules["cupy"].ndarray(shape, element)

    def device_of(self, array: Any) -> int:
        return int(array.data.device_id)

    def using(self, device: int) -> Any:
        cuda = sys.modules["cupy"].cuda
        return nullcontext() if cuda.runtime.getDevice() == device else cuda.Device(device)

    def stream(self) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream().ptr)

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def copy(self, array: Any) -> Any:
        return array.copy()


class HostTorch(Library):
    name = "PyTorch on the CPU"

    def contiguous(self, array: Any) -> Any:
        # A conjugate or a negative may be only a flag on the old numbers.
        return array.detach().resolve_conj().resolve_neg().contiguous()

    def to_numpy(self, array: Any) -> Any:
        return array.numpy()

    def from_numpy(self, array: Any) -> Any:
        return sys.modules["torch"].from_numpy(array)


class Torch(HostTorch, GpuLibrary):
    name = "PyTorch"

    def empty(self, shape: Shape, element: str) -> Any:
        torch = sys.modules["torch"]
        return torch.empty(shape, dtype=getattr(torch, element), device="cuda")

    def device_of(self, array: Any) -> int:
        return int(array.get_device())

    def using(self, device: int) -> Any:
        return sys.modules["torch"].cuda.device(device)

    def stream(self) -> int:
        return int(sys.modules["torch"].cuda.current_stream().cuda_stream)

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def copy(self, array: Any) -> Any:
        return array.clone()


NUMPY, _CUPY, _HOST_TORCH, _TORCH = Library(), CuPy(), HostTorch(), Torch()


def _library_of(array: Any) -> Library:
    if isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return _CUPY
    is_tensor = isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))
    return (_TORCH if array.is_cuda else _HOST_TORCH) if is_tensor else NUMPY


def _place_of(array: Any) -> str:
    library = _library_of(array)
    on_gpu = f" on GPU {library.device_of(array)}" if isinstance(library, GpuLibrary) else ""
    return library.name + on_gpu


def library_of(arrays: Sequence[Any]) -> Library:
    if not arrays:
        raise ValueError("reduce needs an array after the block's name")
    if len(arrays) > 1 and len(places := dict.fromkeys(map(_place_of, arrays))) > 1:
        raise ValueError(
            f"the arrays must be in one library on one device, not {' and '.join(places)}"
        )
    return _library_of(arrays[0])
