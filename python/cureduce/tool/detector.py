# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a recording through `detect`.

It uses a stream and no flowgraph. A block's messages do not wait for a slow reader, and they cut a
long box into pieces.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .encoding import Array
from .endpoints import Columns
from .flowgraph import Run
from .messages import warn_of_nan
from .progress import Progress
from .recording import Recording
from .spectrometer import FRAME_TYPES
from .streams import Stream
from .waterfall import Waterfall


@contextmanager
def _ended_by_ctrl_c(is_live: bool) -> Iterator[threading.Event]:
    """A radio never ends, so Ctrl-C is how its user asks for the last boxes."""
    ended, before = threading.Event(), signal.getsignal(signal.SIGINT)
    if not is_live or before is not signal.default_int_handler:
        yield ended
        return
    signal.signal(signal.SIGINT, lambda *_: ended.set())
    try:
        yield ended
    finally:
        signal.signal(signal.SIGINT, before)


class Detector:
    def __init__(self, recording: Recording, shared: dict[str, Any], own: dict[str, Any]) -> None:
        """`own` has the block's keywords, and `shared` those that a waterfall needs too."""
        self._recording = recording
        self._options: dict[str, Any] = shared | {
            "dtype": recording.encoding.single_dtype(FRAME_TYPES)
        }
        bins = shared["fft_size"] // (1 if recording.encoding.is_complex else 2)
        self._model = np.empty((0, bins), np.float32)
        self._boxes = Stream("detect", self._options | own, self._model)
        self._spectra: Stream | None = None
        self.waterfall = Waterfall(bins)
        self.forced_out = 0

    def add_waterfall(self, frames: int) -> None:
        """Its spectra each cover so many frames, which overlap by half."""
        own = {"window": frames, "overlap": 0.5, "db": True, "outputs": ["mean"], "tail": "emit"}
        self._spectra = Stream("spectrum", self._options | own, self._model)

    def run(self, on_boxes: Callable[[Columns], None], show_progress: bool) -> Run:
        recording, dtype = self._recording, self._options["dtype"]
        progress = Progress(recording.samples, recording.is_live, show_progress)
        samples, is_finite = 0, True
        started = time.perf_counter()
        try:
            with _ended_by_ctrl_c(recording.is_live) as ended:
                for piece in recording.read(dtype):
                    self._push([piece], on_boxes)
                    samples += len(piece)
                    is_finite &= "f" not in dtype or bool(np.isfinite(piece.view("f4")).all())
                    progress.show(samples, time.perf_counter() - started)
                    if ended.is_set():
                        break
            self._push([], on_boxes)
        finally:
            progress.clear()
        if not is_finite:
            warn_of_nan("nothing is found")
        return self._boxes.summary(samples, time.perf_counter() - started)

    def _push(self, pieces: list[Array], on_boxes: Callable[[Columns], None]) -> None:
        self._boxes.push(pieces)
        if self._spectra and len(spectra := self._spectra.push(pieces)):
            self.waterfall.add(spectra)
        boxes, forced_out = self._boxes.native.take_boxes()
        self.forced_out += forced_out
        if len(boxes["offset"]) or not pieces:  # the last call gives an empty CSV its heading
            on_boxes(boxes)
