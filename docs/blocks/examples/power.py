# SPDX-License-Identifier: GPL-3.0-or-later
"""Measure a level (RSSI) in dBFS, straight from a radio's 16-bit I and Q."""

from gnuradio import blocks, cureduce, gr

level = cureduce.power(1000, "sc16", db=True, full_scale="auto")

graph = gr.top_block()
graph.connect(blocks.vector_source_s([16384, 0] * 1000, vlen=2), level)
graph.run()
print(round(level.last(), 2))  # prints: -6.02
