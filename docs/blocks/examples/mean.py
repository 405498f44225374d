# SPDX-License-Identifier: GPL-3.0-or-later
"""Measure a DC offset. A [recipe](../recipes.md#remove-dc) removes it, and `hop` makes it a
[moving average](../sliding.md).
"""

from gnuradio import blocks, cureduce, gr

offset = cureduce.mean(1000, "fc32")

graph = gr.top_block()
graph.connect(blocks.vector_source_c([5 + 1j, 3 + 1j] * 500), offset)
graph.run()
print(offset.last())  # prints: (4+1j)
