# SPDX-License-Identifier: GPL-3.0-or-later
"""Bad files and arguments get one line that names the cause."""

import os
from pathlib import Path

import pytest
import tool_files as files
from gnuradio import cureduce
from tool_files import chunk, fmt_chunk, metadata, riff, save

DATA = files.counts().astype("<i2").tobytes()
KIWI = files.kiwi_wav(DATA)

BAD_FILES = {
    "empty.cs8": (b"", "empty"),
    "empty.wav": (b"", "empty"),
    "empty.sigmf": (b"", "empty"),
    "no_samples.wav": (files.wav(b""), "no samples"),
    "part.cf32": (bytes(7), "truncated"),
    "unknown.bin": (DATA, "unknown format; give --format"),
    "real_or_iq.s16": (DATA, "unknown format; give --format"),
    "text.wav": (b"these are not samples", "not a WAV"),
    "cut_in_header.wav": (KIWI[:9], "truncated"),
    "cut_in_fmt.wav": (KIWI[:30], "truncated"),
    "cut_in_data.wav": (files.wav(DATA)[:-400], "truncated"),
    "cut_between_chunks.wav": (KIWI[: 36 + 2074], "truncated"),
    "cut_in_chunk_header.wav": (KIWI[: 36 + 2074 + 3], "truncated"),
    "cut_rf64.wav": (files.rf64(DATA)[:-400], "truncated"),
    "damaged.wav": (KIWI[:2110] + bytes(8) + KIWI[2118:], "no chunk starts at byte 2,110"),
    "no_fmt.wav": (riff(chunk(b"data", DATA)), "no fmt chunk"),
    "two_fmts.wav": (riff(fmt_chunk(), chunk(b"data", DATA), fmt_chunk(8)), "changes"),
    "adpcm.wav": (files.wav(DATA, tag=2), "compressed"),
    "half_float.wav": (files.wav(DATA, tag=3), "2 × 16 bits"),
    "lonely.sigmf-data": (DATA, "lonely.sigmf-meta is missing"),
    "lonely.sigmf-meta": (metadata(), "lonely.sigmf-data is missing"),
    "text.sigmf": (b"not an archive", "not a SigMF archive"),
    "cut.sigmf": (files.sigmf_archive(DATA)[:9000], "truncated"),
    "cut.sigmf.gz": (files.sigmf_archive(DATA, "gz")[:3000], "truncated"),
    "cut.sigmf.zip": (files.sigmf_archive(DATA, "zip")[:3000], "truncated"),
    "no_data.sigmf": (files.archive({"a.sigmf-meta": metadata()}), "lacks a.sigmf-data"),
    "two.sigmf": (files.archive({"a.sigmf-meta": b"", "b.sigmf-meta": b""}), "2 recordings"),
}

BAD_METADATA = {
    "truncated or not valid JSON": metadata()[:-5],
    "not valid JSON": b"[" * 100_000,
    "not an object": b"[]",
    "global is missing": b"{}",
    "core:datatype is missing": metadata(None),
    'core:datatype is "cf16_le"': metadata("cf16_le"),
    "core:num_channels is 0": metadata(num_channels=0),
    "core:num_channels is 1.5": metadata(num_channels=1.5),
    "metadata_only": metadata(metadata_only=True),
    "20,000 bytes end before": metadata(trailing_bytes=20001),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(tool, name):
    data, cause = BAD_FILES[name]
    prefix, _, reason = tool("stats", save(name, data)).error.partition(f"{name}: ")
    assert prefix == "cureduce: error: "
    assert cause in reason


@pytest.mark.parametrize("cause", BAD_METADATA)
def test_bad_sigmf_metadata(tool, cause):
    save("rec.sigmf-meta", BAD_METADATA[cause])
    assert cause in tool("stats", save("rec.sigmf-data", DATA)).error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stats missing.cs8", "missing.cs8: No such file"),
        ("stats two\nlines.cs8", r"two\nlines.cs8: No such file"),
        ("compare a.cs16 missing.cs8", "missing.cs8: No such file"),
        ("stats .", "is a directory"),
        ("stats -", "give --format"),
        ("stats - --format wav", "a pipe must carry raw samples"),
        ("stats --format cu8", "need a FILE"),
        ("compare - - --format cu8", "only one"),
        ("stats a.cs16 --format mp3", "unknown format 'mp3'"),
        ("stats a.cs16 --window 2.5", "--window: 2.5 is not a whole number"),
        ("stats a.cs16 --window 1", "from 2 to"),
        ("stats a.cs16 --window 1e30", "from 2 to"),
        ("stats a.cs16 --sample-rate nan", "is not a number"),
        ("stats a.cs16 --sample-rate 0", "not above 0"),
        ("stats a.cs16 --csv --json", "not allowed with"),
        ("stats a.cs16 --plot a.txt", "must end in .png"),
        ("stats a.cs16 --plot nowhere/a.png", "nowhere does not exist"),
        ("spectrum a.cs16 --fft-size 8", "from 16 to 1048576"),
        ("spectrum a.cs16 --fft-size 8192", "5,000 samples do not fill one FFT"),
        ("spectrum a.cs16 --frequency 1G", "needs --sample-rate"),
        ("plot a.cs16", "invalid choice"),
    ],
)
def test_bad_arguments(tool, arguments, cause):
    save("a.cs16", DATA)
    assert cause in tool(*arguments.split(" ")).error


def test_a_gpu_that_is_not_there(tool):
    outcome = tool("stats", save("a.cs16", DATA), "--backend", "cuda", "--device", 99)
    cause = "99" if cureduce.devices() else cureduce.auto_backend(99)["reason"]
    assert cause in outcome.error


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("target", ["rec.sigmf-data", "rec.sigmf-meta"])
@pytest.mark.parametrize("command", ["stats", "spectrum"])
def test_a_plot_never_overwrites_the_input(tool, command, target, link):
    meta = files.save_sigmf(DATA)
    before = Path(target).read_bytes()
    link(target, "a.png")
    assert "not overwriting" in tool(command, meta, "--plot", "a.png").error
    assert Path(target).read_bytes() == before
