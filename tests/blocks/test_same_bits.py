# SPDX-License-Identifier: GPL-3.0-or-later
"""Results do not depend on chunk sizes, batch sizes, timing or the path to the GPU."""

import time
from itertools import pairwise

import numpy as np
import pytest

from .harness import Graph, array_source, bits, item_size, live, run
from .reference import KINDS, Kind, spans

# Only sums of floats have an order of addition to get wrong.
FLOAT_KINDS = [
    *(kind for kind in KINDS if kind.dtype[0] == "f" and kind.name != "clip_count"),
    Kind("sum", "f64"),
    Kind("power", "fc64"),
    Kind("evm", "fc32"),
    Kind("spectrum", "fc32", frame=48),
]
float_kinds = pytest.mark.parametrize("kind", FLOAT_KINDS, ids=str)


@float_kinds
def test_chunks_of_1_7_and_4096(make, kind):
    length = 4500 // kind.frame
    windows = [7, length // 2 - 3]
    inputs = kind.inputs(length)
    runs = []
    for chunk in (1, 7, 4096):
        chains = [kind.make(make, window, max_latency=1e-4, tail="emit") for window in windows]
        sources = [array_source(raw, item_size(chains[0])) for raw in inputs]
        for source in sources:
            source.set_max_noutput_items(chunk)
        graph = Graph()
        outputs = [graph.attach(block, *sources) for block in chains]
        graph.run()
        runs.append([bits(each) for each in outputs])
    assert runs[0] == runs[1] == runs[2]
    for window, each in zip(windows, outputs, strict=True):
        kind.check(each, inputs, spans(0, length, window, tail=True), window)


@float_kinds
@pytest.mark.parametrize(("span", "cumulative"), [(3000, True), (300_007, False)])
def test_batch_sizes_and_transfer_paths(make, kind, span, cumulative):
    window, length = span // kind.step, 700_000 // kind.step
    inputs = kind.inputs(length)
    runs, batches = [], set()
    for batch_bytes, transfer in [(1 << 22, "auto"), (12_345, "auto"), (1 << 17, "staged")]:
        options = {"batch_bytes": batch_bytes, "transfer": transfer, "cumulative": cumulative}
        block = kind.make(make, window, tail="emit", **options)
        outputs = run(block, *inputs)
        runs.append(bits(outputs))
        batches.add(block.stats()["batches"])
    assert len(batches) > 1, "the batches were cut alike, so this shows nothing"
    assert runs[0] == runs[1] == runs[2]
    if not cumulative:
        kind.check(outputs, inputs, spans(0, length, window, tail=True), window)


@float_kinds
def test_pauses_at_random_places(make, kind):
    window, length = 50_021 // kind.step, 160_000 // kind.step
    inputs = kind.inputs(length)
    cuts = [0, *sorted(np.random.default_rng(5).choice(length - 1, 25, replace=False) + 1), length]
    with live(kind.make(make, window, max_latency=1e-4)) as rig:
        for start, stop in pairwise(cuts):
            rig.push(*kind.cut(inputs, start, stop))
            time.sleep(0.002)
    assert len(rig.outputs[0].values()) == length // window
    assert bits(rig.outputs) == bits(run(kind.make(make, window), *inputs))
