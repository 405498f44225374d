# SPDX-License-Identifier: GPL-3.0-or-later
"""What `cureduce detect --annotate` writes, as the sigmf package and our own reader see it."""

import gzip
import hashlib
import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tool_files as files
from tool_files import save

PARTS = files.two_bursts()
CS16 = PARTS.tobytes()
OUT = "out.sigmf-meta"
RECORDINGS = {
    "a.cs16": lambda: CS16,
    "a.cu8": lambda: (PARTS + 128).astype("u1").tobytes(),
    "part of a sample.cs16": lambda: CS16 + b"x",
    "a.wav": lambda: files.wav(CS16),
    "kiwi.wav": lambda: files.kiwi_wav(CS16),
    "trailer.wav": lambda: files.rf64(CS16),
    "real.npy": lambda: files.npy(PARTS[:, 0].astype(">f4")),
    "a.sdriq": lambda: files.sdriq(CS16),
    "a.sigmf": lambda: files.sigmf_archive(CS16),
}


def annotated(tool, name, *options, out=OUT):
    rows = tool("detect", name, "--annotate", out, "--json", *options).json["detections"]
    return rows, json.loads(Path(out).read_text())


@pytest.mark.parametrize("out", [OUT, f"elsewhere/{OUT}"])
@pytest.mark.parametrize("name", RECORDINGS)
def test_it_points_to_the_same_samples_and_is_valid(tool, name, out):
    os.mkdir("elsewhere")
    save(name, RECORDINGS[name]())
    rows, document = annotated(tool, name, "--sample-rate", "1M", "--frequency", "9M", out=out)
    assert len(rows) == 2 and Path(name).read_bytes() == RECORDINGS[name]()
    assert tool("detect", out, "--json").json["detections"] == rows
    columns = {"start": "sample_start", "samples": "sample_count"}
    columns |= {"low_frequency": "freq_lower_edge", "high_frequency": "freq_upper_edge"}
    written = [
        [each[f"core:{key}"] for key in columns.values()] for each in document["annotations"]
    ]
    assert written == sorted([row[key] for key in columns] for row in rows)

    sigmf = pytest.importorskip("sigmf", reason="the sigmf package is not installed")
    sigmf.validate.validate(document)
    if name in ("a.cs16", "a.wav", "a.sdriq"):
        samples = sigmf.sigmffile.fromfile(out, autoscale=False).read_samples()
        assert (samples == files.as_complex(PARTS)).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_keeps_the_recordings_own_metadata(tool, encoding):
    captures = [{"sample_start": 500, "frequency": 1e8}, {"sample_start": 30_000, "frequency": 2e8}]
    notes = [{"sample_start": 90_000, "label": "=1+1 «ü»"}, {"sample_start": 600, "comment": "a"}]
    fields = {"sample_rate": 1e6, "offset": 500, "sha512": hashlib.sha512(CS16).hexdigest()}
    meta = files.save_sigmf(CS16, captures=captures, annotations=notes, author="Ü", **fields)
    own = json.loads(meta.read_text())
    meta.write_text(json.dumps(own, ensure_ascii=False), encoding)
    rows, document = annotated(tool, meta)
    assert document["global"].items() >= own["global"].items()
    assert document["captures"] == own["captures"]
    first, long, short, last = document["annotations"]
    assert [last, first] == own["annotations"]
    assert long["core:sample_start"] == 500 + min(row["start"] for row in rows)
    assert long["core:freq_lower_edge"] < 1e8 - 2e5 < long["core:freq_upper_edge"]
    assert short["core:freq_lower_edge"] < 2e8 + 1e5 < short["core:freq_upper_edge"]


def test_channels_and_an_unknown_rate(tool):
    name = save("a.cs16", np.hstack([0 * PARTS, PARTS]))
    outcome = tool("detect", name, "--channels", 2, "--channel", 1, "--annotate", OUT)
    assert "without --sample-rate" in outcome.err
    document = json.loads(Path(OUT).read_text())
    assert document["global"]["core:num_channels"] == 2
    assert [each["core:comment"] for each in document["annotations"]] == ["channel 1"] * 2
    assert "core:freq_lower_edge" not in document["annotations"][0]


def test_it_warns_of_headers_that_the_sigmf_package_would_read_as_samples(tool):
    said = [tool("detect", save(n, RECORDINGS[n]()), "--annotate", OUT).err for n in RECORDINGS]
    assert [n for n, err in zip(RECORDINGS, said, strict=True) if "only one" in err] == ["kiwi.wav"]


def test_its_advice_gives_viewers_the_name_that_they_look_for(tool):
    advice = tool("detect", save("a b.cs16", CS16), "--annotate", OUT).err.rpartition("run: ")[2]
    subprocess.run(shlex.split(advice), check=True)
    assert Path("out.sigmf-data").read_bytes() == CS16
    rows, document = annotated(tool, "a b.cs16", "--min-snr", 99)  # it replaces its own file
    assert rows == document["annotations"] == []
    assert "core:dataset" not in document["global"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.cs16.gz", gzip.compress(CS16), "unpack it, and annotate that"),
        ("a.wav", files.wav(CS16, bits=24), "no type for its cs24; convert it"),
        ("b.wav", files.riff(files.fmt_chunk(), *[files.chunk(b"data", CS16[:-2])] * 2), "cut in"),
    ],
    ids=["compressed", "24 bits", "cut samples"],
)
def test_samples_that_sigmf_cannot_point_to(tool, name, data, words):
    assert words in tool("detect", save(name, data), "--annotate", OUT).error
    assert os.listdir() == [name]


@pytest.mark.parametrize(
    ("name", "out", "words"),
    [
        ("rec.sigmf-meta", "rec.sigmf-meta", "is the input"),
        ("rec.sigmf-data", "link.sigmf-meta", "is the input"),
        ("a.cs16", "rec.sigmf-meta", "holds other metadata"),
        ("a.cs16", "other.sigmf-meta", "would be taken for its samples"),
        ("a.cs16", "out.json", "must end in .sigmf-meta"),
        ("a.cs16", "nowhere/out.sigmf-meta", "does not exist"),
    ],
)
def test_nothing_is_overwritten(tool, name, out, words):
    files.save_sigmf(CS16), save("a.cs16", CS16), save("other.sigmf-data", b"other")
    os.symlink("rec.sigmf-data", "link.sigmf-meta")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in tool("detect", name, "--annotate", out).error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
