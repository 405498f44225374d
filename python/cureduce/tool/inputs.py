# SPDX-License-Identifier: GPL-3.0-or-later
"""Opens a name on the command line, and lets the options override what the file says."""

import os
import stat
import sys
from dataclasses import replace
from pathlib import Path

from .encoding import Encoding
from .messages import ToolError, warn
from .readers import containers, meta_sink, names, raw, sigmf_files
from .readers.names import Format, format_from_name
from .readers.source import Source
from .recording import Recording

STANDARD_INPUT = "-"


def _open_pipe(name: str, chosen: Format | None, offset: int | None) -> Recording:
    is_standard = name == STANDARD_INPUT
    label = "standard input" if is_standard else name
    if chosen is None:
        raise ToolError(f"{label}: unknown format; give --format cu8, cs8, cs16 or cf32")
    if not isinstance(chosen, Encoding):
        raise ToolError(f"{label}: a pipe must carry raw samples; name a WAV or SigMF file instead")
    if not is_standard:
        return raw.open_pipe(label, Path(name), os.open(name, os.O_RDONLY), chosen, offset)
    if sys.__stdin__ is None:
        raise ToolError("standard input is closed")
    return raw.open_pipe(label, Path("/dev/stdin"), 0, chosen, offset)


def _open_file(source: Source, given: Format | None, offset: int | None) -> Recording:
    if not source.size:
        raise source.error("empty: the file has no bytes")
    named = format_from_name(source.inner_name)
    if offset is not None:
        if not isinstance(chosen := given or named, Encoding):
            raise source.error("--offset reads raw samples, so it needs --format such as cs16")
        if offset >= source.size:
            raise source.error(f"--offset {offset} is past its {source.size:,} bytes")
        containers.warn_if_compressed(source)
        return names.with_facts(source.recording_from(chosen, offset), source.inner_name)
    if named == "sigmf-pair" and (sigmf_files.is_metadata(source) or given in (None, "sigmf")):
        return containers.require_raw_dataset(sigmf_files.open_pair(source))
    if detached := meta_sink.open_detached(source):
        return detached
    return containers.open_source(source, given)


def _override_encoding(recording: Recording, given: Format | None) -> None:
    """A container is always opened, but --format has the last word on the samples in it."""
    stated = recording.encoding
    if isinstance(given, Encoding):
        if given != replace(stated, is_complex=stated.is_complex or given.is_complex):
            warn(f"{recording.name}: reading its {stated.name} as {given.name}, as --format asks")
        if (given.kind, given.bits) != (stated.kind, stated.bits):
            recording.bits = None
        if recording.states_channels:
            recording.channels = max(recording.frame_bytes // given.sample_bytes, 1)
        recording.encoding = given
    elif recording.may_be_iq:
        pairs = replace(stated, is_complex=True).name
        warn(f"{recording.name}: it is not IQ; reading real samples, unless --format {pairs}")


def _set_channels(recording: Recording, channels: int) -> None:
    if recording.states_channels and channels != recording.channels:
        raise ToolError(
            f"{recording.name}: it holds {recording.channels} × {recording.encoding.name}, not "
            f"--channels {channels}; --format says whether those are real or IQ"
        )
    recording.channels = channels


def _choose_channel(recording: Recording, channel: int | None) -> None:
    last = recording.channels - 1
    if channel is None and last:
        warn(f"{recording.name}: reading channel 0 of 0 to {last}; --channel picks another")
    recording.channel = channel or 0
    if recording.channel > last:
        raise ToolError(f"{recording.name}: there is no channel {channel}; the last is {last}")


def open_recording(
    name: str,
    given: Format | None = None,
    channel: int | None = None,
    *,
    channels: int | None = None,
    offset: int | None = None,
    ignore_length: bool = False,
) -> Recording:
    """Opens a file or pipe. `given` overrides the format that its name or content suggests."""
    try:
        mode = stat.S_IFIFO if name == STANDARD_INPUT else os.stat(name).st_mode
        if stat.S_ISDIR(mode):
            raise ToolError(f"{name}: is a directory, not a recording")
        if stat.S_ISREG(mode):
            recording = _open_file(Source.of_file(Path(name), ignore_length), given, offset)
        else:
            recording = _open_pipe(name, given or format_from_name(name), offset)
    except OSError as error:
        raise ToolError(f"{error.filename or name}: {error.strerror}") from error
    _override_encoding(recording, given)
    _set_channels(recording, channels or recording.channels)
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


def require_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise ToolError(f"{path}: the directory {path.parent} does not exist")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ToolError(f"{path}: cannot be written")
