# SPDX-License-Identifier: GPL-3.0-or-later
"""A finished reader downstream ends a block, but never at the cost of the block's siblings."""

import numpy as np
from gnuradio import blocks, cureduce, gr

from .harness import SMALL_BATCH, guarded


def first_results(graph, source, block, count):
    sink = blocks.vector_sink_f()
    graph.connect(source, block, blocks.head(gr.sizeof_float, count), sink)
    return sink


def test_a_head_ends_an_endless_stream_of_long_windows(backend):
    graph = gr.top_block()
    block = cureduce.sum(10**7, backend=backend)
    sink = first_results(graph, blocks.vector_source_f([1.0] * 4096, True), block, 2)
    guarded(graph.run)
    assert sink.data() == [1e7, 1e7]
    assert block.stats()["windows"] < 1000  # its output buffer would hold thousands


def test_a_head_does_not_cut_short_another_reader_of_the_input(backend):
    graph = gr.top_block()
    source = blocks.vector_source_f(np.ones(2_000_000, np.float32))
    first_results(graph, source, cureduce.sum(1000, backend=backend, batch_bytes=SMALL_BATCH), 1)
    sibling = blocks.vector_sink_f()
    graph.connect(source, sibling)
    guarded(graph.run)
    assert len(sibling.data()) == 2_000_000
