# SPDX-License-Identifier: GPL-3.0-or-later
"""A damaged file is read consistently or refused with a message; nothing else may happen.

CUREDUCE_FUZZ_CASES raises the number of cases for a longer run.
"""

import bz2
import gzip
import json
import os
import random

import pytest
import tool_files as files
from gnuradio.cureduce.tool.encoding import item_bytes
from gnuradio.cureduce.tool.inputs import open_recording
from gnuradio.cureduce.tool.messages import ToolError
from tool_files import save

CASES = int(os.environ.get("CUREDUCE_FUZZ_CASES", "400"))
DATA = files.counts(600).astype("<i2").tobytes()
METADATA = files.metadata(
    captures=[
        {"sample_start": 0, "header_bytes": 4, "frequency": 1e9},
        {"sample_start": 9, "header_bytes": 4},
    ],
    annotations=[{"sample_start": 5, "sample_count": 10}],
    num_channels=2,
    sample_rate=1e6,
    trailing_bytes=8,
    offset=0,
    dataset="rec.sigmf-data",
)
SEEDS = {
    "kiwi.wav": files.kiwi_wav(DATA),
    "rf64.wav": files.rf64(DATA),
    "extensible.wav": files.wav(DATA, bits=24, extensible=True),
    "rec.sigmf-meta": METADATA,
    "a.npy": files.npy(files.counts(600)),
    "a.sdriq": files.sdriq(DATA),
    "a.wav.bz2": bz2.compress(files.wav(DATA)),
    "a.cs16.gz": gzip.compress(DATA),
    "a.sigmf": files.sigmf_archive(DATA),
    **{f"a.sigmf.{kind}": files.sigmf_archive(DATA, kind) for kind in ("gz", "xz", "zip")},
}
ODD_WORDS = [0, 1, 3, 0xFFFE, 0x7FFFFFFF, 0xFFFFFFFF]
ODD_VALUES = [
    *(None, True, -1, 0, 3, 1.5, 2**62, 10**400, float("nan"), float("inf")),
    *("", ".", "..", "\0", "\ud800", "ru8", "cf64_be", [], [1], [{}], {}, {"a": 1}),
]


def is_read(path):
    try:
        recording = open_recording(str(path), channel=0)
        recording.find_size()
        dtype = recording.encoding.dtype
        size = sum(piece.size for piece in recording.read(dtype))
    except ToolError as refusal:
        assert str(refusal).startswith(str(path))
        return False
    assert size == recording.samples * item_bytes(dtype) > 0
    return True


def damage(data, generator):
    data = bytearray(data)
    for _ in range(generator.randint(1, 3)):
        # Headers are at the start, and a zip's at the end.
        reach = min(generator.choice([100, len(data)]), len(data)) + 1
        at = generator.choice([1, 1, -1]) * generator.randrange(reach)
        word = generator.choice(ODD_WORDS).to_bytes(4, "little")
        cut, insert = generator.choice(
            [(1, generator.randbytes(1)), (4, word), (0, word), (3, b""), (len(data), b"")]
        )
        data[at : at + cut] = insert
    return bytes(data)


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("rec.sigmf-data", DATA)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_bytes(name):
    assert is_read(save(name, SEEDS[name]))
    generator = random.Random(name)
    outcomes = [is_read(save(name, damage(SEEDS[name], generator))) for _ in range(CASES)]
    assert not all(outcomes)


def test_every_metadata_field_with_every_odd_value():
    document = json.loads(METADATA)
    outcomes = set()
    for fields in [document, document["global"], *document["captures"], *document["annotations"]]:
        for key, original in list(fields.items()):
            for fields[key] in ODD_VALUES:
                outcomes.add(is_read(save("rec.sigmf-meta", json.dumps(document).encode())))
            fields[key] = original
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["kiwi.wav", "rf64.wav"])
def test_a_wav_cut_anywhere_is_refused(name):
    for length in [*range(120), *range(2090, 2150)]:
        assert not is_read(save(name, SEEDS[name][:length])), length
