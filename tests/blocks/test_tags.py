# SPDX-License-Identifier: GPL-3.0-or-later
"""Stream tags land on the output of the window that holds them."""

import numpy as np
import pytest

from .harness import item_size, live, run, tagged, time_tag
from .reference import every_kind
from .samples import zeros


def assert_times(output, expected):
    """`expected` is (offset, whole seconds, fraction) for each rx_time tag."""
    got = [(offset, *time) for offset, time in output.tags("rx_time")]
    assert [each[:2] for each in got] == [each[:2] for each in expected]
    assert [each[2] for each in got] == pytest.approx([each[2] for each in expected], abs=1e-12)


@every_kind
def test_24_tagged_items_give_six_tags_on_each_of_four_outputs(make, kind):
    block = kind.make(make, 6)
    tags = [(item * kind.frame, "item", item) for item in range(24)]
    # Every input has the same tags, which come out once.
    sources = [tagged(raw, tags, item_size(block)) for raw in kind.inputs(24)]
    for output in run(block, *sources):
        assert output.tags("item") == [(item // 6, item) for item in range(24)]


@pytest.mark.parametrize("window", [1, 1000, 100_003])
def test_tags_round_down_across_batches_and_none_is_lost_at_the_end(make, window):
    length = 3 * 100_003 // window * window
    random = np.random.default_rng(1).integers(0, length, 300).tolist()
    places = sorted({0, window // 2, window - 1, window, length - 1, *random})
    (output,) = run(make("sum", window), tagged(zeros(length), [(at, "at", at) for at in places]))
    assert output.tags("at") == [(at // window, at) for at in places]


def test_different_tags_on_two_inputs_both_come_out(make):
    first = tagged(zeros(20), [(3, "mark", 1), (12, "mark", 5)])
    second = tagged(zeros(20), [(3, "mark", 2), (13, "mark", 5)])
    (output,) = run(make("dot_product", 10), first, second)
    assert sorted(output.tags("mark")) == [(0, 1), (0, 2), (1, 5), (1, 5)]


def test_rx_time_moves_back_to_the_first_sample_of_its_window(make):
    epoch = 1_700_000_000  # a double of this size would lose the nanoseconds
    tags = [(80, "rx_time", time_tag(epoch, 0.030000001))]
    (output,) = run(make("sum", 100, sample_rate=1000), tagged(zeros(500), tags))
    assert_times(output, [(0, epoch - 1, 0.950000001)])
    assert output.tags("discontinuity") == []


def test_a_rate_tagged_on_the_same_item_as_the_time_counts_in_either_order(make):
    tags = [(50, "rx_time", time_tag(10, 0.5)), (50, "rx_rate", 500.0)]
    for order in (tags, tags[::-1]):
        assert_times(run(make("sum", 100), tagged(zeros(100), order))[0], [(0, 10, 0.4)])


@every_kind
def test_rx_rate_is_divided_and_rx_freq_is_unchanged(make, kind):
    block = kind.make(make, 10)
    rate = 1000.0 * kind.frame
    tags = [
        (0, "rx_rate", rate),
        (14 * kind.frame, "rx_freq", 433.92e6),
        (14 * kind.frame, "rx_time", time_tag(7, 0.5)),
    ]
    output = run(block, *(tagged(raw, tags, item_size(block)) for raw in kind.inputs(20)))[-1]
    assert output.tags("rx_rate") == [(0, 100)]
    assert output.tags("rx_freq") == [(1, 433.92e6)]
    assert_times(output, [(1, 7, 0.496)])


def test_radio_tags_of_the_wrong_form_pass_unchanged(make):
    tags = [(3, "rx_time", "noon"), (4, "rx_rate", "fast")]
    (output,) = run(make("sum", 10, sample_rate=1000), tagged(zeros(10), tags))
    assert (output.tags("rx_time"), output.tags("rx_rate")) == ([(0, "noon")], [(0, "fast")])


def test_a_dropped_tail_takes_its_tags_but_not_the_radios_state(make):
    tags = [
        (102, "rx_rate", 1000.0),
        (102, "rx_time", time_tag(50, 0.0)),
        (110, "rx_freq", 1e9),
        (120, "burst", 1),
        (130, "retune", True),
    ]
    (output,) = run(make("sum", 100, reset_tag="retune"), tagged(zeros(230), tags))
    assert output.tags("burst") == []
    assert output.tags("retune") == [(1, True)]
    assert output.tags("rx_freq") == [(1, 1e9)]
    assert output.tags("rx_rate") == [(1, 10)]
    assert_times(output, [(1, 50, 0.028)])


def test_an_emitted_tail_keeps_its_tags(make):
    tags = [(120, "burst", 1), (130, "rx_freq", 1e9), (235, "burst", 2)]
    (output,) = run(make("sum", 100, reset_tag="rx_freq", tail="emit"), tagged(zeros(240), tags))
    assert output.tags("burst") == [(1, 1), (3, 2)]
    assert output.tags("rx_freq") == [(2, 1e9)]
    assert output.tags("count") == [(1, 30), (3, 10)]


def test_rate_and_time_are_restated_after_set_window(make):
    block = make("sum", 100)
    with live(block) as rig:
        rig.push(zeros(150), tags=[(0, "rx_rate", 1000.0), (0, "rx_time", time_tag(3, 0.0))])
        block.set_window(20)
        rig.push(zeros(90))
    assert rig.outputs[0].tags("rx_rate") == [(0, 10), (2, 50)]
    assert_times(rig.outputs[0], [(0, 3, 0.0), (2, 3, 0.2)])


def test_a_window_holds_8192_tags_and_then_the_newest_of_each_key(make):
    tags = [(at, "even" if at % 2 == 0 else "odd", at) for at in range(9000)]
    block = make("sum", 10_000)
    (output,) = run(block, tagged(zeros(20_000), [*tags, (10_000, "even", 10_000)]))
    assert output.tags("even") == [(0, at) for at in [*range(0, 8192, 2), 8998]] + [(1, 10_000)]
    assert output.tags("odd") == [(0, at) for at in [*range(1, 8192, 2), 8999]]
    assert block.stats()["dropped_tags"] == 9000 - 8192 - 2


def test_keys_beyond_the_limit_are_bounded_too(make):
    block = make("sum", 10_000)
    (output,) = run(block, tagged(zeros(10_000), [(at, f"key{at}", at) for at in range(9000)]))
    assert len(output.sink.tags()) == 8192 + 256
    assert block.stats()["dropped_tags"] == 9000 - 8192 - 256
