# SPDX-License-Identifier: GPL-3.0-or-later
"""The fields of a SigMF metadata file that say where the samples are and what they mean."""

import contextlib
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from ..encoding import Encoding, parse_encoding
from ..messages import ToolError, warn
from ..recording import Recording
from .captures import Capture, apply_captures, is_number
from .source import Extent, Source

_Value = TypeVar("_Value")
# Recorders stamp each capture from the computer's clock, some to the whole second.
_CLOCK_ERROR = 1.0
_SDRANGEL_WIDE_BITS = 24  # it scales samples to these for 32-bit types, whatever its rx_bits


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

    def count(self, key: str, least: int = 0) -> int:
        value = self.values.get(key)
        if value is None:
            return least
        if not is_number(value) or value < least or value != int(value):
            raise self.refuse(key, f"a whole number, {least} or more")
        return int(value)

    def child(self, key: str) -> "_Fields":
        if not isinstance(self.values.get(key), dict):
            raise self.refuse(key, "an object")
        return _Fields(self.file, self.values[key])

    def children(self, key: str) -> Iterator["_Fields"]:
        items = self.values.get(key) or []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise self.refuse(key, "a list of objects")
        return (_Fields(self.file, item) for item in items if item)


def _parse(source: Source) -> _Fields:
    source.require_small(source.size)
    text = source.head(source.size)
    if not text:
        raise source.error("empty: it holds no SigMF metadata")
    try:
        # Free text saved in a legacy code page is no reason to refuse the samples.
        document = json.loads(text.decode(json.detect_encoding(text), "replace"))
    except (ValueError, RecursionError) as error:
        raise source.error(f"truncated or not valid JSON: {error}") from error
    if not isinstance(document, dict):
        raise source.error("not SigMF metadata: the JSON is not an object")
    return _Fields(str(source.path), document)


def _seconds(stamp: Any) -> float | None:
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(
            re.sub(r"(\.\d*)?Z?$", "+00:00", str(stamp), count=1)
        ).timestamp()
    return None


class Metadata:
    """What says where the samples lie must be right. What only describes them may be odd."""

    def __init__(self, source: Source) -> None:
        self._document = _parse(source)
        self._global = self._document.child("global")
        self.dataset = self._global.text("core:dataset")  # set if not named *.sigmf-data
        if self._global.values.get("core:metadata_only") is True and not self.dataset:
            raise source.error("it is marked core:metadata_only, so it has no samples")
        self.encoding = self._encoding()
        self._channels = self._global.count("core:num_channels", least=1)
        self._oddity = ""  # the first

    def recording(self, dataset: Source, name: str) -> Recording:
        extents = self._extents(dataset) if dataset.size else []
        recording = dataset.recording(self.encoding, lambda: extents)
        recording.name, recording.channels = name, self._channels
        recording.states_channels, recording.sigmf = True, self._document.values
        recording.bits = self._if_sound(self._bits, None)
        rate = self._global.values.get("core:sample_rate") or None
        apply_captures(recording, chain([Capture(0, rate=rate)], self._captures()))
        segments = chain(self._segments("captures"), self._segments("annotations"))
        described = max(
            (self._if_sound(partial(self._end, each), 0) for each in segments), default=0
        )
        # Rounded up, because a last sample that is cut short has a warning of its own.
        if described > (held := -(-(recording.size or 0) // recording.frame_bytes)) > 0:
            warn(f"{name}: its metadata describes {described:,} samples, and it has {held:,}")
        if self._oddity:
            warn(f"{self._oddity}, so it is ignored")
        return recording

    def _if_sound(self, read: Callable[[], _Value], otherwise: _Value) -> _Value:
        try:
            return read()
        except ToolError as oddity:
            self._oddity = self._oddity or str(oddity)
            return otherwise

    def _segments(self, key: str) -> Iterator[_Fields]:
        return self._if_sound(lambda: self._document.children(key), iter(()))

    def _captures(self) -> Iterator[Capture]:
        # Until a capture has a global index, that equals its core:sample_start.
        lost = self._if_sound(partial(self._global.count, "core:offset"), 0)
        for capture in self._segments("captures"):
            start = self._if_sound(partial(self._start, capture), 0)
            index: Any = capture.values.get("core:global_index")
            lost = index - start if is_number(index) else lost
            yield Capture(
                start,
                capture.values.get("core:frequency"),
                capture.values.get("sdrangel:sample_rate") or None,
                _seconds(capture.values.get("core:datetime")),
                math.inf if is_number(index) else _CLOCK_ERROR,  # an index overrules the clock
                lost,
            )

    def _bits(self) -> int | None:
        bits = self._global.count("sdrangel:rx_bits")
        if bits == 1:
            raise self._global.refuse("sdrangel:rx_bits", "2 or more")
        if self.encoding.kind != "i":
            return None
        if self.encoding.bits == 32 and any(
            key.startswith("sdrangel:") for key in self._global.values
        ):
            return _SDRANGEL_WIDE_BITS
        return bits if 0 < bits < self.encoding.bits else None

    def _extents(self, dataset: Source) -> list[Extent]:
        """Where the samples lie in the dataset, between any headers and before any trailer."""
        frame_bytes = self.encoding.sample_bytes * self._channels
        extents = []
        position = sample = 0
        for capture in self._segments("captures"):
            if header_bytes := capture.count("core:header_bytes"):
                start = self._start(capture)
                if start < sample:
                    raise capture.refuse("core:sample_start", "captures in ascending order")
                extents.append(Extent(position, (start - sample) * frame_bytes))
                position += extents[-1].size + header_bytes
                sample = start
        end = dataset.size - self._global.count("core:trailing_bytes")
        if end < position:
            words = f"the dataset's {dataset.size:,} bytes end before its headers and trailer do"
            if not dataset.ignores_length:
                cure = "--ignore-length reads what is there"
                raise ToolError(f"{self._document.file}: truncated: {words}; {cure}")
            warn(f"{self._document.file}: {words}")
            end = dataset.size
        extents.append(Extent(position, end - position))
        return [Extent(at, min(size, end - at)) for at, size in extents if size > 0 and at < end]

    def _start(self, segment: _Fields) -> int:
        """Indices count from `core:offset`, in a recording that is split over several files."""
        return max(segment.count("core:sample_start") - self._global.count("core:offset"), 0)

    def _end(self, segment: _Fields) -> int:
        return self._start(segment) + segment.count("core:sample_count")

    def _encoding(self) -> Encoding:
        datatype = self._global.text("core:datatype").strip()
        encoding = parse_encoding(datatype)
        if encoding is None or datatype[0] not in "crCR":
            raise self._global.refuse("core:datatype", "a type such as cf32_le, ci16_be or cu8")
        return encoding
