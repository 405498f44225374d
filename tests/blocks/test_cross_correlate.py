# SPDX-License-Identifier: GPL-3.0-or-later
"""Two streams at every lag, as a block. tests/cpp has its arithmetic at every shape."""

import numpy as np
import pmt
import pytest
from gnuradio import cureduce

from .harness import Graph, bits, live, run, tagged, time_tag
from .waveforms import band_noise, delayed, radar

KINDS = [{}, {"dopplers": 2}, {"clutter": (-1, 3)}]


def pair(count, delay=5):
    a = band_noise(count, 1)
    return a.astype("c8"), (np.roll(a, delay) + band_noise(count, 1, seed=1)).astype("c8")


def row_of(a, b, start, stop, lags):
    a, b = a.astype(complex), b.astype(complex)
    own, others = a[start:stop], [b[start + lag : stop + lag] for lag in lags]
    return [np.vdot(own, x) / np.linalg.norm(own) / np.linalg.norm(x) for x in others]


def reduced(backend, a, b, **options):
    return cureduce.reduce("cross_correlate", a, b, backend=backend, out="f64", **options)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.8])
@pytest.mark.parametrize("centre", [0, 0.09, -0.4])
@pytest.mark.parametrize("lags", [(-20, 20), (2, 6)])
def test_the_lag_lies_between_the_cells(backend, share, centre, lags):
    a = band_noise(1 << 16, share, centre=centre)
    for delay in (3.5, 3.63, 4, 4.1, 4.37):
        found = reduced(backend, a, delayed(a, delay, centre), lags=lags)
        assert found.lag == pytest.approx(delay, abs=0.02)


@pytest.mark.parametrize("row", [-3.9, -0.5, 0, 0.2, 2.37])
def test_the_doppler_shift_lies_between_the_rows(backend, row):
    a = band_noise((1 << 15) + 20, 0.8)
    b = np.roll(a, 7) * np.exp(2j * np.pi * row * np.arange(len(a)) / (1 << 15))
    found = reduced(backend, a, b, lags=10, dopplers=4)
    assert (found.lag, found.doppler) == (pytest.approx(7, abs=0.02), pytest.approx(row, abs=0.05))


def test_removing_clutter_shows_a_radars_echoes(make):
    def levels(**options):
        block = make(
            "cross_correlate", 2**18, (0, 199), dopplers=32, segment=512, db=True, **options
        )
        outputs = run(block, *radar())
        cells = outputs[4].values().reshape(65, 200)
        return cells - np.median(cells), [round(each.values()[0]) for each in outputs[1:3]]

    plain, place = levels()
    assert place == [0, 0]
    assert max(plain[32 - 8, 40], plain[32 + 21, 137]) < 10
    cleaned, place = levels(clutter=(0, 31))
    assert place == [40, -8]
    assert [cleaned[32 - 8, 40], cleaned[32 + 21, 137]] == pytest.approx([39.7, 34.5], abs=0.1)


@pytest.mark.parametrize("options", KINDS)
@pytest.mark.parametrize("fault", [0, 1, np.nan, np.inf], ids=["silence", "constant", "nan", "inf"])
@pytest.mark.parametrize("port", [0, 1])
def test_a_fault_spoils_only_its_own_windows(make, options, fault, port):
    clean = pair(8100)
    right = run(make("cross_correlate", 1600, 8, **options), *clean)
    spoilt = [x.copy() for x in clean]
    spoilt[port][slice(3000, 5000) if np.isfinite(fault) else 4000] = fault
    outputs = run(make("cross_correlate", 1600, 8, **options), *spoilt)
    kept = [0, 4] if np.isfinite(fault) else [0, 1, 3, 4]
    for got, expected in zip(outputs, right, strict=True):
        assert got.values()[kept].tobytes() == expected.values()[kept].tobytes()
        assert np.isfinite(got.values()).all() == np.isfinite(fault)
        assert np.isnan(got.values()[2]).all() != np.isfinite(fault)
    if fault == 0:
        assert not outputs[4].values()[2].any()


def test_the_clutter_of_a_constant_reference_is_a_dc_offset(backend):
    b = band_noise(4020, 1) + 30
    found = reduced(backend, np.ones_like(b), b, lags=4, clutter=(0, 12), normalize=False)
    assert abs(found.map).max() < 1e-4 * 30 * 4000


@pytest.mark.parametrize("options", KINDS)
@pytest.mark.parametrize("gain", [1e-30, 1e30])
def test_the_gain_does_not_matter(backend, options, gain):
    a, b = pair(1700)
    options = options | {"window": 1600, "lags": 8}
    right = reduced(backend, a, b, **options).map
    for scaled in ((a * gain, b * gain), (a * gain, b / gain)):
        np.testing.assert_allclose(reduced(backend, *scaled, **options).map, right, atol=1e-5)


@pytest.mark.parametrize("options", KINDS)
def test_the_bits_do_not_depend_on_batches_or_threads(make, options):
    inputs = pair(300_000)
    ways = {}, {"batch_bytes": 3000, "threads": 1}, {"batch_bytes": 0, "transfer": "staged"}
    answers = [
        bits(run(make("cross_correlate", 80_000, 40, **options | way), *inputs)) for way in ways
    ]
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("cumulative", [False, True])
def test_a_reset_emits_the_tail_and_the_next_window_waits_for_its_lags(make, cumulative):
    a, b = pair(6000)
    block = make("cross_correlate", 1000, (-3, 6), tail="emit", cumulative=cumulative)
    with live(block) as rig:
        rig.push(a[:2500], b[:2500])
        block.reset()
        rig.outputs[0].wait_for(3)
        rig.push(a[2500:], b[2500:])
    runs = [(3, [1003, 2003, 2494]), (2503, [3503, 4503, 5503, 5994])]
    right = [
        row_of(a, b, first if cumulative else start, stop, range(-3, 7))
        for first, stops in runs
        for start, stop in zip([first, *stops], stops, strict=False)
    ]
    np.testing.assert_allclose(rig.outputs[4].values(), right, atol=1e-6)


def test_a_new_window_applies_at_the_next_boundary(make):
    (a, b), block = pair(3000), make("cross_correlate", 1000, (0, 6))
    with live(block) as rig:
        rig.push(a[:1500], b[:1500])
        block.set_window(400)
        rig.push(a[1500:], b[1500:])
    spans = (0, 1000), (1000, 2000), (2000, 2400), (2400, 2800)
    right = [row_of(a, b, *span, range(7)) for span in spans]
    np.testing.assert_allclose(rig.outputs[4].values(), right, atol=1e-6)


def test_with_doppler_rows_the_window_is_fixed():
    block = cureduce.cross_correlate(1600, 4, dopplers=1, backend="cpu")
    with pytest.raises(ValueError, match="window=800"):
        block.set_window(800)


def test_a_result_has_the_time_of_its_first_sample_of_a(make):
    a, b = pair(2100)
    block = make("cross_correlate", 1000, (-30, 50), sample_rate=1000)
    peak = run(block, tagged(a, [(0, "rx_time", time_tag(10, 0))], 8), b)[0]
    assert [(at, sum(time)) for at, time in peak.tags("rx_time")] == [(0, pytest.approx(10.03))]


def test_the_map_reaches_a_subscriber_and_last(make):
    (a, b), graph = pair(1006), Graph()
    heard, asked = (make("cross_correlate", 1000, (0, 6)) for _ in range(2))
    for block in (heard, asked):
        graph.attach(block, a, b, ports=1)
    store = graph.subscribe(heard)
    assert np.isnan(asked.last("map")).all()
    graph.run()
    right = row_of(a, b, 0, 1000, range(7))
    np.testing.assert_allclose(pmt.to_python(store.get_message(0))["map"], right, atol=1e-6)
    np.testing.assert_allclose(asked.last("map"), right, atol=1e-6)


def test_a_map_too_large_for_a_buffer_may_stay_unconnected(make):
    a, b = pair(2**21 + 5000, delay=777_777)
    (_, lag) = run(make("cross_correlate", 5000, 2**20, out="f64"), a, b, ports=2)
    assert lag.values().round().tolist() == [777_777]
    with pytest.raises(ValueError, match="map of 2097153 cells cannot be connected"):
        run(make("cross_correlate", 5000, 2**20), a[:9], b[:9])


@pytest.mark.parametrize(
    ("window", "lags", "options", "words"),
    [
        (100, None, {}, "lags must be set"),
        (100, -1, {}, "lags=-1 .* at least 0"),
        (100, (5, 4), {}, "lags=.*lower must come first"),
        (100, (1, 2, 3), {}, "lags=.*pair"),
        (100, (0.5, 2), {}, "lags.*whole"),
        (100, "ab", {}, "lags="),
        (100, 2**20 + 1, {}, "2097155 lags, and the limit is 2097153"),
        (100, 2**62, {}, "lags=.*2\\^24"),
        (100, (2**24, 2**24 + 1), {}, "lags=.*2\\^24 from zero"),
        (2**20, 2**20, {"dopplers": 4}, "dopplers=4 .* cells, and the limit is 2\\^24"),
        (100, 1, {"dopplers": -1}, "dopplers=-1"),
        (10_007, 1, {"dopplers": 2}, "window=10007 .* nearest window that does is 10008"),
        (7, 1, {"dopplers": 1}, "window=7 .* nearest window that does is 8"),
        (100, 1, {"segment": 7}, "segment=7 .* divide window=100"),
        (100, 1, {"segment": 0}, "segment=0"),
        (100, 1, {"segment": 25, "dopplers": 2}, "4 segments, which cannot tell 5 Doppler rows"),
        (2**24 + 8, 1, {"dopplers": 1}, "window=.*with dopplers it must be at most 2\\^24"),
        (2**24 + 1, 1, {"clutter": (0, 1)}, "window=.*with clutter it must be at most 2\\^24"),
        (100, 1, {"clutter": (0, 1024)}, "clutter=.*1025 lags, and the limit is 1024"),
        (100, 1, {"clutter": (3, 2)}, "clutter=.*lower must come first"),
        (100, 1, {"clutter": 5}, "clutter=5 .* pair"),
        (96, 1, {"dopplers": 1, "cumulative": True}, "cumulative=.*each window"),
        (96, 1, {"clutter": (0, 1), "tail": "emit"}, "tail=.*only a whole window"),
        (100, 1, {"dtype": "f64"}, "dtype=.* takes s16, f32, cu8, sc8, sc16, fc32"),
        (100, 1, {"hop": 2}, "hop=2 .* no such option"),
        (100, 1, {"vlen": 2}, "vlen=2 .* no such option"),
    ],
)
def test_refusals(window, lags, options, words):
    with pytest.raises(ValueError, match=words):
        cureduce.cross_correlate(window, lags, backend="cpu", **options)
