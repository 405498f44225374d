# SPDX-License-Identifier: GPL-3.0-or-later
"""Part of a recording, as a recording."""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import replace

from .messages import ToolError
from .readers.source import Extent, Source
from .recording import Recording


def _too_late(whole: Recording, first: int, samples: int) -> ToolError:
    return ToolError(f"{whole.name}: --start is sample {first:,}, and it has only {samples:,}")


def excerpt(whole: Recording, first: int, samples: int | None = None) -> Recording:
    """Up to so many samples, or all the rest. It seeks to them where the file allows that."""
    if whole.samples is not None and first >= whole.samples:
        raise _too_late(whole, first, whole.samples)
    begin = first * whole.frame_bytes
    end = sys.maxsize if samples is None else begin + samples * whole.frame_bytes
    size = None if whole.samples is None else min(end, whole.samples * whole.frame_bytes) - begin
    part = replace(whole, size=size, first=whole.first + first, whole=whole.whole or whole)

    def chunks() -> Iterator[bytes]:
        passed = 0
        for chunk in whole.chunks():
            if not chunk or passed + len(chunk) > begin:
                yield chunk[max(begin - passed, 0) : end - passed]
            if (passed := passed + len(chunk)) >= end:
                return
        if passed < begin + whole.frame_bytes:
            raise _too_late(whole, first, passed // whole.frame_bytes)

    if whole.is_live:  # it is skipped only once, and its first piece may be read twice
        rest, head = chunks(), b""
        while len(head) < whole.frame_bytes:
            head += next(rest)
        return replace(part, chunks=lambda: itertools.chain([head], rest))
    if whole.runs is None:
        return replace(part, chunks=chunks)
    path, runs = whole.runs

    def extents() -> Iterator[Extent]:
        passed = 0
        for offset, length in runs():
            low, high = max(begin - passed, 0), min(end - passed, length)
            if low < high:
                yield Extent(offset + low, high - low)
            if (passed := passed + length) >= end:
                return

    placed = Source.of_file(path, ignores_length=False).recording(whole.encoding, extents)
    return replace(part, chunks=placed.chunks, contiguous=placed.contiguous, runs=placed.runs)
