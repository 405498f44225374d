# SPDX-License-Identifier: GPL-3.0-or-later
"""`hop`, `partial` and `lag` in a running flowgraph."""

import numpy as np
import pmt
import pytest
from gnuradio import blocks, cureduce

from .harness import Graph, bits, live, results, run, tagged, time_tag, wait_until
from .reference import KINDS
from .samples import noise, widen, zeros

HOPPING = [kind for kind in KINDS if kind.name != "spectrum" and not kind.has_taps]


def hops(start, stop, window, hop, partial=False):
    ends = range(start + (hop if partial else window), stop + 1, hop)
    return [(max(end - window, start), end) for end in ends]


def whole_numbers(count):
    return np.random.default_rng(3).integers(-9, 10, count).astype(np.float32)


def moving_sums(x, window):
    before = np.cumsum(np.r_[0, x], dtype=np.float64)
    return before[window:] - before[:-window]


def times(output):
    return [(offset, whole + fraction) for offset, (whole, fraction) in output.tags("rx_time")]


@pytest.mark.parametrize("kind", HOPPING, ids=str)
@pytest.mark.parametrize(
    ("window", "hop", "partial"), [(50, 7, False), (1024, 256, True), (20, 33, True)]
)
def test_a_reset_starts_the_windows_again(make, kind, window, hop, partial):
    first, length = 2 * window + hop + 5, 5 * window + hop
    inputs = kind.inputs(length)
    block = kind.make(make, window, hop=hop, partial=partial)
    with live(block) as rig:
        rig.push(*kind.cut(inputs, 0, first))
        block.reset()
        rig.push(*kind.cut(inputs, first, length))
    expected = hops(0, first, window, hop, partial) + hops(first, length, window, hop, partial)
    kind.check(rig.outputs, inputs, expected)


@pytest.mark.parametrize("window", [1, 5, 4096])
def test_a_partial_sum_is_the_stock_moving_average_tags_included(make, window):
    x = whole_numbers(20_000)
    tags = [(0, "rx_rate", 1e6), (0, "rx_time", time_tag(7, 0.25)), (3, "early", 1)]
    tags += [(9000, "rx_time", time_tag(9, 0.5)), (9001, "rx_freq", 1e9), (19_999, "last", "x")]
    graph, source, sink = Graph(), tagged(x, tags), blocks.vector_sink_f()
    graph.connect(source, blocks.moving_average_ff(window, 1), sink)
    graph.run()
    (ours,) = run(make("sum", window, hop=1, partial=True), tagged(x, tags))

    def listed(each):
        return sorted((tag.offset, str(tag.key), str(tag.value)) for tag in each.tags())

    assert ours.values().tolist() == list(sink.data())
    assert listed(ours.sink) == listed(sink)
    assert len(listed(sink)) == len(tags)


@pytest.mark.parametrize("visitor", [1e30, np.nan, np.inf])
@pytest.mark.parametrize(("window", "hop"), [(100, 1), (10_000, 1), (1024, 256)])
def test_a_burst_or_a_nan_leaves_with_its_last_window(make, visitor, window, hop):
    x = np.full(3 * window + 5000, 1e-4, np.float32)
    at = window + 2049
    x[at] = visitor
    got = results(make("mean", window, hop=hop), x)
    holds = np.array([start <= at < stop for start, stop in hops(0, len(x), window, hop)])
    assert (got[~holds] == np.float32(1e-4)).all()
    np.testing.assert_allclose(got[holds], visitor / window, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["f32", "fc32"])
@pytest.mark.parametrize(("window", "hop"), [(77, 1), (30_001, 1), (9000, 3), (8192, 512)])
def test_the_bits_do_not_depend_on_the_batches(make, dtype, window, hop):
    x = noise(dtype, 70_000)
    x[::12], x[2::12] = 2.0**50, -(2.0**50)  # they cancel, so the order shows even in f32
    answers = [
        bits(run(make("sum", window, dtype, hop=hop, **options), x))
        for options in ({}, {"batch_bytes": 1000}, {"batch_bytes": 0, "transfer": "staged"})
    ]
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("ports", [1, 2])
def test_millions_of_results_reach_a_slow_reader(make, ports):
    x = whole_numbers(3_000_000)
    block = make("mean_stddev", 4096, hop=1, batch_bytes=1 << 20)
    outputs = run(block, x, ports=ports)
    np.testing.assert_array_equal(outputs[0].values(), moving_sums(x, 4096) / 4096)
    assert block.last(1) == pytest.approx(x[-4096:].std(ddof=1))


@pytest.mark.parametrize("window", [8, 1000, 4099])
def test_complex_sums_and_powers_at_every_position(make, window):
    x = whole_numbers(60_000)
    sums = moving_sums(x[::2], window) + 1j * moving_sums(x[1::2], window)
    np.testing.assert_array_equal(results(make("sum", window, "fc32", hop=1), x), sums)
    powers = (moving_sums(x * x, 2 * window)[::2] / window).astype(np.float32)
    np.testing.assert_array_equal(results(make("power", window, "fc32", hop=1), x), powers)


def test_the_extremes_of_floats_at_every_position(make):
    x = noise("f32", 30_000)
    x[12_345] = np.nan
    least, greatest = run(make("min_max", 100, hop=1), x)
    windows = np.lib.stride_tricks.sliding_window_view(x, 100)
    np.testing.assert_array_equal(least.values(), windows.min(1))
    np.testing.assert_array_equal(greatest.values(), windows.max(1))


def test_panes_of_many_tiles(make):
    x = whole_numbers(700_000)
    got = results(make("sum", 300_000, hop=100_000), x)
    assert got.tolist() == moving_sums(x, 300_000)[::100_000].tolist()


def test_a_result_comes_while_the_source_is_quiet(make):
    with live(make("sum", 100, hop=3)) as rig:
        rig.push(np.ones(104, np.float32))
        rig.outputs[0].wait_for(2)
    assert rig.outputs[0].values().tolist() == [100, 100]


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("window", [300, 301, 1024, 256, 20_480])
def test_a_new_window_starts_afresh_where_the_next_result_ends(make, window, partial):
    x = whole_numbers(50_000)
    block = make("sum", 512, hop=256, partial=partial)
    with live(block) as rig:
        rig.push(x[:600])
        block.set_window(512)
        rig.push(x[600:1000])
        block.set_window(window)
        rig.push(x[1000:])
    spans = hops(0, 1024, 512, 256, partial) + hops(1024, len(x), window, 256, partial)
    assert rig.outputs[0].values().tolist() == [x[start:stop].sum() for start, stop in spans]


def test_a_tag_lands_on_the_first_window_that_holds_it_or_the_next(make):
    tags = [(item, "mark", item) for item in (0, 9, 10, 12, 13, 24, 25)] + [(0, "rx_rate", 300.0)]
    (overlapping,) = run(make("sum", 10, hop=3), tagged(zeros(40), tags))
    assert overlapping.tags("mark") == [(0, 0), (0, 9), (1, 10), (1, 12), (2, 13), (5, 24), (6, 25)]
    assert overlapping.tags("rx_rate") == [(0, 100)]
    (skipping,) = run(make("sum", 10, hop=15), tagged(zeros(40), tags))
    assert skipping.tags("mark") == [(0, 0), (0, 9), (1, 10), (1, 12), (1, 13), (1, 24), (2, 25)]
    assert skipping.tags("rx_rate") == [(0, 20)]


def test_windows_that_start_before_an_overflow_keep_their_time(make):
    tags = [(at, "rx_time", time_tag(when, 0)) for at, when in ((0, 100), (20, 200), (24, 300))]
    (output,) = run(make("sum", 10, hop=2, sample_rate=1), tagged(zeros(60), tags))
    assert times(output) == [(0, 100), (6, 112), (8, 116), (10, 200), (12, 300)]
    assert output.tags("discontinuity") == [(6, 80), (8, 96)]


def test_a_time_on_a_skipped_item_moves_forward(make):
    tags = [(0, "rx_time", time_tag(100, 0)), (12, "rx_time", time_tag(200, 0))]
    (output,) = run(make("sum", 10, hop=15, sample_rate=1), tagged(zeros(40), tags))
    assert times(output) == [(0, 100), (1, 203)]
    assert output.tags("discontinuity") == []
    lagging = make("dot_product", 10, lag=4, sample_rate=1, reset_tag="again")
    (output,) = run(lagging, tagged(zeros(50), [tags[0], (24, "again", 1)]))
    assert times(output) == [(0, 104), (2, 128)]


def test_a_rate_follows_a_window_that_changes_while_the_lag_fills(make):
    block = make("dot_product", 10, lag=4)
    with live(block) as rig:
        rig.push(zeros(2), tags=[(0, "rx_rate", 100.0)])
        wait_until(lambda: block.stats()["batches"], "the first items")
        block.set_window(5)
        rig.push(zeros(22))
    assert rig.outputs[0].tags("rx_rate") == [(0, 20)]


def test_a_start_before_the_last_65536_times_has_none(make):
    stamps = [(item, "rx_time", time_tag(2 * item, 0)) for item in range(70_020)]
    block = make("sum", 70_000, hop=10, sample_rate=1)
    (output,) = run(block, tagged(zeros(70_020), stamps))
    assert times(output) == [(0, 0)]
    assert block.stats()["dropped_tags"] == 20


def test_the_result_message_counts_a_partial_window(make):
    graph, block = Graph(), make("mean", 100, hop=10, partial=True, sample_rate=10)
    graph.attach(block, tagged(zeros(35), [(0, "rx_time", time_tag(5, 0))]), ports=0)
    store = graph.subscribe(block)
    graph.run()
    wait_until(store.num_messages, "a message")
    last = pmt.to_python(store.get_message(store.num_messages() - 1))
    assert (last["index"], last["count"], last["time"]) == (2, 30, (7, 0))
    assert block.stats()["dropped_items"] == 5


def test_windows_with_gaps_take_taps(make):
    got = results(make("dot_product", 2, taps=[1, 10], hop=5), np.arange(13, dtype=np.float32))
    assert got.tolist() == [10, 65, 120]


def test_a_stream_shorter_than_the_window_names_partial(make, log):
    assert len(results(make("sum", 100, hop=1), zeros(50))) == 0
    assert log("needs 100; use a shorter window, or partial=True")


@pytest.mark.parametrize(
    ("name", "window", "options", "words"),
    [
        ("sum", 8, {"hop": 0}, "hop=0 is not allowed"),
        ("sum", 8, {"hop": 1.5}, "hop=1.5 .* whole number"),
        ("sum", 8, {"hop": 4, "cumulative": True}, "hop=4 .* overlap.* cumulative"),
        ("sum", 8, {"hop": 4, "tail": "emit"}, "hop=4 .* overlap.* tail"),
        ("dot_product", 2, {"hop": 1, "taps": [1, 2]}, "hop=1 .* taps .* correlate"),
        ("sum", 2**26, {"hop": 1001}, r"2\^24; the nearest hop that works is 1000$"),
        ("sum", 2**20, {"hop": 3, "vlen": 256}, "the nearest hop that works is 16$"),
        ("sum", 2**24 + 43, {"hop": 1}, "the nearest hop that works is 16777259$"),
        ("dot_product", 2, {"lag": 1, "taps": [1, 2]}, "lag=1 .* taps"),
        ("dot_product", 2, {"lag": 1, "dtype_b": "fc32"}, "dtype_b=.* one input"),
        ("dot_product", 2, {"lag": 2**20, "vlen": 32}, r"lag \* vlen"),
        ("sum", 2, {"lag": 1}, "sum has no such option"),
    ],
)
def test_refusals(name, window, options, words):
    with pytest.raises(ValueError, match=words):
        getattr(cureduce, name)(window, backend="cpu", **options)


def test_refusals_that_come_later_or_from_other_blocks():
    with pytest.raises(ValueError, match="spectrum has no such option"):
        cureduce.spectrum(16, 4, hop=2, backend="cpu")
    block = cureduce.sum(4, hop=4, cumulative=True, backend="cpu")
    with pytest.raises(ValueError, match="overlap"):
        block.set_window(5)
    assert block.window() == 4


def test_wifi_short_preambles(make, test_data):
    raw = np.fromfile(test_data / "recordings" / "wifi_20M.cs16", np.int16)
    block = make("dot_product", 48, "sc16", lag=16, hop=1, conjugate=True, normalize=True)
    got = results(block, raw)
    (above,) = np.nonzero(abs(got) > 0.9)
    assert (len(got), len(above), above[0]) == (168_977, 6609, 31)
    a, b = widen(raw, "sc16")[47:95], widen(raw, "sc16")[31:79]
    assert got[31] == pytest.approx(np.vdot(b, a) / np.linalg.norm(a) / np.linalg.norm(b))
