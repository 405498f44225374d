# SPDX-License-Identifier: GPL-3.0-or-later
"""min_every and max_every."""

import numpy as np
import pytest

from .harness import live, results, run, tagged
from .samples import noise

both_blocks = pytest.mark.parametrize(
    ("name", "pick"), [("min_every", np.min), ("max_every", np.max)], ids=["min", "max"]
)


@both_blocks
@pytest.mark.parametrize(
    ("dtype", "inputs", "vlen", "transfer"),
    [
        ("u8", 2, 1, "auto"), ("s8", 3, 7, "auto"), ("u16", 5, 1, "staged"), ("s16", 2, 64, "auto"),
        ("s32", 4, 3, "staged"), ("f32", 9, 1, "auto"), ("f64", 3, 1, "auto"),
    ],
)  # fmt: skip
def test_any_number_of_inputs(make, name, pick, dtype, inputs, vlen, transfer):
    items = 150_001 // vlen
    streams = [noise(dtype, items * vlen, seed) for seed in range(inputs)]
    block = make(name, dtype, inputs=inputs, vlen=vlen, transfer=transfer)
    expected = pick(streams, axis=0)
    assert np.array_equal(run(block, *streams)[0].raw(), expected)
    assert np.array_equal(np.ravel(block.last()), expected[-vlen:])
    assert block.stats()["items"] == items


@both_blocks
def test_a_nan_in_any_input_spoils_its_own_element(make, name, pick):
    streams = [noise("f32", 1000, seed) for seed in range(3)]
    for port, stream in enumerate(streams):
        stream[port::7] = np.nan
    np.testing.assert_array_equal(results(make(name, inputs=3), *streams), pick(streams, axis=0))


@both_blocks
def test_the_shortest_input_ends_the_stream(make, name, pick):
    long, short = noise("f32", 300_000), noise("f32", 70_001, seed=1)
    assert np.array_equal(results(make(name), long, short), pick([long[:70_001], short], axis=0))


def test_tags_keep_their_offsets_and_come_out_once(make):
    data = np.zeros(100, np.float32)
    shared = [(0, "rx_rate", 1e6), (41, "mark", 1)]
    sources = tagged(data, shared), tagged(data, [*shared, (99, "mark", 2)])
    (output,) = run(make("max_every"), *sources)
    assert output.tags("mark") == [(41, 1), (99, 2)]
    assert output.tags("rx_rate") == [(0, 1e6)]


def test_results_come_while_the_sources_are_quiet(make):
    with live(make("max_every")) as rig:
        rig.push(np.float32([1, 5, 3]), np.float32([4, 2]))
        rig.outputs[0].wait_for(2)
    assert rig.outputs[0].values().tolist() == [4, 5]
