# SPDX-License-Identifier: GPL-3.0-or-later
"""Off-air recordings and NIST's reference sets."""

import re

import numpy as np
import pytest

from .harness import Graph, array_source, run
from .reference import KINDS, Kind, energy, spans
from .samples import PART, size_of, widen

# type, samples, mean, deviation, mean power
RECORDINGS = {
    "adsb_1090M_2M.cu8": ("cu8", 356_868, -0.108250109 - 0.115070558j, 24.8812848, 619.101556),
    "lte_1815M_19.2M.cs8": ("sc8", 1_536_000, -1.00036784 - 2.17213932j, 41.2604222, 1708.14026),
    "wifi_20M.cs16": ("sc16", 169_040, -0.335340748 - 0.341682442j, 948.805196, 900226.204),
    "gnss_L1_4M.cf32": ("fc32", 16_000, -2.64775 - 0.57475j, 250.418354, 62712.7734),
}

# The digits of the certified deviation that survive reading the data as f64.
NIST_DIGITS = {
    "Lew": 15, "Lottery": 15, "Mavro": 13.1, "Michelso": 13.8, "NumAcc1": 15, "NumAcc2": 15,
    "NumAcc3": 9.5, "NumAcc4": 8.3, "PiDigits": 15,
}  # fmt: skip


def read(test_data, name):
    return np.fromfile(test_data / "recordings" / name, PART[RECORDINGS[name][0]])


@pytest.mark.parametrize("name", RECORDINGS)
def test_known_values(make, test_data, name):
    dtype, count, mean, deviation, power = RECORDINGS[name]
    raw = read(test_data, name)
    block = make("mean_stddev", count, dtype, out="fc64", batch_bytes=0)
    means, deviations = run(block, raw)
    (powers,) = run(make("power", count, dtype, out="f64"), raw)
    assert block.stats()["items"] == count
    assert means.values().tolist() == pytest.approx([mean], rel=1e-8)
    assert deviations.values().tolist() == pytest.approx([deviation], rel=1e-8)
    assert powers.values().tolist() == pytest.approx([power], rel=1e-8)


@pytest.mark.parametrize("name", RECORDINGS)
def test_every_block_matches_numpy(make, test_data, name):
    dtype, count = RECORDINGS[name][:2]
    raw = read(test_data, name)
    inputs = [raw, np.roll(raw, 2)]  # the second input is one sample late
    sources = [array_source(each, size_of(dtype)) for each in inputs]
    kinds = [kind.of(dtype) for kind in KINDS if "vlen" not in kind.options]
    kinds += [Kind("mean", dtype), Kind("spectrum", dtype, frame=1024)]

    graph, chains = Graph(), []
    for kind in kinds:
        window = count // 5 // kind.frame - 1
        block = kind.make(make, window, batch_bytes=1 << 18)
        chains.append((kind, window, graph.attach(block, *sources[: kind.input_count])))
    graph.run()
    for kind, window, outputs in chains:
        windows = spans(0, count // kind.frame, window)
        kind.check(outputs, inputs[: kind.input_count], windows, window)


def test_power_of_a_looped_recording_over_1e8_samples(make, test_data):
    raw = read(test_data, "lte_1815M_19.2M.cs8")
    x = widen(raw, "sc8")
    loops, rest = divmod(10**8, len(x))
    graph = Graph()
    block = make("power", 1e8, "sc8", out="f64", batch_bytes=1 << 22)
    (output,) = graph.attach(block, graph.looped(raw, 2, 10**8))
    graph.run()
    expected = (loops * energy(x) + energy(x[:rest])) / 1e8
    assert output.values().tolist() == pytest.approx([expected], rel=1e-9)


@pytest.mark.parametrize("name", NIST_DIGITS)
def test_nist_certified_values_however_rotated(make, test_data, name):
    text = (test_data / "nist" / f"{name}.dat").read_text()
    mean = float(re.search(r"ybar:\s*(\S+)", text)[1])
    deviation = float(re.search(r" s:\s*(\S+)", text)[1])
    data = np.array(re.split(r"^\s*-{5,}\s*$", text, flags=re.MULTILINE)[-1].split(), float)
    turns = sorted({*range(min(len(data), 40)), *range(0, len(data), len(data) // 30 + 1)})
    rotated = np.concatenate([np.roll(data, turn) for turn in turns])

    means, deviations = run(make("mean_stddev", len(data), "f64"), rotated)
    assert len(means.values()) == len(turns)
    np.testing.assert_allclose(means.values(), mean, rtol=1e-13)
    np.testing.assert_allclose(deviations.values(), deviation, rtol=10 ** (2 - NIST_DIGITS[name]))
