# SPDX-License-Identifier: GPL-3.0-or-later
"""With an axis, each stream gives what it would give alone."""

import numpy as np
import pytest
from array_support import JOBS, assert_same_bits, ports_of, reduce, signals


@pytest.mark.parametrize("items", [2048, 2501])  # streams that can be joined as they lie, and not
@pytest.mark.parametrize(("name", "inputs", "options"), JOBS)
def test_each_stream_has_its_own_bits(backend, name, inputs, options, items):
    arrays = signals(inputs, (3, 2, items), name)
    got = ports_of(reduce(name, *arrays, axis=-1, backend=backend, **options))
    for place in np.ndindex(3, 2):
        alone = reduce(name, *(x[place] for x in arrays), backend=backend, **options)
        assert_same_bits(tuple(port[place] for port in got), alone)


@pytest.mark.parametrize(
    "shape", [(3000, 101), (2, 2_500_001)]
)  # threads take streams, or share one
def test_threads_do_not_change_the_bits(shape):
    (x,) = signals(1, shape)
    options = {"axis": 1, "window": 10, "tail": "emit"}
    assert_same_bits(reduce("sum", x, **options), reduce("sum", x, threads=1, **options))


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -3])
def test_results_take_the_place_of_time(backend, axis):
    x = np.arange(4 * 6 * 8.0).reshape(4, 6, 8)
    assert reduce("sum", x, axis=axis, backend=backend).tolist() == x.sum(axis).tolist()
    pairs = np.add.reduceat(x, range(0, x.shape[axis], 2), axis)
    assert reduce("sum", x, axis=axis, window=2, backend=backend).tolist() == pairs.tolist()


def test_a_ports_vector_is_last():
    (x,) = signals(1, (3, 640, 2))
    assert reduce("spectrum", x, axis=1, fft_size=32).mean.shape == (3, 2, 32)
    got = reduce("spectrum", x, axis=1, fft_size=32, window=4).mean
    assert got.shape == (3, 5, 2, 32)
    assert_same_bits(got[2, :, 1], reduce("spectrum", x[2, :, 1], fft_size=32, window=4).mean)


def test_i_and_q_are_taken_first():
    x = np.arange(60, dtype=np.int16).reshape(5, 6, 2)
    exact = {"dtype": "sc16", "out": "sc32"}
    for iq in (x, x.reshape(5, 12)):
        assert reduce("sum", iq, axis=-1, **exact).tolist() == x.sum(1).tolist()
        assert reduce("sum", iq, axis=0, **exact).tolist() == x.sum(0).tolist()


def test_interleaved_inputs_are_the_last_other_axis():
    (x,) = signals(1, (5, 300, 4))
    alone = np.stack([reduce("covariance", each, interleaved=True) for each in x])
    assert_same_bits(reduce("covariance", x, axis=1, interleaved=True), alone)
    assert_same_bits(reduce("covariance", x.swapaxes(1, 2), axis=-1, interleaved=True), alone)


def test_a_nan_spoils_only_its_own_stream(backend):
    x = np.ones((3, 64), np.float32)
    x[1, [0, -1]] = np.nan
    got = reduce("sum", x, axis=-1, window=8, hop=4, backend=backend)
    assert np.argwhere(np.isnan(got)).tolist() == [[1, 0], [1, 14]]


def test_a_batch_may_be_empty(backend):
    assert reduce("sum", np.ones((0, 8)), axis=1, window=2, backend=backend).shape == (0, 4)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("sum", {"axis": 3}, "axis=3 .* -3 to 2"),
        ("sum", {"axis": -4}, "axis=-4"),
        ("sum", {"axis": 0.5}, "axis.*whole number"),
        ("sum", {"axis": (0, 1)}, "axis"),
        ("sum", {"axis": 0, "window": 3}, "too short: it has 2 items"),
        ("sum", {"axis": 2, "vlen": 3}, "not whole items of vlen=3"),
        ("sum", {}, "as in axis=-1"),
        ("covariance", {"axis": 2, "interleaved": True, "inputs": 2}, "have 3 inputs"),
    ],
)
def test_refusals(name, options, words):
    with pytest.raises(ValueError, match=words):
        reduce(name, np.ones((2, 3, 8), np.float32), **options)
