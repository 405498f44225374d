# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples with no header: in a file, from a pipe, or generated."""

import contextlib
import fcntl
import itertools
import os
import select
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .encoding import Encoding
from .messages import warn
from .recording import CHUNK_BYTES, Extent, Recording, read_extents
from .wav import is_wav

_QUIET_SECONDS = 0.1  # how long a quiet pipe may keep the flowgraph from stopping


def open_file(path: Path, encoding: Encoding) -> Recording:
    size = path.stat().st_size
    return Recording(
        str(path),
        encoding,
        lambda: read_extents(lambda: path.open("rb"), [Extent(0, size)]),
        size,
        files=(path,),
        contiguous=(path, 0),
    )


def open_pipe(name: str, path: Path, descriptor: int, encoding: Encoding) -> Recording:
    """Waits for the first sample, so that a pipe without one is refused before anything starts."""
    # A roomier pipe means fewer reads, and holds a radio's samples while the flowgraph starts.
    with contextlib.suppress(OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, CHUNK_BYTES)
    first = b""
    while len(first) < encoding.sample_bytes:
        select.select([descriptor], [], [])
        data = os.read(descriptor, CHUNK_BYTES)
        if not data:
            break
        first += data
    if len(first) < encoding.sample_bytes:
        return Recording(name, encoding, lambda: [first], len(first))
    if is_wav(first):
        warn(f"{name}: looks like wav, whose headers will count as samples; name the file instead")

    def chunks() -> Iterator[bytes]:
        yield first
        while True:
            if not select.select([descriptor], [], [], _QUIET_SECONDS)[0]:
                yield b""
            elif data := os.read(descriptor, CHUNK_BYTES):
                yield data
            else:
                return

    return Recording(name, encoding, chunks, None, files=(path,))


def generate() -> Recording:
    """A tone of amplitude 0.5 on a DC offset of 0.1 − 0.05j, in noise of deviation 0.05."""
    period, repeats = 1 << 17, 256
    tone = 0.5 * np.exp(2j * np.pi * np.arange(period) / 16)
    noise = np.random.default_rng(0).normal(0, 0.05 / np.sqrt(2), 2 * period).view(np.complex128)
    data = (0.1 - 0.05j + tone + noise).astype("<c8").tobytes()
    return Recording(
        "generated signal (a tone in noise, with a DC offset)",
        Encoding("f", 32, is_complex=True),
        lambda: itertools.repeat(data, repeats),
        len(data) * repeats,
    )
