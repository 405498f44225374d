# SPDX-License-Identifier: GPL-3.0-or-later
"""Find a known preamble in noise, at any gain.

[Matched filters](../sliding.md#matched-filters) covers thresholds, offsets and weak GNSS signals.
"""

import numpy as np
import pmt
from gnuradio import blocks, cureduce, gr

random = np.random.default_rng(0)
preamble = random.choice([-1, 1], 127)
received = random.normal(0, 0.5, 2 * 20_000).view(complex)
received[12_345 : 12_345 + 127] += preamble
search = cureduce.correlate(preamble, 100, threshold=0.3)
scores, found = blocks.vector_sink_f(), blocks.message_debug()

graph = gr.top_block()
graph.connect(blocks.vector_source_c(received), search, scores)
graph.msg_connect(search, "detection", found, "store")
graph.run()
print(pmt.to_python(found.get_message(0))["offset"])  # prints: 12345
