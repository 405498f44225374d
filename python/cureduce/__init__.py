# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
"""GNU Radio blocks that reduce sample streams on a GPU, or on the CPU where there is none.

Each block's help lists its keywords. A bad argument raises ValueError. `variants()` lists the type
combinations. `reduce()` runs any block on whole arrays, and `stream()` on arrays in pieces.
"""

from ._native import auto_backend, block, devices, npp_functions, variants
from ._native import version as __version__
from .arrays import reduce, stream
from .blocks import (
    clip_count,
    correlate,
    covariance,
    cross_correlate,
    cross_spectrum,
    detect,
    distance,
    dot_product,
    evm,
    histogram,
    max_every,
    mean,
    mean_stddev,
    min_every,
    min_max,
    norm,
    power,
    relative_error,
    spectrum,
    stddev,
    sum,
    zero_crossings,
)
from .picture import picture_sink

__all__ = [
    "__version__",
    "auto_backend",
    "block",
    "clip_count",
    "correlate",
    "covariance",
    "cross_correlate",
    "cross_spectrum",
    "detect",
    "devices",
    "distance",
    "dot_product",
    "evm",
    "histogram",
    "max_every",
    "mean",
    "mean_stddev",
    "min_every",
    "min_max",
    "norm",
    "npp_functions",
    "picture_sink",
    "power",
    "reduce",
    "relative_error",
    "spectrum",
    "stddev",
    "stream",
    "sum",
    "variants",
    "zero_crossings",
]
