# SPDX-License-Identifier: GPL-3.0-or-later
"""Our SigMF reader against the format's reference package, which the tool does not need."""

import numpy as np
import pytest
from tool_files import assert_statistics, save

sigmf = pytest.importorskip("sigmf", reason="the sigmf package is not installed")

DATATYPES = [
    f"{domain}{part}"
    for domain in "cr"
    for part in ["i8", "u8"]
    + [f"{p}_{order}" for p in ("i16", "u16", "i32", "u32", "f32", "f64") for order in ("le", "be")]
]


def write_with_package(datatype, channels):
    kind, bits = datatype[1], int(datatype[2:].partition("_")[0])
    part = f"{'>' if datatype.endswith('be') else '<'}{kind}{bits // 8}"
    # The package reads into single precision, so stay within what that holds.
    top = 2 ** min(bits - 1, 20)
    values = np.random.default_rng(2).integers(0 if kind == "u" else -top, top, 1200)
    recording = sigmf.SigMFFile(
        data_file=save("rec.sigmf-data", values.astype(part)),
        global_info={
            "core:datatype": datatype,
            "core:num_channels": channels,
            "core:sample_rate": 1e6,
        },
    )
    recording.add_capture(0, {"core:frequency": 433.92e6})
    recording.add_annotation(10, 20)
    return recording, 2 ** (bits - 1) - 0.5 if kind == "u" else 0


def read_with_package(name, channels):
    samples = sigmf.sigmffile.fromfile(str(name), autoscale=False).read_samples()
    return samples.reshape(-1, channels).astype(np.complex128)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("datatype", DATATYPES)
def test_every_datatype(tool, datatype, channels):
    recording, centre = write_with_package(datatype, channels)
    recording.tofile("rec.sigmf-meta")
    expected = read_with_package("rec.sigmf-meta", channels)[:, -1]
    expected -= centre * (1 + 1j if datatype[0] == "c" else 1)
    found = tool("stats", "rec.sigmf-meta", "--channel", channels - 1, "--json").json
    assert_statistics(found, expected)
    assert found["sample_rate"] == 1e6


@pytest.mark.parametrize("name", ["a.sigmf", "a.sigmf.gz", "a.sigmf.xz", "a.sigmf.zip"])
def test_archives(tool, name):
    write_with_package("ci16_le", 1)[0].archive(name)
    assert_statistics(tool("stats", name, "--json").json, read_with_package(name, 1)[:, 0])


@pytest.mark.parametrize("channel", [0, 1])
def test_the_sigmf_logo(tool, test_data, channel):
    meta = test_data / "recordings" / "sigmf_logo.sigmf-meta"
    found = tool("stats", meta, "--channel", channel, "--json").json
    assert_statistics(found, read_with_package(meta, 2)[:, channel])
