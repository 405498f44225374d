# SPDX-License-Identifier: GPL-3.0-or-later
"""NumPy's .npy files."""

import math
from typing import Any

import numpy as np

from ..encoding import Encoding
from ..messages import warn
from ..recording import MOST_CHANNELS, Recording
from .archives import Bounded, library_errors
from .source import Extent, Source


def _header(source: Source) -> tuple[tuple[int, ...], bool, "np.dtype[Any]", int]:
    npy: Any = np.lib.format  # it has no annotations
    with library_errors(source, "NumPy file"), source.open() as opened:
        stream = Bounded(source, opened)
        is_first_version = npy.read_magic(stream) == (1, 0)
        read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_fortran, element = read(stream)
        return shape, is_fortran, element, stream.tell()


def open_npy(source: Source) -> Recording:
    shape, is_fortran, element, offset = _header(source)
    if element.kind not in "iufc" or element.itemsize > (16 if element.kind == "c" else 8):
        raise source.error(f"an array of {element} does not hold samples that can be read")
    promised = math.prod(shape) * element.itemsize
    axes = [size for size in (shape[::-1] if is_fortran else shape) if size != 1]
    is_complex = element.kind == "c"
    has_pairs = not is_complex and len(axes) > 1 and axes[-1] == 2
    axes = axes[:-1] if has_pairs else axes
    channels = axes[1] if len(axes) > 1 else 1
    is_planar = len(axes) > 1 and not 1 <= channels <= min(axes[0], MOST_CHANNELS)
    if len(axes) > 2 or is_planar or promised < 0:
        raise source.error(
            f"an array of shape {shape} is not samples by channels as it is stored; save "
            f"np.ascontiguousarray() of {'it' if is_fortran else 'its transpose'}, or its ravel()"
        )
    encoding = Encoding(
        element.kind.replace("c", "f"),
        8 * element.itemsize // (1 + is_complex),
        is_complex or has_pairs,
        element.byteorder == ">",
    )
    held = source.size - offset
    if held < promised:
        warn(f"{source.path}: {source.excuse_shortfall(offset + promised)}")
    elif held > promised:
        warn(f"{source.path}: ignoring {held - promised:,} bytes after the first array")
    recording = source.recording(encoding, lambda: [Extent(offset, min(held, promised))])
    recording.channels, recording.states_channels = channels, channels > 1
    recording.may_be_iq = not encoding.is_complex and channels == 1
    return recording
