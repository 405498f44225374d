# SPDX-License-Identifier: GPL-3.0-or-later
"""How samples are stored in a file, and how they become a type that the blocks take."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import pick_bytes

Array = NDArray[Any]

# For each block type: NumPy's name for one part, and the parts in a sample.
_BLOCK_TYPES = {
    "s8": ("i1", 1),
    "s16": ("i2", 1),
    "f32": ("f4", 1),
    "f64": ("f8", 1),
    "cu8": ("u1", 2),
    "sc8": ("i1", 2),
    "sc16": ("i2", 2),
    "fc32": ("f4", 2),
    "fc64": ("f8", 2),
}
_BLOCK_TYPE_NAMES = {layout: name for name, layout in _BLOCK_TYPES.items()}
# The extensions of GNU Radio, URH and the PortaPack. URH's count the bits of I and Q together.
_ALIASES = {
    "cfile": "cf32", "complex": "cf32", "complex16s": "cs8", "complex16u": "cu8",
    "complex32s": "cs16", "complex32u": "cu16", "c8": "cs8", "c16": "cs16",
}  # fmt: skip
_WIDTHS = {"i": (8, 16, 24, 32), "u": (8, 16, 32), "f": (32, 64)}


def item_bytes(dtype: str) -> int:
    part, parts = _BLOCK_TYPES[dtype]
    return np.dtype(part).itemsize * parts


def exact_float(is_complex: bool) -> str:
    """The block type that holds any stored value without rounding."""
    return "fc64" if is_complex else "f64"


@dataclass(frozen=True)
class Encoding:
    """One sample's layout. Unsigned values are offset binary, centred on zero like `cu8`."""

    kind: str  # "i", "u" or "f", as in NumPy
    bits: int  # of one part
    is_complex: bool
    big_endian: bool = False

    @property
    def name(self) -> str:
        prefix = "c" if self.is_complex else ""
        suffix = "_be" if self.big_endian else ""
        return f"{prefix}{self.kind.replace('i', 's')}{self.bits}{suffix}"

    @property
    def is_common(self) -> bool:
        """Any other width is a mistake, unless NumPy saved it."""
        return self.bits in _WIDTHS[self.kind]

    @property
    def parts(self) -> int:
        return 2 if self.is_complex else 1

    @property
    def sample_bytes(self) -> int:
        return self.parts * self.bits // 8

    @property
    def dtype(self) -> str:
        """The narrowest block type that holds these samples exactly."""
        return self._matching_type or (
            self._single_type if self.bits <= 24 else exact_float(self.is_complex)
        )

    @property
    def rails(self) -> tuple[float, float]:
        """The values at which a converter clips."""
        half_range = 2.0 ** (self.bits - 1)
        if self.kind == "i":
            return -half_range, half_range - 1
        if self.kind == "u":
            return 0.5 - half_range, half_range - 0.5
        return -1.0, 1.0

    def single_dtype(self, taken: tuple[str, ...]) -> str:
        """For a block whose FFT is single-precision, so that narrowing loses nothing."""
        return self.dtype if self.dtype in taken else self._single_type

    def is_stored_as(self, dtype: str) -> bool:
        """Whether a block of type `dtype` can read the bytes as they are."""
        return dtype == self._matching_type and not self.big_endian

    def decode(self, samples: Array, dtype: str, out: Array) -> None:
        """Turns rows of bytes, one stored sample each, into rows of bytes of `dtype` in `out`."""
        size, is_24_bits = self.bits // 8, self.bits == 24
        order = list(range(size))[:: -1 if self.big_endian else 1]
        places = [
            part * size + byte for part in range(self.parts) for byte in [0] * is_24_bits + order
        ]
        if dtype == (self._single_type if is_24_bits else self._matching_type):
            pick_bytes(samples, places, is_24_bits, out)
            return
        picked = np.empty((len(samples), len(places)), np.uint8)
        pick_bytes(samples, places, is_24_bits, picked)
        values = picked.view("f4" if is_24_bits else f"{self.kind}{size}")
        decoded = out.view(_BLOCK_TYPES[dtype][0])
        decoded[:, self.parts :] = 0
        with np.errstate(over="ignore", invalid="ignore"):  # the result shows inf or NaN
            decoded[:, : self.parts] = values + self.rails[0] if self.kind == "u" else values

    @property
    def _matching_type(self) -> str | None:
        return _BLOCK_TYPE_NAMES.get((f"{self.kind}{self.bits // 8}", self.parts))

    @property
    def _single_type(self) -> str:
        return "fc32" if self.is_complex else "f32"


def parse_encoding(name: str) -> Encoding | None:
    """Reads a file extension (`cs16`), a block type (`sc16`) or a SigMF datatype (`ci16_be`)."""
    name = name.lower()
    name = _ALIASES.get(name) or re.sub("^([sf])c", r"c\1", name)
    match = re.fullmatch("([cr]?)([isuf])([0-9]{1,2})(_le|_be)?", name)
    if not match:
        return None
    domain, kind, bits, order = match.groups()
    big_endian = order == "_be" and bits != "8"
    encoding = Encoding(kind.replace("s", "i"), int(bits), domain == "c", big_endian)
    return encoding if encoding.is_common else None
