# SPDX-License-Identifier: GPL-3.0-or-later
"""What the programs that record put in their files' names."""

import re
from decimal import Decimal
from pathlib import Path, PurePosixPath

from ..encoding import Encoding, parse_encoding
from ..messages import hertz, say
from ..recording import Recording

FORMAT_HINT = "cu8, cs8, cs16, cf32, a SigMF datatype such as ci16_be, wav or sigmf"
META, DATA = ".sigmf-meta", ".sigmf-data"

Format = Encoding | str  # raw samples, or a container's name

_PREFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_NUMBER = r"\d{1,12}(?:\.\d{1,9})?[kMG]?"
_FREQUENCY, _RATE = rf"(?P<frequency>{_NUMBER})", rf"(?P<rate>{_NUMBER})"
_STAMP = r"\d{8}_\d{6}Z?"
_GQRX = rf"gqrx_{_STAMP}_{_FREQUENCY}_{_RATE}_fc\.raw"
_SIGDIGGER = rf"sigdigger_{_STAMP}_{_RATE}_{_FREQUENCY}_float32_iq\.raw"

# The first that matches counts. A lone number such as 20M could be either, so it is not taken.
_SCHEMES = [
    _GQRX,
    _SIGDIGGER,
    r"-(?P<frequency>\d{1,9}(?:_\d{1,9})?[kMG]?)Hz-(?P<rate>\d{1,9}(?:_\d{1,9})?[kMG]?)Sps",  # URH
    r"_(?P<frequency>\d{1,6}(?:\.\d{1,9})?M)_(?P<rate>\d{1,6}(?:\.\d{1,3})?k)\.",  # rtl_433
    rf"(?:^|[ _-]){_FREQUENCY}Hz[ _-]{_RATE}sps",
    rf"(?:^|[ _-]){_RATE}sps(?:[ _-]{_FREQUENCY}Hz)?",  # SatDump
    rf"^(?:SDRSharp|HDSDR|SDRuno|SDRconnect|baseband)(?:_.*?)?_{_FREQUENCY}Hz",
    rf"(?:^|[ _-]){_STAMP}_{_FREQUENCY}Hz",  # the same, with a prefix of the user's or the radio's
]


def parse_format(text: str) -> Format | None:
    name = text.lower().removeprefix(".")
    return name if name in ("wav", "sigmf") else parse_encoding(name)


def format_from_name(name: str) -> Format | None:
    if name.lower().endswith((META, DATA)):
        return "sigmf-pair"
    name = re.sub(r"\.(gz|xz|lzma|bz2|zip)$", "", name.lower())
    if name.endswith((".npy", ".sdriq")):
        return name.rpartition(".")[2]
    if any(re.search(each, name, re.IGNORECASE) for each in (_GQRX, _SIGDIGGER)):
        return parse_encoding("cf32")
    found = parse_format(PurePosixPath(name).suffix)
    # People also name interleaved IQ *.s16 or *.f32, so real samples need --format.
    return None if isinstance(found, Encoding) and not found.is_complex else found


def _quantity(text: str | None) -> float | None:
    digits = (text or "0").lower().replace("_", ".")
    prefix = digits.lstrip("0123456789.")
    return float(Decimal(digits.removesuffix(prefix)) * _PREFIXES[prefix]) or None


def _take(recording: Recording, stated: dict[str, str | None], where: str) -> None:
    """Only what the recording does not state itself."""
    taken = []
    if not recording.sample_rate and (rate := _quantity(stated.get("rate"))):
        recording.sample_rate = rate
        taken.append(hertz(rate, "S/s"))
    # The frequency in an audio file's name is that of the station, not of its 0 Hz.
    if recording.frequency is None and recording.encoding.is_complex:
        recording.frequency = _quantity(stated.get("frequency"))
        taken += [hertz(recording.frequency)] if recording.frequency else []
    if taken:
        say("note", f"{recording.name}: {where} gives {' and '.join(taken)}")


def _portapack_facts(notes: Path) -> dict[str, str | None]:
    with notes.open(errors="replace") as stream:
        fields = dict(re.findall(r"(\w+)=(\d{1,12})\b", stream.read(4096)))
    return {"rate": fields.get("sample_rate"), "frequency": fields.get("center_frequency")}


def with_facts(recording: Recording, name: str) -> Recording:
    path = recording.files[0]
    for notes in (path.with_suffix(".TXT"), path.with_suffix(".txt")):
        if path.suffix.lower() in (".c8", ".c16") and notes.is_file():
            _take(recording, _portapack_facts(notes), notes.name)
    for scheme in _SCHEMES:
        if found := re.search(scheme, PurePosixPath(name).name, re.IGNORECASE):
            _take(recording, found.groupdict(), "its name")
            break
    return recording
