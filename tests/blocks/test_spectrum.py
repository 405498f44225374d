# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectrometer."""

import numpy as np
import pytest

from .harness import results, run
from .reference import NAMED_TAPERS, Kind, assert_spectra_close, spans, spectrum
from .samples import noise, widen
from .waveforms import tone


@pytest.mark.parametrize(
    ("fft_size", "window", "dtype"),
    [
        (16, 1, "fc32"), (16, 20_001, "cu8"), (17, 33, "sc8"), (100, 7, "sc16"), (127, 3, "cu8"),
        (256, 1025, "sc8"), (1000, 64, "fc32"), (1024, 255, "sc16"), (4096, 17, "cu8"),
        (65_536, 3, "fc32"), (2**20, 1, "sc8"),
    ],
)  # fmt: skip
def test_noise_matches_numpy(make, fft_size, window, dtype):
    kind = Kind("spectrum", dtype, frame=fft_size)
    length = 2 * window + window // 2
    inputs = kind.inputs(length)
    block = kind.make(make, window, out="f32", batch_bytes=1 << 20)
    outputs = run(block, *inputs, ports=1 if fft_size == 2**20 else 3)
    kind.check(outputs, inputs, spans(0, length, window))


@pytest.mark.parametrize("fft_size", [64, 75])
@pytest.mark.parametrize("taper", [*NAMED_TAPERS, "numbers"])
def test_a_centred_unit_tone_reads_0_db_under_every_taper(make, taper, fft_size):
    taper = (2 + np.cos(np.arange(fft_size) / 9)).tolist() if taper == "numbers" else taper
    cycles = [0, 5, -20]
    data = np.concatenate([tone(fft_size, 4, each) for each in cycles])
    for output in run(make("spectrum", fft_size, 4, taper=taper, db=True), data):
        for levels, each in zip(output.values(), cycles, strict=True):
            assert levels[fft_size // 2 + each] == pytest.approx(0, abs=1e-4)
            assert levels.max() < 0.1  # a flat top ripples


@pytest.mark.parametrize("taper", NAMED_TAPERS)
def test_named_tapers_are_gnu_radios(make, taper):
    raw = noise("fc32", 5 * 64)
    expected = spectrum(widen(raw, "fc32"), 64, taper)
    got = results(make("spectrum", 64, 5, taper=taper), raw)
    assert_spectra_close(got[0], expected[0], expected[1].max())


def test_scale_comes_before_decibels(make):
    full_scale = np.tile(np.int16([-32768, 0]), 32)
    block = make("spectrum", 32, 1, "sc16", scale=30, db=True)
    assert results(block, full_scale)[0, 16] == pytest.approx(0, abs=1e-4)


def test_accumulation_is_in_double(make):
    frame = noise("fc32", 16)
    mean, peak, _ = run(make("spectrum", 16, 100_000, out="f64"), np.tile(frame, 100_000))
    np.testing.assert_allclose(mean.values(), peak.values(), rtol=1e-11)


@pytest.mark.parametrize("ports", [0, 1, 2])
def test_last_gives_a_port_that_is_not_connected(make, ports):
    raw = noise("sc8", 12 * 32)
    block = make("spectrum", 32, 6, "sc8")
    run(block, raw, ports=ports)
    expected = spectrum(widen(raw, "sc8")[6 * 32 :], 32)
    for port in range(3):
        assert_spectra_close(block.last(port), expected[port], expected[1].max())


def test_an_unfinished_frame_is_dropped_even_from_an_emitted_tail(make):
    raw = noise("fc32", 7 * 32 + 9)
    block = make("spectrum", 32, 5, tail="emit", out="f64")
    outputs = run(block, raw)
    Kind("spectrum", "fc32", frame=32).check(outputs, [raw], [(0, 5), (5, 7)])
    assert outputs[0].tags("count") == [(1, 2)]
    assert block.stats()["dropped_items"] == 9


def test_a_nan_spoils_only_its_own_window(make):
    raw = noise("fc32", 9 * 32)
    raw[2 * (4 * 32 + 11)] = np.nan
    for output in run(make("spectrum", 32, 3), raw):
        assert np.isnan(output.values()).sum(1).tolist() == [0, 32, 0]
