# SPDX-License-Identifier: GPL-3.0-or-later
"""GNU Radio blocks that reduce sample streams on a GPU, or on the CPU where there is none.

A windowed block gives one output item for each `window` input items of type `dtype`, and takes
these keywords besides its own:

    out          output type; f32 or fc32, or their 64-bit kinds for 64-bit float input
    scale        the result is multiplied by 2**-scale
    vlen         samples in an item, each position reduced on its own
    per_bin      False reduces all window * vlen samples to one value
    tail         "drop" or "emit" an unfinished window at a reset or the end of the stream
    cumulative   each output covers everything since the last reset
    reset_tag    a tag with this key resets
    rate_tag     the key of the tag that gives the input's rate; "" trusts sample_rate alone
    backend      "auto", "cuda" or "cpu"
    device       CUDA device index
    sample_rate  input items a second, or 0 if unknown; sizes buffers for max_latency
    max_latency  seconds that a finished window may wait for a batch to fill
    batch_bytes  bytes of one input in a batch; 0 is automatic
    transfer     "staged" copies input to pinned memory, where "auto" pins it in place

A bad argument raises ValueError. `variants()` lists the type combinations.
"""

from ._native import auto_backend, block, devices, variants
from ._native import version as __version__
from .blocks import (
    clip_count,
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
