# SPDX-License-Identifier: GPL-3.0-or-later
"""Find a copy of a signal that comes 40 samples late, with a Doppler shift.

[Delay and Doppler](../delays.md) has recipes for aligning receivers and for passive radar.
"""

import numpy as np
from gnuradio import blocks, cureduce, gr

a = np.random.default_rng(0).normal(0, 1, 2 * 70_000).view(complex)
b = np.roll(a, 40) * np.exp(2j * np.pi * 5 / 65536 * np.arange(len(a)))
finder = cureduce.cross_correlate(65536, (0, 63), dopplers=16, db=True)

graph = gr.top_block()
graph.connect(blocks.vector_source_c(a), (finder, 0))
graph.connect(blocks.vector_source_c(b), (finder, 1))
finder.last("map")  # a GPU sends the map only once it has been asked for
graph.run()
print(round(finder.last("lag")), round(finder.last("doppler")))  # prints: 40 5
