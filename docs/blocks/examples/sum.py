# SPDX-License-Identifier: GPL-3.0-or-later
"""Integrate and dump: add up each three 16-bit samples, exactly, into 32 bits."""

from gnuradio import blocks, cureduce, gr

total, sink = cureduce.sum(3, "s16", out="s32"), blocks.vector_sink_i()

graph = gr.top_block()
graph.connect(blocks.vector_source_s([1, 2, 3, 30000, 30000, 30000]), total, sink)
graph.run()
print(sink.data())  # prints: [6, 90000]
