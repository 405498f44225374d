# SPDX-License-Identifier: GPL-3.0-or-later
"""detect as a block: its messages, its floor, and what resets and setters do."""

import numpy as np
import pmt
import pytest
from gnuradio.cureduce import reduce

from .harness import Graph, Live, run, tagged, time_tag, wait_until
from .scenes import Box, assert_found, boxes_of, bursts, noise_with

SIZE, FRAMES, HISTORY = 256, 4, 256
HISTORY_SAMPLES = HISTORY * FRAMES * SIZE // 2
COLUMNS = "offset", "count", "low", "high", "snr_db", "power"
# The second crosses from one history to the next, and the last lies in an unfinished one.
BURSTS = [
    Box(5000, 20_000, 0.1, 0.2, 10),
    Box(120_000, 30_000, -0.3, -0.25, 30),
    Box(300_000, 9000, 0.3, 0.4, 20),
    Box(400_000, 15_000, -0.2, -0.1, 6),
]
X = noise_with(420_000, *BURSTS)


@pytest.fixture
def detector(make):
    return lambda **options: make("detect", SIZE, FRAMES, history=HISTORY, **options)


def messages(store):
    return [pmt.to_python(store.get_message(i)) for i in range(store.num_messages())]


def detections(block, source):
    graph = Graph()
    graph.attach(block, source, ports=0)
    store = graph.subscribe(block, port="detection")
    graph.run()
    assert block.error() == ""
    return messages(store)


def as_boxes(found):
    return [Box(*(each[key] for key in COLUMNS[:5])) for each in found]


def reduced(x, backend):
    return reduce("detect", x, fft_size=SIZE, window=FRAMES, history=HISTORY, backend=backend)


@pytest.mark.parametrize(
    "options", [{"batch_bytes": 4096}, {"batch_bytes": 1 << 20, "threads": 1}, {"batch_bytes": 0}]
)
def test_the_boxes_are_those_of_reduce_whatever_the_batches(detector, backend, options):
    found = detections(detector(**options), X)
    assert_found(as_boxes(found), *BURSTS)
    assert [each.pop("continues") for each in found] == [False] * 4
    rows = zip(*reduced(X, backend), strict=True)
    assert found == [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def test_a_box_has_its_own_time_and_frequencies_after_an_overflow(detector):
    tags = [(0, "rx_time", time_tag(10, 0)), (0, "rx_rate", 1e6), (0, "rx_freq", 433e6)]
    tags += [(200_000, "rx_time", time_tag(99, 0)), (350_000, "rx_freq", 868e6)]
    found = detections(detector(), tagged(X, tags, 8))
    assert_found(as_boxes(found), *BURSTS)
    for each, zero, centre in zip(found, [10, 10, 98.8, 98.8], [433e6] * 3 + [868e6], strict=True):
        assert sum(each["time"]) == pytest.approx(zero + each["offset"] / 1e6, abs=1e-9)
        for edge in ("low", "high"):
            assert each[f"{edge}_hz"] == pytest.approx(centre + 1e6 * each[edge], abs=1e-3)


@pytest.mark.parametrize("cut", [135_001, 200_000, 2 * HISTORY_SAMPLES + SIZE // 2])
def test_a_retune_ends_every_box_and_starts_a_new_floor(detector, backend, cut):
    x = X * np.where(np.arange(len(X)) < cut, 1, 30).astype("f4")
    tags = [(0, "rx_freq", 1e8), (cut, "rx_freq", 2e8)]
    found = detections(detector(reset_tag="rx_freq", sample_rate=1e6), tagged(x, tags, 8))
    before, after = (boxes_of(reduced(part, backend)) for part in (x[:cut], x[cut:]))
    assert as_boxes(found) == before + [box._replace(offset=box.offset + cut) for box in after]
    assert len(found) == (5 if cut < 150_000 else 4)
    assert [round(each["low_hz"], -7) for each in found] == [1e8] * len(before) + [2e8] * len(after)


def test_a_reset_sends_what_was_waiting(detector):
    rig = Live(block := detector(), ports=0)
    store = rig.graph.subscribe(block, port="detection")
    with rig.graph:
        rig.push(X[:100_000])
        block.reset()
        wait_until(lambda: store.num_messages() == 1, "the first box")
        rig.push(X[100_000:])
        rig.finish()
    assert_found(as_boxes(messages(store)), *BURSTS)


@pytest.mark.parametrize("end", range(140_000, 280_000, 27_000))
def test_a_box_comes_within_a_history_of_its_end(detector, end):
    burst = Box(end - 20_000, 20_000, 0.1, 0.2, 15)
    rig = Live(block := detector(), ports=0)
    store = rig.graph.subscribe(block, port="detection")
    with rig.graph:
        rig.push(noise_with(end + HISTORY_SAMPLES, burst))
        wait_until(store.num_messages, "the box")
    assert_found(as_boxes(messages(store)), burst)


def test_a_long_box_comes_in_pieces_that_reduce_joins(detector, backend):
    long = Box(100_000, 600_000, 0.1, 0.15, 15)
    x = noise_with(800_000, long)
    pieces, (whole,) = detections(detector(), x), boxes_of(reduced(x, backend))
    assert_found([whole], long)
    assert [each["continues"] for each in pieces] == [True] * (len(pieces) - 1) + [False]
    assert max(each["count"] for each in pieces) <= HISTORY_SAMPLES + SIZE
    ends = [each["offset"] + each["count"] for each in pieces]
    assert [each["offset"] for each in pieces] == [whole.offset, *ends[:-1]]
    assert ends[-1] == whole.offset + whole.samples


def test_the_least_snr_can_change_while_running(detector):
    rig = Live(block := detector(min_snr_db=25), ports=0)
    store = rig.graph.subscribe(block, port="detection")
    with rig.graph:
        rig.push(X[: 2 * HISTORY_SAMPLES - 1000])
        block.set_min_snr_db(None)
        rig.push(X[2 * HISTORY_SAMPLES - 1000 :])
        rig.finish()
    assert_found(as_boxes(messages(store)), *BURSTS[1:])


def test_the_floor_follows_the_passband_and_the_gain_but_no_burst(detector):
    shape = bursts.passband(np.fft.fftfreq(len(X)))
    drift_db = 1.5 * np.arange(len(X)) / len(X)
    x = (np.fft.ifft(np.fft.fft(X) * shape) * 10 ** (drift_db / 20)).astype("c8")
    floors = run(detector(db=True, full_scale=10), x)[0].values()
    bins = bursts.passband(np.arange(SIZE) / SIZE - 0.5) ** 2 * 1.5 / SIZE / 100
    expected = 10 * np.log10(bins) + drift_db[HISTORY_SAMPLES // 2 :: HISTORY_SAMPLES, None]
    assert floors.shape == (3, SIZE)
    assert abs(np.median(floors - expected, axis=1)).max() < 0.3
    assert abs(floors - expected)[:, 2:-2].max() < 1  # the outermost fall by 1 dB a bin


@pytest.mark.parametrize(
    ("length", "tail", "floors"), [(30_000, "drop", 1), (200_000, "drop", 1), (200_000, "emit", 2)]
)
def test_a_short_stream_still_gives_a_floor(detector, length, tail, floors):
    values = run(detector(tail=tail), X[:length])[0].values()
    assert np.median(values, axis=1) == pytest.approx([1.5 / SIZE] * floors, rel=0.15)


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((1024, 8193), {}, "window=8193.*at most 8192"),
        ((2**17, 1), {}, "history=1024.*at most 512"),
        ((1024, 4), {"history": 15}, "history=15"),
        ((1024, 4), {"hold": -1}, "hold=-1"),
        ((1024, 4), {"min_snr_db": np.nan}, "min_snr_db=nan"),
        ((1024, 4), {"cumulative": True}, "cumulative"),
    ],
)
def test_refusals(make, arguments, options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make("detect", *arguments, **options)


def test_the_window_cannot_change(detector):
    with pytest.raises(ValueError, match=r"window=8.*while running"):
        (block := detector()).set_window(8)
    assert block.window() == FRAMES
