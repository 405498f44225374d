# SPDX-License-Identifier: GPL-3.0-or-later
"""WAV and RF64 files, with I on the left channel and Q on the right, and so on for further pairs.

The standard library's `wave` reads neither floats nor more than one `data` chunk, and a KiwiSDR
writes one for every 512 samples.
"""

import re
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

from ..encoding import Encoding
from ..messages import warn
from ..recording import Recording
from .source import Extent, Source, pieces_of

_FILE_HEADER_BYTES = 12
_CHUNK_HEADER_BYTES = 8
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# What programs put for a size that they do not know yet, and leave if they are killed or piped.
_PLACEHOLDER_SIZES = (0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 0x7FFFF000)
_WRAP = 1 << 32
_TAGS = (b"TAG", b"ID3", b"APETAGEX")  # that music programs append
_MOST_AUXI_BYTES = 1 << 16


def is_wav(head: bytes) -> bool:
    return head[:4] in (b"RIFF", b"RF64", b"BW64") and head[8:12] == b"WAVE"


def _is_chunk_name(name: bytes) -> bool:
    return len(name) == 4 and all(0x20 <= byte < 0x7F for byte in name)


class _Riff:
    """Walks a file's chunks without keeping them, since there may be millions."""

    def __init__(self, source: Source, stream: IO[bytes]) -> None:
        self._source = source
        self._stream = stream
        self._file_size = source.size
        self.warning = ""
        head = self.read(Extent(0, _FILE_HEADER_BYTES))
        if len(head) < _FILE_HEADER_BYTES:
            raise source.error("truncated inside the WAV header")
        if not is_wav(head):
            raise source.error("not a WAV file: it does not start with RIFF and WAVE")
        self._riff_size = int.from_bytes(head[4:8], "little")
        self._long_data_size = 0
        self._frame_bytes = 1
        self._is_kiwi = False

    def read(self, extent: Extent) -> bytes:
        self._stream.seek(extent.offset)
        return self._stream.read(extent.size)

    def chunks(self) -> Iterator[tuple[bytes, Extent]]:
        position, has_data = _FILE_HEADER_BYTES, False
        while position < self._file_size:
            name, body = self._header_at(position)
            if name == b"data" and body.offset <= self._file_size:
                # Only a file of one data chunk can have outgrown it.
                body, has_data = body if has_data else self._first_data(body), True
            if not self._is_whole(name, body):
                self._end_early(position, name, body)
                if name == b"data" and body.offset < self._file_size:
                    yield name, Extent(body.offset, self._file_size - body.offset)
                return
            if name == b"ds64" and body.size >= 16:
                sizes = struct.unpack("<QQ", self.read(Extent(body.offset, 16)))
                self._riff_size, self._long_data_size = sizes
            if name == b"fmt " and body.size >= 14:
                self._frame_bytes = (
                    int.from_bytes(self.read(Extent(body.offset + 12, 2)), "little") or 1
                )
            self._is_kiwi |= name == b"kiwi"
            yield name, body
            position = body.offset + body.size + body.size % 2
        # Some programs count the first eight bytes too, so only a larger shortfall is a cut.
        if self._promised() > self._file_size + _CHUNK_HEADER_BYTES:
            self.warning = self._source.excuse_shortfall(self._promised())

    def _promised(self) -> int:
        is_known = self._riff_size not in _PLACEHOLDER_SIZES
        return (self._riff_size + _CHUNK_HEADER_BYTES) * is_known

    def _header_at(self, position: int) -> tuple[bytes, Extent]:
        header = self.read(Extent(position, _CHUNK_HEADER_BYTES))
        size = int.from_bytes(header[4:], "little")
        return header[:4], Extent(position + _CHUNK_HEADER_BYTES, size)

    def _is_whole(self, name: bytes, body: Extent) -> bool:
        return _is_chunk_name(name) and body.offset + body.size <= self._file_size

    def _first_data(self, data: Extent) -> Extent:
        """Where the samples end, whatever a header that was never brought up to date says."""
        if data.size == 0xFFFFFFFF and self._long_data_size:
            data = Extent(data.offset, self._long_data_size)
        rest = Extent(data.offset, self._file_size - data.offset)
        end = data.offset + data.size + data.size % 2
        rounded = (size - size % self._frame_bytes for size in _PLACEHOLDER_SIZES)  # as by sox
        is_placeholder = data.size in (0, *_PLACEHOLDER_SIZES, *rounded)
        if data.size == rest.size or (end >= self._file_size and not is_placeholder):
            return data
        if end < self._file_size and self._is_whole(*self._header_at(end)):
            return data
        if is_placeholder:
            self.warning = "the WAV header was never finished; reading to the file's end"
            if data.size:  # the file's size was worked out from it
                self._riff_size = _PLACEHOLDER_SIZES[0]
            return rest
        if wrapped := (rest.size - data.size) // _WRAP * _WRAP:
            self.warning = "the WAV's sizes have wrapped round at 4 GiB; reading past them"
            self._riff_size += wrapped
            return self._first_data(Extent(data.offset, data.size + wrapped))
        # What follows is a chunk that was cut short, or one of a KiwiSDR's that was damaged.
        is_cut = self._promised() > self._file_size + _CHUNK_HEADER_BYTES
        if is_cut or self._is_kiwi or self._is_appended(end):
            return data
        self.warning = f"the WAV header counts {data.size:,} of {rest.size:,} bytes; reading all"
        return rest

    def _is_appended(self, position: int) -> bool:
        return self.read(Extent(position, 8)).startswith(_TAGS) or self._is_padding(position)

    def _is_padding(self, position: int) -> bool:
        """Recorders that reserve their space leave zeros from here to the file's end."""
        self._stream.seek(position)
        return all(piece.count(0) == len(piece) for piece in pieces_of(self._stream))

    def _end_early(self, position: int, name: bytes, body: Extent) -> None:
        """Bytes that are no whole chunk are harmless only after the declared end, or as padding."""
        is_past_end = name != b"data" and position >= self._riff_size + _CHUNK_HEADER_BYTES
        is_whole = self._promised() <= self._file_size + _CHUNK_HEADER_BYTES
        if is_past_end or (is_whole and self._is_padding(position)):
            self.warning = f"ignoring {self._file_size - position:,} bytes after the WAV's end"
        elif _is_chunk_name(name) or body.offset > self._file_size:
            self.warning = self._source.excuse_shortfall(max(sum(body), self._promised()))
        else:
            raise self._source.error(f"damaged WAV: no chunk starts at byte {position:,}")


class _Layout(NamedTuple):
    encoding: Encoding
    values: int  # in a frame
    rate: int
    bits: int  # of the converter
    warning: str


def _read_layout(source: Source, fields: bytes) -> _Layout:
    if len(fields) < 16:
        raise source.error(f"damaged WAV: the fmt chunk has {len(fields)} bytes, not 16 or more")
    tag, values, rate, byte_rate, frame_bytes, bits = struct.unpack_from("<HHIIHH", fields)
    stored_bits = (bits + 7) // 8 * 8  # 12-bit samples lie in 16
    if tag == _EXTENSIBLE and len(fields) == 26:
        valid_bits, _, tag = struct.unpack_from("<HIH", fields, 18)
        bits = valid_bits if 1 < valid_bits < bits else bits
    if tag not in (_PCM, _FLOAT):
        raise source.error(f"compressed WAV (format tag {tag:#x}): only PCM and float can be read")
    kind = "f" if tag == _FLOAT else "u" if stored_bits == 8 else "i"
    encoding = Encoding(kind, stored_bits, is_complex=values % 2 == 0)
    needed = values * stored_bits // 8
    layout = f"{values} × {bits} bits in {frame_bytes} bytes"
    # Longer frames that the byte rate bears out have padding, which could be at either end.
    is_padded = frame_bytes > needed and byte_rate != rate * needed
    if not encoding.is_common or not values or is_padded:
        raise source.error(f"unknown WAV sample layout: {layout}")
    warning = f"the WAV header has {layout}; taking {needed}" * (frame_bytes != needed)
    return _Layout(encoding, values, rate, max(bits, 2), warning)


def _centre_frequency(auxi: bytes) -> float | None:
    """SpectraVue's chunk has it after two times, and SDR Console's in XML of either width."""
    text = auxi.replace(b"\0", b"")
    if b"<?xml" in text[:10]:
        found = re.search(rb'RadioCenterFreq="(\d{1,12})', text)
        return float(found[1]) if found else None
    return float(int.from_bytes(auxi[32:36], "little")) or None if len(auxi) >= 36 else None


def open_wav(source: Source) -> Recording:
    layout = frequency = None
    has_data = False
    with source.open() as stream:
        riff = _Riff(source, stream)
        for name, body in riff.chunks():
            if name == b"fmt ":
                found = _read_layout(source, riff.read(Extent(body.offset, min(body.size, 26))))
                if layout not in (None, found):
                    raise source.error("the WAV changes its sample format part way through")
                layout = found
            elif name == b"auxi":
                auxi = Extent(body.offset, min(body.size, _MOST_AUXI_BYTES))
                frequency = _centre_frequency(riff.read(auxi))
            has_data |= name == b"data"
    if layout is None or not has_data:
        raise source.error(f"truncated or damaged WAV: no {'data' if layout else 'fmt'} chunk")
    for warning in filter(None, (riff.warning, layout.warning)):
        warn(f"{source.path}: {warning}")

    def extents() -> Iterator[Extent]:
        with source.open() as headers:
            yield from (body for name, body in _Riff(source, headers).chunks() if name == b"data")

    recording = source.recording(layout.encoding, extents)
    recording.channels = layout.values // layout.encoding.parts
    recording.sample_rate, recording.frequency = float(layout.rate) or None, frequency
    recording.bits, recording.is_left_justified = layout.bits, True
    recording.may_be_iq, recording.states_channels = layout.values == 1, layout.values > 1
    return recording
