# SPDX-License-Identifier: GPL-3.0-or-later
"""Live sources. Bounds here tell a deadline from none; the benchmark measures the latency."""

import time

import numpy as np
import pytest
import zmq
from gnuradio import blocks, zeromq

from .harness import PATIENCE, Graph, Live, Thread, live, wait_until
from .reference import Kind, every_kind, spans


@every_kind
def test_a_finished_window_comes_out_while_the_source_is_quiet(make, kind):
    inputs = kind.inputs(45)
    with live(kind.make(make, 20)) as rig:
        for count, (start, stop) in enumerate([(0, 20), (20, 45)], 1):
            rig.push(*kind.cut(inputs, start, stop))
            rig.outputs[-1].wait_for(count)
    kind.check(rig.outputs, inputs, spans(0, 45, 20), 20)


@pytest.mark.parametrize("ports", [0, 1])
@pytest.mark.parametrize("sample_rate", [0, 1e4, 2e8])
def test_the_deadline_is_the_blocks_own_and_not_the_schedulers(make, sample_rate, ports):
    block = make("sum", 100, sample_rate=sample_rate, max_latency=0.005, batch_bytes=0)

    def delay(value):
        started = time.monotonic()
        rig.push(np.full(100, value, np.float32))
        wait_until(lambda: block.last() == 100 * value, "the window")
        return time.monotonic() - started

    with live(block, ports) as rig:
        # The scheduler's own timer is 250 ms, so a block that waits for it is seldom this quick.
        assert sum(delay(value) < 0.1 for value in range(1, 41)) >= 36


@pytest.mark.parametrize("ports", [0, 1])
def test_an_idle_block_neither_polls_nor_spins(make, ports):
    block = make("sum", 100, tail="emit")
    with live(block, ports) as rig:
        rig.push(np.ones(150, np.float32))  # leaves half a window waiting
        wait_until(lambda: block.last() == 100, "the window")
        started, thread = time.monotonic(), Thread(block)
        time.sleep(0.5)
        # Twice what the scheduler's timer causes, and a few for the end of the last batch.
        assert thread.wakes() <= 8 * (time.monotonic() - started) + 4
        assert thread.processor_seconds() <= 0.02  # two of the kernel's ticks


def largest_request(block):
    """The most items that the scheduler lets a block's source write in one call."""
    rig = Live(block)
    with rig.graph:
        rig.push(np.zeros(1, np.float32))
    return rig.feeds[0].largest_request


@pytest.mark.parametrize("sample_rate", [1e4, 3e6, 2e7, 2e8])
def test_the_buffer_does_not_delay_other_readers_beyond_max_latency(make, sample_rate):
    stock_request = 65_536 // 4 // 2
    block = make("sum", 1e9, sample_rate=sample_rate, max_latency=0.01, batch_bytes=0)
    assert largest_request(block) <= max(stock_request, sample_rate * 0.01)


def test_batch_bytes_overrides_the_buffer_that_sample_rate_implies(make):
    assert largest_request(make("sum", 100, sample_rate=1e4, batch_bytes=1 << 22)) >= 1 << 19


def test_a_paced_stream_over_zeromq(make):
    rate, packet, packets, window = 2e6, 5000, 200, 7001
    kind = Kind("mean_stddev", "sc16")
    inputs = kind.inputs(packet * packets)
    block = kind.make(make, window, sample_rate=rate, batch_bytes=0)
    with zmq.Context() as context, context.socket(zmq.PUSH) as radio:
        radio.setsockopt(zmq.LINGER, 0)
        radio.setsockopt(zmq.SNDTIMEO, 1000 * PATIENCE)
        port = radio.bind_to_random_port("tcp://127.0.0.1")
        graph = Graph()
        source = zeromq.pull_source(4, 1, f"tcp://127.0.0.1:{port}", 20)
        outputs = graph.attach(block, source)
        graph.connect(source, blocks.null_sink(4))
        with graph:
            for samples in inputs[0].reshape(packets, -1):
                radio.send(samples.tobytes())
                time.sleep(packet / rate)
            for output in outputs:
                output.wait_for(packet * packets // window)
    kind.check(outputs, inputs, spans(0, packet * packets, window))
