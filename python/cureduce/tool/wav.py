# SPDX-License-Identifier: GPL-3.0-or-later
"""WAV and RF64 files, with I on the left channel and Q on the right.

The standard library's `wave` reads neither floats nor more than one `data` chunk, and a KiwiSDR
writes one for every 512 samples.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .encoding import Encoding
from .messages import ToolError, warn
from .recording import Extent, Recording, read_extents

_FILE_HEADER_BYTES = 12
_CHUNK_HEADER_BYTES = 8
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# What programs put for a size that they do not know yet, and leave if they are killed or piped.
_PLACEHOLDER_SIZES = (0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 0x7FFFF000)


def is_wav(head: bytes) -> bool:
    return head[:4] in (b"RIFF", b"RF64", b"BW64") and head[8:12] == b"WAVE"


def _is_chunk_name(name: bytes) -> bool:
    return len(name) == 4 and all(0x20 <= byte < 0x7F for byte in name)


class _Riff:
    """Walks a file's chunks without keeping them, since there may be millions."""

    def __init__(self, path: Path, stream: IO[bytes], file_size: int) -> None:
        self._path = path
        self._stream = stream
        self._file_size = file_size
        self.warning = ""
        head = self.read(Extent(0, _FILE_HEADER_BYTES))
        if len(head) < _FILE_HEADER_BYTES:
            raise self.error("truncated inside the WAV header")
        if not is_wav(head):
            raise self.error("not a WAV file: it does not start with RIFF and WAVE")
        self._riff_size = int.from_bytes(head[4:8], "little")
        self._long_data_size: int | None = None

    def error(self, cause: str) -> ToolError:
        return ToolError(f"{self._path}: {cause}")

    def read(self, extent: Extent) -> bytes:
        self._stream.seek(extent.offset)
        return self._stream.read(extent.size)

    def chunks(self) -> Iterator[tuple[bytes, Extent]]:
        position = _FILE_HEADER_BYTES
        while position < self._file_size:
            header = self.read(Extent(position, _CHUNK_HEADER_BYTES))
            name, size = header[:4], int.from_bytes(header[4:], "little")
            body = Extent(position + _CHUNK_HEADER_BYTES, size)
            if name == b"data" and len(header) == _CHUNK_HEADER_BYTES:
                if size == 0xFFFFFFFF and self._long_data_size is not None:
                    body = Extent(body.offset, self._long_data_size)
                elif self._is_unfinished(body):
                    self.warning = "the WAV header was never finished; reading to the file's end"
                    yield name, Extent(body.offset, self._file_size - body.offset)
                    return
            if not _is_chunk_name(name) or body.offset + body.size > self._file_size:
                self._end_early(position, name, body)
                return
            if name == b"ds64" and size >= 16:
                sizes = struct.unpack("<QQ", self.read(Extent(body.offset, 16)))
                self._riff_size, self._long_data_size = sizes
            yield name, body
            position = body.offset + body.size + body.size % 2
        # Some programs count the first eight bytes too, so only a larger shortfall is a cut.
        if self._riff_size > self._file_size and self._riff_size not in _PLACEHOLDER_SIZES:
            raise self._truncated(self._riff_size + _CHUNK_HEADER_BYTES)

    def _is_unfinished(self, data: Extent) -> bool:
        if data.size == 0 and data.offset < self._file_size:
            header = self.read(Extent(data.offset, _CHUNK_HEADER_BYTES))
            end = data.offset + _CHUNK_HEADER_BYTES + int.from_bytes(header[4:], "little")
            return not _is_chunk_name(header[:4]) or end > self._file_size
        return data.size in _PLACEHOLDER_SIZES and data.offset + data.size > self._file_size

    def _end_early(self, position: int, name: bytes, body: Extent) -> None:
        """Bytes that are no whole chunk are harmless only after the declared end."""
        if name != b"data" and position >= self._riff_size + _CHUNK_HEADER_BYTES:
            self.warning = f"ignoring {self._file_size - position:,} bytes after the WAV's end"
        elif _is_chunk_name(name) or body.offset > self._file_size:
            raise self._truncated(body.offset + body.size)
        else:
            raise self.error(f"damaged WAV: no chunk starts at byte {position:,}")

    def _truncated(self, promised: int) -> ToolError:
        return self.error(
            f"truncated: the WAV headers promise {promised:,} bytes, "
            f"and the file has {self._file_size:,}"
        )


def _read_format(riff: _Riff, chunk: Extent) -> tuple[Encoding, int]:
    """The encoding and the sample rate in a `fmt` chunk."""
    fields = riff.read(Extent(chunk.offset, min(chunk.size, 26)))
    if len(fields) < 16:
        raise riff.error(f"damaged WAV: the fmt chunk has {len(fields)} bytes, not 16 or more")
    tag, channels, rate, _, frame_bytes, bits = struct.unpack_from("<HHIIHH", fields)
    if tag == _EXTENSIBLE and len(fields) == 26:
        tag = int.from_bytes(fields[24:], "little")
    if tag not in (_PCM, _FLOAT):
        raise riff.error(f"compressed WAV (format tag {tag:#x}): only PCM and float can be read")
    if channels not in (1, 2):
        raise riff.error(f"the WAV has {channels} channels, and an IQ recording has 2")
    stored_bits = (bits + 7) // 8 * 8  # 12-bit samples lie in 16
    kind = "f" if tag == _FLOAT else "u" if stored_bits == 8 else "i"
    encoding = Encoding(kind, stored_bits, is_complex=channels == 2)
    if not encoding.is_readable or frame_bytes != encoding.sample_bytes:
        raise riff.error(
            f"unknown WAV sample layout: {channels} × {bits} bits in {frame_bytes} bytes"
        )
    return encoding, rate


def open_wav(path: Path) -> Recording:
    file_size = path.stat().st_size
    layout = None
    data_chunks = size = offset = 0
    with path.open("rb") as stream:
        riff = _Riff(path, stream, file_size)
        for name, body in riff.chunks():
            if name == b"fmt ":
                found = _read_format(riff, body)
                if layout not in (None, found):
                    raise riff.error("the WAV changes its sample format part way through")
                layout = found
            elif name == b"data":
                data_chunks, size, offset = data_chunks + 1, size + body.size, body.offset
    if layout is None or not data_chunks:
        raise riff.error(f"truncated or damaged WAV: no {'data' if layout else 'fmt'} chunk")
    encoding, rate = layout
    if riff.warning:
        warn(f"{path}: {riff.warning}")
    if not encoding.is_complex:
        warn(f"{path}: a mono WAV is not IQ; reading real samples")

    def extents() -> Iterator[Extent]:
        with path.open("rb") as headers:
            chunks = _Riff(path, headers, file_size).chunks()
            yield from (body for name, body in chunks if name == b"data")

    return Recording(
        str(path),
        encoding,
        lambda: read_extents(lambda: path.open("rb"), extents()),
        size,
        files=(path,),
        contiguous=(path, offset) if data_chunks == 1 else None,
        sample_rate=float(rate) or None,
    )
