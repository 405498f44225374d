# SPDX-License-Identifier: GPL-3.0-or-later
"""SDRangel's .sdriq files: 32 bytes of header, and then integer IQ."""

import struct
import zlib

from ..encoding import Encoding
from ..messages import warn
from ..recording import Recording
from .source import Source

_HEADER = struct.Struct("<IQQIII")  # rate, frequency, time, bits, spare, CRC of all those
_STORED_BITS = {16: 16, 24: 32}


def is_sdriq(head: bytes) -> bool:
    """It has no signature but its checksum."""
    if len(head) < _HEADER.size:
        return False
    _, _, _, bits, _, checksum = _HEADER.unpack_from(head)
    return bits in _STORED_BITS and checksum == zlib.crc32(head[: _HEADER.size - 4])


def open_sdriq(source: Source) -> Recording:
    head = source.head(_HEADER.size)
    if len(head) < _HEADER.size:
        raise source.error("truncated inside the .sdriq header")
    rate, frequency, _, bits, _, _ = _HEADER.unpack(head)
    if bits not in _STORED_BITS:
        raise source.error(f"not an .sdriq file: its header gives samples of {bits} bits")
    if not is_sdriq(head):
        warn(f"{source.path}: its header's checksum is wrong, so its rate and frequency may be too")
    recording = source.recording_from(Encoding("i", _STORED_BITS[bits], True), _HEADER.size)
    recording.sample_rate, recording.frequency = float(rate) or None, float(frequency) or None
    recording.bits = bits
    return recording
