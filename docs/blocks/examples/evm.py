# SPDX-License-Identifier: GPL-3.0-or-later
"""The EVM of received symbols, as a percentage."""

from gnuradio import blocks, cureduce, gr

error = cureduce.evm(2, "fc32")

graph = gr.top_block()
graph.connect(blocks.vector_source_c([1.1, -1 + 0.1j]), (error, 0))
graph.connect(blocks.vector_source_c([1, -1]), (error, 1))
graph.run()
print(round(100 * error.last(), 1))  # prints: 10.0
