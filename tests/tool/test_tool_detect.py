# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce detect`: its rows, its resolution and its plot."""

import gzip
import json

import numpy as np
import pytest
import tool_files as files
from tool_files import save

PARTS = files.two_bursts()
TUNED = "--sample-rate", "1M", "--frequency", "2400M"
HEADING = "start,samples,time,duration,low_frequency,high_frequency,snr_db,power_db"


def by_start(outcome):
    return sorted(outcome.json["detections"], key=lambda row: row["start"])


def test_each_burst_is_a_row(tool, backend):
    outcome = tool("detect", save("a.cs16", PARTS), *TUNED, "--json", "--backend", backend)
    facts = outcome.json
    assert (facts["backend"], facts["gpu_batches"] > 0) == (backend, backend == "cuda")
    assert (facts["samples"], outcome.err) == (len(PARTS), "")
    truth = (20_000, 60_000, 2399.8e6), (40_000, 10_000, 2400.1e6)
    for row, (start, count, frequency) in zip(by_start(outcome), truth, strict=True):
        assert ",".join(row) == HEADING
        assert (row["start"], row["samples"]) == pytest.approx((start, count), abs=500)
        assert (row["time"], row["duration"]) == (row["start"] / 1e6, row["samples"] / 1e6)
        assert frequency - 3e4 < row["low_frequency"] < frequency < row["high_frequency"]
        assert row["power_db"] == pytest.approx(32, abs=0.5)
        noise = 128 * (row["high_frequency"] - row["low_frequency"]) / 1e6
        assert row["snr_db"] == pytest.approx(10 * np.log10(1600 / noise), abs=1)


def test_every_style_and_packing_gives_the_same_rows(tool):
    rows = tool("detect", save("a.cs16", PARTS), *TUNED, "--json").json["detections"]
    packed = save("b.cs16.gz", gzip.compress(PARTS.tobytes()))
    assert list(map(json.loads, tool("detect", packed, *TUNED, "--jsonl").out.splitlines())) == rows
    heading, *lines = tool("detect", "a.cs16", *TUNED, "--csv").out.splitlines()
    assert heading == HEADING
    assert [list(map(float, line.split(","))) for line in lines] == [[*r.values()] for r in rows]
    table = tool("detect", "a.cs16", *TUNED).out
    assert f"{rows[0]['low_frequency']:.10g}" in table and "2 detections" in table


def test_nothing_found_is_a_heading_or_an_empty_list(tool):
    arguments = "detect", save("a.cs16", PARTS), *TUNED, "--min-snr", 60
    assert tool(*arguments, "--csv").out == HEADING + "\n"
    assert tool(*arguments, "--json").json["detections"] == []
    assert tool(*arguments).table["found"] == "0 detections"


def test_hold_is_samples_or_a_time(tool):
    name = save("a.cs16", np.tile(PARTS[30_000:90_000], (2, 1)))
    holds = (0, "20k", "20ms", "60ms")
    found = [tool("detect", name, *TUNED, "--hold", hold, "--json") for hold in holds]
    assert [sum(row["low_frequency"] > 2.4e9 for row in by_start(f)) for f in found] == [2, 2, 2, 1]


@pytest.mark.parametrize(
    ("samples", "options", "size", "frames"),
    [
        (500, "", 64, 2),
        (150_000, "", 256, 2),
        (9_000_000, "", 1024, 4),
        (150_000, "--fft-size 1024 --window 4", 1024, 4),
        (150_000, "--fft-size 1024 --window 2048", 1024, 4),
        (150_000, "--window 1ms", 256, 8),
        (150_000, "--window 20us", 16, 2),
        (400_000, "--fft-size 131072", 131_072, 4),
    ],
)
def test_the_resolution(tool, samples, options, size, frames):
    name = save("a.cs8", bytes(2 * samples))
    facts = tool("detect", name, *TUNED, *options.split(), "--json").json
    assert (facts["fft_size"], facts["frames"], facts["window"]) == (
        size,
        frames,
        frames * size / 2,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--fft-size 65536", "do not fill one row of 163,840"),
        ("--fft-size 1024 --window 10us --sample-rate 1M", "is 0 frames of 1,024 samples"),
        ("--fft-size 1024 --window 1G", "a row has 1 to 8,192"),
        ("--hold 1ms", "--hold 1ms needs --sample-rate"),
        ("--min-snr 5k", "min_snr_db=5000"),
    ],
)
def test_refusals(tool, options, words):
    assert words in tool("detect", save("a.cs16", PARTS), *options.split()).error


def test_nan_gets_a_warning_and_hides_no_burst(tool):
    parts = PARTS.astype("f4")
    parts[100_000] = np.nan
    outcome = tool("detect", save("a.cf32", parts), "--json")
    assert len(by_start(outcome)) == 2
    assert "NaN or infinity" in outcome.err


def test_the_plot_has_each_box_over_its_burst(tool, drawn):
    rows = by_start(tool("detect", save("a.cs16", PARTS), *TUNED, "--plot", "a.png", "--json"))
    axes = drawn[0].axes[0]
    outlines = sorted(
        (p.get_extents() for p in axes.collections[0].get_paths()), key=lambda e: e.y0
    )
    levels, (left, right, end, _) = axes.images[0].get_array().data, axes.images[0].get_extent()
    for row, outline in zip(rows, outlines, strict=True):
        expected = row["low_frequency"] / 1e6, row["time"], row["duration"]
        assert (outline.x0, outline.y0, outline.height) == pytest.approx(expected, abs=1e-9)
        x, y = outline.get_points().mean(0)
        cell = levels[
            int(y / end * len(levels)), int((x - left) / (right - left) * levels.shape[1])
        ]
        assert cell > np.median(levels) + 20


def test_the_enocean_recording(tool, test_data, backend):
    path = test_data / "recordings" / "enocean.cf32"
    rows = by_start(tool("detect", path, "--json", "--backend", backend))
    about_dc = [row for row in rows if row["low_frequency"] < 0 < row["high_frequency"]]
    spans = [(row["start"], row["start"] + row["samples"]) for row in about_dc]
    truth = [(2107, 5432), (20_428, 23_758), (44_216, 47_546)]
    assert spans == [pytest.approx(each, abs=150) for each in truth]
    # The others are a spur and its image.
    assert all(0.33 < abs(row["low_frequency"]) < 0.35 for row in rows if row not in about_dc)


def test_the_drone_recording(tool, test_data, backend):
    path = test_data / "recordings" / "droneid_50M.cf32"
    outcome = tool("detect", path, "--json", "--backend", backend)
    wide = [r for r in by_start(outcome) if r["snr_db"] > 28]
    spans = [
        (92_900, 125_250),
        (128_550, 160_850),
        (165_350, 197_700),
        (201_000, outcome.json["samples"]),
    ]
    bands = [(-2.5, 6.5)] * 2 + [(-16.9, -8.0)] * 2
    for row, span, band in zip(wide, spans, bands, strict=True):
        assert (row["start"], row["start"] + row["samples"]) == pytest.approx(span, abs=500)
        assert (50 * row["low_frequency"], 50 * row["high_frequency"]) == pytest.approx(
            band, abs=0.5
        )
