# SPDX-License-Identifier: GPL-3.0-or-later
"""A result has the time of its first sample, through overflows and behind stale rate tags."""

import numpy as np
import pytest
from gnuradio import blocks

from .harness import Graph, Live, run, tagged, time_tag
from .samples import zeros
from .test_messages import wait_for_index


def at(item, seconds):
    return item, "rx_time", time_tag(int(seconds), seconds % 1)


def times(output):
    return [(offset, round(sum(time), 9)) for offset, time in output.tags("rx_time")]


def jumps(output):
    return [(offset, round(jump, 9)) for offset, jump in output.tags("discontinuity")]


# Windows of 1,000 items at 1,000 a second: the tags, the results' times, and their jumps.
STREAMS = {
    "overflow": ([at(0, 100), at(1500, 105)], [(0, 100), (1, 101), (2, 105.5)], [(1, 3.5)]),
    "in_the_first_window": ([at(0, 100), at(500, 105)], [(0, 100), (1, 105.5)], [(0, 4.5)]),
    "on_a_boundary": ([at(0, 100), at(2000, 105)], [(0, 100), (2, 105)], []),
    "backwards": ([at(0, 100), at(1500, 7)], [(0, 100), (1, 101), (2, 7.5)], [(1, -94.5)]),
    "one_sample": ([at(0, 1), at(500, 1.501)], [(0, 1), (1, 2.001)], [(0, 0.001)]),
    "jitter": ([at(0, 1), at(500, 1.5004)], [(0, 1), (1, 2.0004)], []),
    "no_gap": ([at(0, 100), at(1200, 101.2), at(1700, 101.7)], [(0, 100), (1, 101)], []),
    "twice_in_a_window": (
        [at(0, 100), at(1200, 103), at(1700, 110)],
        [(0, 100), (1, 101), (2, 110.3)],
        [(1, 8.3)],
    ),
    "in_neighbours": (
        [at(0, 100), at(1500, 105), at(2500, 110)],
        [(0, 100), (1, 101), (2, 105.5), (3, 110.5)],
        [(1, 3.5), (2, 4)],
    ),
    "then_on_the_boundary": (
        [at(0, 100), at(1500, 105), at(2000, 120)],
        [(0, 100), (1, 101), (2, 120)],
        [(1, 3.5)],
    ),
    "with_a_new_rate": (
        [at(0, 100), (1500, "rx_rate", 500.0), at(1500, 105)],
        [(0, 100), (1, 101), (2, 106)],
        [(1, 3.5)],
    ),
}


@pytest.mark.parametrize("stream", STREAMS)
def test_tags_give_each_result_one_time(make, stream):
    tags, expected, gaps = STREAMS[stream]
    (output,) = run(make("power", 1000, sample_rate=1000), tagged(zeros(4000), tags))
    assert (times(output), jumps(output)) == (expected, gaps)


@pytest.mark.parametrize("stream", STREAMS)
def test_messages_agree_with_tags(make, stream):
    tags, expected, gaps = STREAMS[stream]
    block = make("power", 1000, sample_rate=1000)
    rig, messages = Live(block), []
    subscriber = rig.graph.subscribe(block)
    with rig.graph:
        for start in range(0, 4000, 250):
            here = [(item - start, *rest) for item, *rest in tags if start <= item < start + 250]
            rig.push(zeros(250), tags=here)
            if start % 1000 == 750:
                messages.append(wait_for_index(subscriber, start // 1000))
        rig.finish()
    assert (times(rig.outputs[0]), jumps(rig.outputs[0])) == (expected, gaps)
    assert [(k, round(sum(messages[k]["time"]), 9)) for k, _ in expected] == expected
    flagged = [message for message in messages if "discontinuity" in message]
    assert [(m["index"], round(m["discontinuity"], 9)) for m in flagged] == gaps


@pytest.mark.parametrize("seed", range(10))
def test_a_reader_of_the_tags_has_every_results_time(make, seed):
    random = np.random.default_rng(seed)
    window, length, rate = int(random.integers(1, 3000)), 30_000, 1024
    clock = 50 + np.arange(length) / rate
    stamped = [0, *sorted(set(random.integers(1, length, 30).tolist()))]
    gaps = {item: int(random.choice([0, 1, 700])) for item in stamped[1:]}
    for item, lost in gaps.items():
        clock[item:] += lost / rate
    block = make("sum", window, sample_rate=rate, batch_bytes=4096)
    (output,) = run(block, tagged(zeros(length), [at(item, clock[item]) for item in stamped]))

    stamps, now = dict(times(output)), None
    assert len(stamps) == len(times(output))
    for result in range(length // window):
        now = stamps[result] if result in stamps else now + window / rate
        assert now == pytest.approx(clock[result * window], abs=1e-8)
    broken = {item // window for item, lost in gaps.items() if lost and item % window}
    assert [result for result, _ in jumps(output)] == sorted(broken - {length // window})


@pytest.mark.parametrize(
    ("tail", "expected", "gaps"),
    [("drop", [(0, 100), (1, 105.2)], []), ("emit", [(0, 100), (1, 101), (2, 105.2)], [(1, 3.5)])],
)
def test_an_overflow_in_a_tail(make, tail, expected, gaps):
    tags = [at(0, 100), at(1500, 105), (1700, "retune", True)]
    block = make("sum", 1000, sample_rate=1000, reset_tag="retune", tail=tail)
    (output,) = run(block, tagged(zeros(2700), tags))
    assert (times(output), jumps(output)) == (expected, gaps)


def test_of_two_inputs_times_the_first_counts(make):
    sources = [tagged(zeros(2000), [at(0, seconds)]) for seconds in (100, 7)]
    (output,) = run(make("dot_product", 1000, sample_rate=1000), *sources)
    assert (times(output), jumps(output)) == ([(0, 100)], [])


def test_with_no_rate_a_second_time_goes_to_the_next_result(make, log):
    (output,) = run(make("sum", 1000), tagged(zeros(3000), [at(0, 100), at(500, 105), at(600, 9)]))
    assert times(output) == [(0, 100), (1, 9)]
    assert len(log("set sample_rate")) == 1


def test_with_no_rate_a_windows_own_time_beats_one_handed_on(make):
    tags = [at(0, 100), at(1, 101), at(1001, 200), at(2001, 300)]
    (output,) = run(make("sum", 1000), tagged(zeros(4000), tags))
    assert times(output) == [(0, 100), (1, 200), (2, 300)]


def test_an_elementwise_block_warns_of_a_stale_rate_and_passes_it_on(make, log):
    sources = [tagged(zeros(10), [(0, "rx_rate", 1e4)]) for _ in range(2)]
    (output,) = run(make("max_every", sample_rate=1000), *sources)
    assert (output.tags("rx_rate"), len(log("correct it upstream"))) == ([(0, 1e4)], 1)


def test_the_last_rx_rate_tag_overrides_sample_rate(make):
    tags = [(0, "rx_rate", 500.0), at(150, 10.5), (200, "rx_rate", 2000.0), at(350, 20.5)]
    (output,) = run(make("sum", 100, sample_rate=1000), tagged(zeros(500), tags))
    assert times(output) == [(1, 10.4), (3, 10.65), (4, 20.525)]


def behind(stock, block, tags, samples):
    """The block's first output, and the time in its last message."""
    graph = Graph()
    graph.connect(tagged(zeros(samples), tags), stock)
    (output,) = graph.attach(block, stock)
    subscriber = graph.subscribe(block)
    graph.run()
    return output, sum(wait_for_index(subscriber, 9)["time"])


RADIO = [at(0, 100), (0, "rx_rate", 10_000.0)]


def test_a_rate_tag_that_counts_samples_is_read_so(make, log):
    block = make("sum", 1000, vlen=10, sample_rate=1000)
    output, last = behind(blocks.stream_to_vector(4, 10), block, RADIO, 100_000)
    assert (last, output.tags("rx_rate"), log("rate_tag")) == (109, [(0, 1)], [])


def test_any_other_rate_tag_wins_with_one_warning(make, log):
    tags = [*RADIO, (50_000, "rx_rate", 10_000.0)]
    _, last = behind(blocks.integrate_ff(10), make("sum", 1000, sample_rate=1000), tags, 100_000)
    assert last == pytest.approx(100.9)
    (warning,) = log('rate_tag=""')
    assert "10000" in warning and "1000," in warning


def test_a_rate_tag_that_agrees_is_no_cause_for_warning(make, log):
    run(make("sum", 10, sample_rate=1e7 / 3), tagged(zeros(10), [(0, "rx_rate", 3333333.33)]))
    assert log("rate_tag") == []


def test_an_empty_rate_tag_trusts_sample_rate_and_corrects_the_tag(make, log):
    block = make("sum", 1000, sample_rate=1000, rate_tag="")
    output, last = behind(blocks.integrate_ff(10), block, RADIO, 100_000)
    assert (last, output.tags("rx_rate"), log("rate_tag")) == (109, [(0, 1)], [])


def test_rate_tag_names_another_key(make):
    tags = [*RADIO, (0, "item_rate", 1000.0)]
    output, last = behind(
        blocks.integrate_ff(10), make("sum", 1000, rate_tag="item_rate"), tags, 100_000
    )
    assert (last, output.tags("rx_rate"), output.tags("item_rate")) == (109, [(0, 1)], [(0, 1)])
