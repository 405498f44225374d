# SPDX-License-Identifier: GPL-3.0-or-later
"""detect through reduce and stream."""

import pickle

import numpy as np
import pytest
from array_support import TWO_TONES, assert_same_bits, reduce, signals, stream, two_tones


def test_a_box_for_each_tone(backend):
    found = reduce("detect", two_tones(), backend=backend, **TWO_TONES)
    assert found._fields == ("offset", "count", "low", "high", "snr_db", "power")
    assert found.offset == pytest.approx([50_000, 200_000], abs=600)
    assert found.count == pytest.approx([20_000, 400_000], abs=1200)
    assert (found.low + found.high) / 2 == pytest.approx([0.1, -0.3], abs=0.004)
    assert found.power == pytest.approx([1, 1], rel=0.1)
    assert_same_bits(pickle.loads(pickle.dumps(found)), found)


@pytest.mark.parametrize("pieces", [2, 37, 900])
def test_pieces_and_threads_change_no_bit(backend, pieces):
    x, detector = two_tones(), stream("detect", backend=backend, threads=1, **TWO_TONES)
    detector.push(x[:60_000])
    detector.reset()
    cuts = np.sort(np.random.default_rng(pieces).integers(0, len(x), pieces))
    parts = [detector.push(piece) for piece in np.split(x, cuts)] + [detector.flush()]
    joined = tuple(map(np.concatenate, zip(*parts, strict=True)))
    assert_same_bits(joined, reduce("detect", x, backend=backend, **TWO_TONES))


def test_no_boxes_are_empty_columns():
    found = reduce("detect", two_tones()[:40_000], **TWO_TONES)
    assert [(each.shape, each.dtype.kind) for each in found[1:3]] == [((0,), "i"), ((0,), "f")]


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [((2, 9000), {"axis": -1}, "axis=-1"), (600, {}, "640"), (9000, {"window": None}, "window")],
)
def test_refusals(shape, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        reduce("detect", np.zeros(shape, "c8"), **TWO_TONES | options)


def test_rounds_that_threads_share_give_the_same_boxes(backend):
    """With so short a history, one piece of `reduce` holds more rounds than may be put off."""
    (x,) = signals(1, (1 << 21,))
    random, n = np.random.default_rng(1), np.arange(1500)
    for start in range(5000, len(x) - 5000, 6000):
        x[start : start + len(n)] += 3 * np.exp(2j * np.pi * random.random() * n)
    options = {"fft_size": 256, "window": 2, "history": 128, "backend": backend}
    alone = stream("detect", threads=1, **options)
    parts = [alone.push(piece) for piece in np.split(x, 256)] + [alone.flush()]
    shared = reduce("detect", x, **options)
    assert len(shared.offset) > 300
    assert_same_bits(tuple(map(np.concatenate, zip(*parts, strict=True))), shared)
