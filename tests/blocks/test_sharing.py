# SPDX-License-Identifier: GPL-3.0-or-later
"""Blocks that read one stream send it to the GPU once, and do not change each other's results."""

import itertools

import numpy as np
import pytest
from gnuradio import blocks

from .harness import Feed, Graph, array_source, bits, gpu_only, run, tagged, wait_until
from .samples import noise

SAMPLES = 1_500_000

# One stream of 8-byte items, read as several types: the name, its sizes and its options.
READERS = [
    ("power", [1000], {"dtype": "fc32", "out": "f64"}),
    ("mean_stddev", [300_007], {"dtype": "fc32", "out": "fc64", "max_latency": 0}),
    ("spectrum", [1000, 40], {"out": "f64"}),
    ("sum", [77], {"dtype": "f32", "vlen": 2, "out": "f64", "transfer": "staged"}),
    ("min_max", [65_537], {"dtype": "s16", "vlen": 4, "per_bin": False, "indices": True}),
    ("dot_product", [5000], {"dtype": "fc32", "out": "fc64", "sample_rate": 1e6, "batch_bytes": 0}),
    ("mean", [1], {"dtype": "fc32", "batch_bytes": 1 << 18}),
    ("sum", [4096], {"dtype": "fc32", "out": "fc64", "backend": "cpu"}),
]


def inputs_of(block, source):
    return [source] * block.input_signature().min_streams()


def uploaded(readers):
    return sum(block.stats()["uploaded_bytes"] for block in readers)


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_readers_send_each_byte_once_and_get_the_bits_that_they_get_alone(make, backend, count):
    def make_readers():
        return [
            make(name, *sizes, tail="emit", **options) for name, sizes, options in READERS[:count]
        ]

    raw = noise("fc32", SAMPLES)
    graph, source, readers = Graph(), array_source(raw, 8), make_readers()
    together = [graph.attach(block, *inputs_of(block, source)) for block in readers]
    graph.run()
    assert uploaded(readers) == (raw.nbytes if backend == "cuda" else 0)
    for outputs, alone in zip(together, make_readers(), strict=True):
        assert bits(outputs) == bits(run(alone, *inputs_of(alone, raw)))


@gpu_only
@pytest.mark.parametrize(("name", "sizes", "inputs"), [("evm", [1000], 2), ("max_every", [], 3)])
def test_one_stream_on_every_input_is_sent_once(make, name, sizes, inputs):
    raw = noise("f32", SAMPLES)
    block = make(name, *sizes, **({} if sizes else {"inputs": inputs}))
    (output,) = run(block, *[array_source(raw, 4)] * inputs)
    assert np.array_equal(output.values(), np.zeros(SAMPLES // 1000) if sizes else raw)
    assert uploaded([block]) == raw.nbytes


@pytest.mark.parametrize("seed", range(8))
def test_resets_a_slow_reader_and_a_ragged_source_change_no_bit(make, backend, seed):
    """Dropped tails leave gaps on the device, and a quiet source leaves tiles inside the blocks."""
    random = np.random.default_rng(seed)
    raw = noise("f32", 400_000, seed)
    tags = [(int(at), f"reset{at % 3}", True) for at in sorted(random.integers(0, len(raw), 12))]
    plans = [
        {
            "window": int(2 ** random.uniform(0, 17)),
            "reset_tag": f"reset{index}",
            "batch_bytes": 1 << random.integers(12, 17),
            "max_latency": random.choice([0, 1e-3]),
            "transfer": random.choice(["auto", "auto", "staged"]),
            "out": "f64",
        }
        for index in range(4)
    ]
    graph, source = Graph(), Feed(4)
    readers = [make("sum", **plan) for plan in plans]
    together = [graph.attach(block, source) for block in readers]
    slow = make("sum", 1)
    graph.connect(source, slow, blocks.throttle(4, 3e6), blocks.null_sink(4))
    with graph:
        cuts = [0, *sorted(random.integers(0, len(raw), 40)), len(raw)]
        for start, stop in itertools.pairwise(cuts):
            if stop > start:
                here = [(at - start, *rest) for at, *rest in tags if start <= at < stop]
                source.push(raw[start:stop], here)
        source.finish()
        graph.wait()
    assert uploaded([*readers, slow]) == (raw.nbytes if backend == "cuda" else 0)
    for outputs, plan in zip(together, plans, strict=True):
        assert bits(outputs) == bits(run(make("sum", **plan), tagged(raw, tags)))


def test_readers_come_and_go_under_lock(make):
    raw = noise("f32", 300_000)
    graph, source = Graph(), Feed(4)
    staying, leaving, coming = (make("sum", window, out="f64") for window in (1000, 50_000, 100))
    (output,) = graph.attach(staying, source)
    graph.connect(source, leaving)
    with graph:
        source.push(raw[:100_000])
        output.wait_for(100)
        graph.top.lock()
        graph.top.disconnect(source, leaving)
        (late,) = graph.attach(coming, source)
        graph.top.unlock()
        source.push(raw[100_000:])
        output.wait_for(300)
        late.wait_for(2000)
    assert bits([output]) == bits(run(make("sum", 1000, out="f64"), raw))
    assert bits([late]) == bits(run(make("sum", 100, out="f64"), raw[100_000:]))


@gpu_only
def test_the_input_is_held_on_the_device_once(make):
    def device_bytes(count):
        graph, source = Graph(), blocks.null_source(8)
        readers = [make("power", 1000, "fc32", batch_bytes=0) for _ in range(count)]
        stopped = sum(block.stats()["device_bytes"] for block in readers)
        for block in readers:
            graph.connect(source, block)
        with graph:
            wait_until(lambda: all(block.stats()["windows"] for block in readers), "results")
            return sum(block.stats()["device_bytes"] for block in readers) - stopped

    two = device_bytes(2)
    assert device_bytes(1) < 24 << 20 <= two  # alone, a block needs no copy of the whole buffer
    assert device_bytes(8) == pytest.approx(two, abs=8)


@gpu_only
def test_a_block_that_starts_beside_a_full_link_gets_its_turn(make):
    busy, others = Graph(), [make("sum", 1024, batch_bytes=0) for _ in range(4)]
    for block in others:
        busy.connect(blocks.null_source(4), block, blocks.null_sink(4))
    with busy:
        wait_until(lambda: all(block.stats()["windows"] for block in others), "a full link")
        for transfer in ("auto", "staged"):
            (output,) = run(make("sum", 1000, transfer=transfer), np.ones(SAMPLES, np.float32))
            assert output.values().tolist() == [1000] * (SAMPLES // 1000)
        taps = np.ones(1 << 18, np.float32)
        weighted = make("dot_product", len(taps), dtype="f32", taps=taps)
        (output,) = run(weighted, np.ones(SAMPLES, np.float32))
        assert output.values().tolist() == [len(taps)] * (SAMPLES // len(taps))
