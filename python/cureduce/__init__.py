# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
"""GNU Radio blocks that reduce sample streams on a GPU, or on the CPU where there is none.

Each block's help lists its keywords. A bad argument raises ValueError. `variants()` lists the type
combinations.
"""

from ._native import auto_backend, block, devices, variants
from ._native import version as __version__
from .blocks import (
    clip_count,
    correlate,
    covariance,
    cross_spectrum,
    dot_product,
    evm,
    max_every,
    mean,
    mean_stddev,
    min_every,
    min_max,
    power,
    relative_error,
    spectrum,
    stddev,
    sum,
)

__all__ = [
    "__version__",
    "auto_backend",
    "block",
    "clip_count",
    "correlate",
    "covariance",
    "cross_spectrum",
    "devices",
    "dot_product",
    "evm",
    "max_every",
    "mean",
    "mean_stddev",
    "min_every",
    "min_max",
    "power",
    "relative_error",
    "spectrum",
    "stddev",
    "sum",
    "variants",
]
