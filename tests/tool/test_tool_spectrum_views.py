# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce spectrum`'s choice of curves, band and levels, and its NumPy file."""

import gzip
import os
from pathlib import Path

import numpy as np
import pytest
from tool_files import save, two_bursts

SPECTRUM = ["spectrum", "rec.cs16", "--fft-size", 100, "--sample-rate", "1M"]


@pytest.fixture(autouse=True)
def recording(tool):
    save("rec.cs16", two_bursts())


def rows_of(tool, *options):
    return tool(*SPECTRUM, "--window", 7000, "--json", *options).json["windows"]


def test_curves_choose_the_columns(tool):
    assert tool(*SPECTRUM, "--csv", "--curves", "max,kurtosis").out.startswith(
        "frequency,max_db,kurtosis\n"
    )
    for every, chosen in zip(rows_of(tool), rows_of(tool, "--curves", "max"), strict=True):
        assert (chosen["max_db"], chosen["peak_db"]) == (every["max_db"], max(every["max_db"]))
        assert not {"mean_db", "min_db"} & set(chosen)


def test_curves_and_levels_shape_the_pictures(tool, drawn):
    pictures = ["--plot", "a.png", "--waterfall", "b.png", "--levels", -5, 45, "--window", 7000]
    assert tool(*SPECTRUM, *pictures, "--curves", "mean,max,kurtosis").status == 0
    waterfalls, plot = (figure.axes for figure in drawn)
    assert [line.get_label() for line in plot[0].lines] == ["max", "mean"]
    assert (plot[0].get_ylim(), plot[1].get_yscale()) == ((-5, 45), "log")
    assert [axes.get_title() for axes in waterfalls[:3]] == ["mean", "max", "kurtosis"]
    image = waterfalls[1].images[0]
    assert image.get_clim() == (-5, 45)
    np.testing.assert_allclose(
        image.get_array(), [row["max_db"] for row in rows_of(tool)], atol=1e-4
    )


def test_a_band_keeps_only_its_bins(tool, drawn):
    whole = tool(*SPECTRUM, "--json").json
    part = tool(*SPECTRUM, "--json", "--band", "-250k", "-100k", "--waterfall", "b.png").json
    assert part["frequency"] == pytest.approx(np.arange(-250e3, -99e3, 10e3))
    assert part["mean_db"] == whole["mean_db"][25:41]
    assert drawn[0].axes[0].get_xlim() == pytest.approx((-255, -95))
    tuned = [
        "--frequency",
        "100M",
        "--band",
        "100.05M",
        "100.3M",
        "--npy",
        "a.npy",
        "--plot",
        "a.png",
    ]
    assert tool(*SPECTRUM, *tuned).table["strongest"].endswith("at 100.1 MHz")
    assert np.load("a.npy").shape[1] == 26


def test_json_has_both_axes_of_the_numpy_file(tool):
    facts = tool(*SPECTRUM, "--npy", "a.npy", "--json").json
    rows = -(-facts["frames"] * 100 // facts["window"])
    assert np.load("a.npy").shape == (rows, len(facts["frequency"]))


@pytest.mark.parametrize("curves", [[], ["max"], ["min", "kurtosis", "mean"]])
@pytest.mark.parametrize("name", ["rec.cs16", "rec.cs16.gz"])
def test_the_numpy_file_holds_the_rows(tool, backend, name, curves):
    save("rec.cs16.gz", gzip.compress(Path("rec.cs16").read_bytes(), 1))
    options = ["--window", 7000, "--backend", backend] + ["--curves", ",".join(curves)] * bool(
        curves
    )
    table = tool("spectrum", name, *SPECTRUM[2:], "--npy", "out.npy", *options).table
    assert "22 rows of 7,000 samples, by 100 bins from -500000 to 490000 Hz" in table["npy"]
    rows, saved = rows_of(tool, "--kurtosis"), np.load("out.npy")
    right = [[row.get(f"{each}_db") or row[each] for row in rows] for each in curves or ["mean"]]
    assert (saved.dtype, saved.ndim) == (np.float32, 2 + (len(curves) > 1))
    np.testing.assert_allclose(saved, np.squeeze(right), atol=2e-3)
    assert sorted(os.listdir()) == ["out.npy", "rec.cs16", "rec.cs16.gz"]


def test_a_failed_run_keeps_the_earlier_file(tool):
    save("out.npy", b"earlier")
    save("cut.cs16.gz", gzip.compress(Path("rec.cs16").read_bytes(), 1)[:-99])
    assert tool("spectrum", "cut.cs16.gz", "--npy", "out.npy").status == 1
    assert (Path("out.npy").read_bytes(), len(os.listdir())) == (b"earlier", 3)


def test_nan_is_named_without_a_total(tool):
    save("bad.cf32", np.full(5000, np.nan, "f4"))
    assert "NaN or infinity" in tool("spectrum", "bad.cf32", "--npy", "out.npy").err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--curves", "mean,median"], "is not some of mean,max,min,kurtosis"),
        (["--curves", ""], "is not some of"),
        (
            ["--band", "2M", "3M"],
            "fewer than two bins; they lie 10000 apart, from -500000 to 490000",
        ),
        (["--band", "200k", "100k"], "fewer than two bins"),
        (["--levels", 5, 5], "lower level first"),
        (["--npy", "out.csv"], "must end in .npy"),
        (["--npy", "missing/out.npy"], "does not exist"),
        (["--npy", "link.npy"], "not overwriting it"),
    ],
)
def test_refusals(tool, options, words):
    os.symlink("rec.cs16", "link.npy")
    assert words in tool(*SPECTRUM, *options).error
