# SPDX-License-Identifier: GPL-3.0-or-later
"""Count the 16-bit values that reach the rails. With a threshold, it measures
[occupancy](../recipes.md#occupancy).
"""

from gnuradio import blocks, cureduce, gr

clipped = cureduce.clip_count(4, "s16")

graph = gr.top_block()
graph.connect(blocks.vector_source_s([32767, 5, -32768, 0]), clipped)
graph.run()
print(clipped.last())  # prints: 2
