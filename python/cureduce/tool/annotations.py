# SPDX-License-Identifier: GPL-3.0-or-later
"""Saves boxes as the annotations of a SigMF metadata file."""

import json
import sqlite3
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

from .endpoints import Columns
from .inputs import refuse_overwriting, require_writable
from .messages import ToolError, warn
from .readers.names import META
from .recording import Recording
from .sigmf_dataset import START, Dataset, Fields, own_segments

# It names the fields that SigMF lacks, and marks a file that a later run may replace.
_EXTENSION = {"name": "cureduce", "version": "1.0.0", "optional": True}
_OPENING = '{\n  "global": {\n    "cureduce:annotated": true,'


def _refuse_replacing(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as existing:
            if existing.read(len(_OPENING)) not in (b"", _OPENING.encode()):
                raise ToolError(f"{path} holds other metadata; not overwriting it")


def _write_list(out: TextIO, key: str, items: Iterable[str]) -> None:
    out.write(f',\n  "{key}": [')
    out.writelines(f"{',' * bool(index)}\n    {item}" for index, item in enumerate(items))
    out.write("\n  ]")


class Annotations:
    """What could stop it is checked first, before a long run."""

    def __init__(self, recording: Recording, arguments: Namespace) -> None:
        self._recording = recording
        self._path: Path = arguments.annotate
        refuse_overwriting(str(self._path), self._path, [recording])
        if not self._path.name.endswith(META):
            raise ToolError(f"{self._path}: the name for --annotate must end in {META}")
        require_writable(self._path)
        _refuse_replacing(self._path)
        self._dataset = Dataset(recording, self._path, arguments.frequency)
        self._retunes, self._centres = np.array(self._dataset.tunings()).T
        own = own_segments(recording, "annotations")
        self._dataset.link()
        if not recording.sample_rate:
            warn("SigMF gives a band in hertz, so without --sample-rate the annotations have none")

        # Boxes come as they end, and SigMF lists them as they start. SQLite sorts them on disk.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE annotations (start, text)")
        self._keep(own)

    def add(self, boxes: Columns) -> None:
        rows = zip(*(column.tolist() for column in boxes.values()), strict=True)
        self._keep(self._annotation(dict(zip(boxes, row, strict=True))) for row in rows)

    def save(self) -> None:
        fields = {"cureduce:annotated": True} | self._dataset.global_fields()
        extensions = fields.get("core:extensions", [])
        if isinstance(extensions, list) and _EXTENSION not in extensions:
            fields["core:extensions"] = [*extensions, _EXTENSION]
        try:
            with self._path.open("w") as out:
                out.write(json.dumps({"global": fields}, indent=2).removesuffix("\n}"))
                _write_list(out, "captures", map(json.dumps, self._dataset.captures()))
                rows = self._store.execute("SELECT text FROM annotations ORDER BY start, rowid")
                _write_list(out, "annotations", (text for (text,) in rows))
                out.write("\n}\n")
        except (OSError, sqlite3.Error) as error:
            raise ToolError(f"{self._path}: {getattr(error, 'strerror', error)}") from error
        self._dataset.advise_viewers()

    def close(self) -> None:
        self._store.close()

    def _keep(self, annotations: Iterable[Fields]) -> None:
        rows = ((each[START], json.dumps(each)) for each in annotations)
        try:
            self._store.executemany("INSERT INTO annotations VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise ToolError(f"cannot keep the annotations in a temporary file: {error}") from error

    def _annotation(self, box: Fields) -> Fields:
        start, recording = self._dataset.first_sample + box["offset"], self._recording
        fields = {START: start, "core:sample_count": box["count"]}
        if rate := recording.sample_rate:
            centre = float(self._centres[np.searchsorted(self._retunes, start, "right") - 1])
            fields["core:freq_lower_edge"] = round(centre + box["low"] * rate, 3)
            fields["core:freq_upper_edge"] = round(centre + box["high"] * rate, 3)
        if recording.channels > 1:
            fields["core:comment"] = f"channel {recording.channel}"
        return fields | {
            "core:label": f"SNR {box['snr_db']:.0f} dB",
            "core:generator": "cureduce detect",
            "cureduce:snr_db": round(box["snr_db"], 2),
        }
