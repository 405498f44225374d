# SPDX-License-Identifier: GPL-3.0-or-later
"""The mean squared error between two streams."""

from gnuradio import blocks, cureduce, gr

error = cureduce.distance(2, squared=True, average=True)

graph = gr.top_block()
graph.connect(blocks.vector_source_f([1, 2]), (error, 0))
graph.connect(blocks.vector_source_f([2, 5]), (error, 1))
graph.run()
print(error.last())  # prints: 5.0
