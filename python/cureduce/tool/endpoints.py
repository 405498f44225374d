# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks at the two ends of the tool's flowgraphs."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pmt
from gnuradio import blocks, gr

from .encoding import Array, item_bytes
from .recording import Recording

_WORK_DONE = -1
_RESULT_TYPES = {"f32": np.float32, "f64": np.float64, "fc64": np.complex128, "s64": np.int64}

Columns = dict[str, Array]
# An exception that leaves work() hangs the flowgraph, so these blocks hand theirs over.
OnFailure = Callable[[Exception], None]


class DecodingSource(gr.sync_block):  # type: ignore[misc]
    """Streams what the stock file source cannot: pipes, scattered chunks and other encodings."""

    def __init__(self, recording: Recording, dtype: str, on_failure: OnFailure) -> None:
        self._item_bytes = item_bytes(dtype)
        super().__init__("recording", in_sig=None, out_sig=[(np.uint8, (self._item_bytes,))])
        self._pieces = recording.stored_samples()
        self._encoding, self._dtype = recording.encoding, dtype
        self._pending: Array = np.empty((0, recording.encoding.sample_bytes), np.uint8)
        self._on_failure = on_failure
        self._ended = False

    def end(self) -> None:
        """Ends the stream as if the input had, so that the blocks give their results."""
        self._ended = True

    def work(self, _inputs: list[Array], outputs: list[Array]) -> int:
        try:
            if not len(self._pending):
                piece = None if self._ended else next(self._pieces, None)
                if piece is None:
                    return _WORK_DONE
                self._pending = piece
            count = min(len(self._pending), len(outputs[0]))
            room = outputs[0].reshape(-1, self._item_bytes)
            self._encoding.decode(self._pending[:count], self._dtype, room[:count])
            self._pending = self._pending[count:]
            return count
        except Exception as error:
            self._on_failure(error)
            return _WORK_DONE


def make_source(recording: Recording, dtype: str, on_failure: OnFailure) -> Any:
    """GNU Radio's file source where the bytes need no decoding, since that is the fastest."""
    if recording.contiguous and recording.channels == 1 and recording.encoding.is_stored_as(dtype):
        path, offset = recording.contiguous
        skipped, misaligned = divmod(offset, recording.frame_bytes)
        if not misaligned:
            return blocks.file_source(
                recording.frame_bytes, os.fsencode(path), False, skipped, recording.samples
            )
    return DecodingSource(recording, dtype, on_failure)


class WindowSink(gr.sync_block):  # type: ignore[misc]
    """Hands on each window's results as they come, by port name, with `start` and `samples`."""

    def __init__(
        self,
        ports: Sequence[Any],
        window: int,
        on_rows: Callable[[Columns], None],
        on_failure: OnFailure,
    ) -> None:
        types = [
            np.dtype((_RESULT_TYPES[port["type"]], (port["vlen"],) if port["vlen"] > 1 else ()))
            for port in ports
        ]
        super().__init__("results", in_sig=types, out_sig=None)
        self._names = [port["name"] for port in ports]
        self._window = window
        self._on_rows = on_rows
        self._on_failure = on_failure

    def work(self, inputs: list[Array], _outputs: list[Array]) -> int:
        try:
            first, count = self.nitems_read(0), len(inputs[0])
            rows = dict(zip(self._names, inputs, strict=True))
            rows["start"] = (first + np.arange(count)) * self._window
            rows["samples"] = np.full(count, self._window)
            # The last window may be short, and then has a tag that says how short.
            for tag in self.get_tags_in_range(0, first, first + count, pmt.intern("count")):
                rows["samples"][tag.offset - first] = pmt.to_python(tag.value)
            self._on_rows(rows)
            return count
        except Exception as error:
            self._on_failure(error)
            return _WORK_DONE
