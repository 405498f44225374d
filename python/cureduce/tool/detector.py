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

from .. import _arrays
from .encoding import Array
from .endpoints import Columns
from .flowgraph import Run, device_name
from .messages import ToolError, warn
from .progress import Progress
from .recording import Recording
from .spectrum import FRAME_TYPES
from .waterfall import Waterfall

_PROGRESS_SECONDS = 0.5


class _Stream:
    """Takes rows of bytes, and gives the results of its one port."""

    def __init__(self, name: str, options: dict[str, Any], bins: int) -> None:
        self._models = [np.empty((0, bins), np.float32)]
        try:
            self.native = _arrays.stream(_arrays.reduction(name, options, 0), prefers_gpu=True)
        except (ValueError, RuntimeError) as error:
            raise ToolError(str(error)) from error

    def push(self, samples: Array | None) -> Array:
        """None ends it."""
        arrays, items = ([], 0) if samples is None else ([samples], len(samples))
        try:
            return np.asarray(self.native.push(arrays, items, self._models)[0])
        except RuntimeError as error:
            raise ToolError(str(error)) from error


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
        self._bins = shared["fft_size"] // (1 if recording.encoding.is_complex else 2)
        self._boxes = _Stream("detect", self._options | own, self._bins)
        self._spectra: _Stream | None = None
        self.waterfall = Waterfall(self._bins)
        self.forced_out = 0

    def add_waterfall(self, frames: int) -> None:
        """Its spectra each cover so many frames, which overlap by half."""
        own = {"window": frames, "overlap": 0.5, "db": True, "outputs": ["mean"], "tail": "emit"}
        self._spectra = _Stream("spectrum", self._options | own, self._bins)

    def run(self, on_boxes: Callable[[Columns], None], show_progress: bool) -> Run:
        recording, dtype = self._recording, self._options["dtype"]
        progress = Progress(recording.samples, recording.is_live, show_progress)
        samples, is_finite = 0, True
        started = shown = time.perf_counter()
        try:
            with _ended_by_ctrl_c(recording.is_live) as ended:
                for piece in recording.read(dtype):
                    self._push(piece, on_boxes)
                    samples += len(piece)
                    is_finite &= "f" not in dtype or bool(np.isfinite(piece.view("f4")).all())
                    if (now := time.perf_counter()) > shown + _PROGRESS_SECONDS:
                        progress.show(samples, (shown := now) - started)
                    if ended.is_set():
                        break
            self._push(None, on_boxes)
        finally:
            progress.clear()
        seconds, native = time.perf_counter() - started, self._boxes.native
        if not is_finite:
            warn(
                "the samples include NaN or infinity, where nothing is found; is the format right?"
            )
        device = device_name(self._options["device"]) if native.on_gpu() else None
        return Run(samples, seconds, "cuda" if device else "cpu", device, native.gpu_batches())

    def _push(self, piece: Array | None, on_boxes: Callable[[Columns], None]) -> None:
        self._boxes.push(piece)
        if self._spectra and len(spectra := self._spectra.push(piece)):
            self.waterfall.add(spectra)
        boxes, forced_out = self._boxes.native.take_boxes()
        self.forced_out += forced_out
        if len(boxes["offset"]) or piece is None:  # the last call gives an empty CSV its heading
            on_boxes(boxes)
