# SPDX-License-Identifier: GPL-3.0-or-later
"""How a block ends: with its reader, never at its siblings' cost, and not in silence."""

import numpy as np
import pytest
from gnuradio import blocks, cureduce, gr

from .harness import SMALL_BATCH, guarded, item_size, run, tagged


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


STOCK_BUFFER = 16384  # floats


@pytest.mark.parametrize(
    "place", ["after", "beside", "after, with a sibling", "beside a reader", "after two"]
)
def test_a_head_ends_a_paced_stream_as_soon_as_among_stock_blocks(backend, place):
    graph, throttle = gr.top_block(), blocks.throttle(gr.sizeof_float, 200e3)
    block, head = cureduce.sum(1, backend=backend), blocks.head(gr.sizeof_float, 10)
    graph.connect(blocks.null_source(gr.sizeof_float), throttle, block)
    graph.connect(head, blocks.null_sink(gr.sizeof_float))
    if place == "after two":
        graph.connect(block, cureduce.sum(1, backend=backend), head)
    else:
        graph.connect(throttle if place == "beside" else block, head)
    if place == "after, with a sibling":
        graph.connect(throttle, blocks.null_sink(gr.sizeof_float))
    if place.startswith("beside"):
        graph.connect(block, blocks.null_sink(gr.sizeof_float))
    guarded(graph.run)
    assert head.nitems_written(0) == 10
    # Each buffer between the throttle and the head fills once. Ours hold at least 2^19 items.
    assert throttle.nitems_written(0) < 8 * STOCK_BUFFER


@pytest.mark.parametrize("ports", [0, 1])
@pytest.mark.parametrize(
    ("name", "sizes", "options", "items", "words"),
    [
        (
            "sum",
            [1000],
            {},
            999,
            "had 999 items, and a result needs 1000; use a shorter window, or",
        ),
        ("spectrum", [64, 4], {}, 200, "had 200 items, and a result needs 256;"),
        ("spectrum", [64, 4], {"tail": "emit"}, 63, "had 63 items, and a result needs 64"),
        ("sum", [100], {"reset_tag": "retune"}, 150, "needs 100 with no reset among them"),
        ("sum", [1000], {"tail": "emit"}, 999, None),
        ("sum", [1000], {}, 1001, None),
        ("sum", [1000], {}, 0, None),
    ],
)
def test_input_with_no_result_is_logged_once(make, log, ports, name, sizes, options, items, words):
    block = make(name, *sizes, **options)
    size = item_size(block)
    run(block, tagged(np.zeros(items * size, np.uint8), [(75, "retune", 1)], size), ports=ports)
    assert [words in line for line in log("no result")] == ([True] if words else [])
