# SPDX-License-Identifier: GPL-3.0-or-later
"""The bank of matched filters as a block. tests/cpp has its arithmetic at every shape."""

import numpy as np
import pmt
import pytest
from gnuradio import cureduce

from .harness import Graph, Live, StuckSubscriber, bits, live, run, tagged, time_tag, wait_until
from .samples import noise, widen
from .waveforms import gps_codes, zadoff_chu_symbol

LENGTH = 64
STEP = 4032  # positions in a frame, for templates of that length
TEMPLATES = widen(noise("fc32", 2 * LENGTH, seed=7), "fc32").reshape(2, LENGTH)


def hiss(count, level=1.0):
    return (widen(noise("fc32", count), "fc32") * level).astype(np.complex64)


def scores(x, template):
    """The score at every position, from direct sums."""
    x = x.astype(np.complex128)
    c = np.correlate(x, template, "valid")
    energy = np.correlate(abs(x) ** 2, np.ones(len(template)), "valid")
    return abs(c) ** 2 / np.where(energy == 0, 1, energy) / np.vdot(template, template).real


def check(outputs, x, spans, templates=TEMPLATES):
    """Asserts that the outputs are the peaks over these (start, stop) positions, and no more."""
    every = np.array([scores(x, template) for template in templates]).T
    peaks, indices = (output.values() for output in outputs[:2])
    np.testing.assert_allclose(peaks, [every[a:b].max(0) for a, b in spans], atol=1e-5)
    named = [every[a + index, [0, 1]] for (a, _), index in zip(spans, indices, strict=True)]
    np.testing.assert_allclose(peaks, named, atol=1e-5)


def windows(start, stop, window):
    return [(first, first + window) for first in range(start, stop - window + 1, window)]


def detections(store):
    return [pmt.to_python(store.get_message(i)) for i in range(store.num_messages())]


@pytest.mark.parametrize(("length", "step"), [(LENGTH, STEP), (1100, 7088), (4100, 12_256)])
def test_a_peak_at_every_position_across_a_frames_edge(make, length, step):
    """Every other frame's edge gets one copy, a sample later than the last one did."""
    template = widen(noise("fc32", length, seed=1), "fc32")
    near = range(-length - 2, 3)
    shifts = near if length == LENGTH else [*near[:6], *near[-6:], *near[:: length // 9]]
    places = np.array([2 * step * (i + 1) + shift for i, shift in enumerate(shifts)])
    x = hiss(2 * step * (len(places) + 1) + length, 0.01)
    for place in places:
        x[place : place + length] += template * np.exp(1j * (0.5 + 0.02 * np.arange(length)))
    block = make("correlate", template, 1001, frequencies=[0, 0.01 / np.pi], out="f64")
    peak, index, frequency, phase = (output.values() for output in run(block, x))
    (found,) = np.nonzero(peak > 0.99)
    assert (found * 1001 + index[found]).tolist() == places.tolist()
    assert (frequency[found] == 0.01 / np.pi).all()
    np.testing.assert_allclose(phase[found], 0.5, atol=0.01)


@pytest.mark.parametrize("count", [LENGTH - 1, LENGTH, 5000, STEP + LENGTH - 1, 20_000])
def test_a_window_of_one_gives_every_score(make, count):
    x = hiss(count)
    block = make("correlate", TEMPLATES[0], 1)
    peak = run(block, x)[0].values()
    assert len(peak) == count - LENGTH + 1
    assert block.stats()["dropped_items"] == (0 if len(peak) else count)
    if len(peak):
        np.testing.assert_allclose(peak, scores(x, TEMPLATES[0]), atol=1e-5)


@pytest.mark.parametrize("gain", [1e-35, 1e-20, 1e20, 1e37])
def test_the_gain_does_not_matter(make, gain):
    x = hiss(9000, gain)
    check(run(make("correlate", TEMPLATES / gain, 500), x), x, windows(0, 9000 - 63, 500))


def test_a_signal_60_db_below_its_neighbour_keeps_its_scores(make):
    x = hiss(8000)
    x[1000:3000] = 1414 * np.exp(0.3j * np.arange(2000))
    x[3500 : 3500 + LENGTH] = TEMPLATES[0]
    peak = run(make("correlate", TEMPLATES[0], 1), x)[0].values()
    np.testing.assert_allclose(peak, scores(x, TEMPLATES[0]), atol=1e-3)


@pytest.mark.parametrize("quiet", [1e-5, 1e-7, 1e-12, 1e-30])
@pytest.mark.parametrize("burst", [1, 2000])
def test_a_far_quieter_stretch_gives_no_false_peak(make, quiet, burst):
    x = hiss(8000, quiet)
    x[1000 : 1000 + burst] = np.exp(0.3j * np.arange(burst))
    templates = np.array([TEMPLATES[0], np.exp(0.3j * np.arange(LENGTH))])
    peak = run(make("correlate", templates, 1), x)[0].values()
    assert (np.array([scores(x, each) for each in templates]) + 0.01 >= peak.T).all()


@pytest.mark.parametrize("normalize", [True, False])
def test_silence_scores_zero_and_the_first_of_equals_wins(make, normalize):
    x = hiss(6000)
    x[1000:3000] = 0
    block = make("correlate", TEMPLATES, 500, frequencies=[0.25, 0], normalize=normalize)
    silent = [output.values()[2:5].ravel().tolist() for output in run(block, x)]
    assert silent == [[0] * 6, [0] * 6, [0.25] * 6, [0] * 6]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_nan_spoils_only_the_results_that_reach_it(make, bad):
    x = hiss(9000)
    right = run(make("correlate", TEMPLATES, 10), x)[0].values()
    x[4100] = complex(0, bad)
    outputs = run(make("correlate", TEMPLATES, 10), x)
    peak, index, frequency, phase = (output.values() for output in outputs)
    reached = np.isin(np.arange(len(peak)), np.arange(4100 - LENGTH + 1, 4101) // 10)
    for port in (peak, frequency, phase):
        assert (reached == np.isnan(port).T).all()
    assert index[403].tolist() == [7, 7]
    np.testing.assert_allclose(peak[~reached], right[~reached], atol=1e-5)


@pytest.mark.parametrize("length", [LENGTH, 5000])
def test_the_bits_do_not_depend_on_the_batches(make, length):
    x, template = hiss(60_000), hiss(length)[::-1]
    answers = [
        bits(run(make("correlate", template, 777, frequencies=[0, 0.1], **options), x))
        for options in ({}, {"batch_bytes": 3000}, {"batch_bytes": 0, "transfer": "staged"})
    ]
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("cumulative", [False, True])
def test_a_reset_finishes_its_frame_and_emits_the_tail(make, cumulative):
    x = hiss(12_000)
    block = make("correlate", TEMPLATES, 2000, tail="emit", cumulative=cumulative)
    with live(block) as rig:
        rig.push(x[:5000])
        block.reset()
        rig.outputs[0].wait_for(3)
        rig.push(x[5000:])
    runs = [(0, [2000, 4000, 4937]), (5000, [7000, 9000, 11_000, 11_937])]
    spans = [
        (first if cumulative else start, stop)
        for first, stops in runs
        for start, stop in zip([first, *stops], stops, strict=False)
    ]
    check(rig.outputs, x, spans)
    assert rig.outputs[0].tags("count") == [(i, spans[i][1] - spans[i][0]) for i in (2, 6)]
    assert block.stats()["dropped_items"] == 0


def test_a_result_waits_only_for_its_frame(make):
    with live(make("correlate", TEMPLATES, 1000)) as rig:
        rig.push(hiss(STEP + LENGTH - 1))
        rig.outputs[0].wait_for(4)
    assert len(rig.outputs[0].values()) == 4


def test_a_new_window_applies_at_the_next_boundary(make):
    x, block = hiss(20_000), make("correlate", TEMPLATES, 1000)
    with live(block) as rig:
        rig.push(x[:4500])
        block.set_window(3)
        rig.push(x[4500:])
    check(rig.outputs, x, windows(0, 5000, 1000) + windows(5000, 20_000 - 63, 3))


def test_new_templates_and_thresholds_apply_at_the_next_boundary(make):
    x = hiss(12_000, 0.01)
    for place in (500, 2900, 3000, 6500, 9100):
        x[place : place + LENGTH] += TEMPLATES[0]
    block = make("correlate", TEMPLATES, 1000)
    rig = Live(block)
    store = rig.graph.subscribe(block, port="detection")
    with rig.graph:
        rig.push(x[:1000])
        block.set_threshold(0.9)
        rig.push(x[1000:2500])
        block.set_templates(TEMPLATES[::-1])
        rig.push(x[2500:8000])
        block.set_threshold(None)
        rig.push(x[8000:])
        rig.finish()
    found = [(each["template"], each["offset"]) for each in detections(store)]
    assert found == [(0, 2900), (1, 3000), (1, 6500)]


@pytest.mark.parametrize("ports", [0, 4])
def test_a_detection_has_the_time_of_its_own_sample(make, ports):
    x = hiss(9000, 0.01)
    for place in (100, 1900, 8930):
        x[place : place + LENGTH] += TEMPLATES[1] * np.exp(1j * (np.pi / 4 * np.arange(LENGTH) - 1))
    tags = [(0, "rx_time", time_tag(10, 0)), (2000, "rx_time", time_tag(99, 0)), (1999, "mark", 1)]
    block = make(
        "correlate", TEMPLATES, 1000, "fc32", [0, 0.125], True, 0.9, sample_rate=1000, tail="emit"
    )
    graph = Graph()
    outputs = graph.attach(block, tagged(x, tags, 8), ports=ports)
    store = graph.subscribe(block, port="detection")
    graph.run()
    found = detections(store)
    assert [each.pop("offset") for each in found] == [100, 1900, 8930]
    assert [sum(each.pop("time")) for each in found] == pytest.approx([10.1, 11.9, 105.93])
    expected = {"template": 1, "score": 1, "frequency": 0.125, "phase": -1}
    assert found == [pytest.approx(expected, abs=0.01)] * 3
    assert all(output.tags("mark") == [(1, 1)] for output in outputs)


def test_the_result_message_has_both_indices(make):
    graph, block = Graph(), make("correlate", TEMPLATES[0], 1000)
    x = hiss(3063)
    x[2020 : 2020 + LENGTH] = TEMPLATES[0]
    graph.attach(block, x, ports=0)
    store = graph.subscribe(block)
    graph.run()
    last = detections(store)[-1]
    assert (last["index"], last["peak_index"], last["count"]) == (2, 20, 1000)


def test_detections_are_skipped_only_once_65536_wait(make):
    block, subscriber = make("correlate", TEMPLATES, 1, threshold=0), StuckSubscriber()
    rig = Live(block, ports=0)
    rig.graph.subscribe(block, subscriber, "detection")
    with rig.graph:
        rig.push(hiss(9 * STEP + LENGTH - 1))
        wait_until(lambda: block.stats()["skipped_detections"] >= 18 * STEP - 65_537, "skips")
        subscriber.release.set()
        wait_until(
            lambda: subscriber.handled + block.stats()["skipped_detections"] == 18 * STEP,
            "the rest",
        )
    assert subscriber.handled in (65_536, 65_537)


def mean_scores(x, start, window, dwells):
    every = np.array([scores(x, template) for template in TEMPLATES]).T
    return every[start : start + window * dwells].reshape(dwells, window, 2).mean(0)


@pytest.mark.parametrize(("spare", "tail"), [(0, None), (1700, (700, 2)), (300, (300, 1))])
def test_a_tail_has_its_whole_dwells_or_part_of_the_first(make, spare, tail):
    x = hiss(2 * 2100 + spare + LENGTH - 1)
    outputs = run(make("correlate", TEMPLATES, 700, dwells=3, tail="emit"), x)
    means = [mean_scores(x, start, 700, 3) for start in (0, 2100)]
    means += [mean_scores(x, 4200, *tail)] if tail else []
    np.testing.assert_allclose(outputs[0].values(), [each.max(0) for each in means], atol=1e-6)
    assert outputs[1].values().tolist() == [each.argmax(0).tolist() for each in means]


def test_dwells_count_from_a_reset_and_a_nan_spoils_only_its_result(make):
    x = hiss(20_000)
    x[9000] = np.nan
    block = make("correlate", TEMPLATES, 700, dwells=3, reset_tag="retune")
    peak = run(block, tagged(x, [(5000, "retune", 1)], 8))[0].values()
    starts = [0, 2100, *range(5000, 17_700, 2100)]
    right = [mean_scores(x, start, 700, 3).max(0) for start in starts]
    np.testing.assert_allclose(peak, right, atol=1e-6)
    assert np.isnan(peak).any(1).tolist() == [start == 7100 for start in starts]


def test_a_detection_over_dwells_names_its_first_copy(make):
    x, graph = hiss(4200 + LENGTH), Graph()
    for place in (2223, 2923, 3623):
        x[place : place + LENGTH] += TEMPLATES[1]
    block = make("correlate", TEMPLATES, 700, dwells=3, threshold=0.3)
    graph.attach(block, x, ports=0)
    store = graph.subscribe(block, port="detection")
    graph.run()
    assert [(each["template"], each["offset"]) for each in detections(store)] == [(1, 2223)]


@pytest.mark.parametrize("window", [700, STEP + 1])
def test_a_silent_first_dwell_has_a_phase_of_zero(backend, window):
    x = hiss(3 * window + LENGTH)
    x[: window + LENGTH] = 0
    options = {"templates": TEMPLATES, "frequencies": [0.01], "window": window, "dwells": 3}
    found = cureduce.reduce("correlate", x, backend=backend, **options)
    assert (found.peak > 0).all()
    assert found.phase.tolist() == [[0, 0]]


def test_the_window_of_dwells_is_fixed():
    block = cureduce.correlate(TEMPLATES, 700, dwells=3, backend="cpu")
    assert block.window() == 700
    with pytest.raises(ValueError, match="window=701"):
        block.set_window(701)


def broadcast(*shape):
    """An array that takes no memory, so that reading it would show."""
    return np.broadcast_to(np.float32(1), shape)


@pytest.mark.parametrize(
    ("templates", "options", "words"),
    [
        ([], {}, "templates=.*each must have 2 to 262144"),
        ([[]], {}, "each must have 2 to"),
        ([1], {}, "each must have 2 to"),
        (None, {}, "templates must be set"),
        (5, {}, "templates=5 .* list"),
        ("abc", {}, "templates='abc' .* list"),
        ([["a", "b"]], {}, "list of numbers"),
        (np.ones((2, 2, 2)), {}, "list of numbers"),
        ([[1, 2, 3], [1, 2]], {}, r"templates\[1\]=.*2 values.* as the first, which has 3"),
        ([[1, 2], 3], {}, r"templates\[1\]"),
        ([[1, 2], [0, 0]], {}, r"templates\[1\].* all zeros"),
        ([[1, 2], [3, np.nan]], {}, r"templates\[1\]\[1\]=-?nan .* finite"),
        ([complex(1, np.inf), 2], {}, r"templates\[0\]\[0\]=inf .* finite"),
        (broadcast(2**40), {}, "each must have 2 to 262144"),
        (broadcast(1025, 2), {}, "1 to 1024 templates"),
        (broadcast(65, 2**18), {}, "at most 16777216 values in all"),
        (broadcast(64, 2**18), {"dtype": "f64"}, "dtype=.* takes s16, f32, cu8, sc8, sc16, fc32"),
        ([1, 2], {"frequencies": []}, "frequencies=.* 1 to 65536"),
        ([[1, 2]] * 2, {"frequencies": broadcast(32_769)}, "frequencies=.* 1 to 32768"),
        ([1, 2], {"frequencies": [0, 250]}, r"frequencies\[1\]=250 .* divide hertz"),
        ([1, 2], {"frequencies": [np.nan]}, r"frequencies\[0\]"),
        ([1, 2], {"threshold": 1.5}, "threshold=1.5 .* at most 1"),
        ([1, 2], {"threshold": np.nan}, "threshold="),
        ([1, 2], {"dwells": 0}, "dwells=0"),
        ([1, 2], {"dwells": 2**24}, "dwells=16777216 .* at most 6710886"),
        ([1, 2], {"hop": 2}, "hop=2 .* correlate has no such option"),
        ([1, 2], {"vlen": 2}, "vlen=2 .* correlate has no such option"),
    ],
)
def test_refusals(templates, options, words):
    with pytest.raises(ValueError, match=words):
        cureduce.correlate(templates, 10, backend="cpu", **options)


def test_dwells_keep_at_most_2_to_the_26_scores():
    with pytest.raises(ValueError, match=r"window=1025 .* at most 1024"):
        cureduce.correlate([1, 2], 1025, frequencies=broadcast(2**16), dwells=2, backend="cpu")


def test_a_refused_change_keeps_the_old_value(log):
    block = cureduce.correlate(TEMPLATES, 500, backend="cpu", threshold=0.5)
    with pytest.raises(ValueError, match="there must be 2 of 64 values"):
        block.set_templates(TEMPLATES[0])
    assert not block.try_set_templates(0 * TEMPLATES)
    assert not block.try_set_threshold(-1)
    assert len(log("kept the old value")) == 2
    x = hiss(2000)
    check(run(block, x), x, windows(0, 2000 - 63, 500))
    with pytest.raises(ValueError, match="threshold"):
        cureduce.sum(4, backend="cpu").set_threshold(0.5)


def search(make, test_data, name, dtype, templates, window, hertz, rate):
    raw = np.fromfile(test_data / "recordings" / name, np.uint8)
    block = make("correlate", templates, window, dtype, hertz / rate, out="f64", batch_bytes=0)
    peak, index, frequency, _ = (output.values() for output in run(block, raw))
    return peak, index, (frequency * rate).round()


def test_gps_satellites(make, test_data):
    hertz = np.arange(-12_000, 12_001, 250)
    found = search(make, test_data, "gnss_L1_4M.cf32", "fc32", gps_codes(4000), 4000, hertz, 4e6)
    peak, index, frequency = (port[0] for port in found)
    best = np.argsort(-peak)
    assert (best[:4] + 1).tolist() == [29, 25, 31, 12]
    assert peak[best[:4]] == pytest.approx([0.0473, 0.0320, 0.0182, 0.0084], abs=5e-5)
    assert index[best[:3]].tolist() == [3705, 686, 1949]
    assert frequency[best[:3]].tolist() == [9750, 9000, 11_750]
    assert peak[best[4]] < 0.0061


def test_nine_dwells_find_a_gps_satellite_that_one_cannot(backend, test_data):
    x = np.fromfile(test_data / "recordings" / "gps_L1_10ms_4M.cf32", np.complex64)
    options = {"templates": gps_codes(4000), "frequencies": np.arange(-6000, 6001, 500) / 4e6}
    options |= {"window": 4000, "backend": backend}
    (peak,), (index,), *_ = cureduce.reduce("correlate", x, dwells=9, **options)
    best = np.argsort(-peak)
    assert (best[:7] + 1).tolist() == [12, 32, 31, 25, 11, 22, 2]
    right = [0.0173, 0.0148, 0.0144, 0.0123, 0.0107, 0.0102, 0.0031]
    assert peak[best[:7]] == pytest.approx(right, abs=5e-5)
    assert index[best[:7]].tolist() == [3408, 1340, 1812, 2338, 3273, 2181, 1033]
    assert peak[best[7]] < 0.0017
    assert 1 not in np.argsort(-cureduce.reduce("correlate", x, **options).peak[0])[:7]


def test_lte_primary_synchronisation(make, test_data):
    symbols = [zadoff_chu_symbol(root, 63, 1280, 19.2e6) for root in (25, 29, 34)]
    hertz = np.arange(-15_000, 15_001, 7500)
    peak, index, frequency = search(
        make, test_data, "lte_1815M_19.2M.cs8", "sc8", symbols, 96_000, hertz, 19.2e6
    )
    assert peak[:4, 1] == pytest.approx([0.297, 0.351, 0.403, 0.297], abs=5e-4)
    assert index[:4, 1].tolist() == [85_962, 85_964, 85_964, 85_960]
    assert frequency[:4, 1].tolist() == [15_000] * 4
    assert peak[:4, [0, 2]].max() < 0.08


def test_droneid_symbols(make, test_data):
    symbols = [zadoff_chu_symbol(root, 601, 3333, 50e6) for root in (600, 147)]
    hertz = np.arange(1_900_000, 2_200_001, 5000)
    peak, index, frequency = search(
        make, test_data, "droneid_50M.cf32", "fc32", symbols, 225_280 - 3332, hertz, 50e6
    )
    assert peak[0] == pytest.approx([0.966, 0.898], abs=5e-4)
    assert index[0].tolist() == [103_940, 111_069]
    assert frequency[0].tolist() == [1_990_000, 2_005_000]
