# SPDX-License-Identifier: GPL-3.0-or-later
"""Keep the stronger of two levels, sample by sample."""

from gnuradio import blocks, cureduce, gr

chosen, sink = cureduce.max_every("f32"), blocks.vector_sink_f()

graph = gr.top_block()
graph.connect(blocks.vector_source_f([1, 5, 3]), (chosen, 0))
graph.connect(blocks.vector_source_f([4, 2, 6]), (chosen, 1))
graph.connect(chosen, sink)
graph.run()
print(sink.data())  # prints: [4.0, 5.0, 6.0]
