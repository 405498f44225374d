# SPDX-License-Identifier: GPL-3.0-or-later
"""The package from pip and gnuradio.cureduce work in one process, whichever is imported first."""

import importlib
import subprocess
import sys

import numpy as np

NAMES = ["cureduce", "gnuradio.cureduce"]


def check(names: list[str]) -> None:
    modules = {name: importlib.import_module(name) for name in names}
    from gnuradio import blocks, gr

    assert len({module._arrays.__file__ for module in modules.values()}) == 2
    x = np.random.default_rng(0).random(1 << 20, np.float32)
    graph, sink = gr.top_block(), blocks.vector_sink_f(128)
    block = modules["gnuradio.cureduce"].spectrum(256, 64, "f32", backend="cpu")
    graph.connect(blocks.vector_source_f(x), block, sink)
    graph.start()
    answers = [each.reduce("spectrum", x, fft_size=256, window=64) for each in modules.values()]
    graph.wait()
    assert all(each.mean.ravel().tolist() == sink.data() for each in answers)


if len(sys.argv) > 1:
    check(sys.argv[1:])
else:
    for order in NAMES, NAMES[::-1]:
        subprocess.run([sys.executable, __file__, *order], check=True)
    print("ok: beside gnuradio.cureduce")
