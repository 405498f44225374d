# SPDX-License-Identifier: GPL-3.0-or-later
"""norm, distance, zero_crossings and histogram. tests/cpp/ holds their arithmetic to an oracle."""

from fractions import Fraction
from math import inf, isqrt, nan

import numpy as np
import pytest

from .harness import live, results, run, tagged
from .samples import PART, noise


def test_differences_of_64_bit_integers_do_not_wrap(make):
    a, b = np.array([2**63 - 1, -(2**63), 5]), np.array([-(2**63), 2**63 - 1, 2])

    def distance(**options):
        return run(make("distance", 3, "s64", out="s64", **options), a, b)[0].raw().tolist()

    assert distance(order=inf, scale=2) == [2**62]
    assert distance(order=1, scale=3, average=True) == [round(Fraction(2**65 + 1, 24))]
    assert distance(order=1) == [2**63 - 1]
    assert distance(squared=True, average=True, scale=63) == [2**63 - 1]
    assert distance(scale=2) == [(isqrt(2 * (2**64 - 1) ** 2 + 9) + 2) // 4]


def test_the_magnitude_of_the_least_integer(make):
    x = np.array([3, -(2**31), -2], np.int32)
    ports = run(make("min_max", 3, "s32", absolute=True, indices=True, out="u32"), x)
    assert [port.raw().tolist() for port in ports] == [[2], [2**31], [2], [1]]


@pytest.mark.parametrize(("rule", "count"), [("strict", 2), ("sign", 4), ("half", 4.5)])
def test_the_rules_of_crossing(make, rule, count):
    x = np.array([1, -1, 0, 1, 0, -1, 2, 0], np.int16)
    assert results(make("zero_crossings", 8, "s16", rule), x).tolist() == [count]


@pytest.mark.parametrize(
    ("window", "options"),
    [
        (1, {}),
        (5000, {"tail": "emit"}),
        (7, {"hop": 20}),
        (3000, {"hop": 7}),
        (2048, {"hop": 512, "partial": True}),
    ],
)
def test_a_pair_is_lost_at_a_reset_and_at_no_other_boundary(make, window, options):
    x, cut = noise("f32", 30_000), 12_345
    block = make("zero_crossings", window, reset_tag="rx_freq", **options)
    (got,) = run(block, tagged(x, [(cut, "rx_freq", 1.0)]))
    crossed = np.concatenate([[False], x[1:] * x[:-1] < 0])
    crossed[cut] = False
    sums = make("sum", window, reset_tag="rx_freq", **options)
    (expected,) = run(sums, tagged(crossed.astype(np.float32), [(cut, "rx_freq", 1.0)]))
    assert got.values().tolist() == expected.values().tolist()
    assert block.stats()["dropped_items"] == sums.stats()["dropped_items"]


def test_which_samples_of_vectors_are_neighbours(make):
    x = np.array([[1, -1], [1, -1], [1, 1]], np.float32)
    assert results(make("zero_crossings", 3, vlen=2), x).tolist() == [[0, 1]]
    assert results(make("zero_crossings", 3, vlen=2, per_bin=False), x).tolist() == [4]


def test_a_new_window_keeps_the_last_sample(make):
    block = make("zero_crossings", 4)
    with live(block) as rig:
        rig.push(np.array([1, -1, 1, -1], np.float32))
        block.set_window(2)
        rig.push(np.array([1, -1], np.float32))
    assert rig.outputs[0].values().tolist() == [3, 2]


@pytest.mark.parametrize("dtype", ["u8", "s8", "cu8", "sc8"])
def test_each_8_bit_code_has_its_own_bin(make, dtype):
    codes = np.repeat(np.arange(256), np.arange(256) + 1)
    raw = (codes - 128 * dtype.startswith("s")).astype(np.int8)
    (counts,) = results(make("histogram", len(raw) // (1 + ("c" in dtype)), dtype), raw)
    assert counts.tolist() == list(range(1, 257))


@pytest.mark.parametrize("bins", [2, 300, 8193, 65536])
def test_many_bins_match_numpy(make, bins):
    raw = noise("sc16", 300_000)
    (counts,) = results(make("histogram", 300_000, "sc16", bins), raw)
    assert (
        counts.tolist() == np.bincount((raw.astype(int) + 2**15) * bins >> 16, None, bins).tolist()
    )


def test_edges_ends_and_nan(make):
    x = np.array([-inf, -7, -1, -1e-30, -0.0, 0, 0.5, 1, inf, nan] + [nan] * 10, np.float32)
    counts, quantiles = run(make("histogram", 10, "f32", 4, quantiles=[0, 0.5, 1]), x)
    assert counts.values().tolist() == [[3, 1, 2, 3], [0, 0, 0, 0]]
    np.testing.assert_array_equal(quantiles.values(), [[-0.75, 0.25, 0.75], [nan] * 3])


def test_a_share_that_is_reached_exactly(make):
    block = make("histogram", 100, "u8", 100, 0, 100, [0.07, 0.29])
    run(block, np.arange(100, dtype=np.uint8), ports=0)
    assert block.last(1).tolist() == [6.5, 28.5]


def test_the_shares_0_and_1_give_the_bins_of_the_extremes(make):
    block = make("histogram", 40, bins=100, low=0, high=100, quantiles=[0, 1e-300, 1])
    assert run(block, np.arange(20, 60, dtype=np.float32))[1].values().tolist() == [
        [20.5, 20.5, 59.5]
    ]


def test_a_noise_floor_for_each_position(make):
    x = noise("f32", 3 * 1001 * 300).reshape(3, 1001, 300) + np.arange(300, dtype=np.float32) / 50
    block = make("histogram", 1001, "f32", 128, -4, 12, [0.5], vlen=300)
    counts, medians = (port.values() for port in run(block, x))
    assert (
        counts.reshape(3, 300, 128)[2, 77].tolist()
        == np.histogram(x[2, :, 77].clip(-4, 12), 128, (-4, 12))[0].tolist()
    )
    assert abs(medians - np.median(x, 1)).max() <= 1 / 16


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("norm", {"order": 3}, "order=3 .* 1, 2 or infinity"),
        ("norm", {"order": 1, "squared": True}, "order=2 alone"),
        ("norm", {"order": 1, "dtype": "sc8", "out": "s32"}, "cannot be exact"),
        ("distance", {"order": inf, "average": True}, "has no sum"),
        ("distance", {"dtype": "sc64", "out": "s64"}, "gives f32, f64"),
        ("zero_crossings", {"dtype": "fc32"}, "takes s8, s16, f32, f64"),
        ("zero_crossings", {"rule": "zcr"}, "strict, sign, half"),
        ("histogram", {"bins": 1}, "bins=1 .* 2 to 65536"),
        ("histogram", {"low": 1}, "low=1 .* below high, which is 1"),
        ("histogram", {"low": 3, "high": nan}, "high=.*nan .* above low"),
        ("histogram", {"low": -inf}, "low=-inf"),
        ("histogram", {"quantiles": [50]}, "quantiles=50 .* 0 to 1"),
        ("histogram", {"quantiles": []}, "1 to 128"),
        ("histogram", {"vlen": 2**18}, "512 MiB, and the limit is 256 MiB"),
        ("histogram", {"bins": 65536, "hop": 1}, "vlen . bins = 67108864 states"),
    ],
)
def test_refusals(make, name, options, words):
    with pytest.raises(ValueError, match=words):
        make(name, 1024, **options)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
@pytest.mark.parametrize(
    ("bins", "low", "high", "zero_bin"),
    [
        (10, -0.1, 0.1, 5),
        (6, -0.7, 0.7, 3),
        (1000, -0.33, 0.33, 500),
        (4, -0.1, 0.3, 1),
        (90, -0.7, 0.2, 70),
    ],
)
def test_zero_opens_its_bin_when_the_edges_are_rounded(make, dtype, bins, low, high, zero_bin):
    values = np.array([-1e-20, -0.0, 0, 1e-20], PART[dtype])
    (counts,) = results(make("histogram", 4, dtype, bins, low, high), values)
    assert counts.ravel()[zero_bin - 1 : zero_bin + 1].tolist() == [1, 3]
