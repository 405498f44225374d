# SPDX-License-Identifier: GPL-3.0-or-later
"""A source of samples, whatever kind of file holds them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from .encoding import Array, Encoding
from .messages import ToolError, warn

CHUNK_BYTES = 1 << 20  # amortises Python's cost per call, and stays in the cache while decoded

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Extent(NamedTuple):
    """A run of sample bytes in a file."""

    offset: int
    size: int


@dataclass
class Recording:
    name: str
    encoding: Encoding
    # The stored bytes in pieces of any size. An empty piece means that a live source is quiet.
    chunks: Callable[[], Iterable[bytes]]
    size: int | None  # bytes in all the chunks; None for a pipe
    files: tuple[Path, ...] = ()  # everything that is read, so must never be written
    contiguous: tuple[Path, int] | None = None  # file and offset, if the bytes lie in one run
    channels: int = 1
    channel: int = 0
    sample_rate: float | None = None
    frequency: float | None = None

    @property
    def frame_bytes(self) -> int:
        """Bytes of one sample of every channel."""
        return self.encoding.sample_bytes * self.channels

    @property
    def samples(self) -> int | None:
        return None if self.size is None else self.size // self.frame_bytes

    def check_size(self, size: int) -> None:
        """Refuses a recording without one whole sample, and warns of a part at the end."""
        if size == 0:
            raise ToolError(f"{self.name}: empty: it holds no samples")
        if size < self.frame_bytes:
            raise ToolError(
                f"{self.name}: truncated: it holds {size} of one sample's {self.frame_bytes} bytes"
            )
        if spare := size % self.frame_bytes:
            warn(
                f"{self.name}: ignoring a trailing part of a sample "
                f"({spare} of {self.frame_bytes} bytes)"
            )

    def read(self, dtype: str) -> Iterator[Array]:
        """Yields the chosen channel as `dtype`, a row of bytes for each sample."""
        carried = b""
        size = 0
        for chunk in self.chunks():
            size += len(chunk)
            data = carried + chunk
            whole = len(data) - len(data) % self.frame_bytes
            carried = data[whole:]
            frames = np.frombuffer(data, np.uint8, whole)
            frames = frames.reshape(-1, self.channels, self.encoding.sample_bytes)
            yield self.encoding.decode(frames[:, self.channel], dtype)
        if self.size is None:
            self.check_size(size)
        elif size < self.size:
            raise self.shrank()

    def shrank(self) -> ToolError:
        return ToolError(f"{self.name}: truncated while it was being read")


def read_extents(opener: Opener, extents: Iterable[Extent]) -> Iterator[bytes]:
    """Yields the bytes of the extents, joining short ones so that each piece is worth a call."""
    pending = bytearray()
    with opener() as stream:
        for offset, size in extents:
            stream.seek(offset)
            while size and (data := stream.read(min(size, CHUNK_BYTES))):
                size -= len(data)
                pending += data
                if len(pending) >= CHUNK_BYTES:
                    yield bytes(pending)
                    pending.clear()
    yield bytes(pending)
