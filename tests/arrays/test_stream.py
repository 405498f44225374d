# SPDX-License-Identifier: GPL-3.0-or-later
"""However its samples are cut into pieces, a stream gives the bits of reduce on the whole."""

from itertools import pairwise

import numpy as np
import pytest
from array_support import JOBS, assert_same_bits, ports_of, reduce, signals, stream

STREAMED = [job for job in JOBS if "window" in job[2] or job[0] == "max_every"] + [
    ("sum", 1, {"window": 150_000, "tail": "emit"}),
    ("spectrum", 1, {"window": 100, "fft_size": 1024, "tail": "emit"}),
]


def fed(running, arrays, cuts):
    """Each piece is overwritten after its push, as a radio's buffer is."""
    answers = []
    for start, end in pairwise([0, *cuts, len(arrays[0])]):
        pieces = [x[start:end].copy() for x in arrays]
        answers.append(running.push(*pieces))
        for piece in pieces:
            piece.fill(99)
    answers.append(running.flush())
    return tuple(map(np.concatenate, zip(*map(ports_of, answers), strict=True)))


@pytest.mark.parametrize(("name", "inputs", "options"), STREAMED)
def test_any_pieces_give_the_same_bits(backend, name, inputs, options):
    arrays = signals(inputs, (200_003,), name)
    expected = reduce(name, *arrays, backend=backend, **options)
    running, random = stream(name, backend=backend, **options), np.random.default_rng(1)
    for cuts in ([], [0, 0, *range(1, 300)], np.sort(random.integers(0, 200_003, 40))):
        assert_same_bits(fed(running, arrays, cuts), expected)
        running.reset()


def test_a_result_comes_with_the_sample_that_ends_its_window(backend):
    running = stream("sum", window=3, tail="emit", backend=backend)
    assert [running.push([float(n)]).tolist() for n in range(1, 5)] == [[], [], [6], []]
    assert running.flush().tolist() == [4]


def test_reset_forgets_an_open_window(backend):
    running = stream("sum", window=3, cumulative=True, backend=backend)
    assert running.push(np.ones(5)).tolist() == [3]
    running.reset()
    assert running.push(np.full(3, 2.0)).tolist() == [6]


def test_after_flush_only_reset_goes_on():
    running = stream("sum", window=2)
    assert running.flush().size == running.flush().size == 0
    with pytest.raises(ValueError, match=r"has ended.*reset\(\)"):
        running.push(np.ones(2))
    running.reset()
    assert running.push(np.ones(2)).tolist() == [2]


def test_vectors_and_raw_integers():
    x = np.arange(600, dtype=np.int16).reshape(100, 3, 2)
    options = {"window": 7, "dtype": "sc16"}
    assert_same_bits(fed(stream("power", **options), [x], [5, 50]), reduce("power", x, **options))


def test_a_refused_piece_loses_nothing():
    running = stream("sum", window=4)
    running.push(np.ones(3, np.float32))
    for bad in ([np.ones(3)], [np.ones((3, 2), np.float32)], [np.ones(3, np.float32)] * 2, []):
        with pytest.raises(ValueError, match=r"the stream's had|needs an array"):
            running.push(*bad)
    assert running.push(np.ones(1, np.float32)).tolist() == [4]


def test_options_are_read_when_it_is_made():
    taps = [1.0, 2.0]
    running = stream("dot_product", window=2, taps=taps)
    taps[0] = 9
    assert running.push(np.ones(2)).tolist() == [3]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("total", {}, "not a block"),
        ("sum", {}, "needs a window"),
        ("sum", {"window": 0}, "window"),
        ("sum", {"window": 2, "axis": 0}, "no axis"),
        ("sum", {"window": 2, "colour": 1}, "colour"),
    ],
)
def test_bad_options_are_refused_at_once(name, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        stream(name, **options)
