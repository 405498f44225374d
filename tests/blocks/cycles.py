# SPDX-License-Identifier: GPL-3.0-or-later
"""Stops and restarts a flowgraph many times, and watches what the process holds."""

import ctypes
import gc
import os
from pathlib import Path

import numpy as np
import pytest
from gnuradio import cureduce

from .harness import SMALL_BATCH, Graph, array_source, wait_until

CYCLES = 1000
WARM_UP = 100
STRETCHES = 5
WINDOW = 5000

# What each may grow by in all the cycles. The allocator takes address space 64 MiB at a time.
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


class Card:
    """The first GPU, through its driver and not through what a block says of itself."""

    def __init__(self):
        self._driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
        assert self._driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
        assert self._driver.cuCtxSetCurrent(context) == 0

    def bytes_in_use(self):
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        assert self._driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
        return total.value - free.value

    def leak(self, size):
        address = ctypes.c_uint64()
        assert self._driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(size)) == 0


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
            bytes_in_use = Card().bytes_in_use if backend == "cuda" else lambda: 0
            self.device_bytes = [bytes_in_use()]
            for _ in range(STRETCHES):
                self.after, self.stats_after = self._repeat(graph, cycle, CYCLES // STRETCHES)
                self.device_bytes.append(bytes_in_use())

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
        for key in ("pinned_bytes", "transfer"):
            assert self.stats_after[key] == self.stats_before[key]

    def device_growth(self):
        """Of the whole card: another program counts too, if it grows in most stretches."""
        return np.median(np.diff(self.device_bytes))

    def check_memory(self):
        assert self.device_growth() <= 0, self.device_bytes
        if "asan" in Path("/proc/self/maps").read_text():
            pytest.skip("AddressSanitizer holds on to freed memory")
        growth = {key: self.after[key] - self.before[key] for key in SLACK}
        assert all(growth[key] <= SLACK[key] for key in SLACK), growth
