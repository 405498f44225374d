# SPDX-License-Identifier: GPL-3.0-or-later
"""Reductions of arrays and sample streams, on every CPU core or on a GPU.

`reduce()` takes whole arrays, and `stream()` takes them in pieces. Both run gr-cureduce's blocks
with no GNU Radio. `devices()` lists the GPUs.
"""

from ._arrays import devices
from ._arrays import version as __version__
from .arrays import reduce, stream

__all__ = ["__version__", "devices", "reduce", "stream"]
