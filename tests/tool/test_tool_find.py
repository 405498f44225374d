# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce find`."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

RATE = 1e6
# start, template, hertz, degrees
PLANTED = [(0, 0, 0, 30), (1023, 1, 3000, -90), (1100, 0, -4000, 0), (1356, 0, 1000, 120),
           (49_900, 1, 0, 45)]  # fmt: skip
SEARCH = ["find", "air.cf32", "--template", "long.cf32", "short.cs16", "--sample-rate", "1M",
          "--span", "10k", "--step", "1k"]  # fmt: skip


def hiss(count, seed):
    return np.random.default_rng(seed).standard_normal(2 * count).view(complex)


@pytest.fixture
def air(tool):
    """Writes two templates of different lengths, and a recording that holds them."""
    # Each value lasts four samples, so that a peak is wide enough to reach the next window.
    templates = [np.repeat(hiss(64, 1), 4), (hiss(100, 2) * 1000).round()]
    templates[0].astype("c8").tofile("long.cf32")
    templates[1].view(float).astype("i2").tofile("short.cs16")
    x = hiss(50_000, 3) * 0.05
    for start, which, hertz, degrees in PLANTED:
        h = templates[which] / templates[which].std()
        turn = 2 * np.pi * hertz / RATE * np.arange(len(h)) + np.radians(degrees)
        x[start : start + len(h)] += h * np.exp(1j * turn) * (1 + which)
    x.astype("c8").tofile("air.cf32")
    return x


def test_each_match_is_listed_once_and_in_order(tool, air, backend):
    found = tool(*SEARCH, "--json", "--backend", backend, "--threshold", "0.4").json
    listed = [(m["start"], m["template"], m["frequency"]) for m in found["matches"]]
    assert listed == [each[:3] for each in PLANTED]
    assert [m["time"] for m in found["matches"]] == [each[0] / RATE for each in PLANTED]
    phases = [m["phase_degrees"] for m in found["matches"]]
    assert phases == pytest.approx([each[3] for each in PLANTED], abs=10)
    assert found["matches"][0]["score"] > 0.99
    assert found["backend"] == backend
    described = [(t["file"], t["samples"], t["offsets"], t["window"]) for t in found["templates"]]
    assert described == [("long.cf32", 256, 11, 128), ("short.cs16", 100, 11, 50)]


def test_the_table_and_csv_say_the_same(tool, air):
    expected = tool(*SEARCH, "--json").json["matches"]
    rows = list(csv.DictReader(io.StringIO(tool(*SEARCH, "--csv").out)))
    assert [{name: float(text) for name, text in row.items()} for row in rows] == expected
    table, summary = tool(*SEARCH).out.split("\n\n")
    assert [int(line.split()[0]) for line in table.splitlines()[1:]] == [
        each["start"] for each in expected
    ]
    assert f"{len(expected)} matches" in summary
    best = max(expected, key=lambda each: each["score"])
    assert f"template {best['template']} at sample {best['start']}," in summary
    assert "short.cs16: 100 samples" in summary


@pytest.mark.parametrize("length", [16, 100, 5000])
@pytest.mark.parametrize("kind", ["cf32", "f32"])
def test_the_default_threshold_is_just_above_noise(tool, length, kind):
    values = np.random.default_rng(4).standard_normal(400_000 + 2 * length).astype("f4")
    values[2 * length :].tofile("noise")
    values[: length * (2 if kind == "cf32" else 1)].tofile("template")
    search = ["find", "noise", "--template", "template", "--format", kind]
    quiet = tool(*search, "--json").json
    assert quiet["matches"] == []
    assert tool(*search, "--csv").out == "start,template,score,frequency,phase_degrees\n"
    assert tool(*search).table["found"] == "0 matches"
    lower = quiet["templates"][0]["threshold"] / 3
    assert tool(*search, "--json", "--threshold", f"{lower:.6f}").json["matches"]


def test_an_exact_copy_reaches_a_threshold_of_one(tool, air):
    for name in ("long.cf32", "short.cs16"):
        found = tool("find", name, "--template", name, "--threshold", "1", "--json").json
        assert [match["start"] for match in found["matches"]] == [0]


def test_offsets_may_lie_off_centre(tool, air):
    search = [*SEARCH[:3], "short.cs16", "--sample-rate", "1M", "--centre", "3k", "--json"]
    assert tool(*search).json["matches"][0]["frequency"] == 3000


def test_a_plot_takes_any_name_as_text(tool, air):
    pytest.importorskip("matplotlib")
    Path("long.cf32").rename(name := "_$x^$.cf32")
    assert tool("find", "air.cf32", "--template", name, "--plot", "out.svg").status == 0
    assert "0: _" in Path("out.svg").read_text()
    assert tool(*SEARCH[:3], name, "--plot", "none.png", "--threshold", "1").status == 0


def test_a_nan_is_reported_and_hides_only_its_own_place(tool, air):
    air[20_000] = np.nan
    air.astype("c8").tofile("air.cf32")
    outcome = tool(*SEARCH, "--json", "--threshold", "0.4")
    assert len(outcome.json["matches"]) == len(PLANTED)
    assert "NaN" in outcome.err


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([], "bad.cf32: empty"),
        ([1], "bad.cf32: a template has 2 to 262,144 samples, and this has 1"),
        (np.ones(2**18 + 1), "and this has 262,145"),
        (np.ones(50_001), "air.cf32: its 50,000 samples are fewer than the 50,001 of the template"),
        ([0, 0], "bad.cf32: the template is all zeros"),
        ([1, np.nan], "bad.cf32: the template has NaN"),
    ],
)
def test_a_bad_template_is_named(tool, air, values, words):
    np.array(values, "c8").tofile("bad.cf32")
    assert words in tool("find", "air.cf32", "--template", "long.cf32", "bad.cf32").error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--span", "1k"], "need --sample-rate"),
        (["--step", "1k"], "--step needs --span"),
        (["--sample-rate", "1M", "--span", "2M"], "past ±500 kHz"),
        (["--sample-rate", "1M", "--span", "1M", "--step", "1e-9"], "a larger --step"),
        (["--threshold", "2"], "at most 1"),
        (["--template", "/dev/zero", "--template-format", "cf32"], "a file, not a pipe"),
        (["--template", "missing.cf32"], "missing.cf32: No such file"),
        (
            ["--template", "t.png", "--template-format", "cf32", "--plot", "t.png"],
            "not overwriting",
        ),
    ],
)
def test_refusals(tool, air, arguments, words):
    Path("t.png").write_bytes(Path("long.cf32").read_bytes())
    assert words in tool("find", "air.cf32", "--template", "long.cf32", *arguments).error


def test_tables_and_plots_name_a_template_by_its_file(tool, air, drawn):
    Path("long.cf32").rename("_$a$\n.cf32")
    search = [word.replace("long", "_$a$\n") for word in SEARCH]
    table = tool(*search, "--threshold", "0.4", "--plot", "out.png").out.split("\n\n")[0]
    names = ["_$a$\\n.cf32", "short.cs16"]
    assert [line.split()[2] for line in table.splitlines()[1:]] == [names[p[1]] for p in PLANTED]
    legend = drawn[0].axes[0].get_legend().get_texts()
    assert [text.get_text().replace("\\$", "$")[3:] for text in legend] == names
