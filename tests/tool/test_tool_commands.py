# SPDX-License-Identifier: GPL-3.0-or-later
"""`spectrum`, `compare`, `info` and the plots."""

import csv
import sys
from pathlib import Path

import numpy as np
import pytest
import tool_files as files
from gnuradio import cureduce
from gnuradio.cureduce.tool.plots import Envelope
from tool_files import save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)


def curves(figure):
    return {line.get_label(): line.get_xydata() for axes in figure.axes for line in axes.lines}


@pytest.mark.parametrize(("size", "part"), [(64, "<i2"), (75, "<i4")])
def test_spectrum_matches_numpy(tool, backend, size, part):
    captures = [{"sample_start": 0, "frequency": 100e6}]
    meta = files.save_sigmf(
        PARTS.astype(part), f"ci{8 * int(part[2])}_le", sample_rate=2e6, captures=captures
    )
    found = tool("spectrum", meta, "--fft-size", size, "--json", "--backend", backend).json
    frames, taper = SAMPLES[: 5000 // size * size].reshape(-1, size), np.hanning(size)
    power = np.abs(np.fft.fftshift(np.fft.fft(frames * taper), axes=1) / taper.sum()) ** 2
    assert found["frames"] == len(frames)
    assert found["frequency"] == pytest.approx(
        100e6 + np.fft.fftshift(np.fft.fftfreq(size, 1 / 2e6)), abs=1e-3
    )
    for name in ("mean", "max", "min"):
        expected = 10 * np.log10(getattr(power, name)(axis=0))
        assert found[f"{name}_db"] == pytest.approx(expected, abs=0.01)


def test_spectrum_plots_a_tone_at_its_frequency(tool, drawn):
    tone = save("tone $1$.cf32", np.exp(2j * np.pi * np.arange(4096) / 8).astype("<c8"))
    table = tool("spectrum", tone, "--sample-rate", "8M", "--frequency", "1.09G").table
    assert table["strongest"].lstrip("-") == "0.00 dB at 1.091 GHz"
    assert Path("tone $1$.spectrum.png").read_bytes().startswith(b"\x89PNG")
    lines = curves(*drawn)
    assert set(lines) == {"mean", "max", "min"}
    assert lines["mean"][lines["mean"][:, 1].argmax()] == pytest.approx([1091, 0], abs=1e-3)


def test_spectrum_as_csv_draws_nothing(tool):
    outcome = tool("spectrum", save("a.cs8", PARTS.astype("i1")), "--fft-size", 16, "--csv")
    rows = list(csv.DictReader(outcome.out.splitlines()))
    assert [float(row["frequency"]) for row in rows] == list(np.arange(-8, 8) / 16)
    assert list(Path().iterdir()) == [Path("a.cs8")]


def test_stats_plot_shows_the_windows_beside_whole_file_json(tool, drawn):
    recording = save("a.cs16", PARTS.astype("<i2"))
    files.assert_statistics(tool("stats", recording, "--plot", "a.png", "--json").json, SAMPLES)
    peaks = np.abs(SAMPLES).reshape(1000, 5).max(axis=1)
    assert curves(*drawn)["peak"][::2] == pytest.approx(np.c_[np.arange(0, 5000, 5), peaks])
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_plot_of_silence(tool, drawn):
    silence = save("a.cs8", bytes(6))
    assert tool("compare", silence, silence, "--plot", "a.svg").table["plot"] == "a.svg"
    assert tool("stats", silence, "--plot", "a.svg").table["power"] == "0 (-inf dB)"
    assert len(drawn) == 2


def test_plot_without_matplotlib_says_what_to_install(tool, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "python3-matplotlib" in tool("stats", save("a.cs8", bytes(8)), "--plot", "a.png").error


def test_envelope_is_bounded_and_keeps_every_extreme():
    values = np.random.default_rng(3).normal(size=100_000)
    envelope = Envelope()
    for piece in np.array_split(values, 37):
        envelope.add({"x": piece})
    assert envelope.rows_per_point == 32
    assert np.array_equal(envelope.low["x"], values.reshape(-1, 32).min(axis=1))
    assert np.array_equal(envelope.high["x"], values.reshape(-1, 32).max(axis=1))


def assert_comparison(found, a, b):
    dot = np.vdot(b, a) / np.linalg.norm(a) / np.linalg.norm(b)
    terms = np.abs(a - b) / np.maximum(np.maximum(np.abs(a), np.abs(b)), 1e-300)
    assert found["samples"] == len(a)
    assert found["relative_error"] == pytest.approx(terms.mean(), rel=1e-6)
    assert found["evm"] == pytest.approx(np.linalg.norm(a - b) / np.linalg.norm(b), rel=1e-10)
    assert found["coherence"] == pytest.approx(abs(dot), rel=1e-10)
    assert found["phase_degrees"] == pytest.approx(np.angle(dot, deg=True), abs=1e-8)


@pytest.mark.parametrize("reference", ["b.cf32", "b.cs16", "b.cu8"])
def test_compare_matches_numpy_across_types(tool, backend, reference):
    stored = {"b.cf32": PARTS.astype("<f4"), "b.cs16": PARTS.astype("<i2")}
    save(reference, stored.get(reference, (PARTS + 128).astype("u1")))
    b = SAMPLES if reference in stored else SAMPLES + 0.5 + 0.5j
    a = (b * np.exp(0.3j) + 0.1 * files.as_complex(files.counts(seed=2))).astype("<c8")
    found = tool("compare", save("a.cf32", a), reference, "--json", "--backend", backend).json
    assert_comparison(found, a.astype(complex), b)


@pytest.mark.parametrize("lengths", [(3000, 3_000_000), (3_000_000, 3000)])
def test_compare_warns_of_unequal_lengths(tool, backend, lengths):
    a, b = (files.counts(length, seed=length) for length in lengths)
    names = save("a.cs8", a.astype("i1")), save("b.cs8", b.astype("i1"))
    outcome = tool("compare", *names, "--json", "--backend", backend)
    assert_comparison(outcome.json, files.as_complex(a[:3000]), files.as_complex(b[:3000]))
    assert "first 3,000 of the 3,000,000 samples" in outcome.err


def test_compare_two_real_channels_by_window(tool):
    meta = files.save_sigmf(PARTS.astype("<i2"), "ri16_le", num_channels=2)
    options = "--channel", 0, "--reference-channel", 1, "--window", 3000, "--json"
    first, last = tool("compare", meta, meta, *options).json["windows"]
    assert_comparison(first, *PARTS[:3000].T)
    assert_comparison(last, *PARTS[3000:].T)


def test_a_window_that_a_script_computed_may_be_off_by_rounding_error(tool):
    name = save("a.cs8", PARTS.astype("i1"))
    windows = [tool("stats", name, "--window", n, "--csv").out for n in (3000, 3000 + 2**-41)]
    assert windows[0] == windows[1]


def test_compare_real_with_complex(tool):
    names = save("a", PARTS[:, 0].astype("<i2")), save("b", PARTS.astype("i1"))
    found = tool("compare", *names, "--format", "s16", "--reference-format", "cs8", "--json").json
    assert_comparison(found, SAMPLES.real, SAMPLES)


def test_compare_applies_format_to_the_name_that_needs_it(tool):
    names = save("a.bin", PARTS.astype("i1")), save("b.cs16", PARTS.astype("<i2"))
    for pair in (names, names[::-1]):
        table = tool("compare", *pair, "--format", "cs8").table
        assert (table["relative error"], table["coherence"]) == ("0", "1")


def test_info_gives_the_choice_and_its_reason(tool):
    choice = cureduce.auto_backend()
    table = tool("info").table
    assert (table["auto backend"], table["reason"]) == (choice["backend"], choice["reason"])
    assert tool("info", "--json").json["devices"] == cureduce.devices()
