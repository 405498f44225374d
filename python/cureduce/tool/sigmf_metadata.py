# SPDX-License-Identifier: GPL-3.0-or-later
"""The fields of a SigMF metadata file that say where the samples are and what they mean."""

import json
from dataclasses import dataclass
from typing import IO, Any

from .encoding import Encoding, parse_encoding
from .messages import ToolError
from .recording import Extent

_MAX_METADATA_BYTES = 1 << 28  # it is parsed whole; anything larger is a misnamed dataset
_MAX_NUMBER = 2**63  # the specification's bound on counts; it also refuses NaN and infinity


@dataclass(frozen=True)
class _Fields:
    """One JSON object. Each getter checks the type, and takes null for absent."""

    file: str
    values: dict[str, Any]

    def refuse(self, key: str, expected: str) -> ToolError:
        value = self.values.get(key)
        found = "missing" if value is None else json.dumps(value)[:60]
        return ToolError(f"{self.file}: {key} is {found}; SigMF needs {expected}")

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if value is not None and not isinstance(value, str):
            raise self.refuse(key, "a string")
        return value or ""

    def number(self, key: str) -> float | None:
        value = self.values.get(key)
        if value is None:
            return None
        if type(value) not in (int, float) or not abs(value) < _MAX_NUMBER:
            raise self.refuse(key, "a number")
        return float(value)

    def count(self, key: str, least: int = 0) -> int:
        value = self.number(key)
        if value is None:
            return least
        if value < least or not value.is_integer():
            raise self.refuse(key, f"a whole number, {least} or more")
        return int(value)

    def child(self, key: str) -> "_Fields":
        if not isinstance(self.values.get(key), dict):
            raise self.refuse(key, "an object")
        return _Fields(self.file, self.values[key])

    def children(self, key: str) -> list["_Fields"]:
        items = self.values.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.refuse(key, "a list of objects")
        return [_Fields(self.file, item) for item in items]


def _parse(file: str, stream: IO[bytes]) -> _Fields:
    text = stream.read(_MAX_METADATA_BYTES)
    if not text:
        raise ToolError(f"{file}: empty: it holds no SigMF metadata")
    if len(text) == _MAX_METADATA_BYTES:
        raise ToolError(f"{file}: too large to be SigMF metadata")
    try:
        # Free text saved in a legacy code page is no reason to refuse the samples.
        document = json.loads(text.decode(json.detect_encoding(text), "replace"))
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{file}: truncated or not valid JSON: {error}") from error
    if not isinstance(document, dict):
        raise ToolError(f"{file}: not SigMF metadata: the JSON is not an object")
    return _Fields(file, document)


class Metadata:
    def __init__(self, file: str, stream: IO[bytes]) -> None:
        document = _parse(file, stream)
        self._file = file
        self._global = document.child("global")
        self._captures = document.children("captures")
        self._annotations = document.children("annotations")
        if self._global.values.get("core:metadata_only") is True:
            raise ToolError(f"{file}: it is marked core:metadata_only, so it has no samples")
        self.encoding = self._encoding()
        self.channels = self._global.count("core:num_channels", least=1)
        self.dataset = self._global.text("core:dataset")  # set if not named *.sigmf-data
        self.sample_rate = self._global.number("core:sample_rate") or None
        if self.sample_rate and self.sample_rate < 0:
            raise self._global.refuse("core:sample_rate", "a positive number")
        frequencies = {capture.number("core:frequency") for capture in self._captures} - {None}
        # A recording that hops has no one centre frequency.
        self.frequency = frequencies.pop() if len(frequencies) == 1 else None

    def extents(self, dataset_bytes: int) -> list[Extent]:
        """Where the samples lie in the dataset, between any headers and before any trailer."""
        frame_bytes = self.encoding.sample_bytes * self.channels
        extents = []
        position = sample = 0
        for capture in self._captures:
            if header_bytes := capture.count("core:header_bytes"):
                start = self._start(capture)
                if start < sample:
                    raise capture.refuse("core:sample_start", "captures in ascending order")
                extents.append(Extent(position, (start - sample) * frame_bytes))
                position += extents[-1].size + header_bytes
                sample = start
        rest = dataset_bytes - self._global.count("core:trailing_bytes") - position
        described = max(
            (
                self._start(segment) + segment.count("core:sample_count")
                for segment in self._captures + self._annotations
            ),
            default=0,
        )
        # Rounded up, because a last sample that is cut short is only worth a warning.
        if rest < 0 or sample + -(-rest // frame_bytes) < described:
            raise ToolError(
                f"{self._file}: truncated: the dataset's {dataset_bytes:,} bytes end before "
                f"the {described:,} samples and any headers that the metadata describes"
            )
        return [extent for extent in [*extents, Extent(position, rest)] if extent.size]

    def _start(self, segment: _Fields) -> int:
        """Indices count from `core:offset`, in a recording that is split over several files."""
        return max(segment.count("core:sample_start") - self._global.count("core:offset"), 0)

    def _encoding(self) -> Encoding:
        datatype = self._global.text("core:datatype").strip()
        encoding = parse_encoding(datatype)
        if encoding is None or datatype[0] not in "crCR":
            raise self._global.refuse("core:datatype", "a type such as cf32_le, ci16_be or cu8")
        return encoding
