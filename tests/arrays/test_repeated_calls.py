# SPDX-License-Identifier: GPL-3.0-or-later
"""Plans are kept by their options' content, and only a few of them."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from array_support import assert_same_bits, package, reduce, signals


@pytest.fixture
def plans(monkeypatch):
    """A weak reference to each plan that is made from now on."""
    made, make = [], package._arrays.reduction

    def make_and_note(*arguments):
        plan = make(*arguments)
        made.append(weakref.ref(plan))
        return plan

    monkeypatch.setattr(package._arrays, "reduction", make_and_note)
    return made


@pytest.mark.parametrize("length", [256, 257])  # a light option and a heavy one
@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_equal_content_is_one_plan_and_other_content_another(plans, form, length):
    x = np.random.default_rng(length).random(1000, np.float32)
    first, second = x[100 : 100 + length].tolist(), x[300 : 300 + length].tolist()
    window = 700 + [list, tuple, np.array].index(form)
    found = [
        reduce("correlate", x, templates=form(each), window=window).index.item()
        for each in (first, first, second, first)
    ]
    assert (found, len(plans)) == ([100, 100, 300, 100], 2)


def test_the_last_number_of_a_long_option_counts():
    x, taps = np.ones(5000), np.ones(5000)
    assert reduce("dot_product", x, taps=taps) == 5000
    taps[-1] = 2
    assert reduce("dot_product", x, taps=taps) == 5001


def test_equal_values_of_other_types_are_checked_anew():
    reduce("sum", np.ones(4), window=1)
    with pytest.raises(ValueError, match="whole number"):
        reduce("sum", np.ones(4), window=True)


@pytest.mark.parametrize(("length", "most"), [(8, 36), (2000, 8)])
def test_only_a_few_are_kept(plans, length, most):
    x = np.ones(3000, np.float32)
    for n in range(60):
        reduce("correlate", x, templates=np.full(length, n + 1.0))
    gc.collect()
    assert len(plans) == 60
    assert sum(plan() is not None for plan in plans) <= most


def test_threads_may_share_a_plan(backend):
    arrays = signals(16, (50_000,))

    def spectrum(x):
        return reduce("spectrum", x, fft_size=100, overlap=0.5, backend=backend)

    with ThreadPoolExecutor(4) as pool:
        for x, got in zip(arrays, list(pool.map(spectrum, arrays)), strict=True):
            assert_same_bits(got, spectrum(x))
