# SPDX-License-Identifier: GPL-3.0-or-later
"""The soak command. It prints its figures on standard output, and exits with 1 on any fault."""

import argparse
import os
import random
import sys
import time
from pathlib import Path

import pmt
from gnuradio import blocks, cureduce, gr

from .boxes import add_detector
from .checker import RATE, Checker
from .meters import LOOP_TAG, make_meters
from .pattern import make_pattern
from .sliders import make_sliders

STALL_SECONDS = 60
SECONDS_BETWEEN_CHANGES = 0.01


def make_source(pattern):
    def tag(key, value):
        return gr.tag_utils.python_to_tag((0, pmt.intern(key), value, pmt.PMT_F))

    # With tags, this source copies a whole period at a time, at the speed of memory.
    tags = [tag("rx_rate", pmt.from_double(RATE)), tag(LOOP_TAG, pmt.PMT_T)]
    return blocks.vector_source_i(pattern.view("i4").ravel().tolist(), True, 1, tags)


class Soak:
    def __init__(self, backend, seed):
        self.random = random.Random(seed)
        self.top = gr.top_block()
        pattern = make_pattern(seed)
        source = make_source(pattern)
        self.chains = []
        for meter in make_meters(pattern):
            block = getattr(cureduce, meter.name)(
                10_000, backend=backend, tail="emit", **meter.options
            )
            self.chains.append((block, Checker(meter, block)))
        self.chains += make_sliders(pattern, backend)
        for block, checker in self.chains:
            for port in range(block.input_signature().min_streams()):
                self.top.connect(source, (block, port))
            for port in range(checker.ports):
                self.top.connect((block, port), (checker, port))
        self.chains.append(add_detector(self.top, source, pattern, backend))

    def meddle(self):
        block, checker = self.random.choice(self.chains)
        if not isinstance(checker, Checker):
            checker.meddle(self.random)
            return
        choice = self.random.random()
        # A reset that meets a boundary leaves no trace, so a cumulative block gets only tags.
        if choice < 0.5 or checker.meter.resets_itself:
            # From 100 to 1e8. Short ones are rarer, since checking them holds the stream up.
            window = round(10 ** self.random.triangular(2, 8))
            checker.requested_windows.add(window)
            block.set_window(window)
        elif choice < 0.75:
            block.reset()
        else:
            block.to_basic_block()._post(pmt.intern("reset"), pmt.PMT_T)

    def faults(self):
        found = (
            each for block, checker in self.chains for each in (block.error(), checker.mismatch)
        )
        return [fault for fault in found if fault]

    def total(self, key):
        return sum(block.stats()[key] for block, _ in self.chains)

    def samples(self):
        """How many have been through every block."""
        return min(block.stats()["items"] for block, _ in self.chains)

    def report_memory(self, when):
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        sizes = {
            "RSS": pages * os.sysconf("SC_PAGE_SIZE"),
            "pinned": self.total("pinned_bytes"),  # a shared input buffer counts for each reader
            "device": self.total("device_bytes"),
        }
        figures = ", ".join(f"{name} {size / 2**20:.1f} MiB" for name, size in sizes.items())
        print(f"{when}: {self.samples()} samples, {figures}", flush=True)

    def keep_going(self, done, meddling):
        """Runs until `done()`, a fault or a stall, and gives the faults."""
        samples, moved = -1, time.monotonic()
        while not (done() or self.faults()):
            if self.samples() != samples:
                samples, moved = self.samples(), time.monotonic()
            elif time.monotonic() - moved > STALL_SECONDS:
                return [f"no progress for {STALL_SECONDS} s, after {samples} samples"]
            if meddling:
                self.meddle()
            time.sleep(SECONDS_BETWEEN_CHANGES)
        return self.faults()

    def run(self, seconds):
        checkers = [checker for _, checker in self.chains]
        self.top.start()
        try:
            faults = self.keep_going(lambda: all(each.results for each in checkers), False)
            self.report_memory("start")
            end = time.monotonic() + seconds
            faults = faults or self.keep_going(lambda: time.monotonic() > end, True)
            self.report_memory("end")
        finally:
            self.top.stop()
            self.top.wait()
        backends = "/".join(sorted({block.backend() for block, _ in self.chains}))
        print(
            f"checked {sum(each.results for each in checkers)} results of {len(checkers)} blocks"
            f" on {backends}, with {sum(each.tails for each in checkers)} tails,"
            f" {sum(each.window_changes for each in checkers)} window changes"
            f" and {self.total('fallbacks')} fallbacks"
        )
        return faults or self.faults()


def main(arguments=None):
    parser = argparse.ArgumentParser(
        prog="scripts/soak", description=sys.modules[__package__].__doc__
    )
    parser.add_argument("--seconds", type=float, default=180, help="how long (default: 180)")
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    parser.add_argument("--seed", type=int, default=1, help="of the stream and the changes")
    options = parser.parse_args(arguments)
    try:
        faults = Soak(options.backend, options.seed).run(options.seconds)
    except RuntimeError as error:
        faults = [str(error)]
    for fault in faults:
        print(f"soak: {fault}", file=sys.stderr)
    return 1 if faults else 0
