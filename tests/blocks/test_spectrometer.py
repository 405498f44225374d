# SPDX-License-Identifier: GPL-3.0-or-later
"""spectrum's overlap, filter bank, density and kurtosis."""

import numpy as np
import pytest
from scipy import signal

from .harness import bits, live, results, run, tagged, time_tag
from .samples import COMPLEX, RADIO_TYPES, noise, widen
from .waveforms import filter_bank_weights, in_our_order, tone


@pytest.mark.parametrize("dtype", RADIO_TYPES)
@pytest.mark.parametrize(
    ("size", "overlap", "taps", "scaling"),
    [(64, 0.5, 1, "spectrum"), (75, 0.3, 1, "density"), (50, 0.25, 4, "density")],
)
def test_it_matches_scipys_welch(make, dtype, size, overlap, taps, scaling):
    frames, rate, step = 300, 2.4e6, size - round(overlap * size)
    raw = noise(dtype, (frames - 1) * step + taps * size)
    options = {"overlap": overlap, "taps_per_bin": taps, "scaling": scaling, "sample_rate": rate}
    (got,) = results(make("spectrum", size, frames, dtype, **options), raw)
    # A filter bank's bins are every taps-th bin of one long transform.
    _, expected = signal.welch(
        widen(raw, dtype),
        rate,
        filter_bank_weights(size, taps),
        noverlap=taps * size - step,
        detrend=False,
        return_onesided=dtype not in COMPLEX,
        scaling=scaling,
    )
    np.testing.assert_allclose(got, in_our_order(expected[::taps], size, dtype), rtol=2e-5)


@pytest.mark.parametrize("taps", range(1, 17))
def test_a_centred_tone_reads_0_db_at_any_taps_per_bin(make, taps):
    (levels,) = results(
        make("spectrum", 64, 3, taps_per_bin=taps, db=True), tone(64, taps + 2, -11)
    )
    assert levels[32 - 11] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(("taps", "leak"), [(1, -32.3), (4, -83.3)])
def test_leakage_from_two_and_a_half_bins_away(make, taps, leak):
    block = make("spectrum", 1024, 4, taps_per_bin=taps, db=True)
    (levels,) = results(block, tone(1024, taps + 3, 102.5))
    assert levels[512 + 100] == pytest.approx(leak, abs=0.05)


def test_numbers_given_as_the_taper_get_no_sinc(make):
    raw = noise("fc32", 40 * 32)
    by_name = results(make("spectrum", 32, 7, taps_per_bin=3), raw)
    by_numbers = results(
        make("spectrum", 32, 7, taps_per_bin=3, taper=filter_bank_weights(32, 3)), raw
    )
    np.testing.assert_allclose(by_numbers, by_name, rtol=1e-5)


def test_a_real_tone_reads_half_its_amplitude_squared(make):
    (levels,) = results(make("spectrum", 64, 2, "f32", taper="rect"), 3 + 2 * tone(64, 2, 9).real)
    assert levels == pytest.approx([9] + [0] * 8 + [2] + [0] * 22, abs=1e-5)


def test_kurtosis_tells_noise_from_carriers_and_pulses(make):
    size, frames = 64, 4000
    on = np.repeat(np.arange(frames) % 20 == 0, size)
    x = noise("fc32", size * frames).view(np.complex64)
    x = x + 30 * tone(size, frames, 10) + 3 * on * tone(size, frames, -20)
    block = make("spectrum", size, frames, kurtosis=True, db=True, scale=3)
    (kurtosis,) = run(block, x.astype(np.complex64))[3].values()
    assert kurtosis[32 + 10] == pytest.approx(0, abs=0.01)
    assert kurtosis[32 - 20] > 10
    assert kurtosis[16:38] == pytest.approx(1, abs=0.15)
    assert block.last(3).tolist() == kurtosis.tolist()


def test_kurtosis_of_silence_and_of_a_lone_frame(make):
    block = make("spectrum", 16, 4, kurtosis=True, tail="emit")
    silence, lone = run(block, np.zeros(5 * 16, np.complex64))[3].values()
    assert (silence == 0).all() and np.isnan(lone).all()
    with pytest.raises(ValueError, match=r"window=1 .* at least 2 frames"):
        block.set_window(1)


@pytest.mark.parametrize("name", ["spectrum", "cross_spectrum"])
def test_noise_bandwidth(make, name):
    assert make(name, 4096, 1, taper="rect").noise_bandwidth() == pytest.approx(1)
    assert make(name, 4096, 1).noise_bandwidth() == pytest.approx(1.5, abs=1e-3)
    weights = filter_bank_weights(100, 4)
    expected = 100 * (weights**2).sum() / weights.sum() ** 2
    assert make(name, 100, 1, taps_per_bin=4).noise_bandwidth() == pytest.approx(expected)
    with pytest.raises(ValueError, match="power has no FFT"):
        make("power", 8).noise_bandwidth()


def test_batches_on_several_threads_give_the_same_bits(make):
    raw = noise("sc8", 3_000_000)
    runs = [
        bits(
            run(
                make("spectrum", 256, 3000, "sc8", overlap=0.25, taps_per_bin=8, batch_bytes=size),
                raw,
            )
        )
        for size in (1 << 14, 1 << 18, 1 << 18, 0)
    ]
    assert all(each == runs[0] for each in runs) and len(runs[0][0]) == 5 * 256 * 4


def test_a_reset_empties_the_filter_bank(make):
    options = {"overlap": 0.5, "taps_per_bin": 2, "tail": "emit"}
    before, after = 1000 * noise("fc32", 64 + 16 * 6 + 5), noise("fc32", 64 + 16 * 4, seed=1)
    block = make("spectrum", 32, 5, reset_tag="rx_freq", **options)
    source = tagged(np.concatenate([before, after]), [(len(before) // 2, "rx_freq", 1e9)], 8)
    got = run(block, source)[0]
    apart = [results(make("spectrum", 32, 5, **options), each) for each in (before, after)]
    assert got.values().tolist() == np.concatenate(apart).tolist()
    assert (got.tags("count"), got.tags("rx_freq")) == ([(1, 2)], [(2, 1e9)])
    assert block.stats()["dropped_items"] == 5


def test_a_results_time_is_that_of_its_first_sample(make):
    tags = [(0, "rx_rate", 1000.0), (0, "rx_time", time_tag(7, 0.25)), (127, "early", 1)]
    tags += [(128, "late", 2), (200, "rx_time", time_tag(7, 0.45))]
    block = make("spectrum", 32, 3, overlap=0.5, taps_per_bin=3)
    got = run(block, tagged(noise("fc32", 80 + 48 * 4), tags, 8))[0]
    assert got.tags("rx_time") == [(0, (7, 0.25)), (2, (7, pytest.approx(0.25 + 0.096)))]
    assert got.tags("rx_rate") == [(0, 1000 / 48)]
    assert (got.tags("early"), got.tags("late")) == ([(0, 1)], [(1, 2)])


def test_a_new_window_goes_on_from_the_same_frames(make):
    raw, options = noise("fc32", 48 + 16 * 9), {"overlap": 0.5, "taps_per_bin": 2, "out": "f64"}
    each = results(make("spectrum", 32, 1, **options), raw)
    block = make("spectrum", 32, 3, **options)
    with live(block) as rig:
        rig.push(raw[: 2 * (48 + 16 * 2)])
        block.set_window(6)
        rig.push(raw[2 * (48 + 16 * 2) :])
    np.testing.assert_allclose(rig.outputs[0].values(), [each[:3].mean(0), each[3:].mean(0)], 1e-12)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"overlap": 1}, "overlap=1 .* below 1"),
        ({"overlap": 0.99}, "overlap=0.99 .* one sample apart"),
        ({"overlap": 50}, "overlap=50 .* from 0 to 1"),
        ({"taps_per_bin": 17}, "taps_per_bin=17 .* 1 to 16"),
        ({"taps_per_bin": 2, "taper": [1] * 16}, r"taper=.16 values. .* taps_per_bin = 32"),
        ({"scaling": "density"}, "needs sample_rate"),
        ({"scaling": "psd"}, "spectrum, density"),
        ({"hop": 2}, "hop=2 .* no such option"),
    ],
)
@pytest.mark.parametrize("name", ["spectrum", "cross_spectrum"])
def test_refusals(make, name, options, words):
    with pytest.raises(ValueError, match=words):
        make(name, 16, 4, **options)
