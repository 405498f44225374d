# SPDX-License-Identifier: GPL-3.0-or-later
"""The power spectrum of a tone in noise, by Welch's method.

Each result is one row of a spectrogram, or [waterfall](../pictures.md). `scaling="density"` makes
it a PSD. [Spectrometers](../spectrometers.md) explains tapers, polyphase filters and kurtosis.
"""

import numpy as np
from gnuradio import blocks, cureduce, gr

x = np.random.default_rng(0).normal(0, 0.01, 2 * 102_400).view(complex)
x += 0.1 * np.exp(2j * np.pi * 125e3 / 1e6 * np.arange(len(x)))
analyser = cureduce.spectrum(1024, 100, db=True)

graph = gr.top_block()
graph.connect(blocks.vector_source_c(x), analyser)
graph.run()
hertz, level = (np.arange(1024) - 512) * 1e6 / 1024, analyser.last("mean")
print(hertz[level.argmax()], round(level.max()))  # prints: 125000.0 -20
