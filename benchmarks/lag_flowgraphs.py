# SPDX-License-Identifier: GPL-3.0-or-later
"""Times the jobs of lags.py in flowgraphs, where only their peaks are read."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import lags
import looping
import numpy as np
import peers
from peers import Case, Figures, require_close

WRITTEN = 1 << 24  # samples, which fill a source's buffer


def steady_figures(block: Any, inputs: list[Any], warm_up: int) -> Figures:
    from gnuradio import blocks, gr

    top = gr.top_block()
    items = (np.resize(x, WRITTEN).view("u1").reshape(WRITTEN, -1) for x in inputs)
    sources = [looping.source_of(gr, each, keeps_all=False) for each in items]
    for port, source in enumerate(sources):
        top.connect(source, (block, port))
    top.connect(block, blocks.null_sink(block.output_signature().sizeof_stream_item(0)))
    return looping.steady_figures(top, block, 8 * len(inputs), warm_up)[0]


# Where a source's buffer wraps, the signal's phase jumps. So these check only what outlasts that.


def measure_lags(module: Any, job: str, backend: str) -> Figures:
    block = module.cross_correlate(backend=backend, **lags.JOBS[job])
    figures = steady_figures(block, [x[: lags.WINDOW] for x in lags.echoed(job, 1)], 2 * WRITTEN)
    require_close(np.float64(block.last("lag")), lags.ECHO_LAG, 0)
    return figures


def measure_dwells(module: Any, backend: str) -> Figures:
    x, options = lags.satellites()
    block = module.correlate(backend=backend, **options)
    figures = steady_figures(block, [x], 2 * lags.DWELLS * lags.PERIOD)
    require_close(np.argmax(block.last("peak")), lags.CODES - 1, 0)
    return figures


def all_cases() -> Iterator[Case]:
    for job in lags.JOBS:
        for who in ("cuda", "cpu"):
            yield "lags", job, who, partial(measure_lags, job=job, backend=who)
    yield "dwells", "gps", "cuda", partial(measure_dwells, backend="cuda")


if __name__ == "__main__":
    peers.main(all_cases(), looping.load)
