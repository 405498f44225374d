# SPDX-License-Identifier: GPL-3.0-or-later
"""A delay between two antennas is a slope in the phase of their cross spectrum.

[Spectrometers and correlators](../spectrometers.md) has more.
"""

import numpy as np
from gnuradio import blocks, cureduce, gr

x = np.random.default_rng(0).normal(0, 1, 2 * 25_600).view(complex)
pairs = cureduce.cross_spectrum(256, 100, inputs=2)

graph = gr.top_block()
graph.connect(blocks.vector_source_c(x), (pairs, 0))
graph.connect(blocks.vector_source_c(np.roll(x, 3)), (pairs, 1))
graph.run()
phase = np.angle(pairs.last().reshape(256, 2, 2)[:, 1, 0])
slope = np.polyfit(np.arange(256) / 256, np.unwrap(phase), 1)[0]
print(round(-slope / (2 * np.pi), 1), "samples")  # prints: 3.0 samples
