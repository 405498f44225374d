# SPDX-License-Identifier: GPL-3.0-or-later
"""An element that a block lacks is converted where that keeps its accuracy, and else refused."""

import numpy as np
import pytest
from array_support import assert_same_bits, reduce, signals


def test_flags_are_counted():
    assert reduce("sum", np.arange(1000) % 3 == 0) == 334


def test_halves_are_added_as_singles():
    total = reduce("sum", np.ones(70_001, np.float16))
    assert (total, total.dtype) == (70_001, np.float32)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("spectrum", {"fft_size": 64}),
        ("cross_spectrum", {"fft_size": 64, "inputs": 1}),
        ("correlate", {"templates": [1, 2, 3]}),
    ],
)
def test_doubles_pass_through_a_single_precision_fft(name, options):
    (x,) = signals(1, (1000,))
    assert_same_bits(reduce(name, x.astype(complex), **options), reduce(name, x, **options))


@pytest.mark.parametrize(
    "element", ["int8", "uint8", "uint16", "int32", "uint32", "int64", "uint64"]
)
@pytest.mark.parametrize(
    ("name", "options", "right"),
    [
        ("sum", {}, 5050),
        ("mean", {}, 50),
        ("power", {}, 3350),
        ("stddev", {}, np.arange(101).std(ddof=1)),
        ("spectrum", {"fft_size": 101, "taper": "rect"}, 2500),
    ],
)
def test_every_integer_is_taken(name, options, right, element):
    got = reduce(name, np.arange(101).astype(element), **options)
    assert (got.mean.max() if name == "spectrum" else got) == pytest.approx(right, 1e-6)


def test_an_integer_that_would_be_rounded_is_refused():
    x = np.full(16, 1 << 24)
    assert reduce("spectrum", x, fft_size=16, taper="rect").mean.max() == 2.0**48
    with pytest.raises(ValueError, match=r"int64 that holds 16777217 .* cast it to a float"):
        reduce("spectrum", x + 1, fft_size=16)


@pytest.mark.parametrize("scale", [1e60, 1e-60])
def test_doubles_beyond_single_precision_are_refused(scale):
    with pytest.raises(ValueError, match=r"float64 whose greatest magnitude is 1e.60"):
        reduce("spectrum", np.full(16, scale), fft_size=16)


def test_one_tiny_double_among_others_is_no_harm():
    x = np.ones(16)
    assert_same_bits(
        reduce("spectrum", np.append(x[1:], 1e-60), fft_size=16),
        reduce("spectrum", np.append(x[1:], 0), fft_size=16),
    )


@pytest.mark.parametrize(
    ("name", "element", "words"),
    [
        ("covariance", "complex128", "complex128 is not allowed.* cast it to complex64"),
        ("sum", "longdouble", "float128 is not allowed.* cast it to float64"),
        ("sum", "object", "object is not allowed"),
    ],
)
def test_a_refusal_names_the_arrays_type_and_the_cast(name, element, words):
    with pytest.raises(ValueError, match=words):
        reduce(name, np.ones(8, element))
