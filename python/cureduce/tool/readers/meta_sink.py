# SPDX-License-Identifier: GPL-3.0-or-later
"""What GNU Radio's File Meta Sink writes: segments, each with a header before it or in FILE.hdr."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import IO, Any

import pmt
from gnuradio import blocks

from ..encoding import Encoding
from ..messages import hertz, say, warn
from ..recording import Recording
from .archives import library_errors
from .captures import Capture, apply_captures, is_number
from .source import Extent, Source

# A serialised PMT dictionary, and its first key.
SIGNATURE = rb"[\x07\x09]\x07\x02\x00.(strt|bytes|cplx|type|size|rx_time|rx_rate|version)"
DETACHED = ".hdr"
_DEFAULT_SEGMENT = 1_000_000  # items
_SEGMENTS_FOR_RATE = 1000

_PARTS = {
    int(blocks.GR_FILE_BYTE): ("i", 8),
    int(blocks.GR_FILE_SHORT): ("i", 16),
    int(blocks.GR_FILE_INT): ("i", 32),
    int(blocks.GR_FILE_LONG): ("i", 32),
    int(blocks.GR_FILE_LONG_LONG): ("i", 64),
    int(blocks.GR_FILE_FLOAT): ("f", 32),
    int(blocks.GR_FILE_DOUBLE): ("f", 64),
}


@dataclass(frozen=True)
class _Header:
    size: int
    data_bytes: int
    encoding: Encoding
    vlen: int
    rate: float
    time: tuple[int, float]
    frequency: Any

    @property
    def items(self) -> int:
        return self.data_bytes // (self.encoding.sample_bytes * self.vlen)

    def seconds_since(self, earlier: "_Header") -> float:
        return self.time[0] - earlier.time[0] + (self.time[1] - earlier.time[1])


def _read_header(source: Source, stream: IO[bytes]) -> _Header:
    fields = pmt.to_python(pmt.deserialize_str(stream.read(blocks.METADATA_HEADER_SIZE)))
    size = max(fields["strt"], blocks.METADATA_HEADER_SIZE)
    source.require_small(size)
    extras = stream.read(size - blocks.METADATA_HEADER_SIZE)
    tags = pmt.deserialize_str(extras) if extras else pmt.make_dict()
    frequency = pmt.to_python(pmt.dict_ref(tags, pmt.intern("rx_freq"), pmt.PMT_NIL))
    kind, bits = _PARTS[fields["type"]]
    # Companion saves integer IQ as vectors of two real numbers.
    encoding = Encoding(kind, bits, bool(fields["cplx"]) or fields["size"] == bits // 4)
    seconds, fraction = fields["rx_time"]
    time = int(seconds), float(fraction)
    vlen = max(fields["size"] // encoding.sample_bytes, 1)
    return _Header(size, int(fields["bytes"]), encoding, vlen, fields["rx_rate"], time, frequency)


class _Segments:
    """Walks the headers without keeping them, since there may be millions."""

    def __init__(self, headers: Source, data: Source) -> None:
        self._headers, self._data = headers, data
        self.warning = ""

    def __iter__(self) -> Iterator[tuple[_Header, Extent]]:
        is_inline = self._headers is self._data
        position = offset = 0
        with library_errors(self._data, "File Meta Sink header"), self._headers.open() as stream:
            while position < self._headers.size:
                if position and position + blocks.METADATA_HEADER_SIZE > self._headers.size:
                    self.warning = "ignoring part of a header at the end"
                    return
                stream.seek(position)
                header = _read_header(self._data, stream)
                position += header.size
                offset = position if is_inline else offset
                follows = re.match(SIGNATURE, stream.read(16), re.DOTALL)
                size, left = header.data_bytes, max(self._data.size - offset, 0)
                if size > left:
                    self.warning = self._data.excuse_shortfall(offset + size)
                    yield header, Extent(offset, left)
                    return
                # A header gets its size only as its segment ends.
                if size < left and not follows and (size == 0 or not is_inline):
                    self.warning, size = (
                        "the last header was never finished; reading to the end",
                        left,
                    )
                yield header, Extent(offset, size)
                offset += size
                position += size * is_inline


def _rate_from_times(segments: _Segments) -> float | None:
    """The sink leaves its relative rate out of the rate that it states, but not out of its times.

    Those advance after each full segment. A step that never recurs may be an overflow instead.
    """
    seen, found = set(), None
    for (before, _), (after, _) in pairwise(islice(segments, _SEGMENTS_FOR_RATE)):
        seconds = after.seconds_since(before)
        if before.items and seconds > 0:
            rate = float(f"{before.items / seconds:.9g}")
            if is_number(before.rate) and math.isclose(rate, before.rate, rel_tol=1e-6):
                return None
            if before.items == _DEFAULT_SEGMENT or (before.items, rate) in seen:
                found = found or rate
            seen.add((before.items, rate))
    return found


def _captures(
    segments: _Segments, data: Source, first: _Header, first_rate: float
) -> Iterator[Capture]:
    """The header that a tag starts repeats the last one's time, and later ones never catch up.

    So a time counts only if the sink did not work it out, and then it came from the radio.
    """
    samples, clock, lasted, before = 0, 0.0, 0.0, first
    for header, extent in segments:
        if (header.encoding, header.vlen) != (first.encoding, first.vlen):
            raise data.error("it changes its sample format part way through")
        rate = first_rate if header.rate == first.rate else header.rate
        period = 1 / rate if is_number(rate) and rate > 0 else 0
        step = header.seconds_since(before)
        is_worked_out = step == 0 or abs(step - lasted) <= period / 2
        clock = clock + lasted if is_worked_out else header.seconds_since(first)
        if extent.size:
            yield Capture(samples, header.frequency, rate, clock)
        items = extent.size // (first.encoding.sample_bytes * first.vlen)
        samples, lasted, before = samples + items, items * period, header


def _open(headers: Source, data: Source) -> Recording:
    segments = _Segments(headers, data)
    first = next(iter(segments))[0]
    if rate := _rate_from_times(segments):
        say("note", f"{data.path}: its headers' times give {hertz(rate, 'S/s')}, not their rx_rate")
    recording = data.recording(first.encoding, lambda: (extent for _, extent in segments))
    recording.channels = first.vlen
    recording.may_be_iq = first.encoding.kind == "i" and first.encoding.parts * first.vlen == 1
    apply_captures(recording, _captures(segments, data, first, rate or first.rate))
    if segments.warning:
        warn(f"{data.path}: {segments.warning}")
    return recording


def open_inline(source: Source) -> Recording:
    return _open(source, source)


def open_detached(source: Source) -> Recording | None:
    """By the name of either file; None if it is neither."""
    data = Path(str(source.path).removesuffix(DETACHED))
    headers = Path(f"{data}{DETACHED}")
    if not headers.is_file():
        return None
    header_source = Source.of_file(headers, source.ignores_length)
    if not re.match(SIGNATURE, header_source.head(16), re.DOTALL):
        return None
    recording = _open(header_source, Source.of_file(data, source.ignores_length))
    recording.files += (headers,)
    return recording
