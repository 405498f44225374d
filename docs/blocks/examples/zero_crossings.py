# SPDX-License-Identifier: GPL-3.0-or-later
"""Estimate a tone's frequency: it crosses zero twice in each cycle."""

import numpy as np
from gnuradio import blocks, cureduce, gr

crossings = cureduce.zero_crossings(8000)

graph = gr.top_block()
graph.connect(
    blocks.vector_source_f(np.cos(2 * np.pi * 440 * np.arange(8000) / 8000 + 0.1)), crossings
)
graph.run()
print(crossings.last() / 2)  # prints: 440.0
