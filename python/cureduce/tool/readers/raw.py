# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples with no file: from a pipe, or generated."""

import contextlib
import fcntl
import itertools
import os
import select
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..encoding import Encoding
from ..messages import ToolError, warn
from ..recording import CHUNK_BYTES, Recording
from .containers import identify, pipe_for

_QUIET_SECONDS = 0.1  # how long a quiet pipe may keep the flowgraph from stopping


def _read(descriptor: int, most: int) -> bytes:
    select.select([descriptor], [], [])
    return os.read(descriptor, most)


def _require_raw(name: str, head: bytes) -> None:
    container = identify(head)
    if container and container.name == "wav":  # its few bytes of header do little harm
        warn(f"{name}: looks like wav, whose headers will count as samples; name the file instead")
    elif container:
        cure = "name the file instead" if container.open else container.cure
        pipe = f", or unpack it: {pipe_for(container, 'FILE')}" if container.unpacker else ""
        raise ToolError(f"{name}: it carries {container.name}, not raw samples; {cure}{pipe}")


def open_pipe(
    name: str, path: Path, descriptor: int, encoding: Encoding, offset: int | None
) -> Recording:
    """Waits for the first sample, so that a pipe without one is refused before anything starts."""
    # A roomier pipe means fewer reads, and holds a radio's samples while the flowgraph starts.
    with contextlib.suppress(OSError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, CHUNK_BYTES)
    unskipped = offset or 0
    while unskipped and (data := _read(descriptor, min(unskipped, CHUNK_BYTES))):
        unskipped -= len(data)
    first = b""
    while len(first) < encoding.sample_bytes and (data := _read(descriptor, CHUNK_BYTES)):
        first += data
    if len(first) < encoding.sample_bytes:
        return Recording(name, encoding, lambda: [first], len(first))
    if offset is None:
        _require_raw(name, first)

    def chunks() -> Iterator[bytes]:
        yield first
        while True:
            if not select.select([descriptor], [], [], _QUIET_SECONDS)[0]:
                yield b""
            elif data := os.read(descriptor, CHUNK_BYTES):
                yield data
            else:
                return

    return Recording(name, encoding, chunks, None, files=(path,), is_live=True)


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
