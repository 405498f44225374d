# SPDX-License-Identifier: GPL-3.0-or-later
"""The coherence and phase between two antennas.
[`packet_detector.py`](../../examples/packet_detector.py) uses `lag` for an autocorrelation.
"""

from gnuradio import blocks, cureduce, gr

product = cureduce.dot_product(2, "fc32", conjugate=True, normalize=True)

graph = gr.top_block()
graph.connect(blocks.vector_source_c([3j, -3j]), (product, 0))
graph.connect(blocks.vector_source_c([1, -1]), (product, 1))
graph.run()
print(product.last())  # prints: 1j
