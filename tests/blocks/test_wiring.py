# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks work wherever a stock block would: before, beside and after each sort of stock block."""

import functools
import tempfile
from pathlib import Path

import numpy as np
import pytest
from gnuradio import blocks, gr
from gnuradio import filter as filters

from .harness import Feed, Graph, Output, Thread, wait_until

WINDOW = 10
VLEN = 1024

# Each takes floats and gives floats, as a chain of blocks.
STOCK = {
    "integrate": lambda: [blocks.integrate_ff(1000)],
    "keep_one_in_n": lambda: [blocks.keep_one_in_n(4, 5000)],
    "keep_m_in_n": lambda: [blocks.keep_m_in_n(4, 3, 4000, 1)],
    "decimating_fir": lambda: [filters.fir_filter_fff(2500, [1, 2, 3])],
    "resampler": lambda: [filters.rational_resampler_fff(3, 4001, [1] * 6)],
    "repeat": lambda: [blocks.repeat(4, 3)],
    "interpolating_fir": lambda: [filters.interp_fir_filter_fff(2, [1, 2, 3, 4])],
    "history": lambda: [blocks.moving_average_ff(20_000, 1, 1 << 16)],
    "delay": lambda: [blocks.delay(4, 1001)],
    "output_multiple": lambda: [filters.fft_filter_fff(1, [1] + [0] * 19_999)],
    "vector_packer": lambda: [blocks.stream_to_vector(4, VLEN), blocks.vector_to_stream(4, VLEN)],
}

# The GPU's own batches are 6 MiB, so the CPU meets its buffers too.
BUFFERS = {
    "default": {"batch_bytes": 0},
    "gpu_sized": {"batch_bytes": 6 << 20},
    "paced": {"batch_bytes": 0, "sample_rate": 1e6},
}


@functools.cache
def whole_numbers(count):
    """Small enough for stock blocks to sum exactly."""
    return np.random.default_rng(5).integers(-1, 2, count).astype(np.float32)


def outputs_of(wire, samples):
    """Runs a flowgraph that `wire(graph, source)` builds, and reads the blocks that it returns."""
    graph, source = Graph(), Feed(4)
    with tempfile.TemporaryDirectory() as folder:
        sinks = {}
        for index, end in enumerate(wire(graph, source)):
            path = Path(folder, str(index))
            sinks[path] = blocks.file_sink(end.output_signature().sizeof_stream_item(0), str(path))
            graph.connect(end, sinks[path])
        with graph:
            # A decimator is asked for the most when it has too little input for one item.
            source.push(samples[:1])
            source.load(samples[1:])
            source.finish()
            graph.wait()
        for sink in sinks.values():
            sink.close()
        return [np.fromfile(path, np.float32) for path in sinks]


def placed(summing, stock, place):
    def wire(graph, source):
        chain = STOCK[stock]()
        paths = {
            "before": [[*chain, summing]],
            "beside": [chain, [summing]],
            "after": [[summing, *chain]],
        }[place]
        for path in paths:
            graph.connect(source, *path)
        return [path[-1] for path in paths]

    return outputs_of(wire, whole_numbers(7_000_003))  # more than a ring of 24 MiB


@functools.lru_cache(maxsize=1)
def with_stock_blocks(stock, place):
    return placed(blocks.integrate_ff(WINDOW), stock, place)


@pytest.mark.parametrize("buffers", BUFFERS)
@pytest.mark.parametrize("place", ["before", "beside", "after"])
@pytest.mark.parametrize("stock", STOCK)
def test_sum_gives_what_integrate_gives(make, stock, place, buffers):
    block = make("sum", WINDOW, **BUFFERS[buffers])
    ours = placed(block, stock, place)
    assert block.error() == ""
    for got, expected in zip(ours, with_stock_blocks(stock, place), strict=True):
        assert len(got) == len(expected) > 0
        assert np.abs(got - expected).max() < 1e-3


@pytest.mark.parametrize("buffers", BUFFERS)
def test_vectors_from_a_packer(make, buffers):
    def wire(graph, source):
        ends = [
            make("sum", WINDOW, vlen=VLEN, **BUFFERS[buffers]),
            blocks.integrate_ff(WINDOW, VLEN),
        ]
        for end in ends:
            graph.connect(source, blocks.stream_to_vector(4, VLEN), end)
        return ends

    ours, stock = outputs_of(wire, whole_numbers(700 * WINDOW * VLEN))
    assert len(ours) == 700 * VLEN
    assert np.array_equal(ours, stock)


@pytest.mark.parametrize(
    ("decimation", "batch_bytes"),
    [(1000, 0), (4096, 0), (5000, 6 << 20), (20, 1 << 28), (250_000, 0), (262_144, 6 << 20)],
)
def test_every_result_comes_from_behind_a_decimator(make, decimation, batch_bytes):
    def wire(graph, source):
        block = make("sum", 2, batch_bytes=batch_bytes)
        graph.connect(source, blocks.integrate_ff(decimation), block)
        return [block]

    (got,) = outputs_of(wire, np.ones(40 * decimation, np.float32))
    assert got.tolist() == [2 * decimation] * 20


class UndeclaredDecimator(gr.basic_block):
    """Keeps one item in 1,000 and, like many users' blocks, declares no rate."""

    def __init__(self):
        super().__init__("undeclared", [np.float32], [np.float32])
        self.largest_request = 0

    def forecast(self, room, inputs):
        self.largest_request = max(self.largest_request, room)
        return [min(room * 1000, 2**31 - 1)]

    def general_work(self, given, room):
        count = min(len(room[0]), len(given[0]) // 1000)
        room[0][:count] = given[0][: count * 1000 : 1000]
        self.consume_each(count * 1000)
        return count


def test_a_decimator_that_declares_no_rate_cannot_overflow_its_forecast(make):
    decimator = UndeclaredDecimator()

    def wire(graph, source):
        block = make("sum", WINDOW, batch_bytes=6 << 20)
        graph.connect(source, decimator, block)
        return [block]

    assert outputs_of(wire, np.ones(200_000, np.float32))[0].tolist() == [WINDOW] * 20
    assert decimator.largest_request * 16_384 < 2**31  # for any decimation that its input allows


class UndeclaredBursts(gr.basic_block):
    """Writes a burst for each item, and waits for room without declaring a multiple."""

    def __init__(self, length):
        super().__init__("bursts", [np.float32], [np.float32])
        self.length = length

    def forecast(self, room, inputs):
        return [1]

    def general_work(self, given, room):
        if len(room[0]) < self.length:
            return 0
        room[0][: self.length] = given[0][0]
        self.consume_each(1)
        return self.length


@pytest.mark.parametrize(
    ("length", "window", "sibling"),
    [(10_000, 100, None), (10**5, 200_000, None), (250_000, 100, 250_000)],
)
def test_a_writer_keeps_the_room_that_a_stock_reader_would_make(make, length, window, sibling):
    def wire(graph, source):
        bursts, block = UndeclaredBursts(length), make("sum", window, batch_bytes=0)
        graph.connect(source, bursts, block)
        if sibling:
            graph.connect(bursts, blocks.integrate_ff(sibling), blocks.null_sink(4))
        return [block]

    assert outputs_of(wire, np.ones(4, np.float32))[0].tolist() == [window] * (4 * length // window)


@pytest.mark.parametrize("how", ["restart", "relock"])
def test_a_decimator_keeps_working_after_a_restart(make, how):
    graph, source, block = Graph(), Feed(4), make("sum", WINDOW, batch_bytes=6 << 20)
    decimator = blocks.integrate_ff(5000)
    graph.connect(source, decimator)
    (output,) = graph.attach(block, decimator)
    with graph:
        for count in (1, 2, 3):
            source.push(np.ones(5000 * WINDOW, np.float32))
            output.wait_for(count)
            graph.relock() if how == "relock" else (graph.stop(), graph.start())
    assert output.values().tolist() == [5000 * WINDOW] * 3


def test_a_block_that_is_taken_out_leaves_no_limit_behind(make):
    graph, source = Graph(), Feed(4)
    block, sink = make("sum", 1 << 20, sample_rate=1e4, batch_bytes=0), blocks.null_sink(4)
    graph.top.connect(source, block, sink)
    graph.connect(source, blocks.null_sink(4))
    with graph:
        source.push(np.ones(1, np.float32))
        assert source.largest_request == 8192
        graph.top.lock()
        graph.top.disconnect(source, block, sink)
        graph.top.unlock()
        del block
        wait_until(lambda: source.largest_request >= 1 << 20, "the whole buffer")


def remove_dc(graph, source, mean, window):
    """Gives the block whose output is x − repeat(mean(x))."""
    difference = blocks.sub_ff()
    graph.connect(source, (difference, 0))
    graph.connect(mean, blocks.repeat(4, window), (difference, 1))
    return difference


@pytest.mark.parametrize(
    ("window", "options"),
    [
        (32_000, {"sample_rate": 32_000}),
        (16_384, {"sample_rate": 1e6}),
        (1 << 22, {"sample_rate": 1e6}),
        (1 << 22, {}),
        (100_000, {"batch_bytes": 4096}),
    ],
)
def test_a_result_rejoins_its_own_stream(make, log, window, options):
    def wire(graph, source):
        mean = make("mean", window, **{"batch_bytes": 0} | options)
        graph.connect(source, mean)
        return [remove_dc(graph, source, mean, window)]

    samples = whole_numbers(3 * window).reshape(3, window)
    expected = samples - samples.mean(1, np.float64, keepdims=True).astype(np.float32)
    assert np.array_equal(outputs_of(wire, samples.ravel())[0], expected.ravel())
    assert log("stalled") == []


def test_a_spectrum_rejoins_its_own_stream(make):
    frames, size = 300, 1024

    def wire(graph, source):
        samples = blocks.float_to_complex()
        block = make("spectrum", size, frames, sample_rate=1e5, batch_bytes=0)
        product = blocks.multiply_ff()
        graph.connect(source, samples, block, blocks.repeat(4 * size, frames),
                      blocks.vector_to_stream(4, size), (product, 1))  # fmt: skip
        graph.connect(samples, blocks.complex_to_real(), (product, 0))
        return [product]

    assert len(outputs_of(wire, whole_numbers(3 * frames * size))[0]) == 3 * frames * size


@pytest.mark.parametrize("sample_rate", [32_000, 3e6, 2e7])
def test_room_for_a_window_does_not_delay_the_sources_other_readers(make, sample_rate):
    graph, source, window = Graph(), Feed(4), 1 << 22
    mean = make("mean", window, sample_rate=sample_rate, batch_bytes=0)
    graph.connect(source, mean)
    graph.connect(remove_dc(graph, source, mean, window), blocks.null_sink(4))
    # Nor does a block of ours that has promised nothing.
    graph.connect(source, make("power", WINDOW, batch_bytes=0))
    with graph:
        source.push(np.ones(2 * window, np.float32))
    assert source.largest_request <= max(8192, sample_rate * 0.01)


@pytest.mark.parametrize(
    ("window", "between"), [(7_000_000, None), (100_000, blocks.multiply_const_ff)]
)
def test_a_stalled_flowgraph_says_once_what_it_needs(make, log, window, between):
    def build(buffer_items=None):
        graph, source = Graph(), Feed(4)
        if buffer_items:
            source.set_min_output_buffer(0, buffer_items)
        mean = make("mean", window, batch_bytes=0)
        graph.connect(source, *([between(1)] if between else []), mean)
        graph.connect(remove_dc(graph, source, mean, window), blocks.null_sink(4))
        source.load(np.ones(2 * window, np.float32))
        source.finish()
        return graph, source, mean

    graph, source, mean = build()
    with graph:
        wait_until(lambda: log("stalled"), "the warning")
        looks = Thread(mean)
        wait_until(lambda: looks.wakes() >= 3, "the block to look again")
    (warning,) = log("stalled")
    assert f"set_min_output_buffer(0, {2 * window}) on {source.alias()}" in warning

    graph, _, mean = build(2 * window)
    graph.run()
    assert mean.stats()["windows"] == 2


def test_a_reader_that_is_merely_stuck_is_not_blamed_on_the_window(make, log):
    graph, source, block = Graph(), Feed(4), make("mean", 7_000_000)
    graph.connect(source, block, Output(block, 0).sink)
    waiting = blocks.add_ff()
    graph.connect(source, waiting, blocks.null_sink(4))
    graph.connect(Feed(4), (waiting, 1))
    source.load(np.ones(1 << 20, np.float32))
    with graph:
        wait_until(lambda: block.stats()["items"] > 0, "input")
        looks = Thread(block)
        wait_until(lambda: looks.wakes() >= 12, "the block to look for a stall")
    assert log("stalled") == []
