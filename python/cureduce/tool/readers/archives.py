# SPDX-License-Identifier: GPL-3.0-or-later
"""Compressed files and archives, read in place: nothing is extracted to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath
from typing import IO, Any, cast

from ..messages import ToolError, warn
from .source import Source, skip

_MOST_MEMBERS = 10_000


@contextmanager
def library_errors(source: Source, kind: str) -> Iterator[None]:
    """Libraries share no base class for what bad input raises."""
    try:
        yield
    except ToolError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(":") or type(error).__name__
        raise source.error(f"truncated or damaged {kind} ({cause})") from error


class Bounded(io.BufferedIOBase):
    """A stream that refuses a huge read, which is how a library loads a header of any size."""

    def __init__(self, source: Source, stream: Any, on_cut: Callable[[], None] | None = None):
        self._source, self._stream, self._on_cut = source, stream, on_cut

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return bytes(self._stream.read())
        self._source.require_small(size)
        pieces = []
        try:
            while size and (piece := self._stream.read1(size)):
                pieces.append(piece)
                size -= len(piece)
        except EOFError:
            if self._on_cut is None:
                raise
            self._on_cut()
        return b"".join(pieces)

    read1 = read

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._stream.seek(offset, whence))


def decompressed(source: Source, kind: str, library_open: Callable[[IO[bytes]], Any]) -> Source:
    @cache
    def on_cut() -> None:
        if not source.ignores_length:
            raise source.error(
                f"truncated: the {kind} stream has no end; --ignore-length reads what is there"
            )
        warn(f"{source.path}: the {kind} stream has no end; reading what is there")

    @contextmanager
    def opener() -> Iterator[IO[bytes]]:
        with library_errors(source, kind), source.open() as packed, library_open(packed) as stream:
            yield cast(IO[bytes], Bounded(source, stream, on_cut))

    name = PurePosixPath(source.inner_name)
    inner = name.stem if name.suffix.lower() in (".gz", ".xz", ".lzma", ".bz2") else name.name
    return replace(source, inner_name=inner, open=opener, stated_size=None, place=None)


def _is_clutter(name: str) -> bool:
    """macOS adds these beside the files that it archives."""
    return PurePosixPath(name).name.startswith(("._", ".DS_Store"))


def is_tar(head: bytes) -> bool:
    """The oldest kind, which instruments still write, is known only by its header's checksum."""
    if head[257:262] == b"ustar":
        return True
    if not re.match(rb"[ 0-7]{5}[0-7]", head[148:154]):
        return False
    try:
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "latin-1", "strict")
    except tarfile.HeaderError:
        return False
    return True


@contextmanager
def _tar(source: Source) -> Iterator[tarfile.TarFile]:
    with (
        library_errors(source, "tar archive"),
        source.open() as stream,
        tarfile.open(fileobj=Bounded(source, stream), mode="r:") as archive,
    ):
        yield archive


def tar_members(source: Source) -> Iterator[Source]:
    """One by one, so that a bad member can be refused before the rest is unpacked."""

    def member(info: tarfile.TarInfo) -> Source:
        @contextmanager
        def opener() -> Iterator[IO[bytes]]:
            with _tar(source) as archive:
                yield cast(IO[bytes], archive.extractfile(info))

        place = None if source.place is None or info.issparse() else source.place + info.offset_data
        return replace(
            source, inner_name=info.name, open=opener, stated_size=info.size, place=place
        )

    with _tar(source) as archive:
        for count, info in enumerate(archive):
            if count == _MOST_MEMBERS:
                raise source.error(f"it holds over {_MOST_MEMBERS:,} files; unpack it and name one")
            is_known = source.stated_size is not None or source.ignores_length
            is_cut = is_known and not info.issparse() and info.offset_data + info.size > source.size
            if is_cut:
                warn(f"{source.path}: {source.excuse_shortfall(info.offset_data + info.size)}")
                info.size = source.size - info.offset_data
            if info.isfile() and not _is_clutter(info.name):
                yield member(info)
            if is_cut:
                return
        if source.is_packed:
            skip(cast(IO[bytes], archive.fileobj))


def zip_members(source: Source) -> Iterator[Source]:
    @contextmanager
    def opened() -> Iterator[zipfile.ZipFile]:
        with (
            library_errors(source, "zip archive"),
            source.open() as stream,
            zipfile.ZipFile(cast(IO[bytes], Bounded(source, stream))) as archive,
        ):
            yield archive

    def member(info: zipfile.ZipInfo) -> Source:
        @contextmanager
        def opener() -> Iterator[IO[bytes]]:
            with opened() as archive:
                yield archive.open(info)

        return replace(
            source, inner_name=info.filename, open=opener, stated_size=info.file_size, place=None
        )

    with opened() as archive:
        for info in archive.infolist():
            if not info.filename.endswith("/") and not _is_clutter(info.filename):
                yield member(info)
