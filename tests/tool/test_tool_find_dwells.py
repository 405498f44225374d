# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce find --dwells`."""

import numpy as np
import pytest
from tool_files import save

LENGTH = 500
SEARCH = ["find", "air.cf32", "--template", "code.cf32", "--json"]
CODE = np.random.default_rng(0).choice([-1, 1], LENGTH // 2).repeat(2)


def save_air(x):
    save("code.cf32", CODE.astype("c8"))
    save("air.cf32", x.astype("c8"))


def hiss(periods):
    return np.random.default_rng(1).normal(0, 0.5**0.5, 2 * periods * LENGTH).view(complex)


def test_dwells_find_what_one_period_cannot(tool, backend):
    signs = np.random.default_rng(2).choice([-1, 1], 90).repeat(LENGTH)
    save_air(hiss(90) + 0.1 * np.roll(np.tile(CODE, 90) * signs, 123))
    assert tool(*SEARCH).json["matches"] == []
    found = tool(*SEARCH, "--dwells", 40, "--backend", backend).json
    assert [each["start"] for each in found["matches"]] == [123, 123 + 40 * LENGTH]
    assert (found["dwells"], found["templates"][0]["window"]) == (40, LENGTH)
    fixed = tool(*SEARCH, "--dwells", 40, "--threshold", 0.008).json
    assert fixed["matches"] == found["matches"]


def test_the_window_is_the_period(tool):
    save_air(hiss(90) + 0.1 * np.resize(np.pad(CODE, (300, 100)), 90 * LENGTH))
    found = tool(*SEARCH, "--dwells", 40, "--window", 900).json["matches"]
    assert [each["start"] for each in found] == [300]


@pytest.mark.parametrize("dwells", [2, 30])
@pytest.mark.parametrize("kind", ["white", "real", "in band", "tone"])
def test_a_background_gives_no_match(tool, dwells, kind):
    x = hiss(600)
    x = np.convolve(x, np.ones(2), "same") if kind == "in band" else x
    save_air(x + (kind == "tone") * 3 * np.exp(0.1j * np.arange(len(x))))
    if kind == "real":
        save("air.cf32", x.real.astype("f4"))
    layout = ["--format", "rf32"] * (kind == "real")
    assert tool(*SEARCH, "--dwells", dwells, *layout).json["matches"] == []


def test_refusals(tool):
    save_air(hiss(10))
    assert "hold 9 dwells of 500" in tool(*SEARCH, "--dwells", 10).error
    save_air(hiss(300))
    wide = ["--sample-rate", "1M", "--span", "1M", "--window", 40_000, "--dwells", 2]
    assert "each template counts twice" in tool(*SEARCH, *wide).error
