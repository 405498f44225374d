# SPDX-License-Identifier: GPL-3.0-or-later
"""Find a peak and its position. With `cumulative=True` behind a spectrum, it is a max-hold."""

from gnuradio import blocks, cureduce, gr

peak = cureduce.min_max(5, indices=True)

graph = gr.top_block()
graph.connect(blocks.vector_source_f([0, -2, 1, 7, 3]), peak)
graph.run()
print(peak.last("max"), peak.last("max_index"))  # prints: 7.0 3
