# SPDX-License-Identifier: GPL-3.0-or-later
"""Levels in dBFS, windows as times, rows of spectra, and the pictures that go with them."""

import csv
import json
import os

import numpy as np
import pytest
import tool_files as files
from gnuradio.cureduce.tool.waterfall import MOST_COLUMNS, MOST_ROWS, Waterfall
from tool_files import save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)


def tones(*cycles, length=640):
    """Each in turn, at half of full scale."""
    waves = 16384 * np.exp(2j * np.pi * np.outer(cycles, np.arange(length)))
    return np.rint(waves.view(float)).astype("<i2")


def lines_of(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_dbfs_and_the_peak_to_average_ratio(tool, backend):
    name = save("a.cs8", np.int8([64, 0] + [0, 0] * 3))
    found = tool("stats", name, "--dbfs", "--json", "--backend", backend).json
    assert (found["peak"], found["power"], found["mean"]) == (0.5, 1 / 16, [1 / 8, 0])
    assert found["peak_to_average_db"] == pytest.approx(10 * np.log10(4))
    table = tool("stats", name, "--dbfs").table
    assert (table["power"], table["peak to average"]) == ("0.0625 (-12.04 dBFS)", "6.02 dB")


@pytest.mark.parametrize("window", ["2ms", "2000us", "0.002s", "2e3µs"])
def test_a_window_may_be_a_time(tool, window):
    name = save("a.cs8", PARTS.astype("i1"))
    rows = lines_of(tool("stats", name, "--sample-rate", "1M", "--window", window, "--jsonl"))
    assert [row["time"] for row in rows] == [0, 0.002, 0.004]
    files.assert_statistics(rows[1], SAMPLES[2000:4000], start=2000)


def test_jsonl_of_a_whole_file_is_one_line(tool):
    (found,) = lines_of(tool("stats", save("a.cs8", PARTS.astype("i1")), "--jsonl"))
    files.assert_statistics(found, SAMPLES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stats --window 10ms", "needs --sample-rate"),
        ("stats --window 1us --sample-rate 1M", "is 1 samples"),
        ("stats --window 10days", "is not a number"),
        ("stats --histogram a.txt", "must end in .png"),
        ("spectrum --window 100", "a spectrum needs 1,024"),
        ("spectrum --window 1024 --kurtosis", "a spectrum needs 2,048"),
        ("spectrum --overlap 50", "--overlap 50 is not"),
        ("spectrum --scaling density", "needs --sample-rate"),
        ("spectrum --taps-per-bin 8", "do not fill one FFT of 8,192"),
    ],
)
def test_refusals(tool, arguments, cause):
    assert cause in tool(*arguments.split(), save("a.cs8", PARTS.astype("i1"))).error


def test_spectrum_takes_the_blocks_options(tool, backend):
    signal = pytest.importorskip("scipy.signal")
    options = "--fft-size 64 --overlap 0.5 --scaling density --sample-rate 1k --kurtosis --dbfs"
    name = save("a.cs8", PARTS.astype("i1"))
    found = tool("spectrum", name, *options.split(), "--json", "--backend", backend).json
    _, density = signal.welch(
        SAMPLES / 128, 1e3, np.hanning(64), detrend=False, return_onesided=False
    )
    assert found["mean_db"] == pytest.approx(10 * np.log10(np.fft.fftshift(density)), abs=0.01)
    assert found["frames"] == 155
    assert np.median(found["kurtosis"]) == pytest.approx(1, abs=0.1)


def test_real_samples_have_a_one_sided_spectrum(tool):
    name = save("a.wav", files.wav(tones(1 / 8, length=4096)[0, ::2].tobytes(), channels=1))
    found = tool("spectrum", name, "--dbfs", "--taps-per-bin", 2, "--json").json
    assert found["frequency"] == list(np.arange(512) * 48000 / 1024)
    assert np.nanargmax(np.array(found["mean_db"], float)) == 128
    assert found["mean_db"][128] == pytest.approx(-9.03, abs=0.01)


def test_spectrum_gives_a_row_for_each_window(tool, backend):
    name = save("a.cs16", tones(-1 / 8, 0, 1 / 4).ravel()[:-256])
    arguments = "spectrum", name, "--fft-size", 64, "--sample-rate", "64k", "--window", "10ms"
    rows = lines_of(tool(*arguments, "--dbfs", "--jsonl", "--backend", backend))
    places = [(row["time"], row["frames"], row["peak_frequency"]) for row in rows]
    assert places == [(0, 10, -8000), (0.01, 10, 0), (0.02, 8, 16000)]
    assert [
        row["mean_db"][at] for row, at in zip(rows, (24, 32, 48), strict=True)
    ] == pytest.approx([-6.02] * 3, abs=0.01)
    assert tool(*arguments, "--dbfs", "--json").json["windows"][2]["start"] == 1280
    first = next(csv.DictReader(tool(*arguments, "--csv").out.splitlines()))
    assert (first["low_frequency"], first["mean_db_24"]) == ("-32000.0", first["peak_db"])
    assert len(tool(*arguments).out.splitlines()) == 4
    assert os.listdir() == ["a.cs16"]


def test_waterfall_shows_each_tone_in_its_time(tool, drawn):
    name = save("a.cs16", tones(-1 / 8, 0, 1 / 4))
    options = "--fft-size 64 --sample-rate 64k --frequency 1M --waterfall w.png"
    assert tool("spectrum", name, *options.split()).table["waterfall"] == "w.png"
    (image,) = drawn[0].axes[0].images
    assert image.get_array().argmax(axis=1).tolist() == [24] * 10 + [32] * 10 + [48] * 10
    assert image.get_extent() == pytest.approx([0.9675, 1.0315, 0.03, 0])
    assert sorted(os.listdir()) == ["a.cs16", "w.png"]


def test_a_waterfall_is_bounded_and_keeps_every_peak():
    spectra = np.random.default_rng(0).normal(size=(4 * MOST_ROWS, 2 * MOST_COLUMNS))
    waterfall = Waterfall(spectra.shape[1])
    for piece in np.array_split(spectra, 37):
        waterfall.add(piece)
    expected = spectra.reshape(MOST_ROWS, 4, MOST_COLUMNS, 2).max(axis=(1, 3))
    assert np.array_equal(waterfall.levels, expected.astype(np.float32))


@pytest.mark.parametrize(("name", "scale"), [("a.cs8", 1), ("a.cs16", 1), ("a.cf32", 1e4)])
def test_histogram_counts_every_value(tool, drawn, name, scale):
    part = {"a.cs8": "i1", "a.cs16": "<i2", "a.cf32": "<f4"}[name]
    outcome = tool("stats", save(name, (PARTS * scale).astype(part)), "--histogram", "h.svg")
    assert outcome.table["histogram"] == "h.svg"
    counts, edges, _ = drawn[0].axes[0].patches[0].get_data()
    assert np.array_equal(counts, np.histogram(PARTS * scale, edges)[0])
    assert counts.sum() == PARTS.size and len(counts) >= 200


@pytest.mark.parametrize("name", ["full.pdf", "full.png", "full.svg"])
def test_a_full_disk_gets_one_line(tool, drawn, name):
    os.symlink("/dev/full", name)
    error = tool("stats", save("a.cs8", PARTS.astype("i1")), "--plot", name).error
    assert f"{name}: No space left" in error


@pytest.mark.parametrize(("command", "other"), [("stats", "histogram"), ("spectrum", "waterfall")])
def test_two_pictures_need_two_names(tool, command, other):
    outcome = tool(command, "a.cs16", "--plot", "a.png", f"--{other}", "./a.png")
    assert f"--plot and --{other} both name" in outcome.error
