# SPDX-License-Identifier: GPL-3.0-or-later
"""The `result` and `reset` message ports."""

import time

import numpy as np
import pmt
import pytest
from gnuradio import blocks

from .harness import PATIENCE, Graph, Live, StuckSubscriber, live, time_tag, wait_until
from .reference import every_kind

RESETS = {
    "true": pmt.PMT_T,
    "nil": pmt.PMT_NIL,
    "number": pmt.from_long(1),
    "symbol": pmt.intern("reset"),
    "pair": pmt.cons(pmt.intern("pressed"), pmt.PMT_T),
    "dict": pmt.to_pmt({"reset": 1}),
}
MALFORMED = [
    pmt.PMT_F,
    pmt.init_f32vector(2, [1, 2]),
    pmt.init_u8vector(2, [1, 2]),
    pmt.make_vector(2, pmt.PMT_T),
    pmt.make_tuple(pmt.PMT_T),
]


def ones(count):
    return np.ones(count, np.float32)


def post_reset(block, message):
    block.to_basic_block()._post(pmt.intern("reset"), message)


def to_dict(message):
    def convert(value):  # pmt.to_python lacks this one type
        return pmt.s64vector_elements(value) if pmt.is_s64vector(value) else pmt.to_python(value)

    keys = pmt.dict_keys(message)
    keys = [pmt.nth(index, keys) for index in range(pmt.length(keys))]
    return {str(key): convert(pmt.dict_ref(message, key, pmt.PMT_NIL)) for key in keys}


def received(subscriber):
    return [to_dict(subscriber.get_message(i)) for i in range(subscriber.num_messages())]


def wait_for_index(subscriber, index):
    """The message of one result."""
    wait_until(lambda: index in [m["index"] for m in received(subscriber)], f"result {index}")
    return next(message for message in received(subscriber) if message["index"] == index)


@every_kind
def test_a_result_message_has_every_port_with_no_stream_output(make, kind):
    inputs = kind.inputs(30)
    block = kind.make(make, 10)
    rig = Live(block, ports=0)
    subscriber = rig.graph.subscribe(block)
    with rig.graph:
        rig.push(*inputs)
        message = wait_for_index(subscriber, 2)

    names = [port["name"] for port in block.ports()]
    assert set(message) == {*names, "index", "count"}
    assert message["count"] == 10
    expected = kind.expected(kind.cut(inputs, 20, 30), 10)
    for port, name in enumerate(names):
        assert np.shape(message[name]) == np.shape(block.last(port))
        np.testing.assert_allclose(message[name], np.squeeze(expected[port]), rtol=1e-3)
        assert np.array_equal(message[name], block.last(port))


def test_time_and_count_follow_the_stream(make):
    block = make("sum", 100, sample_rate=1000, cumulative=True, tail="emit")
    rig = Live(block)
    subscriber = rig.graph.subscribe(block)
    with rig.graph:
        rig.push(ones(100), tags=[(0, "rx_time", time_tag(60, 0.25))])
        first = wait_for_index(subscriber, 0)
        rig.push(ones(130))
        block.reset()
        tail = wait_for_index(subscriber, 2)
        rig.push(ones(100))
        after = wait_for_index(subscriber, 3)
    assert [(m["sum"], m["count"]) for m in (first, tail, after)] == [
        (100,) * 2,
        (230,) * 2,
        (100,) * 2,
    ]
    assert first["time"] == (60, 0.25)
    assert after["time"] == (60, pytest.approx(0.48, abs=1e-12))


def test_an_elementwise_block_publishes_its_newest_item(make):
    block = make("min_every")
    rig = Live(block, ports=0)
    subscriber = rig.graph.subscribe(block)
    with rig.graph:
        rig.push(np.float32([1, 2, 9]), np.float32([5, 6, 7]))
        assert wait_for_index(subscriber, 2)["min"] == 7


def test_the_final_result_is_published_without_waiting(make):
    block = make("sum", 1000, max_latency=10 * PATIENCE, tail="emit")
    graph = Graph()
    graph.attach(block, ones(100_007))
    subscriber = graph.subscribe(block)
    graph.run()
    final = received(subscriber)[-1]
    assert (final["index"], final["count"], final["sum"]) == (100, 7, 7)


def test_at_most_one_message_in_max_latency(make):
    block = make("sum", 100, max_latency=0.05)
    graph = Graph()
    graph.attach(block, blocks.null_source(4), ports=0)
    subscriber = graph.subscribe(block)
    started = time.monotonic()
    with graph:
        wait_until(lambda: subscriber.num_messages() >= 6, "six messages")
    indices = [message["index"] for message in received(subscriber)]
    assert len(indices) <= (time.monotonic() - started) / 0.05 + 2
    assert indices == sorted(set(indices))


def test_a_slow_subscriber_has_at_most_64_waiting(make):
    block = make("sum", 100, max_latency=1e-4)
    graph = Graph()
    graph.attach(block, blocks.null_source(4), ports=0)
    stuck = graph.subscribe(block, StuckSubscriber())
    with graph:
        try:
            wait_until(lambda: block.stats()["skipped_messages"] >= 100, "skipped messages")
            assert stuck.to_basic_block().nmsgs(pmt.intern("store")) in (63, 64)
        finally:
            stuck.release.set()
        wait_until(lambda: stuck.handled > 100, "messages to flow again")


@pytest.mark.parametrize("form", RESETS)
def test_a_reset_message_resets(make, form):
    block = make("sum", 10, tail="emit", cumulative=True)
    with live(block) as rig:
        rig.push(ones(13))
        post_reset(block, RESETS[form])
        rig.outputs[0].wait_for(2)
        rig.push(ones(10))
    assert rig.outputs[0].values().tolist() == [10, 13, 10]


def test_malformed_messages_are_ignored(make):
    block = make("sum", 10, tail="emit")
    with live(block) as rig:
        rig.push(ones(3))
        for message in MALFORMED:
            post_reset(block, message)
        wait_until(lambda: block.to_basic_block().empty_p(pmt.intern("reset")), "the messages")
        rig.push(ones(7))
    assert rig.outputs[0].values().tolist() == [10]
