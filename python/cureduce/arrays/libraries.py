# SPDX-License-Identifier: GPL-3.0-or-later
"""The little that `reduce` needs of each array library. It imports none of them but NumPy."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from . import dlpack
from .elements import exact_range
from .shapes import Shape

_LEAST_SINGLE = float(np.finfo(np.float32).tiny / np.finfo(np.float32).eps)


class Library:
    """NumPy's arrays, and whatever it can make one of."""

    name = "NumPy"

    @property
    def module(self) -> Any:
        """It has NumPy's `moveaxis` and `concatenate`."""
        return np

    def contiguous(self, array: Any) -> Any:
        flags = array.flags
        if flags.c_contiguous and flags.aligned and array.dtype.isnative:
            return array
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def converted(self, array: Any, element: str, to: str) -> Any:
        if "int" in element and math.prod(array.shape):
            (least, most), (lowest, highest) = exact_range(to), exact_range(element)
            for value in self.extremes(array) if lowest < least or highest > most else ():
                if not least <= value <= most:
                    raise ValueError(
                        f"an array of {element} that holds {value} is not allowed: the block would"
                        f" read it as {to}; cast it to a float first, if it may be rounded"
                    )
        return self.cast(array, to)

    def extremes(self, array: Any) -> tuple[int, int]:
        return int(array.min()), int(array.max())

    def cast(self, array: Any, to: str) -> Any:
        try:
            with np.errstate(over="raise", under="raise"):
                return array.astype(to, order="C")
        except FloatingPointError:
            greatest = float(abs(array[np.isfinite(array)]).max())
        if not _LEAST_SINGLE <= greatest <= float(np.finfo(np.float32).max):
            raise ValueError(
                f"an array of {array.dtype} whose greatest magnitude is {greatest:g} is not"
                f" allowed: the block would read it as {to}; scale it first"
            )
        with np.errstate(under="ignore"):  # what is lost is too small to matter beside the greatest
            return array.astype(to, order="C")

    def to_numpy(self, array: Any) -> Any:
        if type(array) is np.ndarray:
            return array
        if isinstance(array, np.ma.MaskedArray) and np.any(array.mask):
            raise ValueError("a masked array is not allowed: use its filled() or compressed()")
        is_dlpack_alone = hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
        return np.from_dlpack(array) if is_dlpack_alone else np.asarray(array)

    def from_numpy(self, array: Any) -> Any:
        return array if array.ndim else array[()]


class HostTorch(Library):
    name = "PyTorch on the CPU"

    def taken(self, array: Any) -> Any:
        # A conjugate or a negative may be only a flag on the old numbers.
        return array.detach().resolve_conj().resolve_neg()

    def to_numpy(self, array: Any) -> Any:
        torch = sys.modules["torch"]
        lacked = {torch.bfloat16: torch.float32, torch.complex32: torch.complex64}  # by NumPy
        return self.taken(array).to(lacked.get(array.dtype, array.dtype)).numpy()

    def from_numpy(self, array: Any) -> Any:
        return sys.modules["torch"].from_numpy(array)


class HostJax(Library):
    name = "JAX on the CPU"

    def wide(self) -> Any:
        """Otherwise JAX would cut 64-bit results down to 32 bits."""
        jax = sys.modules["jax"]
        return (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64(True)

    def from_numpy(self, array: Any) -> Any:
        jax = sys.modules["jax"]
        with self.wide():
            return jax.device_put(array, jax.local_devices(backend="cpu")[0])


class GpuLibrary(Library, ABC):
    """It allocates on its current device and stream."""

    can_copy = True

    @abstractmethod
    def device_of(self, array: Any) -> int: ...
    @abstractmethod
    def using(self, device: int) -> AbstractContextManager[Any]: ...
    @abstractmethod
    def stream(self) -> int: ...
    @abstractmethod
    def empty(self, shape: Shape, element: str, device: int) -> Any: ...
    @abstractmethod
    def address(self, array: Any) -> int: ...

    def taken(self, array: Any) -> Any:
        """As something with a `dtype` and a `shape`, whose memory holds its numbers."""
        return array

    def copy(self, array: Any) -> Any:
        return array.copy()

    def cast(self, array: Any, to: str) -> Any:
        return array.astype(to)

    def finished(self, ports: list[Any]) -> list[Any]:
        """The arrays to give for those from `empty`, once their kernels are queued."""
        return ports


class CuPy(GpuLibrary):
    name = "CuPy"

    @property
    def module(self) -> Any:
        return sys.modules["cupy"]

    def contiguous(self, array: Any) -> Any:
        return array if array.flags.c_contiguous else array.copy("C")

    def empty(self, shape: Shape, element: str, device: int) -> Any:
        return self.module.ndarray(shape, element)

    def device_of(self, array: Any) -> int:
        return int(array.data.device_id)

    def using(self, device: int) -> Any:
        cuda = self.module.cuda
        return nullcontext() if cuda.runtime.getDevice() == device else cuda.Device(device)

    def from_numpy(self, array: Any) -> Any:
        return self.module.asarray(array)

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def address(self, array: Any) -> int:
        return int(array.data.ptr)


class Torch(HostTorch, GpuLibrary):
    name = "PyTorch"

    @property
    def module(self) -> Any:
        return sys.modules["torch"]

    def contiguous(self, array: Any) -> Any:
        return array.contiguous()

    def extremes(self, array: Any) -> tuple[int, int]:
        # It has no minimum of its wide unsigned types.
        return super().extremes(array if array.dtype.is_signed else array.double())

    def cast(self, array: Any, to: str) -> Any:
        return array.to(getattr(self.module, to))

    def empty(self, shape: Shape, element: str, device: int) -> Any:
        return self.module.empty(shape, dtype=getattr(self.module, element), device="cuda")

    def device_of(self, array: Any) -> int:
        return int(array.get_device())

    def using(self, device: int) -> Any:
        return self.module.cuda.device(device)

    def from_numpy(self, array: Any) -> Any:
        return super().from_numpy(array).cuda()

    def stream(self) -> int:
        return int(self.module.cuda.current_stream().cuda_stream)

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def copy(self, array: Any) -> Any:
        return array.clone()


class AnyOnGpu(GpuLibrary):
    """One that speaks only DLPack. Its results are NumPy's arrays."""

    name = "DLPack"
    can_copy = False

    def taken(self, array: Any) -> Any:
        return dlpack.Borrowed(array)

    def contiguous(self, array: Any) -> Any:
        return array if array.is_contiguous else self.copy(array)

    def converted(self, array: Any, element: str, to: str) -> Any:
        raise ValueError(
            f"an array of {element} is not allowed, since its library is unknown: cast it to {to}"
        )

    def copy(self, array: Any) -> Any:
        return array.reshape()

    def empty(self, shape: Shape, element: str, device: int) -> Any:
        return dlpack.Owned(shape, element, device)

    def device_of(self, array: Any) -> int:
        return int(array.__dlpack_device__()[1])

    def using(self, device: int) -> Any:
        return nullcontext()  # empty() makes the device current

    def stream(self) -> int:
        return 0

    def address(self, array: Any) -> int:
        return int(array.address)

    def finished(self, ports: list[Any]) -> list[Any]:
        return [self.from_numpy(port.on_host()) for port in ports]


class Jax(AnyOnGpu):
    name = "JAX"
    can_copy = True
    converted = Library.converted

    @property
    def module(self) -> Any:
        return sys.modules["jax"].numpy

    def taken(self, array: Any) -> Any:
        return array

    def contiguous(self, array: Any) -> Any:
        return array  # each of its arrays is

    def copy(self, array: Any) -> Any:
        return array.copy()

    def using(self, device: int) -> Any:
        return _HOST_JAX.wide()

    def from_numpy(self, array: Any) -> Any:
        return self.module.asarray(array)

    def address(self, array: Any) -> int:
        is_ours = isinstance(array, dlpack.Owned)
        return int(array.address if is_ours else dlpack.Borrowed(array).address)

    def finished(self, ports: list[Any]) -> list[Any]:
        return [self.module.from_dlpack(port) for port in ports]


NUMPY, _HOST_TORCH, _HOST_JAX = Library(), HostTorch(), HostJax()
_CUPY, _TORCH, _JAX, _ANY_ON_GPU = CuPy(), Torch(), Jax(), AnyOnGpu()


def _is_of(array: Any, module: str, kind: str) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), kind, ()))


def _library_of(array: Any) -> Library:
    if type(array) is np.ndarray:
        return NUMPY
    if _is_of(array, "cupy", "ndarray"):
        return _CUPY
    if _is_of(array, "torch", "Tensor"):
        return _TORCH if array.is_cuda else _HOST_TORCH
    if _is_of(array, "jax.core", "Tracer"):
        raise ValueError("a traced array is not allowed: call this outside jit, grad and vmap")
    if _is_of(array, "jax", "Array"):
        return _JAX if dlpack.is_on_gpu(array) else _HOST_JAX
    return _ANY_ON_GPU if dlpack.is_on_gpu(array) else NUMPY


def _place_of(array: Any) -> str:
    library = _library_of(array)
    on_gpu = f" on GPU {library.device_of(array)}" if isinstance(library, GpuLibrary) else ""
    return library.name + on_gpu


def library_of(arrays: Sequence[Any]) -> Library:
    if not arrays:
        raise ValueError("the block needs an array")
    if len(arrays) > 1 and len(places := dict.fromkeys(map(_place_of, arrays))) > 1:
        raise ValueError(
            f"the arrays must be in one library on one device, not {' and '.join(places)}"
        )
    return _library_of(arrays[0])
