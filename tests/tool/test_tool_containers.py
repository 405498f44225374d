# SPDX-License-Identifier: GPL-3.0-or-later
"""Recordings as other programs save them: packed, named after their tuning, or a little wrong."""

import bz2
import gzip
import io
import json
import lzma
import os
import struct
import tarfile
import tracemalloc
from pathlib import Path

import numpy as np
import pmt
import pytest
import tool_files as files
from gnuradio import blocks, gr
from gnuradio.cureduce.tool.inputs import open_recording
from tool_files import assert_statistics, chunk, fmt_chunk, npy, riff, save, sdriq

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)
CS16 = PARTS.astype("<i2").tobytes()
CF32 = PARTS.astype("<f4").tobytes()

PACKED = {
    "a.cs16.gz": gzip.compress(CS16),
    "two_members.cs16.GZ": gzip.compress(CS16[:7]) + gzip.compress(CS16[7:]),
    "gzip_under_a_raw_name.cs16": gzip.compress(CS16),
    "a.cs16.xz": lzma.compress(CS16),
    "a.cs16.lzma": lzma.compress(CS16, lzma.FORMAT_ALONE),
    "a.cs16.bz2": bz2.compress(CS16),
    "a.zip": files.archive({"d/": b"", "d/a.cs16": CS16, "__MACOSX/d/._a.cs16": b"x"}, "zip"),
    "a.tgz": files.archive({"a.cs16": CS16}, "gz"),
    "a.tar": files.archive({"a.cs16": CS16}),
    "kiwi.wav.xz": lzma.compress(files.kiwi_wav(CS16)),
    "a.npz": files.archive({"arr_0.npy": npy(SAMPLES)}, "zip"),
    "complex.npy": npy(SAMPLES.astype("<c8")),
    "big_endian.npy": npy(SAMPLES.astype(">c16")),
    "pairs.npy": npy(PARTS.astype("<i2")),
    "wide_pairs.npy": npy(PARTS.astype("<i8")),
    "half_floats.npy": npy(PARTS.astype("<f2")),
    "transposed.npy": npy(PARTS.astype("<i2").T),
    "one_row.npy": npy(SAMPLES[None]),
    "a.sdriq": sdriq(CS16),
    "24_bit.dat": sdriq(PARTS.astype("<i4").tobytes(), bits=24),
    "a.complex32s": CS16,
    "a.C16": CS16,
    "a.complex16s": PARTS.astype("i1").tobytes(),
    "a.C8": PARTS.astype("i1").tobytes(),
}


@pytest.mark.parametrize("name", PACKED)
def test_same_numbers_from_each_container(tool, name):
    outcome = tool("stats", save(name, PACKED[name]), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert outcome.err == ""


@pytest.mark.parametrize(
    "data",
    [gzip.compress(CS16), npy(PARTS.astype("<i2").ravel()), sdriq(CS16), files.wav(CS16)],
    ids=["gzip", "npy", "sdriq", "wav"],
)
def test_format_never_makes_samples_of_a_container(tool, data):
    outcome = tool("stats", save("a.bin", data), "--format", "cs16", "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert outcome.err == ""


def save_with_file_meta_sink(detached, tags=(), is_complex=True, vlen=1):
    source = blocks.vector_source_s(
        PARTS.ravel().tolist(), False, 2 * vlen, [gr.python_to_tag(tag) for tag in tags]
    )
    extras = pmt.to_pmt({"rx_freq": 433e6})
    sink = blocks.file_meta_sink(
        4 * vlen, "a.dat", 1e6, 1, blocks.GR_FILE_SHORT, is_complex, 700, extras, detached
    )
    graph = gr.top_block()
    graph.connect(source, sink)
    graph.run()
    sink.close()


@pytest.mark.parametrize(("detached", "name"), [(0, "a.dat"), (1, "a.dat"), (1, "a.dat.hdr")])
@pytest.mark.parametrize("is_complex", [True, False])
def test_file_meta_sink(tool, detached, name, is_complex):
    save_with_file_meta_sink(detached, is_complex=is_complex)
    outcome = tool("stats", name, "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert (outcome.json["sample_rate"], outcome.json["centre_frequency"]) == (1e6, 433e6)
    assert outcome.err == ""


def test_file_meta_sinks_vectors_are_channels(tool):
    save_with_file_meta_sink(False, vlen=4)
    outcome = tool("stats", "a.dat", "--channel", 1, "--json")
    assert_statistics(outcome.json, SAMPLES[1::4])
    assert outcome.err == ""
    assert_statistics(tool("stats", "a.dat", "--channels", 1, "--json").json, SAMPLES)


def test_file_meta_sink_with_an_overflow_and_a_retune(tool):
    later = pmt.make_tuple(pmt.from_uint64(2), pmt.from_double(0.001))
    tags = [(1000, pmt.intern("rx_time"), later), (3000, pmt.intern("rx_freq"), pmt.to_pmt(1e9))]
    save_with_file_meta_sink(False, tags)
    outcome = tool("stats", "a.dat", "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert "gap of 2 s at sample 1,000" in outcome.err
    assert "retuned to 1 GHz at sample 3,000" in outcome.err


@pytest.mark.parametrize("detached", [False, True])
def test_file_meta_sink_that_was_killed(tool, detached):
    save_with_file_meta_sink(detached)
    headers = Path("a.dat.hdr" if detached else "a.dat")
    before, key, after = headers.read_bytes().rpartition(b"bytes\x0b")
    save(headers, before + key + bytes(8) + after[8:])
    outcome = tool("stats", "a.dat", "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert "never finished" in outcome.err


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\x28\xb5\x2f\xfd" + CS16, "Zstandard cannot be read; pipe it in: zstd -dc 'a b.cs16' |"),
        (b"fLaC" + CS16, "ffmpeg -i 'a b.cs16' -f f32le - | cureduce stats - --format cf32"),
        (b"\x89HDF\r\n\x1a\n" + CS16, "HDF5 cannot be read"),
        (b".snd\0\0\0\x18" + CS16, "AU cannot be read"),
        (b"12,-7\n" * 100, "text cannot be read"),
        (b"I,Q\r\n12,-7\r\n3,4\r\n", "text cannot be read"),
        (b"-1.250000000000000000e+02 " * 100, "text cannot be read"),
        (("12;-7\n" * 100).encode("utf-8-sig"), "text cannot be read"),
        (("12\t-7\n" * 100).encode("utf-16"), "text cannot be read"),
        (gzip.compress(b"HDR_SIZE 4096\n" * 100), "unpack it, then save"),
        (npy(np.ascontiguousarray(PARTS.T).T), "ascontiguousarray() of it,"),
        (files.archive({"a.cs16": CS16, "b.cs16": CS16}, "zip"), "it holds 2 files"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CS16)))), "more than 3 times"),
        (gzip.compress(b""), "empty"),
        (npy(np.ascontiguousarray(PARTS.T)), "shape (2, 5000)"),
        (npy(np.array(["a", "b"])), "an array of <U1"),
        (npy(np.array([{}], object)), "an array of object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_by_name(tool, data, words):
    assert words in tool("stats", save("a b.cs16", data), "--format", "cs16").error


def test_no_pipe_is_suggested_for_a_compressed_container(tool):
    error = tool("stats", save("a.wav.zst", b"\x28\xb5\x2f\xfd" + CS16)).error
    assert "unpack it, and name what it holds" in error


@pytest.mark.parametrize(
    ("data", "kind"), [(gzip.compress(CS16), "gzip"), (files.wav(CS16), "wav")], ids=["gzip", "wav"]
)
def test_a_sigmf_dataset_that_is_a_container_is_refused(tool, data, kind):
    for name in files.save_sigmf(data), save("a.sigmf", files.sigmf_archive(data)):
        assert f"its dataset is {kind}" in tool("stats", name).error


def test_offset_warns_that_it_does_not_unpack(tool):
    outcome = tool("stats", save("a.cs16.gz", gzip.compress(CS16)), "--offset", 0)
    assert "looks like gzip, which --offset does not unpack" in outcome.err


def through_a_pipe(tool, data, *options):
    reading, writing = os.pipe()
    os.write(writing, data)
    os.close(writing)
    try:
        return tool("stats", f"/dev/fd/{reading}", "--format", "cs16", "--json", *options)
    finally:
        os.close(reading)


def test_a_container_in_a_pipe_is_refused(tool):
    assert "gzip -dc FILE | cureduce" in through_a_pipe(tool, gzip.compress(CS16)).error


def test_offset_skips_a_header_and_forces_raw(tool):
    data = b"fLaC." + CS16
    assert_statistics(tool("stats", save("a.cs16", data), "--offset", 5, "--json").json, SAMPLES)
    assert_statistics(through_a_pipe(tool, data, "--offset", 5).json, SAMPLES)
    assert tool("stats", "a.cs16", "--offset", 0, "--json").json["samples"] == 5001
    assert "is past its" in tool("stats", "a.cs16", "--offset", "1M").error
    assert "needs --format" in tool("stats", save("a.wav", data), "--offset", 5).error


THREE = np.hstack([files.counts(seed=2), PARTS, files.counts(seed=3)]).astype("<i2")


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("a.cs16", THREE, ["--channels", 3]),
        ("a.wav", files.wav(THREE.tobytes(), channels=6), []),
        ("a.npy", npy(THREE.astype("<f4").view("<c8")), []),
    ],
    ids=["raw", "wav", "npy"],
)
def test_one_of_three_channels(tool, name, data, options):
    found = tool("stats", save(name, data), "--channel", 1, "--json", *options).json
    assert_statistics(found, SAMPLES)


def test_a_wavs_channels_may_be_real(tool):
    name = save("a.wav", files.wav(CS16))
    found = tool("stats", name, "--format", "s16", "--channel", 1, "--json").json
    assert_statistics(found, PARTS[:, 1])
    assert "holds 1 × cs16" in tool("stats", name, "--channels", 2).error
    odd = save("b.wav", files.wav(THREE[:, :3].tobytes(), channels=3))
    assert_statistics(tool("stats", odd, "--channel", 2, "--json").json, PARTS[:, 0])


def auxi(body):
    return riff(fmt_chunk(), chunk(b"auxi", body), chunk(b"data", CS16))


XML = '<?xml version="1.0"?><Definition RadioCenterFreq="14200000"/>'
TUNED = {
    "gqrx_20240101_120000_100000000_2400000_fc.raw": (CF32, 2.4e6, 100e6),
    "sigdigger_20240101_120000Z_2400000_100000000_float32_iq.raw": (CF32, 2.4e6, 100e6),
    "g001_433.92M_250k.cs16.gz": (gzip.compress(CS16), 250e3, 433.92e6),
    "HackRF-20240101_120000-433_92MHz-2MSps-1_75MHz.complex32s": (CS16, 2e6, 433.92e6),
    "2024-01-01_12-00-00_6000000SPS_1700000000Hz.cs16": (CS16, 6e6, 1.7e9),
    "HDSDR_20240101_120000Z_7100kHz_RF.wav": (files.wav(CS16), 48e3, 7.1e6),
    "baseband_7100000Hz_12-00-00_01-01-2024.wav": (files.wav(CS16), 48e3, 7.1e6),
    "wifi_20M.cs16": (CS16, None, None),
    "tone_1kHz.cs16": (CS16, None, None),
    "SDRSharp_20240101_120000Z_1Hz_IQ.wav": (auxi(struct.pack("<32xI", 7100000)), 48e3, 7.1e6),
    "console.wav": (auxi(XML.encode("utf-16")), 48e3, 14.2e6),
    "a.sdriq": (sdriq(CS16), 2.4e6, 100e6),
    "pack.C16": (CS16, 500e3, 315e6),
}


@pytest.mark.parametrize("name", TUNED)
def test_rate_and_frequency_are_taken_and_shown(tool, name):
    data, rate, frequency = TUNED[name]
    save("pack.TXT", b"sample_rate=500000\r\ncenter_frequency=315000000\r\n")
    found = tool("stats", save(name, data), "--json").json
    assert_statistics(found, SAMPLES)
    assert (found["sample_rate"], found["centre_frequency"]) == (rate, frequency)
    assert ("Hz]" in tool("stats", name).table["input"]) == bool(frequency)
    overridden = tool("spectrum", name, "--sample-rate", 16, "--frequency", 8, "--json").json
    assert overridden["frequency"][0] == 0


def with_rx_bits(bits):
    document = json.loads(files.metadata("ci32_le"))
    document["global"]["sdrangel:rx_bits"] = bits
    return json.dumps(document).encode()


def test_rails_follow_the_converter(tool):
    def levels(*arguments):
        found = tool("stats", *arguments, "--dbfs", "--json").json
        return found["clip_levels"], found["clipped"], found["full_scale"]

    twelve = fmt_chunk()[:-2] + struct.pack("<H", 12)
    save("a.wav", riff(twelve, chunk(b"data", np.int16([32752, -32768, 32736, 0]).tobytes())))
    assert levels("a.wav") == ([-32768, 32752], 2, 32768)
    assert levels("a.wav", "--format", "s16") == ([-32768, 32752], 1, 32768)
    wide = np.int32([2**23 - 1, -(2**23), 5, 0]).tobytes()
    save("rec.sigmf-meta", with_rx_bits(24))
    for name in (save("rec.sigmf-data", wide), save("a.sdriq", sdriq(wide, bits=24))):
        assert levels(name) == ([-(2**23), 2**23 - 1], 2, 2**23)
    assert levels(save("a.cs16", np.int16([2047, 0])), "--bits", 12) == ([-2048, 2047], 1, 2048)
    assert "does not fit" in tool("stats", "a.cs16", "--bits", 17).error
    assert "cannot narrow" in tool("stats", save("a.cu16", CS16), "--bits", 12).error


def data_of(size, riff_size=None):
    return riff(fmt_chunk(), chunk(b"data", CS16, size), size=riff_size)


RF64_SIZES = chunk(b"ds64", bytes(28))
WRONG_WAVS = {
    "promise": data_of(len(CS16) + 16),
    "counts 4,000 of": data_of(4000, 4036),
    "counts 8,000 of": data_of(8000),
    "16 bits in 2 bytes": files.wav(CS16).replace(b"\4\0\x10\0data", b"\2\0\x10\0data"),
    "never finished": riff(
        RF64_SIZES, fmt_chunk(), chunk(b"data", CS16, 2**32 - 1), size=2**32 - 1, magic=b"RF64"
    ),
    "ignoring 100 bytes": files.wav(CS16) + bytes(100),
}


@pytest.mark.parametrize("warning", WRONG_WAVS)
def test_the_samples_overrule_a_wav_header(tool, warning):
    outcome = tool("stats", save("a.wav", WRONG_WAVS[warning]), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert warning in outcome.err


@pytest.mark.parametrize("trailer", [b"", chunk(b"LIST", b"INFO")])
def test_a_wav_whose_sizes_wrapped(tmp_path, capfd, trailer):
    path = save(tmp_path / "a.wav", data_of(len(CS16), 36 + len(CS16) + len(trailer)))
    os.truncate(path, path.stat().st_size + 2**32)
    with path.open("ab") as appending:
        appending.write(trailer)
    assert open_recording(str(path)).samples == 5000 + 2**30
    assert "wrapped" in capfd.readouterr().err


def second(**fields):
    return {"captures": [{"frequency": 1e8, "global_index": 0}, {"sample_start": 2000, **fields}]}


STAMPS = [
    {"datetime": "2024-01-01T12:00:00.123456789Z"},
    {"sample_start": 9, "datetime": "2024-01-01T12:01:00Z"},
]
ODD_SIGMF = {
    "describes 5,001 samples": {"annotations": [{"sample_start": 1, "sample_count": 5000}]},
    "describes 9,000 samples": {"captures": [{"sample_start": 9000}]},
    "core:sample_count is -1": {"annotations": [{"sample_count": -1}]},
    "frequency of nan": {"captures": [{"frequency": float("nan")}]},
    "sample rate of fast, which is text": {"sample_rate": "fast"},
    "sample rate of -1": {"sample_rate": -1},
    "retuned to 101 MHz at sample 2,000; taking 100 MHz": second(frequency=101e6),
    "gap of 500 samples at sample 2,000": second(global_index=2500),
    "gap of 60 s": {"captures": STAMPS, "sample_rate": 1e6},
    "old.sigmf-data is missing": {"dataset": "old.sigmf-data"},
}


@pytest.mark.parametrize("warning", ODD_SIGMF)
def test_odd_descriptions_are_warnings(tool, warning):
    outcome = tool("stats", files.save_sigmf(CS16, **ODD_SIGMF[warning]), "--json")
    assert_statistics(outcome.json, SAMPLES)
    (line,) = outcome.err.splitlines()
    assert warning in line


def test_no_file_is_measured_in_place_of_the_named_one(tool):
    save("other.sigmf-data", bytes(400))
    files.save_sigmf(CS16, dataset="other.sigmf-data")
    error = tool("stats", "rec.sigmf-data").error
    assert "rec.sigmf-data: " in error and "other.sigmf-data" in error


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("a.wav", files.wav(CS16)),
        ("kiwi.wav", files.kiwi_wav(CS16)),
        ("a.npy", npy(PARTS.astype("<i2"))),
        ("a.cs16.gz", gzip.compress(CS16)),
        ("a.sigmf", files.sigmf_archive(CS16)),
        ("a.sigmf.gz", files.sigmf_archive(CS16, "gz")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ignore_length_reads_what_is_there(tool, name, whole):
    save(name, whole[: len(whole) // 2])
    assert "truncated" in tool("stats", name).error
    outcome = tool("stats", name, "--ignore-length", "--json")
    assert 2000 < outcome.json["samples"] < 3500 and "warning" in outcome.err
    assert_statistics(outcome.json, SAMPLES[: outcome.json["samples"]])


def tar_header(name, size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo(name)
    info.size, info.type = size, kind
    return info.tobuf(tarfile.GNU_FORMAT)


HUGE = (64 << 20) + 1


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("a.sigmf.gz", tar_header("a.sigmf-meta", HUGE)),
        ("a.sigmf.gz", tar_header("@LongLink", HUGE, tarfile.GNUTYPE_LONGNAME)),
        ("a.npy.gz", b"\x93NUMPY\2\0" + struct.pack("<I", HUGE)),
        ("a.sigmf-meta", b"{"),
    ],
    ids=["member", "tar header", "npy header", "file"],
)
def test_huge_metadata_is_refused_before_it_is_read(tool, name, head):
    if name.endswith(".gz"):
        with gzip.open(name, "wb", 1) as packed:
            packed.write(head + bytes(HUGE + io.DEFAULT_BUFFER_SIZE))
    else:
        os.truncate(save(name, head), HUGE)
    tracemalloc.start()
    try:
        assert "64 MiB" in tool("stats", name).error
        assert tracemalloc.get_traced_memory()[1] < HUGE / 8
    finally:
        tracemalloc.stop()


def test_packed_files_serve_as_references_and_templates(tool):
    names = save("a.cs16", CS16[:4000]), save("b.cs16.gz", gzip.compress(CS16))
    assert "first 1,000 of the 5,000 samples" in tool("compare", *names).err
    template = save("t.cs16.xz", lzma.compress(CS16[400:1200]))
    outcome = tool("find", names[1], "--template", template, "--jsonl", "--threshold", 0.9)
    assert [json.loads(line)["start"] for line in outcome.out.splitlines()] == [100]
