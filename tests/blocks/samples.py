# SPDX-License-Identifier: GPL-3.0-or-later
"""Streams as NumPy arrays. A raw array is flat, with I and Q interleaved, as a port carries it."""

import numpy as np

REAL = {
    "u8": np.uint8, "s8": np.int8, "u16": np.uint16, "s16": np.int16, "u32": np.uint32,
    "s32": np.int32, "s64": np.int64, "f32": np.float32, "f64": np.float64,
}  # fmt: skip
COMPLEX = {
    "cu8": np.uint8, "sc8": np.int8, "sc16": np.int16, "sc32": np.int32, "sc64": np.int64,
    "fc32": np.float32, "fc64": np.float64,
}  # fmt: skip
PART = REAL | COMPLEX
RADIO_TYPES = ["s8", "s16", "f32", "cu8", "sc8", "sc16", "fc32"]


def parts(dtype):
    return 2 if dtype in COMPLEX else 1


def size_of(dtype):
    return np.dtype(PART[dtype]).itemsize * parts(dtype)


def is_float(dtype):
    return dtype.startswith("f")


def widest_out(dtype):
    return "fc64" if dtype in COMPLEX else "f64"


def zeros(count):
    return np.zeros(count, np.float32)


def noise(dtype, count, seed=0):
    """`count` raw samples: full-range integers, or normal floats."""
    random = np.random.default_rng(seed)
    part, size = PART[dtype], count * parts(dtype)
    if is_float(dtype):
        return random.standard_normal(size).astype(part)
    return random.integers(np.iinfo(part).min, np.iinfo(part).max, size, part, endpoint=True)


def widen(raw, dtype):
    """The values that raw samples mean, as float64 or complex128."""
    values = np.asarray(raw, np.float64) - (127.5 if dtype == "cu8" else 0)
    return values.view(np.complex128) if dtype in COMPLEX else values
