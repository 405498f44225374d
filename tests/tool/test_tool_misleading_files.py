# SPDX-License-Identifier: GPL-3.0-or-later
"""Files that would give believable wrong numbers if they were taken at their word."""

import gzip
import io
import json
import struct
import tarfile
import zipfile

import numpy as np
import pytest
import tool_files as files
from tool_files import assert_statistics, chunk, fmt_chunk, riff, save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)
CS16 = PARTS.astype("<i2").tobytes()


def stored_zip(name, data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, data)
    return stream.getvalue()


# Each has more after its samples than a library reads ahead.
CONTENTS = {
    "a.tar": files.archive({"a.cs16": CS16}) + bytes(1 << 18),
    "a.sigmf": files.sigmf_archive(CS16) + bytes(1 << 18),
    "a.wav": riff(fmt_chunk(), chunk(b"data", CS16), chunk(b"LIST", bytes(1 << 18))),
    "a.npy": files.npy(PARTS.astype("<i2")) + bytes(1 << 18),
}


@pytest.mark.parametrize("inner", CONTENTS)
@pytest.mark.parametrize("kind", ["gz", "zip"])
def test_one_changed_sample_fails_the_checksum(tool, inner, kind):
    data = CONTENTS[inner]
    packed = gzip.compress(data, 0) if kind == "gz" else stored_zip(inner, data)
    assert_statistics(tool("stats", save(f"{inner}.{kind}", packed), "--json").json, SAMPLES)
    damaged = packed.replace(CS16[:64], bytes([CS16[0] ^ 1]) + CS16[1:64], 1)
    outcome = tool("stats", save(f"{inner}.{kind}", damaged))
    assert (outcome.status, outcome.out) == (1, "")
    assert "damaged" in outcome.err


def oldest_tar(members):
    """With no "ustar" in its headers."""
    archive = b""
    for name, data in members.items():
        info = tarfile.TarInfo(name)
        info.size = len(data)
        header = bytearray(info.tobuf(tarfile.USTAR_FORMAT)[:257].ljust(512, b"\0"))
        header[148:156] = b" " * 8
        header[148:155] = b"%06o\0" % sum(header)
        archive += header + data + bytes(-len(data) % 512)
    return archive + bytes(1024)


def test_the_oldest_kind_of_tar_is_opened(tool):
    outcome = tool("stats", save("a.tar", oldest_tar({"a.cs16": CS16})), "--json")
    assert_statistics(outcome.json, SAMPLES)


LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"3a" * 32 + b"\nsize 800\n"
NOT_SAMPLES = [
    (LFS, "text cannot be read; it is a pointer: git lfs pull"),
    (LFS.replace(b"\n", b"\r\n"), "it is a pointer"),
    (b"/annex/objects/SHA256E-s800--3a3a.cs16\n", "it is a pointer"),
    (b"404: Not Found\n", "text cannot be read"),
    (b'{"error": "denied"}', "text cannot be read"),
    ("<!DOCTYPE html><title>Dépôt</title>".encode() + b" " * 600, "text cannot be read"),
    (b"12,-7\n" * 100, "text cannot be read"),
    (oldest_tar({"a.xml": b"<Samples/>", "a.complex.int16": CS16}), "2 files in a tar archive"),
    (b"ZIQ_\1\x10" + CS16, "ZIQ cannot be read"),
    (b"MATLAB 5.0 MAT-file" + CS16, "MATLAB cannot be read"),
    (b"\x89HDF\r\n\x1a\n" + CS16, "HDF5 cannot be read"),
    (b"\xd4\xc3\xb2\xa1\2\0" + CS16, "pcap cannot be read"),
    (b"\xa1\xb2\x3c\x4d\0\2" + CS16, "pcap cannot be read"),
]


@pytest.mark.parametrize(("data", "words"), NOT_SAMPLES, ids=[each[1] for each in NOT_SAMPLES])
@pytest.mark.parametrize("options", [[], ["--format", "cs16"]], ids=["plain", "with a format"])
def test_no_advice_leads_to_measuring_a_container(tool, data, words, options):
    error = tool("stats", save("a.bin", data), *options).error
    assert words in error
    assert "--offset" not in error and "--format" not in error


def test_offset_is_offered_for_a_header_of_text(tool):
    header = (b"HDR_SIZE 4096\n" * 100).ljust(4096, b"\0")
    assert "--offset" in tool("stats", save("a.dada", header + CS16)).error


@pytest.mark.parametrize("values", [[10] * 40, [60] * 40, [-1] * 128 + [0] * 256 + [-1] * 128])
def test_plain_samples_are_not_taken_for_text_or_a_tar(tool, values):
    found = tool("stats", save("a.cs8", np.int8(values)), "--json").json
    assert found["samples"] == len(values) // 2


@pytest.mark.parametrize("zeros", [4095, 4096, (1 << 20) + 4])
@pytest.mark.parametrize("is_counted", [False, True])
def test_zeros_after_a_wavs_samples_are_padding(tool, zeros, is_counted):
    padded = riff(fmt_chunk(), chunk(b"data", CS16), size=36 + len(CS16) + zeros * is_counted)
    outcome = tool("stats", save("a.wav", padded + bytes(zeros)), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert f"ignoring {zeros:,} bytes" in outcome.err


def test_a_silence_that_ends_is_not_padding(tool):
    longer = files.wav(CS16) + bytes(1 << 20) + CS16
    assert tool("stats", save("a.wav", longer), "--json").json["samples"] == 10_000 + (1 << 18)


@pytest.mark.parametrize(("bits", "size"), [(16, 0x7FFFF000), (24, 0x7FFFEFFC)])
def test_a_wav_that_sox_wrote_to_a_pipe(tool, bits, size):
    data = PARTS.astype("<i4").view("u1").reshape(-1, 4)[:, : bits // 8].tobytes()
    piped = riff(fmt_chunk(bits), chunk(b"data", data, size), size=size + 36)
    outcome = tool("stats", save("a.wav", piped), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert "never finished" in outcome.err
    cut = piped.replace(struct.pack("<I", size), struct.pack("<I", size - 12))
    assert "truncated" in tool("stats", save("a.wav", cut)).error


@pytest.mark.parametrize("prefix", ["AirSpy_", "my pass-", ""])
def test_a_time_and_a_frequency_after_any_prefix(tool, prefix):
    name = save(f"{prefix}20240101_120000Z_100000kHz_IQ.wav", files.wav(CS16))
    assert tool("stats", name, "--json").json["centre_frequency"] == 100e6


def test_a_named_dataset_overrides_metadata_only(tool):
    save("named.bin", CS16)
    name = save("a.sigmf-meta", files.metadata(dataset="named.bin", metadata_only=True))
    assert_statistics(tool("stats", name, "--json").json, SAMPLES)


@pytest.mark.parametrize("offset", [0, 7000])
@pytest.mark.parametrize(
    ("losses", "has_gap"),
    [([None, 500], True), ([None, 0], False), ([500, None], False), ([500, None, 500], False)],
)
def test_a_missing_global_index_means_no_loss(tool, offset, losses, has_gap):
    captures = [
        {"sample_start": start, "global_index": None if lost is None else start + lost}
        for start, lost in zip(range(offset, offset + 5000, 2000), losses, strict=False)
    ]
    outcome = tool("stats", files.save_sigmf(CS16, captures=captures, offset=offset))
    assert "gap of 500 samples at sample 2,000" in outcome.err if has_gap else outcome.err == ""


@pytest.mark.parametrize("fields", [{"rx_bits": 16}, {"rx_bits": 24}, {"version": "7.22.0"}])
def test_sdrangels_32_bit_samples_hold_24_bits(tool, fields):
    document = json.loads(files.metadata("ci32_le"))
    document["global"] |= {f"sdrangel:{key}": value for key, value in fields.items()}
    save("a.sigmf-data", np.int32([1 << 22, 0] * 100))
    found = tool("stats", save("a.sigmf-meta", json.dumps(document).encode()), "--dbfs", "--json")
    assert found.json["power_db"] == pytest.approx(-6.0206, abs=1e-4)
