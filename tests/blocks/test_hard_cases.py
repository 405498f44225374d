# SPDX-License-Identifier: GPL-3.0-or-later
"""Cases that stock blocks or other libraries get wrong, each with its whole kind."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from gnuradio import blocks

from .harness import Graph, results, run, wait_until
from .samples import PART, RADIO_TYPES, noise, parts, widen


@pytest.mark.parametrize("window", [2**18 - 1, 2**18, 2**20, 2**20 + 1, 2**24 + 2])
@pytest.mark.parametrize("dtype", ["f32", "s8"])
def test_long_windows_of_ones_are_all_given(make, dtype, window):
    ones = np.ones(1 << 18, PART[dtype])
    graph = Graph()
    block = make("sum", window, dtype, batch_bytes=0 if window == 2**20 else 1 << 20)
    (output,) = graph.attach(block, graph.looped(ones, ones.itemsize, 3 * window))
    graph.run()
    assert output.values().tolist() == [window] * 3


def test_a_window_of_1e8_is_right_to_the_last_bit(make):
    tenth = np.float32(0.1)
    expected = {
        "sum": float(tenth) * 1e8,
        "mean": tenth,
        "stddev": 0,
        "power": float(tenth) ** 2,
    }
    graph = Graph()
    source = graph.looped(np.full(1 << 18, tenth), 4, 10**8)
    outputs = {
        name: graph.attach(make(name, 1e8, batch_bytes=1 << 21), source) for name in expected
    }
    graph.run()
    for name, value in expected.items():
        assert outputs[name][0].values().tolist() == [np.float32(value)], name


def test_a_window_beyond_32_bits_counts_every_sample(make):
    window = 2**32 + 5
    block = make("clip_count", window, "s8", low=0, high=1, batch_bytes=0)
    graph = Graph()
    (output,) = graph.attach(block, blocks.null_source(1))
    with graph:
        wait_until(lambda: len(output.values()) > 0, "the first window")
    assert output.values()[0] == window


@pytest.mark.parametrize("spacing", [1, 8, 1000, 70_001])
def test_a_small_term_survives_between_large_ones(make, spacing):
    data = np.zeros((6, 3, spacing), np.float32)
    data[:, :, 0] = list(permutations([1e8, 1, -1e8]))
    assert results(make("sum", 3 * spacing), data).tolist() == [1] * 6
    assert results(make("dot_product", 3 * spacing), data, np.ones_like(data)).tolist() == [1] * 6
    assert results(make("mean", 3 * spacing), data).tolist() == [np.float32(1 / 3 / spacing)] * 6


def test_a_long_carry_is_compensated(make):
    # Each later window is too small to change a plain double that holds the first.
    data = np.full(100_000, 2.0**-54)
    data[0] = 1
    total = results(make("sum", 1, "f64", cumulative=True), data)[-1]
    assert abs(Fraction(total) - 1 - Fraction(len(data) - 1, 2**54)) < 1e-12


@pytest.mark.parametrize("repeats", [1, 33, 50_000])
@pytest.mark.parametrize(
    ("dtype", "offset"), [("f32", 10_000), ("f32", 2**24 - 2), ("s16", 32_765), ("f64", 1e15)]
)
def test_deviation_ignores_a_large_offset(make, dtype, offset, repeats):
    data = np.tile(offset + np.arange(3), repeats).astype(PART[dtype])
    got = results(make("stddev", len(data), dtype, ddof=0, out="f32"), data)
    assert got.tolist() == [np.float32(0.8164966)]


@pytest.mark.parametrize("dtype", [*RADIO_TYPES, "f64", "fc64"])
def test_deviation_of_a_constant_is_zero(make, dtype):
    data = np.tile(noise(dtype, 1), 200_002)
    for window, cumulative in [(7, False), (100_001, False), (1001, True)]:
        got = results(make("stddev", window, dtype, out="f64", cumulative=cumulative), data)
        assert got.tolist() == [0] * (200_002 // window)


@pytest.mark.parametrize("window", [4, 5, 300_001])
@pytest.mark.parametrize(("a", "b"), [(32767, 32767), (-32768, -32768), (-32768, 32767)])
def test_integer_dot_products_saturate_and_never_wrap(make, a, b, window):
    inputs = np.full(window, a, np.int16), np.full(window, b, np.int16)
    for out in ("s64", "s32", "s16"):
        rails = np.iinfo(PART[out])
        expected = max(rails.min, min(a * b * window, rails.max))
        assert results(make("dot_product", window, "s16", out=out), *inputs).tolist() == [expected]


def test_products_beyond_64_bits_saturate_or_scale(make):
    data = np.full(4, 2**31 - 1, np.int32)
    assert results(make("dot_product", 4, "s32", out="s32"), data, data).tolist() == [2**31 - 1]
    scaled = results(make("dot_product", 4, "s32", out="s32", scale=40), data, data)
    assert scaled.tolist() == [round(Fraction(4 * (2**31 - 1) ** 2, 2**40))]


@pytest.mark.parametrize("dtype", ["u8", "s16", "s64", "f32", "f64", "sc16", "fc32"])
def test_exact_zeros_give_a_finite_relative_error(make, dtype):
    signal = np.repeat([0, 3, 0, 4], parts(dtype)).astype(PART[dtype])
    reference = np.repeat([0, 0, 5, 2], parts(dtype)).astype(PART[dtype])
    got = results(make("relative_error", 4, dtype), signal, reference)
    assert got.tolist() == pytest.approx([(0 + 1 + 1 + 0.5) / 4], rel=1e-6)


def test_evm_and_coherence_of_silence_are_zero(make):
    silence = np.zeros(16, np.float32)
    assert results(make("evm", 8, "fc32"), silence, silence).tolist() == [0]
    coherence = make("dot_product", 8, "fc32", normalize=True)
    assert results(coherence, silence, np.ones_like(silence)).tolist() == [0]


@pytest.mark.parametrize("dtype", ["sc16", "sc8", "cu8"])
def test_the_magnitude_of_the_most_negative_sample_does_not_wrap(make, dtype):
    corner = np.full(2, np.iinfo(PART[dtype]).min, PART[dtype])
    magnitude = abs(widen(corner, dtype)[0])
    data = np.full(200, 100, PART[dtype])
    data[130:132] = corner
    _, peak, _, place = run(make("min_max", 100, dtype, indices=True), data)
    assert (peak.values().tolist(), place.values().tolist()) == ([np.float32(magnitude)], [65])
    power = results(make("power", 100, dtype, out="f64"), np.tile(corner, 100))
    assert power.tolist() == pytest.approx([magnitude**2], rel=1e-12)


def test_a_peak_reports_its_position_across_tile_and_batch_edges(make):
    edges = [2**power + step for power in range(2, 16) for step in (-1, 0, 1)]
    places = [0, 40_000, 65_535, *edges]
    data = np.zeros((len(places), 65_536), np.float32)
    data[:, -1] = 1  # an equal that comes later
    data[range(len(places)), places] = 1
    assert run(make("min_max", 65_536, indices=True), data)[3].values().tolist() == places


def test_clipping_of_raw_rtl_sdr_bytes(make):
    data = np.array([0, 255, 1, 254, 127, 128, 255, 255], np.uint8)
    assert results(make("clip_count", 4, "cu8"), data).tolist() == [4]
    assert results(make("clip_count", 4, "cu8", low=-126.5, high=0.5), data).tolist() == [7]


def test_power_in_decibels_is_taken_after_the_scale(make):
    full_scale = np.full(8, -32768, np.int16)
    assert results(make("power", 8, "s16", db=True, scale=30), full_scale).tolist() == [0]
    assert results(make("power", 8, db=True), np.zeros(8, np.float32)).tolist() == [-np.inf]


@pytest.mark.parametrize("name", ["sum", "mean"])
def test_f64_is_right_until_the_sum_leaves_its_range(make, name):
    values = np.array([8.9e307, 8.9e307, 1.5e308, 1.5e308, -1.5e308, -1.5e308])
    inside = 8.9e307 * (2 if name == "sum" else 1)
    assert results(make(name, 2, "f64"), values).tolist() == [inside, np.inf, -np.inf]
