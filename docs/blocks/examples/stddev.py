# SPDX-License-Identifier: GPL-3.0-or-later
"""Measure a small noise that rides on a large offset."""

from gnuradio import blocks, cureduce, gr

noise = cureduce.stddev(3)

graph = gr.top_block()
graph.connect(blocks.vector_source_f([10000, 10001, 10002]), noise)
graph.run()
print(noise.last())  # prints: 1.0
