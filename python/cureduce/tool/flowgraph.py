# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs recordings through this module's blocks."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gnuradio import gr

from .. import block, devices
from .endpoints import Columns, DecodingSource, WindowSink, make_source
from .messages import ToolError
from .progress import PROGRESS_SECONDS, Progress
from .recording import Recording

MAX_WINDOW = 1 << 40  # the blocks' limit; being cumulative carries a result past it

# Makes the blocks of one measurement, given the window and the keywords that they share.
BlockMaker = Callable[[int, dict[str, Any]], list[block]]


@dataclass(frozen=True)
class Run:
    """What a finished flowgraph did."""

    samples: int
    seconds: float
    backend: str
    device: str | None  # the GPU's name
    gpu_batches: int


def device_name(index: int) -> str:
    return str(devices()[index]["name"])


class Flowgraph:
    """Feeds every block that is added from the same sources, in one pass."""

    def __init__(self, recordings: list[Recording], dtype: str, backend: str, device: int) -> None:
        self._recordings = recordings
        # The summary names the backend and `info` says why, so no block need log that.
        if backend == "auto" and not devices():
            backend = "cpu"
        self._options: dict[str, Any] = {
            "dtype": dtype,
            "backend": backend,
            "device": device,
            "tail": "emit",
        }
        self._top = gr.top_block("cureduce", catch_exceptions=True)
        self._failures: list[Exception] = []
        self._sources = [make_source(each, dtype, self._failures.append) for each in recordings]
        self._blocks: list[block] = []
        self._sinks: list[WindowSink] = []  # GNU Radio does not keep a Python block alive

    def add_total(self, make: BlockMaker, window: int = MAX_WINDOW) -> Callable[[], dict[str, Any]]:
        """Measures the whole input. After the run, the returned function gives each port."""
        added = self._add(make, window, cumulative=True)
        return lambda: {
            port["name"]: each.last(index)
            for each in added
            for index, port in enumerate(each.ports())
        }

    def add_windows(
        self, make: BlockMaker, window: int, on_rows: Callable[[Columns], None]
    ) -> None:
        """Measures each window, and calls `on_rows` from another thread while running."""
        added = self._add(make, window, cumulative=False)
        ports = [port for each in added for port in each.ports()]
        sink = WindowSink(ports, window, on_rows, self._failures.append)
        outputs = [(each, index) for each in added for index in range(len(each.ports()))]
        for index, output in enumerate(outputs):
            self._top.connect(output, (sink, index))
        self._sinks.append(sink)

    def run(self, show_progress: bool = True) -> Run:
        lengths = [each.samples for each in self._recordings if each.samples is not None]
        length = min(lengths) if len(lengths) == len(self._recordings) else None
        is_live = any(each.is_live for each in self._recordings)
        progress = Progress(length, is_live, show_progress)
        finished = threading.Event()

        def wait() -> None:
            self._top.wait()
            finished.set()

        started = time.perf_counter()
        self._top.start()
        threading.Thread(target=wait, daemon=True).start()
        try:
            try:
                self._watch(finished, progress, started)
            except KeyboardInterrupt:
                if not is_live:
                    raise
                self._end_inputs()
                self._watch(finished, progress, started)
        finally:
            progress.clear()
            if not finished.is_set():
                self._top.stop()
                finished.wait()
        seconds = time.perf_counter() - started
        self._raise_any_failure()
        if length is not None and self._samples() != length:
            raise ToolError(f"only {self._samples():,} of {length:,} samples could be read")
        return self._summary(seconds)

    def _add(self, make: BlockMaker, window: int, cumulative: bool) -> list[block]:
        try:
            added = make(window, {**self._options, "cumulative": cumulative})
        except (ValueError, RuntimeError) as error:
            raise ToolError(str(error)) from error
        for each in added:
            for port, source in enumerate(self._sources):
                self._top.connect(source, (each, port))
        self._blocks += added
        return added

    def _watch(self, finished: threading.Event, progress: Progress, started: float) -> None:
        while not finished.wait(PROGRESS_SECONDS):
            self._raise_any_failure()
            self._check_files()
            progress.show(self._samples(), time.perf_counter() - started)

    def _end_inputs(self) -> None:
        """A radio never ends, so Ctrl-C is how its user asks for the result."""
        for source in self._sources:
            if isinstance(source, DecodingSource):
                source.end()

    def _raise_any_failure(self) -> None:
        if self._failures:
            raise self._failures[0]
        for each in self._blocks:
            if each.error():
                raise ToolError(each.error())

    def _check_files(self) -> None:
        """The stock file source dies of a short read, and would leave its flowgraph waiting."""
        for recording in self._recordings:
            if recording.contiguous and recording.size:
                path, offset = recording.contiguous
                if path.exists() and path.stat().st_size < offset + recording.size:
                    raise recording.shrank()

    def _samples(self) -> int:
        return min(int(each.stats()["items"]) for each in self._blocks)

    def _summary(self, seconds: float) -> Run:
        backends = sorted({each.backend() for each in self._blocks})
        device = device_name(self._options["device"]) if "cuda" in backends else None
        gpu_batches = sum(int(each.stats()["gpu_batches"]) for each in self._blocks)
        return Run(self._samples(), seconds, "+".join(backends), device, gpu_batches)
