# SPDX-License-Identifier: GPL-3.0-or-later
"""Find a burst in noise, and read its box.

[Finding what is on the air](../detect.md) explains the keys, the resolution and the limits.
"""

import numpy as np
import pmt
from gnuradio import blocks, cureduce, gr

x = np.random.default_rng(0).normal(0, 1, 2_000_000).view(complex)
x[300_000:400_000] += np.exp(2j * np.pi * 0.2 * np.arange(100_000))
finder, found = cureduce.detect(1024, 4, sample_rate=1e6), blocks.message_debug()

graph = gr.top_block()
graph.connect(blocks.vector_source_c(x), finder)
graph.msg_connect(finder, "detection", found, "store")
graph.run()
box = pmt.to_python(found.get_message(0))
print(round(box["offset"], -4), round(box["low_hz"], -4))  # prints: 300000 200000.0
