#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Detect packets by Schmidl and Cox's method, which needs only that a preamble repeats itself."""

import numpy as np
from gnuradio import blocks, cureduce, gr
from numpy.typing import NDArray

SAMPLE_RATE = 20e6
HALF = 128  # the preamble is two equal halves of this many samples
THRESHOLD = 0.7
PACKETS = [(20_000, 30e3, 0.1), (70_000, -50e3, 1), (150_000, 10e3, 100)]  # start, hertz, level


def received() -> NDArray[np.complex128]:
    """Stands in for a radio: packets of very different levels, the weakest 20 dB above noise."""
    random = np.random.default_rng(1)

    def noise(count: int) -> NDArray[np.complex128]:
        return random.standard_normal(2 * count).view(np.complex128)

    samples = 0.01 * noise(200_000)
    for start, hertz, level in PACKETS:
        packet = np.concatenate([np.tile(noise(HALF), 2), noise(4000)])
        turn = np.exp(2j * np.pi * hertz / SAMPLE_RATE * np.arange(len(packet)))
        samples[start : start + len(packet)] += level * packet * turn
    return samples


def main() -> None:
    source = blocks.vector_source_c(received().tolist())
    # At every sample: how alike the newest half is to the half before it, from 0 to 1.
    likeness = cureduce.dot_product(HALF, "fc32", lag=HALF, hop=1, conjugate=True, normalize=True)
    sink = blocks.vector_sink_c()
    flowgraph = gr.top_block()
    flowgraph.connect(source, likeness, sink)
    flowgraph.run()

    metric = np.array(sink.data())
    (above,) = np.nonzero(abs(metric) > THRESHOLD)
    print("backend:", likeness.backend())
    for run in np.split(above, np.flatnonzero(np.diff(above) > HALF) + 1):
        # Result k compares the two halves of the samples from k on.
        start = run[abs(metric[run]).argmax()]
        hertz = np.angle(metric[start]) / (2 * np.pi * HALF) * SAMPLE_RATE
        print(f"packet at sample {start}, {hertz / 1e3:+.0f} kHz off")


if __name__ == "__main__":
    main()
