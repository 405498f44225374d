# SPDX-License-Identifier: GPL-3.0-or-later
"""`--start` and `--duration`."""

import gzip
import json
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from tool_files import as_complex, assert_statistics, counts, kiwi_wav, save, two_bursts, wav

PARTS = counts(700_000).astype("<i2")  # several of the pieces in which a file is read


def pipe(data):
    def write():
        with open("rec.cs16", "wb", buffering=0) as end:
            try:
                end.write(data)
            except BrokenPipeError:
                return

    os.mkfifo("rec.cs16")
    threading.Thread(target=write, daemon=True).start()
    return "rec.cs16"


KINDS = {
    "raw": lambda data: save("rec.cs16", data),
    "wav": lambda data: save("rec.wav", wav(data)),
    "chunked": lambda data: save("rec.wav", kiwi_wav(data)),
    "compressed": lambda data: save("rec.cs16.gz", gzip.compress(data, 1)),
    "pipe": pipe,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("start", "samples"), [(0, 999), (300_001, 300_002), (699_000, 5000)])
def test_it_measures_just_those_samples(tool, kind, start, samples):
    name = KINDS[kind](PARTS.tobytes())
    done = tool("stats", name, "--start", start, "--duration", samples, "--json")
    assert_statistics(done.json, as_complex(PARTS[start : start + samples]), start)
    assert (done.json["first_sample"], done.err) == (start, "")


@pytest.mark.parametrize("kind", KINDS)
def test_a_start_past_the_end_is_refused(tool, kind):
    name = KINDS[kind](PARTS.tobytes())
    assert "it has only 700,000" in tool("stats", name, "--start", "700k").error


def test_it_seeks(tool):
    with open("huge.cs16", "wb") as sparse:
        sparse.seek(1 << 40)
        sparse.write(PARTS[:99].tobytes())
    found = tool("stats", "huge.cs16", "--start", 1 << 38, "--json").json
    assert_statistics(found, as_complex(PARTS[:99]), 1 << 38)


def test_a_pipes_histogram_loses_no_sample(tool, drawn):
    name = pipe(PARTS.astype("f4").tobytes())
    options = ["--format", "cf32", "--start", 300_000, "--histogram", "out.png", "--json"]
    assert_statistics(tool("stats", name, *options).json, as_complex(PARTS[300_000:]), 300_000)


def test_times_need_the_rate_and_count_from_the_files_start(tool):
    name = save("rec.cs16", PARTS)
    assert "--start 1s needs --sample-rate" in tool("stats", name, "--start", "1s").error
    part = ["--sample-rate", "100k", "--start", "1.5s", "--duration", "20.48ms", "--window", 1024]
    for command in (
        ["stats", name],
        ["spectrum", name],
        ["compare", name, name],
        ["delay", name, name],
    ):
        rows = tool(*command, *part, "--json").json["windows"]
        assert [(row["start"], row["time"]) for row in rows] == [(150_000, 1.5), (151_024, 1.51024)]


def test_a_template_is_read_whole(tool, drawn):
    save("rec.cs16", PARTS)
    save("piece.cs16", PARTS[400_000:400_500])
    options = ["--template", "piece.cs16", "--start", 390_000, "--duration", 20_000]
    found = tool("find", "rec.cs16", *options, "--json", "--plot", "out.png").json
    assert [each["start"] for each in found["matches"]] == [400_000]
    assert drawn[0].axes[0].get_xlim() == (390_000, 410_000)


def test_boxes_and_annotations_keep_their_places(tool, drawn):
    name = save("rec.cs16", two_bursts())
    outputs = ["--annotate", "out.sigmf-meta", "--plot", "out.png", "--json"]
    boxes = tool("detect", name, "--start", 10_000, *outputs).json["detections"]
    starts = sorted(box["start"] for box in boxes)
    assert starts == pytest.approx([20_000, 40_000], abs=300)
    notes = json.loads(Path("out.sigmf-meta").read_text())
    assert [each["core:sample_start"] for each in notes["annotations"]] == starts
    assert not any(each.get("core:header_bytes") for each in notes["captures"])
    assert np.min(drawn[0].axes[0].get_ylim()) == 10_000
