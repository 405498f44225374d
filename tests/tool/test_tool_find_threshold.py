# SPDX-License-Identifier: GPL-3.0-or-later
"""The default threshold of `cureduce find`, on backgrounds that are not white."""

import os
import threading

import numpy as np
import pytest
from gnuradio.cureduce.tool.matches import END, MATCH
from gnuradio.cureduce.tool.threshold import BackgroundThreshold
from tool_files import save


def hiss(count, seed=0):
    return np.random.default_rng(seed).standard_normal(2 * count).view(complex)


def narrow(values):
    return np.convolve(values, np.hanning(24), "same") / 3


KEYED = np.repeat(np.random.default_rng(0).integers(0, 2, 40), 16).astype(complex)
NARROW = narrow(hiss(640, 1))
# The template, and what is on the air without it.
SCENES = {
    "a DC offset": (KEYED, 0.2 + 0.02 * hiss(200_000)),
    "a tone in the band": (NARROW, 0.3 * np.exp(0.05j * np.arange(200_000)) + 0.01 * hiss(200_000)),
    "traffic in the band": (NARROW, 0.3 * narrow(hiss(200_000))),
    "traffic that starts late": (
        NARROW,
        0.3 * narrow(hiss(200_000)) * (np.arange(200_000) > 100_000) + 0.05 * hiss(200_000, 2),
    ),
    "white noise": (NARROW, 0.3 * hiss(200_000)),
}


def search(tool, template, air, *options):
    names = save("air.cf32", air.astype("c8")), save("t.cf32", template.astype("c8"))
    return tool("find", names[0], "--template", names[1], "--json", *options).json


def starts(found):
    return [match["start"] for match in found["matches"]]


def planted(template, background, places):
    air = background.copy()
    for place in places:
        air[place : place + len(template)] += template
    return air


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("places", [[], [9000], [0, 150_000, 199_360]])
def test_the_background_is_not_listed(tool, scene, places):
    template, background = SCENES[scene]
    found = starts(search(tool, template, planted(template, background, places)))
    assert set(places) <= set(found)
    # A match's own sidelobe may pass, as it may in white noise.
    assert all(any(abs(start - place) < len(template) for place in places) for start in found)
    assert len(found) <= len(places) + 1


@pytest.mark.parametrize("template", [KEYED, NARROW], ids=["keyed", "narrow"])
@pytest.mark.parametrize("period", [640, 700, 1500])
def test_a_recording_that_is_all_matches_keeps_them(tool, template, period):
    places = list(range(0, 99_000, period))
    found = starts(search(tool, template, planted(template, 0.1 * hiss(100_000), places)))
    assert set(places) <= set(found)


def test_it_is_never_below_what_white_noise_needs(tool):
    for template, background in SCENES.values():
        (facts,) = search(tool, template, background)["templates"]
        assert facts["highest_threshold"] >= facts["threshold"] >= 1 - 1e-10 ** (1 / 639) - 1e-12


def test_a_given_threshold_ignores_the_background(tool):
    found = search(tool, *SCENES["a DC offset"], "--threshold", 0.1)
    assert len(found["matches"]) > 100
    assert found["templates"][0]["threshold"] == found["templates"][0]["highest_threshold"] == 0.1


def test_a_pipe_gives_what_a_file_does(tool):
    template, background = SCENES["traffic that starts late"]
    air = planted(template, background, [9000, 150_000])
    expected = search(tool, template, air)
    os.mkfifo("pipe.cf32")
    writer = threading.Thread(target=save, args=("pipe.cf32", air.astype("c8")))
    writer.start()
    found = tool("find", "pipe.cf32", "--template", "t.cf32", "--json").json
    writer.join()
    assert starts(found) == starts(expected) != []
    assert found["templates"][0] == pytest.approx(expected["templates"][0])


def test_how_peaks_arrive_changes_nothing_and_few_are_kept():
    rng = np.random.default_rng(3)
    peaks = np.zeros((5000, 1), MATCH)
    peaks["start"][:, 0] = 320 * np.arange(5000) + rng.integers(0, 320, 5000)
    peaks["score"] = rng.uniform(0.02, 0.08, (5000, 1)) + 0.2 * (rng.random((5000, 1)) < 0.01)

    def select(step):
        threshold = BackgroundThreshold(NARROW[None], np.zeros(1), 320, 1, True)
        passed = []
        for at in range(0, 5000, step):
            passed += threshold.select(peaks[at : at + step], 320 * (at + step))[0].tolist()
            assert sum(np.size(each) for each in vars(threshold).values()) < 500
        return sorted(passed + threshold.select(peaks[:0], END)[0].tolist())

    assert select(5000) == select(1) == select(125) != []


def test_lte_among_its_own_traffic(tool, test_data):
    n = np.arange(63)
    carriers = np.exp(-1j * np.pi * 29 * n * (n + 1) / 63) * (n != 31)
    symbol = np.exp(2j * np.pi * np.outer(np.arange(1280), n - 31) / 1280) @ carriers
    found = tool(
        "find", test_data / "recordings/lte_1815M_19.2M.cs8", "--json", "--sample-rate", "19.2M",
        "--span", "30k", "--template", save("t.cf32", symbol.astype("c8")),
    )  # fmt: skip
    is_real = abs(np.array(starts(found.json)) % 96_000 - 85_960) < 20
    assert is_real.sum() >= 15 and (~is_real).sum() <= 2


def test_three_bursts_on_a_dc_offset(tool, test_data):
    air = np.fromfile(test_data / "recordings/enocean.cf32", "c8")
    assert starts(search(tool, air[2100:5500], air)) == pytest.approx(
        [2100, 20_425, 44_213], abs=30
    )
