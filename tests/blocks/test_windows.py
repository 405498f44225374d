# SPDX-License-Identifier: GPL-3.0-or-later
"""Where windows start and end: tails, cumulative results and reset tags, for every kind."""

import numpy as np
import pytest

from .harness import item_size, results, run, tagged
from .reference import every_kind, spans

WINDOW = 50


@every_kind
@pytest.mark.parametrize("rest", [0, 1, WINDOW - 1])
def test_an_emitted_tail_has_its_count(make, kind, rest):
    length = 3 * WINDOW + rest
    inputs = kind.inputs(length)
    block = kind.make(make, WINDOW, tail="emit")
    outputs = run(block, *inputs)
    kind.check(outputs, inputs, spans(0, length, WINDOW, tail=True), WINDOW)
    for output in outputs:
        assert output.tags("count") == ([(3, rest)] if rest else [])
    assert block.stats()["dropped_items"] == 0


@every_kind
@pytest.mark.parametrize("window", [7, 9001])
def test_cumulative_covers_everything_so_far(make, kind, window):
    length = 5 * window + 3
    inputs = kind.inputs(length)
    outputs = run(kind.make(make, window, cumulative=True, tail="emit"), *inputs)
    kind.check(outputs, inputs, [(0, end) for _, end in spans(0, length, window, True)], window)
    assert outputs[0].tags("count")[-1] == (5, length)


@every_kind
@pytest.mark.parametrize(
    ("tail", "cumulative"), [("drop", False), ("emit", False), ("drop", True), ("emit", True)]
)
def test_a_reset_tag_starts_a_window(make, kind, tail, cumulative):
    # At the start, inside a window, on a boundary, and twice within one window.
    resets, length = [0, 120, 220, 223, 230], 345
    inputs = kind.inputs(length)
    block = kind.make(make, WINDOW, reset_tag="rx_freq", tail=tail, cumulative=cumulative)
    tags = [(at * kind.frame, "rx_freq", 1e6 * at) for at in resets] + [(70, "other", 0)]
    # Only the last input is tagged: a tag on any input resets.
    outputs = run(block, *inputs[:-1], tagged(inputs[-1], tags, item_size(block)))

    windows, expected = [], []
    for start, stop in zip(resets, [*resets[1:], length], strict=True):
        found = spans(start, stop, WINDOW, tail == "emit")
        windows += found
        expected += [(start if cumulative else first, end) for first, end in found]
    kind.check(outputs, inputs, expected, WINDOW)
    covered = sum(end - first for first, end in windows)
    assert block.stats()["dropped_items"] == (length - covered) * kind.frame


@pytest.mark.parametrize("tail", ["drop", "emit"])
def test_an_empty_stream_gives_nothing(make, tail):
    block = make("mean", 10, tail=tail)
    assert len(results(block, np.zeros(0, np.float32))) == 0
    assert block.stats()["windows"] == 0


def test_a_stream_shorter_than_the_largest_window(make):
    ones = np.ones(1000, np.float32)
    assert results(make("sum", 2**40, tail="emit"), ones).tolist() == [1000]
    dropping = make("sum", 2**40)
    assert len(results(dropping, ones)) == 0
    assert dropping.stats()["dropped_items"] == 1000


def test_a_tail_of_ddof_samples_has_no_deviation(make):
    data = np.int16([1, 3, 5, 7, 9, 11])
    mean, deviation = run(make("mean_stddev", 4, "s16", ddof=2, tail="emit"), data)
    assert mean.values().tolist() == [4, 10]
    np.testing.assert_array_equal(deviation.values(), np.float32([10**0.5, np.nan]))
    as_integers = results(make("stddev", 4, "s16", ddof=2, tail="emit", out="s16"), data)
    assert as_integers.tolist() == [3, 0]


@pytest.mark.parametrize("name", ["sum", "stddev", "power", "min_max"])
@pytest.mark.parametrize("window", [4, 40_000])
def test_a_nan_lasts_one_window_or_until_a_reset(make, name, window):
    data = np.ones(6 * window, np.float32)
    data[window + 1] = np.nan
    for cumulative, spoiled in [(False, [1]), (True, [1, 2, 3])]:
        block = make(name, window, cumulative=cumulative, reset_tag="retune")
        got = results(block, tagged(data, [(4 * window, "retune", True)]))
        assert (len(got), np.flatnonzero(np.isnan(got)).tolist()) == (6, spoiled)


def test_cumulative_integers_stay_exact(make):
    data = np.full(3_000_000, 2**31 - 1, np.int32)
    block = make("dot_product", 10**6, "s32", out="s64", scale=21, cumulative=True)
    exact = [n * 10**6 * (2**31 - 1) ** 2 for n in (1, 2, 3)]
    assert results(block, data, data).tolist() == [(total + 2**20) >> 21 for total in exact]
