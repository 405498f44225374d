# SPDX-License-Identifier: GPL-3.0-or-later
"""The distribution of a converter's codes, which shows that it clips.

Behind `power(1, db=True)`, the counts summed from the top are a CCDF. Behind `spectrum`, with
`vlen` set, they are a [persistence display](../pictures.md), and their median is a
[noise floor](../recipes.md#the-noise-floor-under-bursts).
"""

import numpy as np
from gnuradio import blocks, cureduce, gr

codes = np.random.default_rng(0).normal(0, 50, 100_000).round().clip(-128, 127)
counter = cureduce.histogram(100_000, "f32", bins=256, low=-128, high=128)

graph = gr.top_block()
graph.connect(blocks.vector_source_f(codes), counter)
graph.run()
counts = counter.last("counts")
print(counts.sum(), counts[-1] > 10 * counts[-2])  # prints: 100000 True
