# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce delay` and `cureduce compare --align`."""

import csv
import gzip
import io
import os

import numpy as np
import pytest
from tool_files import kiwi_wav, save, save_sigmf, wav

COUNT = 40_000
PAIR = ["a.cf32", "b.cf32"]


def noise(count=COUNT, share=1.0, seed=0, delay=0):
    """Flat over a share of the band. One seed gives one signal, at any delay."""
    frequencies = np.fft.fftfreq(4 * count)
    spectrum = np.random.default_rng(seed).standard_normal(8 * count).view(complex)
    spectrum *= (abs(frequencies) <= share / 2) * np.exp(-2j * np.pi * frequencies * delay)
    return np.fft.ifft(spectrum, norm="ortho")[:count] / np.sqrt(2 * share)


def save_pair(a, b):
    for name, x in zip(PAIR, (a, b), strict=True):
        save(name, x.astype("c8"))


def counts(x):
    return (1000 * x).view(float).round().astype("<i2").tobytes()


@pytest.mark.parametrize("delay", [1234.37, -1234.37, 0, 19_999, -20_000])
def test_any_delay_up_to_half_the_length(tool, backend, delay):
    save_pair(noise(share=0.5), 0.2j * noise(share=0.5, delay=delay))
    found = tool("delay", *PAIR, "--json", "--sample-rate", "1M", "--backend", backend).json
    assert (found["match"], found["backend"], found["doppler"]) == (True, backend, 0)
    assert found["delay"] == pytest.approx(delay, abs=0.02)
    assert found["delay_seconds"] == pytest.approx(delay / 1e6, abs=2e-8)
    assert found["coherence"] == pytest.approx(np.sinc((delay - round(delay)) / 2), abs=0.003)
    assert found["phase_degrees"] == pytest.approx(90, abs=0.5)


@pytest.mark.parametrize(("first", "second"), [(COUNT, 3000), (3000, COUNT)])
def test_recordings_of_different_lengths(tool, first, second):
    save_pair(noise()[:first], noise(delay=-1400)[:second])
    found = tool("delay", *PAIR, "--json").json
    assert (round(found["delay"]), round(found["coherence"], 4)) == (-1400, 1)
    assert found["max_delay"] == 1500


def test_max_delay_widens_and_narrows_the_search(tool):
    save_pair(noise(), noise(delay=31_000))
    assert "no match" in tool("delay", *PAIR).table["delay"]
    table = tool("delay", *PAIR, "--max-delay", "35ms", "--sample-rate", "1M").table
    assert table["delay"].startswith("31000.00 samples (0.031")
    assert table["coherence"] == "1.0000"
    save_pair(noise(share=0.1), noise(share=0.1, delay=12))
    assert "no match" in tool("delay", *PAIR, "--max-delay", 10).table["delay"]
    assert tool("delay", *PAIR, "--max-delay", 12).table["delay"].startswith("12.00 ")


def burst(seed):
    x = noise(seed=seed) * 1e-3
    x[10_000 + 999 * seed :][:1000] *= 1000
    return x


UNRELATED = {
    "white": lambda seed: noise(seed=seed),
    "narrow": lambda seed: noise(share=0.01, seed=seed),
    "real": lambda seed: noise(share=0.3, seed=seed).real,
    "dc offset": lambda seed: noise(seed=seed) + 5,
    "carriers": lambda seed: noise(seed=seed) + np.cos(0.3 * np.arange(COUNT) + seed),
    "bursts": burst,
    "silence": lambda seed: np.zeros(COUNT),
}


@pytest.mark.parametrize("kind", UNRELATED)
def test_what_noise_could_give_is_no_match(tool, kind):
    for seed in (0, 2, 4):
        save_pair(UNRELATED[kind](seed), UNRELATED[kind](seed + 1))
        found = tool("delay", *PAIR, "--json").json
        assert (found["match"], found["delay"], found["phase_degrees"]) == (False, None, None)
    assert "no match within ±20,000" in tool("compare", *PAIR, "--align").error


@pytest.mark.parametrize(("share", "level", "offset"), [(1, 0.22, 0), (0.01, 0.3, 0), (0.5, 1, 9)])
def test_a_weak_match_and_one_under_a_carrier(tool, share, level, offset):
    a, b = (level * noise(share=share, delay=at) + noise(seed=at + 1) + offset for at in (0, 5000))
    save_pair(a, b)
    assert tool("delay", *PAIR, "--json").json["delay"] == pytest.approx(5000, abs=0.3 / share)


def test_a_clean_copy_matches_at_any_bandwidth(tool):
    for share in np.geomspace(0.01, 1, 25):
        save_pair(noise(share=share), noise(share=share, delay=99.4))
        assert tool("delay", *PAIR, "--json").json["delay"] == pytest.approx(99.4, abs=0.1), share


def test_each_window_has_its_own_delay(tool):
    parts = noise(delay=70)[:15_000], noise(seed=1)[:15_000], noise(delay=-9)[30_000:]
    save_pair(noise(), np.concatenate(parts))
    command = ["delay", *PAIR, "--window", 15_000, "--max-delay", 100]
    windows = tool(*command, "--json").json["windows"]
    found = [(w["start"], w["samples"], w["delay"] and round(w["delay"])) for w in windows]
    assert found == [(0, 15_000, 70), (15_000, 15_000, None), (30_000, 10_000, -9)]
    rows = list(csv.DictReader(io.StringIO(tool(*command, "--csv").out)))
    assert [(row["match"], row["delay"] == "nan") for row in rows] == [
        ("1", False), ("0", True), ("1", False),
    ]  # fmt: skip


@pytest.mark.parametrize("hertz", [-7.3, 0, 9.9])
def test_a_doppler_shift(tool, hertz):
    turn = np.exp(2j * np.pi * hertz * np.arange(COUNT - 1) / 48_000)
    save_pair(noise(share=0.5)[1:], noise(share=0.5, delay=20.5)[1:] * turn)
    options = ["--sample-rate", "48k", "--max-doppler", 10, "--max-delay", 50, "--json"]
    found = tool("delay", *PAIR, *options).json
    assert (found["delay"], found["doppler"]) == pytest.approx((20.5, hertz), abs=0.05)


def test_clutter_hides_an_echo_until_it_is_removed(tool):
    save_pair(noise(), noise() + 0.5 * noise(delay=3) + 1e-3 * noise(delay=60))
    assert round(tool("delay", *PAIR, "--json").json["delay"]) == 0
    found = tool("delay", *PAIR, "--clutter", -2, 9, "--json").json
    assert (round(found["delay"]), round(found["coherence"], 1)) == (60, 1)


def test_two_channels_and_other_formats(tool):
    both = np.stack([noise(), noise(delay=77)], 1)
    name = save_sigmf(counts(both), num_channels=2, sample_rate=48_000)
    found = tool("delay", name, name, "--channel", 1, "--reference-channel", 0, "--json").json
    assert round(found["delay"]) == -77
    save("a.cs16.gz", gzip.compress(counts(noise())))
    save("b.wav", kiwi_wav(counts(noise(delay=77))))
    found = tool("delay", "a.cs16.gz", "b.wav", "--json").json
    assert found["delay_seconds"] == pytest.approx(77 / 48_000, rel=1e-4)
    for pair in (("a.cs16.gz", "b.wav"), ("b.wav", "a.cs16.gz")):
        assert tool("compare", *pair, "--align", "--json").json["evm"] < 1e-9


def test_nan_is_named(tool):
    save_pair(noise(), np.where(np.arange(COUNT) == 25_000, np.nan, noise(delay=3)))
    done = tool("delay", *PAIR, "--window", 10_000, "--max-delay", 9, "--json")
    assert [w["match"] for w in done.json["windows"]] == [True, True, False, True]
    assert "NaN or infinity" in done.err


def test_the_plots(tool, drawn):
    save_pair(noise(), noise(delay=77))
    for options in ([], ["--max-doppler", 9], ["--window", 9000]):
        command = ["--sample-rate", "48k", "--max-delay", 200, "--plot", "out.png", *options]
        assert tool("delay", *PAIR, *command).status == 0
    curve, radar, windows = (figure.axes[0] for figure in drawn)
    x, y = curve.lines[0].get_data()
    assert x[y.argmax()] == 77
    levels = radar.images[0].get_array()
    assert np.unravel_index(levels.argmax(), levels.shape) == (len(levels) // 2, 277)
    assert set(windows.lines[0].get_ydata().round()) == {77}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--max-delay", 2**20 + 1], "the limit is 2^20"),
        (["--max-doppler", 5], "needs --sample-rate"),
        (["--max-doppler", 500, "--sample-rate", "48k"], "more than 2^24; give a smaller"),
        (
            ["--max-doppler", "9k", "--sample-rate", "48k", "--max-delay", 1, "--window", 900],
            "an eighth",
        ),
        (["--clutter", 5, 4], "lower lag first"),
        (["--clutter", 0, 1024], "at most 1,024 lags"),
        (["--clutter", 0, 9, "--max-delay", 20_000], "give a smaller --max-delay"),
    ],
)
def test_refusals(tool, options, words):
    save_pair(noise(), noise())
    assert words in tool("delay", *PAIR, *options).error


@pytest.mark.parametrize("command", [["delay"], ["compare", "--align"]])
def test_different_rates_and_pipes_are_refused(tool, command):
    name = save_sigmf(counts(noise()), sample_rate=96_000)
    save("b.wav", wav(counts(noise())))
    assert "rec.sigmf-meta has 96 kS/s and b.wav has 48 kS/s" in tool(*command, name, "b.wav").error
    assert tool(*command, name, "b.wav", "--sample-rate", "48k").status == 0
    os.mkfifo("pipe.cs16")
    with open(os.open("pipe.cs16", os.O_RDWR), "wb", buffering=0) as pipe:
        pipe.write(counts(noise(5000)))
        assert "save it to a file" in tool(*command, name, "pipe.cs16").error


@pytest.mark.parametrize("delay", [1234, -1234])
def test_align_leaves_only_the_noise(tool, backend, delay):
    gain = 10 * np.exp(0.5j)
    save_pair(gain * (noise(delay=-delay) + 0.1 * noise(seed=1)), noise())
    assert tool("compare", *PAIR, "--json").json["coherence"] < 0.02
    done = tool("compare", *PAIR, "--align", "--json", "--backend", backend)
    assert done.json["aligned"] == pytest.approx(
        {"delay": delay, "gain_db": 20, "phase_degrees": np.degrees(0.5)}, abs=0.1
    )
    assert (done.json["samples"], done.err) == (COUNT - 1234, "")
    assert done.json["evm"] == pytest.approx(0.1, rel=0.02)
    rows = tool("compare", *PAIR, "--align", "--json", "--window", 30_000).json["windows"]
    assert [row["start"] for row in rows] == [max(-delay, 0), max(-delay, 0) + 30_000]


def test_align_turns_a_real_signal_over(tool):
    save("a.f32", (-3 * noise(delay=5).real).astype("f4"))
    save("b.f32", noise().real.astype("f4"))
    found = tool("compare", "a.f32", "b.f32", "--format", "rf32", "--align", "--json").json
    assert (found["aligned"]["delay"], abs(found["aligned"]["phase_degrees"])) == (-5, 180)
    assert found["evm"] < 1e-6


def test_two_receivers_of_dcf77(tool, backend, test_data):
    names = (test_data / "recordings" / f"dcf77_{site}.wav" for site in ("pa0rdt", "HB9ODP"))
    found = tool("delay", *names, "--json", "--backend", backend).json
    assert found["delay"] == pytest.approx(4775.15, abs=0.1)
