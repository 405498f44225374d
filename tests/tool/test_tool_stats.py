# SPDX-License-Identifier: GPL-3.0-or-later
"""What `stats` reports, and in which forms."""

import csv

import numpy as np
import pytest
import tool_files as files
from tool_files import assert_statistics, save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)

KNOWN = {
    "adsb_1090M_2M.cu8": (356868, -0.108250109 - 0.115070558j, 24.8812848, 619.101556),
    "lte_1815M_19.2M.cs8": (1536000, -1.00036784 - 2.17213932j, 41.2604222, 1708.14026),
    "wifi_20M.cs16": (169040, -0.335340748 - 0.341682442j, 948.805196, 900226.204),
    "gnss_L1_4M.cf32": (16000, -2.64775 - 0.57475j, 250.418354, 62712.7734),
}


@pytest.fixture
def recording(tool):
    return save("a.cs16", PARTS.astype("<i2"))


@pytest.mark.parametrize("name", KNOWN)
def test_known_values_of_real_recordings(tool, backend, test_data, name):
    found = tool("stats", test_data / "recordings" / name, "--json", "--backend", backend).json
    samples, *values = KNOWN[name]
    assert found["samples"] == samples
    assert [complex(*found["mean"]), found["stddev"], found["power"]] == pytest.approx(
        values, rel=1e-8
    )
    assert found["backend"] == backend
    assert (found["gpu_batches"] > 0) == (backend == "cuda")


def test_every_chunk_of_a_kiwisdr_recording_is_read(tool, backend, test_data):
    path = test_data / "recordings" / "dcf77_pa0rdt.wav"
    found = tool("stats", path, "--json", "--backend", backend).json
    assert round(found["mean"][0] * found["samples"]) == 4_058_412_848
    assert found["sample_rate"] == 12001


def test_table(tool, backend, recording):
    table = tool("stats", recording, "--backend", backend).table
    assert table["backend"].split()[0] == backend
    assert table["samples"] == "5000"
    assert complex(table["mean"].replace(" ", "")) == pytest.approx(SAMPLES.mean(), rel=1e-8)
    assert float(table["deviation"]) == pytest.approx(SAMPLES.std(ddof=1), rel=1e-8)
    assert "MS/s" in table["throughput"]


def test_no_file_measures_a_generated_signal_and_says_so(tool):
    table = tool("stats").table
    assert "generated" in table["input"]
    assert complex(table["mean"].replace(" ", "")) == pytest.approx(0.1 - 0.05j, abs=1e-3)
    assert float(table["deviation"]) == pytest.approx(np.hypot(0.5, 0.05), abs=1e-3)


@pytest.mark.parametrize("window", [2, 1000, 1536, 10**6])
def test_windows_cover_the_file_with_a_short_last_one(tool, backend, recording, window):
    found = tool("stats", recording, "--window", window, "--json", "--backend", backend).json
    assert (found["samples"], found["window"]) == (5000, window)
    assert [row["start"] for row in found["windows"]] == list(range(0, 5000, window))
    for row in found["windows"]:
        assert_statistics(row, SAMPLES[row["start"] : row["start"] + window], row["start"])


def test_csv_and_table_of_windows(tool, recording):
    arguments = "stats", recording, "--window", "2k", "--sample-rate", "1e3"
    rows = list(csv.DictReader(tool(*arguments, "--csv").out.splitlines()))
    assert [(row["time"], row["samples"]) for row in rows] == [
        ("0.0", "2000"),
        ("2.0", "2000"),
        ("4.0", "1000"),
    ]
    assert float(rows[2]["mean_q"]) == pytest.approx(SAMPLES[4000:].imag.mean(), rel=1e-12)
    header, *lines = (line.split() for line in tool(*arguments).out.splitlines())
    assert header == list(rows[0])
    expected = np.array([list(row.values()) for row in rows], float)
    assert np.array(lines, float) == pytest.approx(expected, rel=1e-5)


def test_csv_of_the_whole_file_is_one_row(tool, recording):
    (row,) = csv.DictReader(tool("stats", recording, "--csv").out.splitlines())
    assert float(row["stddev"]) == pytest.approx(SAMPLES.std(ddof=1), rel=1e-12)


@pytest.mark.parametrize(
    ("name", "values", "options"),
    [
        ("a.cu8", np.array([0, 255, 1, 254, 255, 128], "u1"), []),
        ("a.cs8", np.array([-128, 127, -127, 126, 127, 0], "i1"), []),
        ("a.cf32", np.array([-1, 1, -0.99, 0.99, 3, 0], "<f4"), []),
        ("a.cs16", np.array([-2048, 2047, -2046, 2046, -2047, 0], "<i2"), ["--clip-level", 2047]),
    ],
)
def test_clipping(tool, backend, name, values, options):
    found = tool("stats", save(name, values), "--json", "--backend", backend, *options).json
    assert (found["clipped"], found["clipped_fraction"]) == (3, 0.5)


@pytest.mark.parametrize("values", [[3, -9, 8], [3, 9, -8], [1, -9, 9], [1, 9, -9]])
def test_peak_of_a_real_signal_is_the_first_largest_magnitude(tool, values):
    found = tool("stats", save("a", np.array(values, "<i2")), "--format", "s16", "--json").json
    assert (found["peak"], found["peak_index"]) == (9, 1)


def test_what_json_cannot_hold_is_null(tool):
    lone = tool("stats", save("lone.cs8", bytes(2)), "--json").json
    assert (lone["samples"], lone["stddev"], lone["power_db"]) == (1, None, None)
    outcome = tool("stats", save("nan.cf32", np.array([1, 2, np.nan, 4], "<f4")), "--json")
    assert outcome.json["power"] is None
    assert "NaN" in outcome.err
