# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes recordings in each format, and says with NumPy what the tool should find in them."""

import io
import json
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest


def counts(samples=5000, seed=1):
    """I and Q columns that every signed type can hold, with a DC offset."""
    return np.random.default_rng(seed).integers(-90, 120, (samples, 2))


def two_bursts(samples=150_000):
    """I and Q with a tone of amplitude 40 at 0.1, within a longer one at −0.2."""
    parts = np.random.default_rng(1).normal(0, 8, (samples, 2))
    for start, count, frequency in (20_000, 60_000, -0.2), (40_000, 10_000, 0.1):
        tone = 40 * np.exp(2j * np.pi * frequency * np.arange(count))
        parts[start : start + count] += tone.view("f8").reshape(-1, 2)
    return parts.round().astype("<i2")


def as_complex(parts):
    return parts[:, 0] + 1j * parts[:, 1]


def save(name, data):
    path = Path(name)
    path.write_bytes(data if isinstance(data, bytes) else data.tobytes())
    return path


def assert_statistics(found, samples, start=0):
    assert found["samples"] == len(samples)
    assert complex(*found["mean"]) == pytest.approx(samples.mean(), rel=1e-11, abs=1e-11)
    assert found["stddev"] == pytest.approx(samples.std(ddof=1), rel=1e-11)
    squares = samples.real**2 + samples.imag**2
    assert found["power"] == pytest.approx(squares.mean(), rel=1e-11)
    assert found["peak"] == pytest.approx(np.sqrt(squares.max()), rel=1e-11)
    assert found["peak_index"] == start + squares.argmax()


def chunk(name, body, size=None):
    header = name + struct.pack("<I", len(body) if size is None else size)
    return header + body + bytes(len(body) % 2)


def fmt_chunk(bits=16, tag=1, channels=2, extensible=False):
    frame = channels * bits // 8
    stated_tag = 0xFFFE if extensible else tag
    body = struct.pack("<HHIIHH", stated_tag, channels, 48000, 48000 * frame, frame, bits)
    if extensible:
        body += struct.pack("<HHIH", 22, bits, 3, tag)
        body += bytes.fromhex("000000001000800000aa00389b71")
    return chunk(b"fmt ", body)


def riff(*chunks, size=None, magic=b"RIFF"):
    return chunk(magic, b"WAVE" + b"".join(chunks), size)


def wav(data, **layout):
    return riff(fmt_chunk(**layout), chunk(b"data", data))


def kiwi_wav(data):
    pieces = (data[start : start + 2048] for start in range(0, len(data), 2048))
    return riff(fmt_chunk(), *(chunk(b"kiwi", bytes(10)) + chunk(b"data", p) for p in pieces))


def rf64(data):
    rest = fmt_chunk() + chunk(b"data", data, 0xFFFFFFFF) + chunk(b"LIST", b"INFO")
    sizes = chunk(b"ds64", struct.pack("<QQQI", 40 + len(rest), len(data), len(data) // 4, 0))
    return riff(sizes, rest, size=0xFFFFFFFF, magic=b"RF64")


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def sdriq(data, bits=16):
    head = struct.pack("<IQQII", 2_400_000, 100_000_000, 0, bits, 0)
    return head + struct.pack("<I", zlib.crc32(head)) + data


def metadata(datatype="ci16_le", captures=({"sample_start": 0},), annotations=(), **fields):
    def core(values):
        return {f"core:{key}": value for key, value in values.items()}

    document = {
        "global": core({"datatype": datatype, "version": "1.2.0", **fields}),
        "captures": [core(capture) for capture in captures],
        "annotations": [core(annotation) for annotation in annotations],
    }
    return json.dumps(document).encode()


def save_sigmf(data, datatype="ci16_le", **fields):
    save("rec.sigmf-data", data)
    return save("rec.sigmf-meta", metadata(datatype, **fields))


def archive(members, compression=""):
    stream = io.BytesIO()
    if compression == "zip":
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, data in members.items():
                zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=stream, mode=f"w:{compression}") as tar:
            for name, data in members.items():
                info = tarfile.TarInfo(name)
                info.size = len(data)
                tar.addfile(info, io.BytesIO(data))
    return stream.getvalue()


def sigmf_archive(data, compression=""):
    return archive({"rec/rec.sigmf-meta": metadata(), "rec/rec.sigmf-data": data}, compression)
