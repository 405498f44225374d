# SPDX-License-Identifier: GPL-3.0-or-later
"""reset(), set_window() and last() on a running block."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gnuradio import blocks

from .harness import PATIENCE, Graph, Live, live, run, wait_until
from .reference import KINDS, every_kind, spans


def ones(count):
    return np.ones(count, np.float32)


@every_kind
@pytest.mark.parametrize(("tail", "cumulative"), [("emit", False), ("drop", True)])
def test_reset_lands_after_the_items_that_have_arrived(make, kind, tail, cumulative):
    inputs = kind.inputs(250)
    block = kind.make(make, 50, tail=tail, cumulative=cumulative)
    with live(block) as rig:
        rig.push(*kind.cut(inputs, 0, 120))
        block.reset()
        rig.push(*kind.cut(inputs, 120, 250))
    if cumulative:
        expected, dropped = [(0, 50), (0, 100), (120, 170), (120, 220)], 20 + 30
    else:
        expected, dropped = spans(0, 120, 50, tail=True) + spans(120, 250, 50, tail=True), 0
    kind.check(rig.outputs, inputs, expected, 50)
    assert block.stats()["dropped_items"] == dropped * kind.frame


def test_reset_emits_the_tail_while_the_source_is_quiet(make):
    block = make("sum", 100, tail="emit")
    with live(block) as rig:
        block.reset()  # with nothing to emit
        rig.push(ones(30))
        block.reset()
        block.reset()
        rig.outputs[0].wait_for(1)
    assert rig.outputs[0].values().tolist() == [30]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if not kind.has_taps], ids=str)
@pytest.mark.parametrize(("before", "boundary", "window"), [(120, 150, 7), (100, 100, 9000)])
def test_set_window_applies_at_the_next_boundary(make, kind, before, boundary, window):
    length = boundary + 2 * window + 3
    inputs = kind.inputs(length)
    block = kind.make(make, 50)
    with live(block) as rig:
        rig.push(*kind.cut(inputs, 0, before))
        block.set_window(window)
        rig.push(*kind.cut(inputs, before, length))
    kind.check(rig.outputs, inputs, spans(0, boundary, 50) + spans(boundary, length, window))
    assert block.window() == window


def test_set_window_keeps_what_is_cumulative_and_the_last_call_wins(make):
    block = make("sum", 10, cumulative=True)
    with live(block) as rig:
        rig.push(ones(15))
        block.set_window(1000)
        block.set_window(3)
        rig.push(ones(11))
    assert rig.outputs[0].values().tolist() == [10, 20, 23, 26]


def test_calls_before_the_start(make):
    block = make("sum", 10)
    block.set_window(4e0)
    block.reset()
    assert run(block, ones(9))[0].values().tolist() == [4, 4]


def test_set_window_from_100_to_1e8_and_back_does_not_stall(make):
    # Every s8 is <= 0 or >= 1, so each result is its own window's length.
    block = make("clip_count", 100, "s8", low=0, high=1, batch_bytes=1 << 22)
    graph = Graph()
    graph.connect(blocks.null_source(1), block, blocks.null_sink(8))
    with graph:
        for window in (100, 1e8, 100):
            block.set_window(window)
            wait_until(lambda window=window: block.last() == window, f"a window of {window}")


def test_control_from_several_threads_loses_no_sample(make):
    block = make("sum", 1000, out="f64", tail="emit")
    rig = Live(block)

    def meddle(seed):
        choose = random.Random(seed)
        for _ in range(100):
            block.set_window(choose.randint(100, 50_000))
            if choose.random() < 0.5:
                block.reset()
            assert not block.last() > 50_000
            assert block.stats()["dropped_items"] == 0
            time.sleep(0.001)

    pushed = 0
    with rig.graph, ThreadPoolExecutor(3) as pool:
        meddlers = [pool.submit(meddle, seed) for seed in range(3)]
        while not all(meddler.done() for meddler in meddlers):
            rig.push(ones(7001))
            pushed += 7001
        for meddler in meddlers:
            meddler.result(PATIENCE)
        rig.finish()
    sums = rig.outputs[0].values()
    assert sums.sum() == pushed == block.stats()["items"]
    assert all(sums[offset] == count for offset, count in rig.outputs[0].tags("count"))


@every_kind
def test_last_is_nan_and_then_each_ports_newest_result(make, kind):
    block = kind.make(make, 10)
    for port, info in enumerate(block.ports()):
        assert np.all(np.isnan(block.last(port)))
        assert np.shape(block.last(port)) == (() if info["vlen"] == 1 else (info["vlen"],))
    for port, output in enumerate(run(block, *kind.inputs(35))):
        assert np.array_equal(block.last(port), output.values()[-1])


def test_last_gives_a_64_bit_integer_exactly(make):
    block = make("dot_product", 1, "s32", out="s64")
    run(block, np.int32([2**31 - 1]), np.int32([2**31 - 1]))
    assert int(block.last()) == (2**31 - 1) ** 2
