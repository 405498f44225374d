# SPDX-License-Identifier: GPL-3.0-or-later
"""Check a converter's offset and noise in one pass."""

from gnuradio import blocks, cureduce, gr

moments = cureduce.mean_stddev(3, "s16")

graph = gr.top_block()
graph.connect(blocks.vector_source_s([98, 100, 102]), moments)
graph.run()
print(moments.last("mean"), moments.last("stddev"))  # prints: 100.0 2.0
