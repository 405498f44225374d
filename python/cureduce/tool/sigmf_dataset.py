# SPDX-License-Identifier: GPL-3.0-or-later
"""Describes a recording's samples in SigMF where they lie, without copying them."""

import heapq
import itertools
import os
import shlex
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from .messages import ToolError, say, warn
from .readers.captures import is_number
from .readers.names import DATA, META
from .recording import Recording

Fields = dict[str, Any]

START = "core:sample_start"
# What says where the samples are. It is worked out anew, since the metadata may have moved.
_PLACEMENT = ("core:dataset", "core:metadata_only", "core:trailing_bytes", "core:header_bytes")


def _stated(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value is not None}


def own_segments(recording: Recording, key: str) -> list[Fields]:
    """The recording's captures or annotations, in order."""
    given = (recording.sigmf or {}).get(key) or []
    if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
        raise ToolError(f"{recording.name}: its {key} are not a list of objects; mend them first")
    segments = [{START: 0} | _stated(each) for each in given if each]
    if not all(is_number(each[START]) for each in segments):
        raise ToolError(f"{recording.name}: a {START} in its {key} is not a number; mend it first")
    return sorted(segments, key=itemgetter(START))


def _datatype(recording: Recording) -> str:
    stored = recording.encoding
    if not stored.is_common or stored.bits == 24:
        raise ToolError(
            f"{recording.name}: SigMF has no type for its {stored.name}; convert it to 32-bit "
            "floats and annotate that (for a WAV: sox IN.wav -e float OUT.wav)"
        )
    order = "" if stored.bits == 8 else "_be" if stored.big_endian else "_le"
    return f"{'c' if stored.is_complex else 'r'}{stored.kind}{stored.bits}{order}"


class Dataset:
    """The file that the metadata at `path` is to point to."""

    def __init__(self, recording: Recording, path: Path, frequency: float | None) -> None:
        """`frequency` overrides the recording's own."""
        if recording.runs is None:
            cure = "save the stream to a file" if recording.is_live else "unpack it"
            raise ToolError(
                f"{recording.name}: SigMF can point only to samples that lie uncompressed in a "
                f"file; {cure}, and annotate that"
            )
        self._recording, self._frequency = recording, frequency
        self._datatype, (self._file, self._runs) = _datatype(recording), recording.runs
        self._own = _stated((recording.sigmf or {}).get("global", {}))
        self._own_captures = own_segments(recording, "captures")
        offset = self._own.get("core:offset")
        self.first_sample = int(offset) if offset and is_number(offset) else 0

        end = spare = headers = 0
        for at, size in self._runs():
            if spare:
                raise ToolError(
                    f"{recording.name}: SigMF cannot point to samples that headers cut in two; "
                    "save them raw, and annotate that"
                )
            spare, headers = size % recording.frame_bytes, headers + at - end
            end = at + size - spare
        self._trailing_bytes = self._file.stat().st_size - end
        self._is_bare = not headers and not self._trailing_bytes

        self._usual = path.with_name(path.name[: -len(META)] + DATA)
        self._name = self._choose_name()

    def _is_file(self, path: Path) -> bool:
        return path.exists() and path.samefile(self._file)

    def _choose_name(self) -> Path:
        """SigMF looks for a dataset only in its metadata's directory."""
        if self._is_file(self._usual):
            return self._usual
        beside = self._usual.with_name(self._file.name)
        linked = self._usual.with_suffix(DATA if self._is_bare else self._file.suffix + "-link")
        chosen = beside if self._is_file(beside) else linked
        for taken in (self._usual, chosen):
            if os.path.lexists(taken) and not self._is_file(taken):
                raise ToolError(
                    f"{taken} is not {self._recording.name}, and would be taken for its samples; "
                    "give --annotate another name"
                )
        return chosen

    def link(self) -> None:
        if not self._name.exists():
            try:
                self._name.symlink_to(self._file.resolve())
            except OSError as error:
                raise ToolError(
                    f"cannot link {self._name} to the recording: {error.strerror}; give --annotate "
                    "a name in the recording's own directory"
                ) from error
            say("note", f"linked {self._name} to the recording, since SigMF looks for it there")

    def advise_viewers(self) -> None:
        if not self._is_bare:
            say("note", "inspectrum and IQEngine do not skip headers, so they need the samples raw")
            if not self._recording.contiguous:
                warn(
                    "its samples lie between several headers, and the sigmf package skips only one"
                )
        elif self._name != self._usual:
            link = shlex.join(["ln", "-s", "--", self._name.name, str(self._usual)])
            say("note", f"to open it in inspectrum or IQEngine, first run: {link}")

    def global_fields(self) -> Fields:
        recording = self._recording
        fields = {key: value for key, value in self._own.items() if key not in _PLACEMENT}
        if len(recording.files) == 1:  # an archive, whose checksum is that of one member
            fields.pop("core:sha512", None)
        has_channels = recording.channels > 1 or "core:num_channels" in fields
        return _stated(
            {"core:version": "1.2.0"}
            | fields
            | {
                "core:datatype": self._datatype,
                "core:sample_rate": recording.sample_rate,
                "core:num_channels": recording.channels if has_channels else None,
                "core:dataset": None if self._name == self._usual else self._name.name,
                "core:trailing_bytes": self._trailing_bytes or None,
            }
        )

    def tunings(self) -> list[tuple[int, float]]:
        """The centre frequency from each of some samples on, in order."""
        usual = self._recording.frequency or 0
        retunes = [
            (each[START], each["core:frequency"])
            for each in self._own_captures
            if self._frequency is None and is_number(each.get("core:frequency"))
        ]
        return [(0, usual), *retunes]

    def captures(self) -> Iterator[Fields]:
        """Its own, and one wherever a header comes before samples."""
        own = (
            {k: v for k, v in each.items() if k not in _PLACEMENT} for each in self._own_captures
        )
        both = heapq.merge(own, self._headers(), key=itemgetter(START))
        for _, parts in itertools.groupby(both, itemgetter(START)):
            capture = {key: value for part in parts for key, value in part.items()}
            if self._frequency is not None or not is_number(capture.get("core:frequency")):
                capture["core:frequency"] = self._recording.frequency
            yield _stated(capture)

    def _headers(self) -> Iterator[Fields]:
        sample, end = self.first_sample, 0
        if not self._own_captures:
            yield {START: sample}
        for at, size in self._runs():
            if at > end:
                yield {START: sample, "core:header_bytes": at - end}
            sample, end = sample + size // self._recording.frame_bytes, at + size
