#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Find which of eight preambles was sent, when, and how far off frequency, from under the noise."""

import numpy as np
import pmt
from gnuradio import blocks, cureduce, gr
from numpy.typing import NDArray

SAMPLE_RATE = 1e6
LENGTH = 1024
OFFSETS = np.arange(-5000, 5001, 500)  # hertz; half of SAMPLE_RATE / LENGTH apart
BURSTS = [(3, 0.0125, 2000), (0, 0.09, -4500), (7, 0.1603, 500)]  # preamble, seconds, hertz

random = np.random.default_rng(1)
PREAMBLES = random.choice([-1, 1], (8, LENGTH))


def received() -> NDArray[np.complex128]:
    """Stands in for a radio: bursts that are 6 dB weaker than the noise."""
    samples: NDArray[np.complex128] = random.normal(0, np.sqrt(2), 400_000).view(np.complex128)
    for which, seconds, hertz in BURSTS:
        start = round(seconds * SAMPLE_RATE)
        turn = np.exp(2j * np.pi * hertz / SAMPLE_RATE * np.arange(LENGTH))
        samples[start : start + LENGTH] += PREAMBLES[which] * turn
    return samples


def main() -> None:
    # A radio tags its first sample with the time, and detections count from that.
    zero = pmt.make_tuple(pmt.from_uint64(0), pmt.from_double(0))
    tag = gr.tag_utils.python_to_tag((0, pmt.intern("rx_time"), zero, pmt.PMT_F))
    source = blocks.vector_source_c(received().tolist(), False, 1, [tag])
    search = cureduce.correlate(
        PREAMBLES,
        window=4 * LENGTH,
        frequencies=OFFSETS / SAMPLE_RATE,
        threshold=0.05,  # noise scores about 1 / LENGTH, and seldom 20 times that
        sample_rate=SAMPLE_RATE,
    )
    detections = blocks.message_debug()
    flowgraph = gr.top_block()
    flowgraph.connect(source, search)
    flowgraph.msg_connect(search, "detection", detections, "store")
    flowgraph.run()

    print("backend:", search.backend())
    for index in range(detections.num_messages()):
        found = pmt.to_python(detections.get_message(index))
        print(
            f"preamble {found['template']} at {sum(found['time']):.6f} s,"
            f" {found['frequency'] * SAMPLE_RATE:+.0f} Hz, score {found['score']:.2f}"
        )


if __name__ == "__main__":
    main()
