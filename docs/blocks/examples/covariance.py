# SPDX-License-Identifier: GPL-3.0-or-later
"""The matrix of two antennas. [Spectrometers and correlators](../spectrometers.md) has more, and
[`direction_finder.grc`](../../examples/direction_finder.grc) scans a beam over it.
"""

from gnuradio import blocks, cureduce, gr

pairs = cureduce.covariance(2, inputs=2)

graph = gr.top_block()
graph.connect(blocks.vector_source_c([1, 1]), (pairs, 0))
graph.connect(blocks.vector_source_c([2j, 2j]), (pairs, 1))
graph.run()
print(pairs.last().reshape(2, 2)[1, 0])  # prints: 2j
