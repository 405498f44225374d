# SPDX-License-Identifier: GPL-3.0-or-later
"""The same samples give the same numbers however they were saved."""

import os
import wave

import numpy as np
import pytest
import tool_files as files
from tool_files import assert_statistics, chunk, fmt_chunk, riff, save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)
CS16 = PARTS.astype("<i2").tobytes()
CF32 = PARTS.astype("<f4").tobytes()
CS24 = PARTS.astype("<i4").view("u1").reshape(-1, 4)[:, :3].tobytes()

SAVED = {
    **{f"a.{ext}": PARTS.astype("i1").tobytes() for ext in ("cs8", "sc8", "CS8")},
    **{f"a.{ext}": CS16 for ext in ("cs16", "sc16", "Sc16")},
    **{f"a.{ext}": CF32 for ext in ("cf32", "fc32", "cfile", "complex", "CFILE")},
    "a.cf64": PARTS.astype("<f8").tobytes(),
    "a.cs32": PARTS.astype("<i4").tobytes(),
    "with space, 2.4M é.cs16": CS16,
    os.fsdecode(b"latin-1 \xe9.cs16"): CS16,
    "plain.WAV": files.wav(CS16),
    "wav_under_another_name.iq": files.wav(CS16),
    "wav_under_a_raw_name.cs16": files.wav(CS16),
    "24_bit.wav": files.wav(CS24, bits=24),
    "32_bit.wav": files.wav(PARTS.astype("<i4").tobytes(), bits=32),
    "float.wav": files.wav(CF32, bits=32, tag=3),
    "double.wav": files.wav(PARTS.astype("<f8").tobytes(), bits=64, tag=3),
    "extensible.wav": files.wav(CF32, bits=32, tag=3, extensible=True),
    "odd_chunks.wav": riff(
        chunk(b"JUNK", b"odd"), fmt_chunk(), chunk(b"data", CS16), chunk(b"LIST", b"INFOx")
    ),
    "sample_split_over_chunks.wav": riff(
        fmt_chunk(), chunk(b"data", CS16[:6]), chunk(b"data", b""), chunk(b"data", CS16[6:])
    ),
    "kiwi.wav": files.kiwi_wav(CS16),
    "rf64.wav": files.rf64(CS16),
    "a.sigmf": files.sigmf_archive(CS16),
    "A.SIGMF": files.sigmf_archive(CS16),
    **{f"a.sigmf.{kind}": files.sigmf_archive(CS16, kind) for kind in ("gz", "xz", "zip")},
    "from_macos.sigmf": files.archive(
        {"./._a.sigmf-meta": b"\0\5", "./a.sigmf-data": CS16, "./a.sigmf-meta": files.metadata()}
    ),
}


@pytest.mark.parametrize("name", SAVED, ids=ascii)
def test_same_numbers_from_each_format(tool, backend, name):
    outcome = tool("stats", save(name, SAVED[name]), "--json", "--backend", backend)
    assert_statistics(outcome.json, SAMPLES)
    assert "cureduce: warning" not in outcome.err


@pytest.mark.parametrize("name", ["a.cu8", "a.wav"])
def test_unsigned_bytes_are_centred_on_127_5(tool, name):
    data = (PARTS + 128).astype("u1").tobytes()
    if name == "a.cu8":
        save(name, data)
    else:
        with wave.open(name, "wb") as writer:
            writer.setparams((2, 1, 48000, 0, "NONE", ""))
            writer.writeframes(data)
    found = tool("stats", name, "--json").json
    assert found["format"] == "cu8"
    assert_statistics(found, SAMPLES + 0.5 + 0.5j)


@pytest.mark.parametrize(
    ("name", "data", "given"),
    [
        ("a.bin", CS16, "CS16"),
        ("a", CF32, ".cfile"),
        ("a.dat", PARTS.astype(">i2").tobytes(), "ci16_be"),
        ("a.tar", files.sigmf_archive(CS16), "sigmf"),
    ],
    ids=["upper case", "dotted", "sigmf datatype", "archive"],
)
def test_format_option_serves_other_names(tool, name, data, given):
    assert_statistics(tool("stats", save(name, data), "--format", given, "--json").json, SAMPLES)


WARNED = {
    "part.cs16": (CS16 + b"abc", "trailing part of a sample (3 of 4 bytes)"),
    "part.wav": (files.wav(CS16 + b"ab"), "trailing part of a sample (2 of 4 bytes)"),
    "killed.wav": (riff(fmt_chunk(), chunk(b"data", CS16, 0), size=36), "never finished"),
    "piped.wav": (
        riff(fmt_chunk(), chunk(b"data", CS16, 0xFFFFFFFF), size=0xFFFFFFFF),
        "never finished",
    ),
    "tagged.wav": (files.wav(CS16) + b"TAG" + b"x" * 125, "ignoring 128 bytes"),
}


@pytest.mark.parametrize("name", WARNED)
def test_blemishes_are_warnings(tool, name):
    data, warning = WARNED[name]
    outcome = tool("stats", save(name, data), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert warning in outcome.err


def test_format_option_overrides_the_name_with_a_warning(tool):
    outcome = tool("stats", save("a.cf32", CS16), "--format", "cs16", "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert "looks like cf32" in outcome.err


def test_a_wav_in_a_pipe_gets_a_warning(tool):
    reading, writing = os.pipe()
    os.write(writing, files.wav(bytes(40)))
    os.close(writing)
    outcome = tool("stats", f"/dev/fd/{reading}", "--format", "cs16", "--json")
    os.close(reading)
    assert outcome.json["samples"] == 21
    assert "looks like wav" in outcome.err


def test_mono_wav_is_real(tool):
    outcome = tool("stats", save("a.wav", files.wav(CS16, channels=1)), "--json")
    assert_statistics(outcome.json, PARTS.ravel())
    assert outcome.json["sample_rate"] == 48000
    assert "not IQ" in outcome.err


@pytest.mark.parametrize("name", ["rec.sigmf-meta", "rec.sigmf-data"])
def test_sigmf_by_either_file(tool, name):
    files.save_sigmf(CS16, sample_rate=2e6)
    found = tool("stats", name, "--json").json
    assert_statistics(found, SAMPLES)
    assert found["sample_rate"] == 2e6


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_sigmf_as_windows_saves_it(tool, encoding):
    text = files.metadata(author="NAME").decode().replace("NAME", "Ångström")
    save("REC.SIGMF-META", text.encode(encoding))
    assert_statistics(tool("stats", save("rec.SIGMF-DATA", CS16), "--json").json, SAMPLES)


def test_sigmf_headers_and_trailer_are_not_samples(tool):
    save("rec.dat", b"h" * 5 + CS16[:400] + b"h" * 7 + CS16[400:] + b"t" * 9)
    captures = [{"sample_start": 0, "header_bytes": 5}, {"sample_start": 100, "header_bytes": 7}]
    save("rec.sigmf-meta", files.metadata(captures=captures, dataset="rec.dat", trailing_bytes=9))
    assert_statistics(tool("stats", "rec.sigmf-meta", "--json").json, SAMPLES)


def test_sigmf_indices_count_from_its_offset(tool):
    meta = files.save_sigmf(CS16, offset=10**6, captures=[{"sample_start": 10**6}])
    assert_statistics(tool("stats", meta, "--json").json, SAMPLES)


def test_sigmf_channels_across_read_boundaries(tool):
    # Frames of 12 bytes straddle the reader's pieces of 2^20.
    channels = [files.counts(200_000, seed) for seed in range(3)]
    meta = files.save_sigmf(np.hstack(channels).astype(">i2"), "ci16_be", num_channels=3)
    default = tool("stats", meta, "--json")
    assert_statistics(default.json, files.as_complex(channels[0]))
    assert "channel 0 of 0 to 2" in default.err
    chosen = tool("stats", meta, "--json", "--channel", 2)
    assert_statistics(chosen.json, files.as_complex(channels[2]))
    assert "no channel 3" in tool("stats", meta, "--channel", 3).error


def test_32_bit_integers_are_not_rounded_to_float(tool):
    meta = files.save_sigmf(np.array([2**31 - 1, -(2**31), 2**31 - 3, 5], "<i4"), "ci32_le")
    found = tool("stats", meta, "--json").json
    assert found["mean"] == [2**31 - 2, (5 - 2**31) / 2]
    assert found["clipped"] == 2
