# SPDX-License-Identifier: GPL-3.0-or-later
"""Times a block in a Python flowgraph, behind sources that cost nothing."""

import importlib
import os
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from peers import Figures

INTERVAL_SECONDS, INTERVALS = 0.2, 5


def source_of(gr: Any, items: Any, keeps_all: bool) -> Any:
    """Writes the items once, and then gives its buffer again and again unwritten."""

    class Source(gr.sync_block):  # type: ignore[misc]
        def work(self, _inputs: Any, outputs: Any) -> int:
            fresh = items[self.nitems_written(0) :][: len(outputs[0])]
            outputs[0][: len(fresh)] = fresh
            return len(outputs[0])

    source = Source("looping", None, [(np.uint8, (items.shape[1],))])
    if keeps_all:
        source.set_min_output_buffer(0, len(items))
    return source


def steady_figures(top: Any, block: Any, item_bytes: int, warm_up: int) -> tuple[Figures, Any]:
    """Runs the flowgraph for so many items and then times it. Also gives the block's stats."""
    top.start()
    while block.stats()["items"] < warm_up and not block.error():
        time.sleep(INTERVAL_SECONDS / 10)
    marks = []
    for _ in range(INTERVALS + 1):
        marks.append((block.stats()["items"], time.perf_counter()))
        time.sleep(INTERVAL_SECONDS)
    stats = block.stats()
    top.stop()
    top.wait()
    if block.error():
        raise RuntimeError(block.error())
    counts, seconds = np.diff(marks, axis=0).T
    rate = float(np.median(counts / seconds))
    memory = (stats["pinned_bytes"] + stats["device_bytes"]) / 2**20
    return {"msps": rate / 1e6, "gbps": rate * item_bytes / 1e9, "memory_mib": memory}, stats


@cache
def load(who: str) -> Any:
    build = os.environ.get("CUREDUCE_BUILD_DIR") or Path(__file__).parents[1] / "build"
    sys.path.insert(1, f"{build}/python")
    module = importlib.import_module("gnuradio.cureduce")
    if who == "cuda" and not module.devices():
        print("skipped: Python's flowgraphs on a GPU: there is none", file=sys.stderr)
        return None
    return module
