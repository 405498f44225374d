# SPDX-License-Identifier: GPL-3.0-or-later
"""The bytes that a reader parses: a file, or something packed inside one."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from ..encoding import Encoding
from ..messages import ToolError
from ..recording import CHUNK_BYTES, Recording

MOST_METADATA_BYTES = 64 << 20  # it is parsed whole
_EXCUSED_SHORTFALL = 0.01  # programs miscount their headers, or lose their last buffer

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Extent(NamedTuple):
    """A run of bytes."""

    offset: int
    size: int


def pieces_of(stream: IO[bytes], size: int = sys.maxsize) -> Iterator[bytes]:
    while size > 0 and (data := stream.read(min(size, CHUNK_BYTES))):
        size -= len(data)
        yield data


def skip(stream: IO[bytes], size: int = sys.maxsize) -> None:
    """By reading, since a packed stream's checksum is tested only once every byte has passed."""
    for _ in pieces_of(stream, size):
        pass


@dataclass(frozen=True)
class Source:
    path: Path  # what the user named, which messages name too
    inner_name: str  # its own name, which may tell its format
    open: Opener
    stated_size: int | None  # None if only unpacking it would tell
    place: int | None  # where it starts in `path`, unless it is compressed
    ignores_length: bool

    @classmethod
    def of_file(cls, path: Path, ignores_length: bool) -> "Source":
        return cls(path, path.name, lambda: path.open("rb"), path.stat().st_size, 0, ignores_length)

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.pieces())) if self.stated_size is None else self.stated_size

    @property
    def is_packed(self) -> bool:
        return self.place is None

    def error(self, cause: str) -> ToolError:
        return ToolError(f"{self.path}: {cause}")

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def require_small(self, metadata_bytes: int) -> None:
        if metadata_bytes > MOST_METADATA_BYTES:
            raise self.error(
                f"its metadata is too large: the limit is {MOST_METADATA_BYTES >> 20} MiB"
            )

    def excuse_shortfall(self, promised: int) -> str:
        """The warning for a file that has fewer bytes than promised. Raises if it has far fewer."""
        words = f"its headers promise {promised:,} bytes, and it has {self.size:,}"
        if not self.ignores_length and self.size < promised * (1 - _EXCUSED_SHORTFALL):
            raise self.error(f"truncated: {words}; --ignore-length reads what is there")
        return f"{words}; reading those"

    def pieces(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from pieces_of(stream)

    def recording(self, encoding: Encoding, extents: Callable[[], Iterable[Extent]]) -> Recording:
        """`extents` is called for each pass, since there may be too many to keep."""
        count = size = offset = 0
        for offset, each in extents():  # noqa: B007
            count, size = count + 1, size + each
        in_one_run, place = count == 1 and not self.is_packed, self.place or 0
        return Recording(
            str(self.path),
            encoding,
            lambda: self._read(extents()),
            size,
            files=(self.path,),
            contiguous=(self.path, place + offset) if in_one_run else None,
            runs=None
            if self.is_packed
            else (self.path, lambda: ((place + at, n) for at, n in extents())),
        )

    def recording_from(self, encoding: Encoding, offset: int) -> Recording:
        """Of all the bytes from `offset` on."""
        if self.stated_size is not None or offset:
            return self.recording(encoding, lambda: [Extent(offset, max(self.size - offset, 0))])
        return Recording(str(self.path), encoding, self.pieces, None, files=(self.path,))

    def _read(self, extents: Iterable[Extent]) -> Iterator[bytes]:
        """Joins short extents, so that each piece is worth a call."""
        pending, position = bytearray(), 0
        with self.open() as stream:
            for offset, size in extents:
                if self.is_packed:
                    skip(stream, offset - position)
                else:
                    stream.seek(offset)
                position = offset + size
                for data in pieces_of(stream, size):
                    if not pending and len(data) == CHUNK_BYTES:
                        yield data
                        continue
                    pending += data
                    if len(pending) >= CHUNK_BYTES:
                        yield bytes(pending)
                        pending.clear()
            if self.is_packed:
                skip(stream)
        if pending:
            yield bytes(pending)
