# SPDX-License-Identifier: GPL-3.0-or-later
"""Every block's reduction on arrays, with no flowgraph."""

from .reducing import reduce
from .streaming import stream

__all__ = ["reduce", "stream"]
