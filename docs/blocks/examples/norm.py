# SPDX-License-Identifier: GPL-3.0-or-later
"""The Euclidean length of each window. Divide it by √`window` for the RMS."""

from gnuradio import blocks, cureduce, gr

length = cureduce.norm(2)

graph = gr.top_block()
graph.connect(blocks.vector_source_f([3, 4]), length)
graph.run()
print(length.last())  # prints: 5.0
