# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells what a file is by how it starts, and hands it to its reader."""

import bz2
import gzip
import lzma
import re
import shlex
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ..encoding import Encoding
from ..messages import ToolError, warn
from ..recording import Recording
from . import archives, meta_sink, names, npy, sdriq, sigmf_files, wav
from .names import FORMAT_HINT, Format
from .source import Source

HEAD_BYTES = 512
_MOST_LAYERS = 3
_SAVE_RAW = "save its samples raw"
_SKIP_HEADER = f"{_SAVE_RAW}; or, if raw samples follow a header, give --format and --offset"


class Container(NamedTuple):
    name: str
    matches: Callable[[bytes], object]
    # Gives a recording, or what is packed inside. None if it cannot be read.
    open: Callable[[Source], Recording | Iterable[Source]] | None = None
    # Writes its samples raw; {} is the file.
    unpacker: str = ""
    unpacked: str = "FORMAT"
    cure: str = _SAVE_RAW  # if there is no unpacker


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


def _compressor(name: str, pattern: bytes, library_open: Callable[..., Any]) -> Container:
    def unpack(source: Source) -> list[Source]:
        return [archives.decompressed(source, name, library_open)]

    return Container(name, _starts(pattern), unpack, name + " -dc {}")


_audio = partial(Container, unpacker="ffmpeg -i {} -f f32le -", unpacked="cf32 (f32 for mono)")

_PRINTABLE = rb"[\t\n\r -~]"
_LINES = rb"(?=.*\n.*\n)%s{512}" % _PRINTABLE  # as in a DADA header
_POINTER = rb"version https://git-lfs\.|(/|(\.\./)*\.git/)annex/objects/"
_PLAIN_TEXT = b"|".join(
    [
        # Nothing but numbers, after any byte order mark or heading.
        rb"(\xef\xbb\xbf|[^\0\n]*\n)?\s*([-+(]*\d[-+.\deEij)]*[,;\s]+){4,}[-+.\deEij()]*\Z",
        rb"\xff\xfe(%s\0){32}" % _PRINTABLE,  # UTF-16
        # What a failed download leaves: a page, some JSON, or a few words.
        rb'(\xef\xbb\xbf)?\s*((?i:<!doctype |<html[ >]|<\?xml )|\{\s*"\w{2,}"\s*:)',
        rb"(?=.*\n)(?=.*[a-z]{4})%s{10,511}\Z" % _PRINTABLE,
    ]
)

CONTAINERS = [
    _compressor("gzip", rb"\x1f\x8b\x08[\x00-\x1f]", gzip.open),
    _compressor("xz", rb"\xfd7zXZ\x00", lzma.open),
    _compressor("lzma", rb"\x5d\0\0..\xff{8}", lzma.open),
    _compressor("bzip2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", bz2.open),
    Container("zip", _starts(rb"PK(\x03\x04|\x05\x06)"), archives.zip_members),
    Container("tar", archives.is_tar, archives.tar_members),
    Container("wav", wav.is_wav, wav.open_wav),
    Container("npy", _starts(rb"\x93NUMPY"), npy.open_npy),
    Container("sdriq", sdriq.is_sdriq, sdriq.open_sdriq),
    Container("File Meta Sink", _starts(meta_sink.SIGNATURE), meta_sink.open_inline),
    Container("Zstandard", _starts(rb"\x28\xb5\x2f\xfd"), None, "zstd -dc {}"),
    Container("LZ4", _starts(rb"\x04\x22\x4d\x18"), None, "lz4 -dc {}"),
    Container("lzip", _starts(rb"LZIP\x01"), None, "lzip -dc {}"),
    Container("compress", _starts(rb"\x1f\x9d\x90"), None, "gzip -dc {}"),
    Container("7z", _starts(rb"7z\xbc\xaf\x27\x1c"), None, "7z x -so {}"),
    Container("RAR", _starts(rb"Rar!\x1a\x07"), None, "unrar p -inul {}"),
    _audio("FLAC", _starts(rb"fLaC")),
    _audio("Ogg", _starts(rb"OggS\x00")),
    _audio("MP3", _starts(rb"ID3[\x02-\x04]\x00")),
    _audio("AIFF", _starts(rb"FORM.{4}AIF[FC]")),
    _audio("AU", _starts(rb"\.snd\0\0")),
    _audio("CAF", _starts(rb"caff\0\x01")),
    _audio("WavPack", _starts(rb"wvpk")),
    _audio("MP4", _starts(rb"\0\0\0.ftyp")),
    _audio("Wave64", _starts(rb"riff\x2e\x91\xcf\x11")),
    _audio("big-endian WAV", _starts(rb"RIFX.{4}WAVE")),
    Container("HDF5", _starts(rb"\x89HDF\r\n\x1a\n")),
    Container("MATLAB", _starts(rb"MATLAB \d\.\d MAT-file")),
    Container("ZIQ", _starts(rb"ZIQ[_2]")),
    Container("TDMS", _starts(rb"TDSm")),
    Container("FITS", _starts(rb"SIMPLE  = ")),
    Container(
        "pcap", _starts(rb"(\xd4\xc3|\x4d\x3c)\xb2\xa1\x02\0|\xa1\xb2(\xc3\xd4|\x3c\x4d)\0\x02")
    ),
    Container("pcap", _starts(rb"\n\r\r\n.{4}(\x4d\x3c\x2b\x1a|\x1a\x2b\x3c\x4d)")),
    Container("MIDAS Blue", _starts(rb"BLUE(EEEI|IEEE)"), cure=_SKIP_HEADER),
    Container(
        "text",
        _starts(_POINTER),
        cure="it is a pointer: git lfs pull or git annex get fetches the recording",
    ),
    Container("text", _starts(_PLAIN_TEXT)),
    Container("text", _starts(_LINES), cure=_SKIP_HEADER),
]


def identify(head: bytes) -> Container | None:
    return next((each for each in CONTAINERS if each.matches(head)), None)


def pipe_for(container: Container, file: str) -> str:
    command = container.unpacker.format(shlex.quote(file))
    return f"{command} | cureduce stats - --format {container.unpacked}"


def _cure(container: Container, source: Source) -> str:
    is_packed = source.place != 0
    holds = names.format_from_name(PurePosixPath(source.inner_name).stem)
    if not container.unpacker:
        return "unpack it, then " * (is_packed and container.cure == _SKIP_HEADER) + container.cure
    if is_packed or isinstance(holds, str):  # a pipe carries only raw samples
        return "unpack it, and name what it holds"
    return f"pipe it in: {pipe_for(container, str(source.path))}"


def warn_if_compressed(source: Source) -> None:
    """For --offset, which reads any file as it lies."""
    container = identify(source.head(HEAD_BYTES))
    if container and container.unpacker:
        warn(f"{source.path}: looks like {container.name}, which --offset does not unpack")


def require_raw_dataset(recording: Recording) -> Recording:
    """SigMF metadata may point at any file."""
    if container := identify(next(iter(recording.chunks()), b"")[:HEAD_BYTES]):
        raise ToolError(
            f"{recording.name}: its dataset is {container.name}, not raw samples; "
            "unpack it, or give its core:header_bytes"
        )
    return recording


def _open_raw(source: Source, given: Format | None) -> Recording:
    """Or by its name's kind of container, whose reader then says what is wrong."""
    named = names.format_from_name(source.inner_name)
    if isinstance(chosen := given or named, Encoding):
        if named not in (None, chosen):
            looks = named.name if isinstance(named, Encoding) else str(named).partition("-")[0]
            warn(f"{source.path}: looks like {looks}, but --format has it read as {chosen.name}")
        return source.recording_from(chosen, 0)
    readers = {"wav": wav.open_wav, "npy": npy.open_npy, "sdriq": sdriq.open_sdriq}
    if chosen in readers:
        return readers[chosen](source)
    if chosen == "sigmf":
        raise source.error("truncated or not a SigMF archive")
    raise source.error(f"unknown format; give --format with {FORMAT_HINT}")


def _only_member(source: Source, kind: str, members: list[Source]) -> Source:
    if len(members) != 1:
        raise source.error(
            f"it holds {len(members)} files in a {kind} archive; unpack it and name one"
        )
    return members[0]


def open_source(source: Source, given: Format | None) -> Recording:
    """`given` is for samples that are raw once they are unpacked."""
    for _ in range(_MOST_LAYERS + 1):
        container = identify(source.head(HEAD_BYTES))
        if container is None:
            return names.with_facts(_open_raw(source, given), source.inner_name)
        if container.open is None:
            raise source.error(f"{container.name} cannot be read; {_cure(container, source)}")
        opened = container.open(source)
        if isinstance(opened, Recording):
            return names.with_facts(opened, source.inner_name)
        members = list(map(sigmf_files.checked_member, opened))
        if any(map(sigmf_files.is_metadata, members)):
            return require_raw_dataset(sigmf_files.open_archive(source, members))
        source = _only_member(source, container.name, members)
    raise source.error(f"it is packed more than {_MOST_LAYERS} times over; unpack it")
