# SPDX-License-Identifier: GPL-3.0-or-later
"""Every stored layout decodes to its own values, wherever the chunks end."""

from itertools import pairwise

import numpy as np
import pytest
from gnuradio.cureduce.tool.encoding import exact_float, parse_encoding
from gnuradio.cureduce.tool.readers.source import Source
from gnuradio.cureduce.tool.recording import CHUNK_BYTES, Recording

ELEMENTS = {"f32": "f4", "f64": "f8", "fc32": "f4", "fc64": "f8", "s8": "i1", "sc8": "i1",
            "s16": "i2", "sc16": "i2"}  # fmt: skip


@pytest.mark.parametrize("channels", [1, 2, 3, 17])
@pytest.mark.parametrize("order", ["_le", "_be"])
@pytest.mark.parametrize("domain", ["r", "c"])
@pytest.mark.parametrize("part", ["i8", "i16", "i24", "i32", "u16", "u32", "f32", "f64"])
def test_a_channel_has_its_own_values(part, domain, order, channels):
    encoding = parse_encoding(domain + part + order)
    random, size = np.random.default_rng(0), encoding.bits // 8
    half = 2 ** (min(encoding.bits, 32) - 1)
    codes = random.integers(-half, half, (150, channels, encoding.parts))
    codes[0], codes[1] = -half, half - 1
    if encoding.kind == "f":
        stored = values = codes.astype(f"<f{size}")
    else:
        stored = codes + half * (encoding.kind == "u")
        values = codes + 0.5 * (encoding.kind == "u")
    parts = stored.view(np.uint8).reshape(codes.size, -1)[:, :size]
    data = parts[:, :: -1 if encoding.big_endian else 1].tobytes()
    cuts = [0, 1, 1, 2, *sorted(random.integers(2, len(data), 3)), len(data)]
    chunks = [data[start:end] for start, end in pairwise(cuts)]

    for channel in {0, channels - 1}:
        recording = Recording("x", encoding, lambda: chunks, len(data))
        recording.channels, recording.channel = channels, channel
        for dtype in (encoding.dtype, exact_float(encoding.is_complex)):
            decoded = np.concatenate(list(recording.read(dtype))).view(ELEMENTS[dtype])
            assert np.array_equal(decoded, values[:, channel])


def test_only_a_quiet_input_gives_an_empty_piece(tmp_path):
    chunks = [b"abc", b"d", b"", b"e", b"fghijkl"]
    live = Recording("pipe", parse_encoding("cs16"), lambda: chunks, None)
    assert [each.tobytes() for each in live.stored_samples()] == [b"abcd", b"", b"efgh", b"ijkl"]
    (path := tmp_path / "x").write_bytes(bytes(CHUNK_BYTES))
    stored = Source.of_file(path, False).recording_from(parse_encoding("cs16"), 0)
    assert [each.size for each in stored.stored_samples()] == [CHUNK_BYTES]
