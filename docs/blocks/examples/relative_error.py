# SPDX-License-Identifier: GPL-3.0-or-later
"""Check a stream against the one that it should equal."""

from gnuradio import blocks, cureduce, gr

error = cureduce.relative_error(2)

graph = gr.top_block()
graph.connect(blocks.vector_source_f([4, 8]), (error, 0))
graph.connect(blocks.vector_source_f([4, 4]), (error, 1))
graph.run()
print(error.last())  # prints: 0.25
