# SPDX-License-Identifier: GPL-3.0-or-later
"""detect, behind a block that keys a tone onto the stream once in each period."""

import numpy as np
import pmt
from gnuradio import blocks, cureduce, gr

from .meters import LOOP_TAG
from .pattern import PERIOD

START, COUNT, FREQUENCY = 400_000, 200_000, 0.2


class BoxChecker(gr.basic_block):
    """Every period must give one box, and the same one."""

    def __init__(self, block):
        super().__init__("box_checker", None, None)
        self.message_port_register_in(pmt.intern("in"))
        self.set_msg_handler(pmt.intern("in"), self._check)
        self.meddle = lambda random: block.set_min_snr_db(random.choice([None, 0]))
        self.results = self.tails = self.window_changes = 0
        self.mismatch = self._first = None

    def _check(self, message):
        box = pmt.to_python(message)
        place = box["offset"] - self.results * PERIOD, box["count"], box["low"], box["snr_db"]
        self._first = self._first or place
        is_near = np.allclose(place[:2], (START, COUNT), 0, 2048)
        if not (is_near and box["low"] < FREQUENCY < box["high"] and place == self._first):
            self.mismatch = self.mismatch or f"detect: box {self.results} is {box}"
        self.results += 1


def add_detector(top, source, pattern, backend):
    """Gives the block and its checker."""
    keyed = pattern.copy()
    tone = 4000 * np.exp(2j * np.pi * FREQUENCY * np.arange(COUNT)).view("f8").reshape(-1, 2)
    keyed[START : START + COUNT] = np.clip(pattern[START : START + COUNT] + tone, -32768, 32767)
    changes = blocks.vector_source_i((keyed ^ pattern).view("i4").ravel().tolist(), True)
    options = {"dtype": "sc16", "history": 256, "backend": backend, "reset_tag": LOOP_TAG}
    block, mixer = cureduce.detect(512, 4, **options), blocks.xor_ii()
    checker = BoxChecker(block)
    top.connect(source, mixer, block)
    top.connect(changes, (mixer, 1))
    top.msg_connect(block, "detection", checker, "in")
    return block, checker
