# SPDX-License-Identifier: GPL-3.0-or-later
"""covariance and cross_spectrum. tests/cpp/ holds their arithmetic to an oracle."""

import os
import re
import subprocess
import sys

import numpy as np
import pmt
import pytest
from scipy import signal

from .harness import Graph, live, results, run, tagged
from .samples import COMPLEX, RADIO_TYPES, noise, widen
from .waveforms import filter_bank_weights, in_our_order


def products(raw, inputs, dtype="sc8"):
    """The sum for each pair of an interleaved stream."""
    x = widen(raw, dtype).reshape(-1, inputs)
    return (x.T @ x.conj()).ravel()


@pytest.mark.parametrize("dtype", RADIO_TYPES)
@pytest.mark.parametrize(
    ("size", "overlap", "taps", "scaling"), [(64, 0.5, 1, "density"), (45, 0, 4, "spectrum")]
)
def test_cross_spectrum_matches_scipys_csd(make, dtype, size, overlap, taps, scaling):
    frames, rate, step = 150, 1e6, size - round(overlap * size)
    raws = [noise(dtype, (frames - 1) * step + taps * size, seed) for seed in range(3)]
    options = {"overlap": overlap, "taps_per_bin": taps, "scaling": scaling, "sample_rate": rate}
    got = results(make("cross_spectrum", size, frames, dtype, 3, **options), *raws)
    got = got.reshape(-1, 3, 3).transpose(1, 2, 0)
    x = np.array([widen(raw, dtype) for raw in raws])
    _, expected = signal.csd(
        x[None, :],  # SciPy conjugates its first argument, and we conjugate input j
        x[:, None],
        rate,
        filter_bank_weights(size, taps),
        noverlap=taps * size - step,
        detrend=False,
        return_onesided=dtype not in COMPLEX,
        scaling=scaling,
    )
    expected = in_our_order(expected[..., ::taps], size, dtype)
    np.testing.assert_allclose(got, expected, atol=1e-5 * abs(expected).max())

    (alone,) = results(make("spectrum", size, frames, dtype, **options), raws[2])
    np.testing.assert_allclose(got[2, 2], alone, rtol=2e-6)


def test_a_normalised_cross_spectrum_has_no_units(make):
    x = noise("fc32", 32 * 40).view(np.complex64)
    options = {"normalize": True, "triangle": True, "scaling": "density", "sample_rate": 1e6}
    got = results(make("cross_spectrum", 32, 40, inputs=3, **options), x, 5j * x, 0 * x)
    np.testing.assert_allclose(got.reshape(32, 6), [[1, 1j, 1, 0, 0, 0]] * 32, atol=1e-5)


def test_meerkat(make, test_data):
    raw = np.fromfile(test_data / "recordings" / "meerkat_beam.dada", np.int8, offset=4096)
    assert (raw == -128).sum() == 12
    by_time = raw.reshape(2, 1024, 256, 2).transpose(2, 1, 0, 3)
    options = {"average": False, "out": "sc64", "triangle": True}

    whole = results(make("covariance", 1024 * 256, "sc8", **options), *raw.reshape(2, -1))
    assert whole.tolist() == [[108_034_483, 2_533_884 - 151_896j, 119_855_141]]
    block = make("covariance", 256, "sc8", interleaved=True, vlen=1024, **options)
    channels = results(block, by_time).reshape(1024, 3)
    assert channels[752, 1] == 108_601 + 21_333j
    assert channels.sum(0).tolist() == whole[0].tolist()


@pytest.mark.parametrize("cumulative", [False, True])
@pytest.mark.parametrize("tail", [1, 4096, 4100])
def test_resets_and_tails(make, cumulative, tail):
    inputs, window = 17, 8192
    raw = noise("sc8", inputs * (2 * window + tail + window)).reshape(-1, 2 * inputs)
    cut = 2 * window + tail
    options = {"tail": "emit", "reset_tag": "rx_freq", "cumulative": cumulative, "out": "fc64"}
    block = make("covariance", window, "sc8", inputs, True, **options)
    (got,) = run(block, tagged(raw, [(cut, "rx_freq", 1.0)], 2 * inputs))
    spans = [(0, window), (window, 2 * window), (2 * window, cut)]
    spans = [(0 if cumulative else start, end) for start, end in spans] + [(cut, len(raw))]
    expected = [products(raw[start:end], inputs) / (end - start) for start, end in spans]
    np.testing.assert_allclose(got.values(), expected, rtol=1e-14)
    assert got.tags("count") == [(2, cut if cumulative else tail)]


def test_a_new_window_may_begin_to_overlap(make):
    raw = noise("sc8", 3 * 60).reshape(60, 6)
    block = make("covariance", 10, "sc8", 3, True, False, hop=10, out="sc64")
    with live(block) as rig:
        rig.push(raw[:15])
        block.set_window(30)
        rig.push(raw[15:])
    spans = [(0, 10), (10, 20), (20, 50), (30, 60)]
    assert rig.outputs[0].values().tolist() == [products(raw[a:b], 3).tolist() for a, b in spans]


def test_the_newest_matrix_needs_no_stream(make):
    raw = noise("sc8", 3 * 5000).reshape(-1, 6)
    block = make("covariance", 100, "sc8", 3, True, average=False)
    graph = Graph()
    graph.attach(block, raw, ports=0)
    messages = graph.subscribe(block)
    graph.run()
    assert block.last().tolist() == products(raw[-100:], 3).tolist()
    newest = pmt.to_python(messages.get_message(messages.num_messages() - 1))
    assert (newest["index"], newest["matrix"].tolist()) == (49, block.last().tolist())


def test_results_of_megabytes(make):
    raw = noise("sc8", 64 * 64 * 3 * 40).reshape(3, 40, 64, 128)
    got = results(make("covariance", 40, "sc8", 64, True, False, vlen=64, batch_bytes=0), raw)
    expected = [[products(each[:, bin].copy(), 64) for bin in range(64)] for each in raw]
    assert (got == np.reshape(expected, (3, -1))).all()


def test_the_newest_large_matrix_outlasts_the_flowgraph(make):
    raw = noise("sc8", 512 * 3 * 9).reshape(9, 3, 1024)
    block = make("covariance", 3, "sc8", 512, True, False, batch_bytes=0)
    with live(block) as rig:
        for count, window in enumerate(raw, 1):
            rig.push(window)
            rig.outputs[0].wait_for(count)
            assert (block.last() == products(window, 512)).all()
    del rig
    run(block, raw[0, :1])  # too short for a result, but with new buffers
    assert (block.last() == products(raw[-1], 512)).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"inputs": 0}, "inputs=0 .* 1 to 1024"),
        ({"inputs": 1024, "vlen": 33}, "264 MiB, and the limit is 256 MiB; triangle=True"),
        ({"inputs": 1024, "vlen": 2**20, "interleaved": True}, "limit is 256 MiB"),
        (
            {"inputs": 1024, "vlen": 128, "dtype": "sc16", "out": "sc8"},
            "vlen=128 .* 6405 MiB of working memory, and the limit is 4096 MiB",
        ),
        ({"dtype": "fc64"}, "covariance takes s16, f32, cu8, sc8, sc16, fc32"),
        ({"out": "sc32"}, "gives fc32, fc64"),
        ({"dtype": "sc8", "out": "sc32", "normalize": True}, "gives fc32, fc64"),
        ({"inputs": 256, "hop": 1}, "vlen . pairs = 33685504 states.* nearest hop that works is 4"),
        ({"conjugate": True}, "no such option"),
    ],
)
def test_refusals(make, options, words):
    with pytest.raises(ValueError, match=words):
        make("covariance", 1024, **options)


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="ASan reserves terabytes")
@pytest.mark.parametrize(
    ("gibibytes", "options", "said"),
    [
        (6, {"vlen": 63, "triangle": True}, "made"),
        (6, {"vlen": 63, "triangle": True, "hop": 2}, "made"),
        (2, {"vlen": 63, "triangle": True}, r"out of memory: a buffer of \d+ MiB cannot"),
    ],
)
def test_the_largest_matrices_under_a_memory_limit(gibibytes, options, said):
    code = f"""
import resource
from gnuradio import cureduce
resource.setrlimit(resource.RLIMIT_AS, ({gibibytes} << 30,) * 2)
try:
    cureduce.covariance(1, "sc16", 1024, True, backend="cpu", **{options})
    print("made")
except MemoryError as error:
    print(error)
"""
    assert re.match(said, subprocess.check_output([sys.executable, "-c", code], text=True))
