# SPDX-License-Identifier: GPL-3.0-or-later
"""Picks the reader for a name on the command line."""

import os
import stat
from pathlib import Path

from . import raw, sigmf_files, wav
from .encoding import Encoding, parse_encoding
from .messages import ToolError, warn
from .recording import Recording

STANDARD_INPUT = "-"
FORMAT_HINT = "cu8, cs8, cs16, cf32, a SigMF datatype such as ci16_be, wav or sigmf"

Format = Encoding | str  # raw samples, or a container: "wav", "sigmf" or "sigmf-pair"


def parse_format(text: str) -> Format | None:
    name = text.lower().removeprefix(".")
    return name if name in ("wav", "sigmf") else parse_encoding(name)


def format_from_name(name: str) -> Format | None:
    name = name.lower()
    if name.endswith((sigmf_files.META, sigmf_files.DATA)):
        return "sigmf-pair"
    if name.endswith(sigmf_files.ARCHIVES):
        return "sigmf"
    found = parse_format(Path(name).suffix)
    # People also name interleaved IQ *.s16 or *.f32, so real samples need --format.
    return None if isinstance(found, Encoding) and not found.is_complex else found


def _open_pipe(name: str, chosen: Format | None) -> Recording:
    is_standard = name == STANDARD_INPUT
    label = "standard input" if is_standard else name
    if chosen is None:
        raise ToolError(f"{label}: unknown format; give --format cu8, cs8, cs16 or cf32")
    if not isinstance(chosen, Encoding):
        raise ToolError(f"{label}: a pipe must carry raw samples; name a WAV or SigMF file instead")
    if is_standard:
        return raw.open_pipe(label, Path("/dev/stdin"), 0, chosen)
    return raw.open_pipe(label, Path(name), os.open(name, os.O_RDONLY), chosen)


def _open_file(path: Path, given: Format | None) -> Recording:
    with path.open("rb") as stream:
        head = stream.read(12)
    if not head:
        raise ToolError(f"{path}: empty: the file has no bytes")
    named = format_from_name(path.name)
    if named != "sigmf-pair" and wav.is_wav(head):
        named = "wav"
    chosen = given or named
    if chosen is None:
        raise ToolError(f"{path}: unknown format; give --format with {FORMAT_HINT}")
    if isinstance(chosen, Encoding):
        if named not in (None, chosen):
            looks = named.name if isinstance(named, Encoding) else str(named).partition("-")[0]
            warn(f"{path}: looks like {looks}, but is read as raw {chosen.name} as --format asks")
        return raw.open_file(path, chosen)
    if chosen == "wav":
        return wav.open_wav(path)
    if named == "sigmf-pair":
        return sigmf_files.open_pair(path)
    return sigmf_files.open_archive(path, head)


def _choose_channel(recording: Recording, channel: int | None) -> None:
    last = recording.channels - 1
    if channel is None and last:
        warn(f"{recording.name}: reading channel 0 of 0 to {last}; --channel picks another")
    recording.channel = channel or 0
    if recording.channel > last:
        raise ToolError(f"{recording.name}: there is no channel {channel}; the last is {last}")


def open_recording(name: str, given: Format | None = None, channel: int | None = None) -> Recording:
    """Opens a file or pipe. `given` overrides the format that its name or content suggests."""
    try:
        mode = stat.S_IFIFO if name == STANDARD_INPUT else os.stat(name).st_mode
        if stat.S_ISDIR(mode):
            raise ToolError(f"{name}: is a directory, not a recording")
        if stat.S_ISREG(mode):
            recording = _open_file(Path(name), given)
        else:
            recording = _open_pipe(name, given or format_from_name(name))
    except OSError as error:
        raise ToolError(f"{error.filename or name}: {error.strerror}") from error
    if recording.size is not None:
        recording.check_size(recording.size)
    _choose_channel(recording, channel)
    return recording


def refuse_overwriting(output: str, target: Path | int, recordings: list[Recording]) -> None:
    """Raises if `target`, a path or a descriptor, is one of the input files under any name."""
    if not os.path.isfile(target):
        return
    for recording in recordings:
        for file in recording.files:
            if file.exists() and os.path.samestat(os.stat(target), file.stat()):
                raise ToolError(f"{output} is the input {recording.name}; not overwriting it")
