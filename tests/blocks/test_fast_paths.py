# SPDX-License-Identifier: GPL-3.0-or-later
"""The shortcuts that kernels take give what the long way would, at their edges too."""

import numpy as np
import pytest
from gnuradio.cureduce import reduce
from numpy.lib.stride_tricks import sliding_window_view

from .harness import bits, run
from .samples import noise

FUSED_SIZES = [256, 512, 1024, 2048, 4096, 8192]


@pytest.mark.parametrize("window", [255, 256, 257, 4096, 5000])
@pytest.mark.parametrize("element", ["f4", "f8", "i1", "i4", "u4", "c8"])
def test_the_first_of_equal_extremes_is_found(backend, element, window):
    random = np.random.default_rng(window)
    x = np.full((60, window), 5, element)
    for row in x[1:]:
        row[random.choice(window, 6)] = [1, 9] * 3
    got = reduce("min_max", x.ravel(), window=window, indices=True, backend=backend)
    assert np.array_equal(got.min_index, abs(x).argmin(axis=1))
    assert np.array_equal(got.max_index, abs(x).argmax(axis=1))


@pytest.mark.parametrize("odd_one", [np.nan, np.inf, -np.inf, -0.0])
@pytest.mark.parametrize("rest", [0.0, np.inf, -np.inf])
def test_extremes_that_are_no_plain_numbers(backend, odd_one, rest):
    x = np.full((300, 300), rest, np.float32)
    x[np.arange(300), np.arange(300)] = x[:, -1] = odd_one
    got = reduce("min_max", x.ravel(), window=300, indices=True, backend=backend)
    assert np.array_equal(got.min_index, x.argmin(axis=1))
    assert np.array_equal(got.max_index, x.argmax(axis=1))
    assert np.array_equal(got.min, x.min(axis=1), equal_nan=True)


@pytest.mark.parametrize("window", [2, 7, 256, 300, 511, 512, 2000])
@pytest.mark.parametrize("dtype", ["f32", "fc32"])
def test_a_moving_deviation_is_right_beside_outliers_and_offsets(make, dtype, window):
    raw = noise(dtype, 20_000) + np.float32(1e4)
    x = raw.view(np.complex64) if dtype == "fc32" else raw
    x[[255, 1023, 3000, 5119]] = [1e9, -1e30, 3e4, np.nan]
    x[8000:11_000] = 0.1
    options = {"dtype": dtype, "hop": 1}
    mean, deviation = outputs = run(make("mean_stddev", window, **options), raw)
    rows = sliding_window_view(x.astype(np.result_type(x, float)), window)
    right = np.concatenate(
        [(each - each[:, :1]).std(axis=1, ddof=1) for each in np.array_split(rows, 20)]
    )
    np.testing.assert_allclose(deviation.values(), right, rtol=2**-24 + 1e-12)
    assert bits([mean]) == bits(run(make("mean", window, **options), raw))
    assert bits(outputs) == bits(run(make("mean_stddev", window, batch_bytes=0, **options), raw))
    assert bits([deviation]) == bits(run(make("stddev", window, **options), raw))


@pytest.mark.parametrize(("bins", "window"), [(1024, 4095), (1024, 4096), (1025, 5000), (2, 11)])
def test_counts_on_both_sides_of_the_spare_counters(backend, bins, window):
    x = np.random.default_rng(0).integers(0, bins, (3, window)).astype(np.float32)
    x[:, ::5] = np.nan
    got = reduce(
        "histogram", x.ravel(), window=window, bins=bins, low=0, high=bins, backend=backend
    )
    right = [np.bincount(row[~np.isnan(row)].astype(int), minlength=bins) for row in x]
    assert np.array_equal(got, right)


@pytest.mark.parametrize("window", [2, 8, 9, 16, 17, 33, 200])
@pytest.mark.parametrize("size", [128, *FUSED_SIZES, 16384])
def test_powers_stay_within_a_millionth_of_their_frames(backend, size, window):
    """Some frames' powers are far beyond single precision's range, either way."""
    gains = np.ones((4, window), np.float32)
    gains[1], gains[2, -1], gains[3, ::3] = 1e-25, 1e25, 0
    frames = noise("fc32", gains.size * size).view(np.complex64).reshape(-1, size)
    x = (frames * gains.reshape(-1, 1)).ravel()
    options = {"fft_size": size, "out": "f64", "backend": backend}
    each = reduce("spectrum", x, window=1, **options).mean.reshape(4, window, size)
    taper = np.hanning(size) / np.hanning(size).sum()
    right = abs(np.fft.fftshift(np.fft.fft(x.reshape(each.shape) * taper), -1)) ** 2
    assert (abs(each - right) <= 1e-4 * right.mean(axis=-1, keepdims=True)).all()

    for kurtosis in (False, True):
        got = reduce("spectrum", x, window=window, kurtosis=kurtosis, **options)
        np.testing.assert_allclose(got.mean, each.mean(axis=1), rtol=8e-7)
        np.testing.assert_allclose(got.max, each.max(axis=1), rtol=1e-12)
        np.testing.assert_allclose(got.min, each.min(axis=1), rtol=1e-12)
    assert_kurtosis_of(each, got.kurtosis)


def assert_kurtosis_of(powers, got):
    """It may be as far out as if each power were out by a millionth."""
    window = powers.shape[1]
    right = powers.var(axis=1) / powers.mean(axis=1) ** 2 * (window + 1) / (window - 1)
    assert (abs(got - right) <= 1e-6 * (right + np.sqrt(right)) + 1e-13).all()


@pytest.mark.parametrize("window", [5, 200])
def test_a_steady_signal_keeps_the_digits_of_its_small_kurtosis(backend, window):
    ripple = np.random.default_rng(0).normal(1, 1e-4, (window, 1))
    x = (noise("fc32", 256).view(np.complex64).ravel() * ripple).astype(np.complex64).ravel()
    options = {"fft_size": 256, "out": "f64", "backend": backend}
    each = reduce("spectrum", x, window=1, **options).mean.reshape(1, window, 256)
    assert_kurtosis_of(
        each, reduce("spectrum", x, window=window, kurtosis=True, **options).kurtosis
    )


@pytest.mark.parametrize("window", [1, 3, 300])
@pytest.mark.parametrize("dtype", ["f32", "fc32"])
def test_single_precision_decibels_are_within_2e_5(backend, dtype, window):
    gains = np.repeat([*np.logspace(-30, 30, 13), 0, np.nan], window).astype(np.float32)
    x = (noise(dtype, gains.size * 256).reshape(gains.size, -1) * gains[:, None]).ravel()
    options = {"dtype": dtype, "fft_size": 256, "window": window, "db": True, "backend": backend}
    for got, right in zip(
        reduce("spectrum", x, **options), reduce("spectrum", x, out="f64", **options), strict=True
    ):
        np.testing.assert_allclose(got, right, rtol=2**-24, atol=3e-6)
        assert (got[-2] == -np.inf).all()
        assert np.isnan(got[-1]).all()
