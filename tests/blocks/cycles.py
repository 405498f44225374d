# SPDX-License-Identifier: GPL-3.0-or-later
"""Stops and restarts a flowgraph many times, and watches what the process holds."""

import gc
import os
from pathlib import Path

import numpy as np
import pytest
from gnuradio import cureduce

from .harness import SMALL_BATCH, Graph, array_source, wait_until

CYCLES = 1000
WARM_UP = 100
WINDOW = 5000

# What each may grow by in all the cycles. Device memory takes address space too, which unlike the
# card's free memory is this process's alone; the allocator takes it 64 MiB at a time.
SLACK = {
    "resident": 8 << 20,
    "address space": 512 << 20,
    "mappings": 100,
    "files": 10,
    "threads": 5,
}


def holdings():
    gc.collect()
    pages = Path("/proc/self/statm").read_text().split()
    return {
        "address space": int(pages[0]) * os.sysconf("SC_PAGE_SIZE"),
        "resident": int(pages[1]) * os.sysconf("SC_PAGE_SIZE"),
        "mappings": len(Path("/proc/self/maps").read_text().splitlines()),
        "files": len(os.listdir("/proc/self/fd")),
        "threads": len(os.listdir("/proc/self/task")),
    }


class Cycles:
    """Calls `cycle(graph)` on a running flowgraph, with and without results in between."""

    def __init__(self, backend, cycle):
        self.block = cureduce.sum(WINDOW, backend=backend, batch_bytes=SMALL_BATCH)
        graph = Graph()
        source = array_source(np.ones(4096, np.float32), 4, repeat=True)
        graph.attach(self.block, source, ports=0)
        self.wrong = 0
        with graph:
            self.before, self.stats_before = self._repeat(graph, cycle, WARM_UP)
            self.after, self.stats_after = self._repeat(graph, cycle, CYCLES)

    def _repeat(self, graph, cycle, count):
        for index in range(count):
            cycle(graph)
            if index % 4 == 3:
                seen = self.block.stats()["windows"]
                wait_until(lambda seen=seen: self.block.stats()["windows"] > seen, "a result")
                self.wrong += self.block.last() != WINDOW
        return holdings(), self.block.stats()

    def check_results(self):
        stats = self.block.stats()
        assert (self.wrong, self.block.error(), stats["fallbacks"]) == (0, "", 0)
        assert stats["items"] == stats["windows"] * WINDOW + stats["dropped_items"]
        for key in ("pinned_bytes", "device_bytes", "transfer"):
            assert self.stats_after[key] == self.stats_before[key]

    def check_memory(self):
        if "asan" in Path("/proc/self/maps").read_text():
            pytest.skip("AddressSanitizer holds on to freed memory")
        growth = {key: self.after[key] - self.before[key] for key in SLACK}
        assert all(growth[key] <= SLACK[key] for key in SLACK), growth
