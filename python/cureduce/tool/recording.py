# SPDX-License-Identifier: GPL-3.0-or-later
"""A source of samples, whatever kind of file holds them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .encoding import Array, Encoding, item_bytes
from .messages import ToolError, warn

CHUNK_BYTES = 1 << 20  # amortises Python's cost per call, and stays in the cache while decoded
MOST_CHANNELS = 65535  # as in a WAV


@dataclass
class Recording:
    name: str
    encoding: Encoding
    # The stored bytes in pieces of any size. An empty piece means that a live source is quiet.
    chunks: Callable[[], Iterable[bytes]]
    size: int | None  # bytes in all the chunks; None for a pipe or a compressed stream
    files: tuple[Path, ...] = ()  # everything that is read, so must never be written
    contiguous: tuple[Path, int] | None = None  # file and offset, if the bytes lie in one run
    # The file, and the offset and size of each run of bytes in it, unless they are compressed.
    runs: tuple[Path, Callable[[], Iterable[tuple[int, int]]]] | None = None
    sigmf: dict[str, Any] | None = None  # its own metadata
    first: int = 0  # of an excerpt: the samples before it, which results count
    whole: "Recording | None" = None  # and what it is part of
    channels: int = 1
    channel: int = 0
    sample_rate: float | None = None
    frequency: float | None = None
    bits: int | None = None  # of the converter, if it is known
    is_left_justified: bool = False  # its codes fill the top of each stored integer
    is_live: bool = False  # it can be read once, and may never end
    states_channels: bool = False
    may_be_iq: bool = False  # it says that it is real, as interleaved IQ would too

    @property
    def converter_bits(self) -> int | None:
        """None for floats."""
        return None if self.encoding.kind == "f" else self.bits or self.encoding.bits

    @property
    def step(self) -> float:
        """Between the values of two neighbouring codes."""
        spare_bits = self.encoding.bits - (self.converter_bits or self.encoding.bits)
        return 2.0**spare_bits if self.is_left_justified else 1

    @property
    def rails(self) -> tuple[float, float]:
        """The values at which the converter clips."""
        low, high = self.encoding.rails
        if self.converter_bits is None:
            return low, high
        if self.encoding.kind == "i":
            low = -(2.0 ** (self.converter_bits - 1)) * self.step
        return low, low + (2**self.converter_bits - 1) * self.step

    @property
    def full_scale(self) -> float:
        return -self.rails[0]

    @property
    def frame_bytes(self) -> int:
        """Bytes of one sample of every channel."""
        return self.encoding.sample_bytes * self.channels

    @property
    def samples(self) -> int | None:
        return None if self.size is None else self.size // self.frame_bytes

    def rate_for(self, option: str) -> float:
        """The sample rate, which an option cannot do without."""
        if self.sample_rate is None:
            raise ToolError(f"{option} needs --sample-rate, which {self.name} lacks")
        return self.sample_rate

    def find_size(self) -> None:
        """Reads a compressed file through, for a command that must know its length."""
        if self.size is None and not self.is_live:
            self.size = sum(map(len, self.chunks()))
            self.check_size(self.size)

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
        for samples in self.stored_samples():
            decoded = np.empty((len(samples), item_bytes(dtype)), np.uint8)
            self.encoding.decode(samples, dtype, decoded)
            yield decoded

    def stored_samples(self) -> Iterator[Array]:
        """Yields the chosen channel undecoded, a row of bytes for each sample."""
        carried = b""
        size = 0
        for chunk in self.chunks():
            size += len(chunk)
            # Only the sample that two chunks share is copied.
            shared = -len(carried) % self.frame_bytes
            carried += chunk[:shared]
            if len(carried) == self.frame_bytes:
                yield self._channel_of(memoryview(carried))
                carried = b""
            rest = memoryview(chunk)[shared:]
            whole = len(rest) - len(rest) % self.frame_bytes
            carried += rest[whole:]
            # GNU Radio lets a source that gives nothing sleep for a quarter of a second.
            if whole or not chunk:
                yield self._channel_of(rest[:whole])
        if self.size is None:
            self.check_size(size)
        elif size < self.size:
            raise self.shrank()

    def _channel_of(self, frames: memoryview) -> Array:
        rows = np.frombuffer(frames, np.uint8).reshape(
            -1, self.channels, self.encoding.sample_bytes
        )
        return rows[:, self.channel]

    def shrank(self) -> ToolError:
        return ToolError(f"{self.name}: truncated while it was being read")
