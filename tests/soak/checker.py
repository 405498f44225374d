# SPDX-License-Identifier: GPL-3.0-or-later
"""A sink that checks every output of one block as it comes."""

import numpy as np
import pmt
from gnuradio import gr

from .meters import LOOP_TAG
from .pattern import PERIOD

RATE = 1e9  # what the stream's rx_rate tags claim
PARTS = {"s16": "i2", "s64": "i8", "sc64": "i8", "f64": "f8", "fc64": "f8"}


def signature_of(block):
    signature = []
    for index, port in enumerate(block.ports()):
        part = np.dtype(PARTS[port["type"]])
        size = block.output_signature().sizeof_stream_item(index)
        signature.append(np.dtype((part, (size // part.itemsize,))))
    return signature


class Checker(gr.sync_block):
    """Results must tile the stream with no gap. Their tags say how long each one is: `rx_rate`
    gives the window, and `count` the length of a tail."""

    def __init__(self, meter, block):
        super().__init__("checker", signature_of(block), None)
        self.meter, self.ports = meter, len(block.ports())
        self.window = block.window()
        self.requested_windows = {self.window}
        self.position = 0  # the first item that no result has covered yet
        self.results = self.tails = self.window_changes = 0
        self.mismatch = None

    def work(self, input_items, output_items):
        count = len(input_items[0])
        if self.mismatch is None:
            try:
                self._check([port[:count] for port in input_items], count)
            except Exception as error:  # GNU Radio would log it and hang
                self.mismatch = f"{self.meter.name} {self.meter.options}: {error}"
        return count

    def _read_tags(self, count):
        """Each result's window, its `count` tag or 0, and how many loop tags it has."""
        windows = np.full(count, self.window)
        counts, loops = np.zeros((2, count), np.int64)
        first = self.nitems_read(0)
        for tag in self.get_tags_in_window(0, 0, count):
            key, index = pmt.symbol_to_string(tag.key), tag.offset - first
            if key == LOOP_TAG:
                loops[index] += 1
            elif key == "count":
                counts[index] = pmt.to_python(tag.value)
            elif key == "rx_rate":
                window = round(RATE / pmt.to_double(tag.value))
                if window not in self.requested_windows:
                    raise ValueError(f"nobody asked for a window of {window}")
                if window != self.window:
                    self.window = windows[index:] = window
                    self.window_changes += 1
        return windows, counts, loops

    def _check(self, ports, count):
        lengths, counts, loops = self._read_tags(count)
        for index in np.flatnonzero(counts):
            # A cumulative count runs from the start of the period.
            start = self.position + lengths[:index].sum()
            length = counts[index] - (start % PERIOD if self.meter.resets_itself else 0)
            if not 0 < length <= lengths[index]:
                raise ValueError(f"a tail of {length} at item {start}, window {lengths[index]}")
            lengths[index] = length
            self.tails += 1
        stop = self.position + np.cumsum(lengths)
        start = stop - lengths

        def compare(what, got, expected, tolerance):
            right = (
                abs(got - expected) <= tolerance * abs(expected) if tolerance else got == expected
            )
            if not right.all():
                row = np.argwhere(~right)[0][0]
                span = f"items {start[row]} to {stop[row]}"
                raise ValueError(f"{what} of {span} is {got[row]}, not {expected[row]}")

        compare("the loop tag count", loops, (stop - 1) // PERIOD - (start - 1) // PERIOD, 0)
        for port, expected in enumerate(self.meter.expected(start, stop)):
            compare(f"port {port}", ports[port], expected, self.meter.tolerance)
        self.position = int(stop[-1])
        self.results += count
