# SPDX-License-Identifier: GPL-3.0-or-later
"""What detect finds in signals of many kinds, and what it leaves alone."""

from functools import cache

import numpy as np
import pytest
from gnuradio.cureduce import reduce

from .scenes import Box, assert_found, boxes_of, bursts, noise_with

LENGTH = 1 << 21
N = np.arange(LENGTH)
BURST = Box(900_000, 100_000, 0.075, 0.125, 10)


@pytest.fixture
def find(backend):
    def boxes_in(x, **options):
        options = {"fft_size": 1024, "window": 4, "backend": backend} | options
        return boxes_of(reduce("detect", x, **options))

    return boxes_in


def with_waveform(waveform, offset, frequency, power):
    x = noise_with(LENGTH)
    turning = np.exp(2j * np.pi * frequency * N[: len(waveform)])
    x[offset : offset + len(waveform)] += waveform * turning * power**0.5
    return x


@cache
def scene(**options):
    return bursts.scene(5, **{"pieces": 6, "bursts": 40} | options)


@pytest.mark.parametrize(
    ("options", "least"),
    [({"drift_db": 6}, 95), ({"snrs": (3, 6, 10)}, 95), ({"pieces": 4, "bursts": 125}, 90)],
    ids=["drifting", "weak", "crowded"],
)
def test_a_scene(find, options, least):
    x, truth = scene(**options)
    found = find(bursts.rounded(x, np.int8), dtype="sc8") if "snrs" in options else find(x)
    result = bursts.score(found, truth)
    assert result["right_percent"] >= least
    assert result["false"] <= 1
    assert result["snr_error_db"] < 1


def test_the_score_counts_what_is_wrong():
    other = BURST._replace(offset=0)
    halves = [BURST._replace(samples=50_000, offset=at) for at in (900_000, 950_000)]
    result = bursts.score([*halves, other._replace(snr_db=12), Box(0, 9, 0.4, 0.5)], [BURST, other])
    assert result == {"right_percent": 50, "false": 1, "snr_error_db": 2}


@pytest.mark.parametrize("snr_db", [3, 20, 45])
@pytest.mark.parametrize("band", [(0.1, 0.11), (-0.025, 0.025), (-0.42, 0.42)])
def test_one_box_at_any_strength_and_width(find, snr_db, band):
    burst = Box(700_000, 200_000, *band, snr_db)
    assert_found(find(noise_with(LENGTH, burst) + np.float32(3)), burst)


@pytest.mark.parametrize("snr_db", [15, 45])
@pytest.mark.parametrize("kind", ["unfiltered psk", "fsk", "slow chirps", "tone", "pulse"])
def test_one_box_for_any_waveform(find, kind, snr_db):
    symbols = np.random.default_rng(1).integers(0, 4, 4000)
    waveform, width = {
        "unfiltered psk": (np.repeat(1j**symbols, 32), 1 / 32),
        "fsk": (np.exp(1j * np.pi / 50 * np.cumsum(np.repeat(symbols % 2 * 2 - 1, 50))), 0.04),
        "slow chirps": (np.exp(0.12j * np.pi * np.cumsum(N[:500_000] % 65536 / 65536 - 0.5)), 0.02),
        "tone": (np.ones(100_000), 0.005),
        "pulse": (np.ones(300), 1),
    }[kind]
    (box,) = find(with_waveform(waveform, 500_000, 0.2003, width * 10 ** (snr_db / 10)))
    assert box.offset == pytest.approx(500_000, abs=4096)
    assert box.samples == pytest.approx(len(waveform), abs=8192)
    assert box.low < 0.2003 < box.high


def test_hold_bridges_on_off_keying(find):
    x = with_waveform(np.repeat([1, 0, 1, 0, 0, 1], 20_000), 500_000, 0.1, 0.2)
    assert [len(find(x, hold=hold)) for hold in (0, 25_000, 45_000)] == [3, 2, 1]


def test_a_weak_burst_beside_a_strong_one(find):
    pair = BURST._replace(snr_db=45), BURST._replace(low=0.15, high=0.19, snr_db=5)
    assert_found(find(noise_with(LENGTH, *pair)), *pair)


@pytest.mark.parametrize("length", [20_000, 300_000, LENGTH + 300_000])
def test_bursts_at_both_ends_of_any_stream(find, length):
    count = min(length // 3, 30_000)
    ends = Box(0, count, 0.1, 0.2, 20), Box(length - count, count, -0.3, -0.2, 20)
    assert_found(find(noise_with(length, *ends), fft_size=256, window=2), *ends)


def test_a_carrier_is_one_box_and_a_dc_offset_is_none(find):
    (box,) = find(with_waveform(np.ones(LENGTH), 0, 0.2003, 0.02) + np.float32(100), history=128)
    assert (box.offset, box.samples) == (0, pytest.approx(LENGTH, abs=2048))
    assert box.low < 0.2003 < box.high < box.low + 0.01


@pytest.mark.parametrize(("gain", "full_scale"), [(1e-12, None), (1e12, None), (100, 32768)])
def test_power_is_in_the_units_of_the_power_block(backend, gain, full_scale):
    x = noise_with(LENGTH, BURST) * np.float32(gain)
    found = reduce("detect", x, fft_size=1024, window=4, full_scale=full_scale, backend=backend)
    assert_found(boxes_of(found), BURST)
    assert found.power / (gain / (full_scale or 1)) ** 2 == pytest.approx([0.5], rel=0.1)


def test_real_samples(backend):
    x = noise_with(LENGTH, BURST).real.copy()
    found = reduce("detect", x, fft_size=1024, window=4, backend=backend)
    assert_found(boxes_of(found), BURST._replace(snr_db=7))
    assert found.power == pytest.approx([0.25], rel=0.1)


def test_min_snr_db_drops_weak_boxes(find):
    strong = BURST._replace(offset=100_000, snr_db=20)
    assert_found(find(noise_with(LENGTH, BURST, strong), min_snr_db=15), strong)


# A strip has 1 to 32 rows, and a GPU has its own FFT for powers of two from 256 to 8,192.
@pytest.mark.parametrize(
    ("fft_size", "window", "history"),
    [(64, 1, 1024), (100, 3, 1000), (1023, 2, 64), (256, 200, 32), (16384, 2, 256), (1024, 4, 16)],
)
def test_any_resolution_finds_a_burst_and_no_noise(find, fft_size, window, history):
    row = fft_size // 2 * window
    burst = Box(LENGTH // 2, row * max(history // 8, 6), 0.125, 0.375, 15)
    found = find(noise_with(LENGTH, burst), fft_size=fft_size, window=window, history=history)
    assert_found(found, burst)


@pytest.mark.parametrize("filler", [0, np.nan, np.inf])
@pytest.mark.parametrize("gap", [(0, 700_000), (300_123, 300_124), (100_123, 700_000)])
def test_a_gap_gives_no_box_and_the_floor_recovers(find, filler, gap):
    x = noise_with(LENGTH, late := BURST._replace(offset=1_800_000))
    x[slice(*gap)] = filler
    assert_found(find(x, history=256), late)


@pytest.mark.parametrize("level", [0, 1])
def test_a_constant_gives_no_box(find, level):
    assert find(np.full(LENGTH, level, np.complex64)) == []


def test_clipping_and_a_step_in_gain_give_no_flood(find):
    x = noise_with(2 * LENGTH, BURST._replace(snr_db=50), late := BURST._replace(offset=3_900_000))
    x = np.clip(x.view("f4"), -20, 20).view("c8")
    x[LENGTH:] *= 10
    found = find(x, history=256)
    assert len(found) <= 8
    assert any(box.shared(BURST) > 0.9 * BURST.shared(BURST) for box in found)
    assert_found([box for box in found if box.offset > LENGTH + 2 * 256 * 2048], late)


def test_boxes_that_a_flood_forces_out_are_counted(find):
    rows, size = 1024, 4096
    x = noise_with(rows * size).reshape(-1, 16, size)
    tones = np.exp(2j * np.pi * np.outer(np.arange(9, size, 48) / size, np.arange(2 * size)))
    x[:, 7:9] += (tones.sum(0) / 6 * np.hanning(2 * size)).reshape(2, size).astype("c8")
    with pytest.warns(RuntimeWarning, match=r"left out \d+ weak boxes") as said:
        found = find(x.ravel(), fft_size=size, window=2)
    left_out = int(str(said[0].message).split()[3])
    assert len(found) == 4096
    assert len(found) + left_out == pytest.approx(rows // 16 * len(tones), rel=0.05)
