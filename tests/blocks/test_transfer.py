# SPDX-License-Identifier: GPL-3.0-or-later
"""How samples reach the backend: transfer paths, fan-out and memory."""

import numpy as np
import pytest
from gnuradio import blocks, cureduce

from .harness import Graph, array_source, gpu_only, live, results, run, wait_until
from .reference import KINDS, Kind, every_kind, spans
from .samples import noise


@every_kind
@pytest.mark.parametrize(("transfer", "path"), [("auto", "in_place"), ("staged", "staged")])
def test_each_path_is_taken_and_right_across_many_ring_wraps(make, backend, kind, transfer, path):
    window, length = 10_007 // kind.step, 500_000 // kind.step
    inputs = kind.inputs(length)
    block = kind.make(make, window, transfer=transfer)
    kind.check(run(block, *inputs), inputs, spans(0, length, window), window)

    stats = block.stats()
    assert block.backend() == backend
    assert stats["transfer"] == (path if backend == "cuda" else "none")
    assert stats["batches"] > 1
    assert stats["gpu_batches"] == (stats["batches"] if backend == "cuda" else 0)
    assert stats["fallbacks"] == 0
    assert stats["items"] == length * kind.frame
    assert stats["windows"] == length // window
    assert stats["dropped_items"] == length % window * kind.frame


def test_an_untuned_block_uses_the_backend_that_auto_reports():
    block = cureduce.sum(1024)
    assert block.backend() == cureduce.auto_backend()["backend"]
    assert results(block, np.ones(4096, np.float32)).tolist() == [1024] * 4


@gpu_only
def test_an_untuned_block_works_on_the_gpu_in_large_batches(backend):
    block = cureduce.sum(1024)
    graph = Graph()
    graph.connect(blocks.null_source(4), block, blocks.null_sink(4))
    with graph:
        wait_until(lambda: block.stats()["items"] > 10**9, "4 GB")
    stats = block.stats()
    assert (block.backend(), stats["transfer"]) == (backend, "in_place")
    assert stats["gpu_batches"] == stats["batches"] < stats["items"] / 2**18


def test_fan_out_to_our_blocks_and_stock_ones(make):
    raw = noise("fc32", 200_000)
    kinds = [kind.of("fc32") for kind in KINDS if "vlen" not in kind.options]
    graph, source = Graph(), array_source(raw, 8)
    copy = blocks.vector_sink_c()
    graph.connect(source, copy)
    chains = []
    for index, kind in enumerate(kinds):
        # Readers of one buffer differ in window, batch size, path and backend.
        window = (1000 + 4321 * index) // kind.frame
        options = [{}, {"transfer": "staged"}, {"batch_bytes": 1 << 20}, {"backend": "cpu"}]
        block = kind.make(make, window, **options[index % 4])
        chains.append((kind, window, graph.attach(block, *[source] * kind.input_count)))
    graph.run()

    assert np.array_equal(np.array(copy.data(), np.complex64).view(np.float32), raw)
    for kind, window, outputs in chains:
        inputs = [raw] * kind.input_count
        kind.check(outputs, inputs, spans(0, 200_000 // kind.frame, window), window)


def test_our_blocks_in_series(make):
    raw = noise("s16", 600_000)
    graph, first = Graph(), make("sum", 3, "s16", out="s32")
    graph.attach(first, raw, ports=0)
    (output,) = graph.attach(make("sum", 1000, "s32", out="s64"), first)
    graph.run()
    assert np.array_equal(output.values(), raw.reshape(-1, 3000).sum(1))


@pytest.mark.parametrize(("vlen", "window"), [(1001, 7), (4096, 70), (2**20, 2)])
def test_items_larger_than_a_batch_or_oddly_sized(make, vlen, window):
    kind = Kind("mean_stddev", "s16", {"vlen": vlen})
    inputs = kind.inputs(2 * window + 1)
    outputs = run(kind.make(make, window, batch_bytes=4096, out="f32"), *inputs, ports=1)
    expected = inputs[0][: 2 * window * vlen].reshape(2, window, vlen).mean(1)
    assert np.array_equal(outputs[0].values(), expected.astype(np.float32))


def test_a_block_attached_under_lock_shares_the_existing_buffer(make):
    graph, source = Graph(), array_source(np.ones(4096, np.float32), 4, repeat=True)
    (early,) = graph.attach(make("sum", 100_000), source)
    with graph:
        early.wait_for(1)
        graph.top.lock()
        (late,) = graph.attach(make("sum", 300_000, batch_bytes=0), source)
        graph.top.unlock()
        late.wait_for(3)
    assert set(early.values()) == {100_000}
    assert set(late.values()) == {300_000}


@gpu_only
def test_memory_does_not_grow_with_the_window(make, backend):
    used = []
    for window in (1e3, 1e7, 1e10):
        block = make("mean_stddev", window, batch_bytes=0)
        with live(block) as rig:
            rig.push(np.ones(2000, np.float32))
            wait_until(lambda block=block: block.stats()["device_bytes"] > 0, "the start")
            used.append(block.stats()["pinned_bytes"] + block.stats()["device_bytes"])
    assert max(used[1:]) <= 1.1 * used[0]
