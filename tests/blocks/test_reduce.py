# SPDX-License-Identifier: GPL-3.0-or-later
"""cureduce.reduce on NumPy arrays. tests/arrays/ has what needs no block to compare with."""

import subprocess
import sys
import time
import tracemalloc
from math import inf
from types import SimpleNamespace

import numpy as np
import pytest
from gnuradio import cureduce
from gnuradio.cureduce import reduce

from .harness import run
from .samples import PART, noise

CALLS = [
    ("sum", 1, {"cumulative": True, "tail": "emit"}),
    ("mean_stddev", 1, {"hop": 3, "partial": True}),
    ("dot_product", 1, {"taps": [1, 2, 3, 4j] * 25}),
    ("dot_product", 1, {"lag": 9, "normalize": True}),
    ("distance", 2, {"order": inf}),
    ("min_max", 1, {"indices": True, "hop": 250}),
    ("histogram", 1, {"bins": 5, "quantiles": [0.5]}),
    ("covariance", 3, {"inputs": 3, "tail": "emit"}),
    ("spectrum", 1, {"fft_size": 32, "overlap": 0.5, "kurtosis": True}),
    ("cross_spectrum", 2, {"fft_size": 16, "taps_per_bin": 2}),
    ("correlate", 1, {"templates": [[1, 2, 3], [1j, 0, -1]], "tail": "emit"}),
    ("correlate", 1, {"templates": [1, 2, 3j], "dwells": 7, "tail": "emit"}),
    ("cross_correlate", 2, {"lags": (-4, 9), "tail": "emit"}),
    ("cross_correlate", 2, {"lags": 3, "dopplers": 1, "clutter": (0, 2)}),
]


@pytest.mark.parametrize(("name", "inputs", "options"), CALLS)
def test_it_gives_the_blocks_bits(make, backend, name, inputs, options):
    raws = [noise("sc16", 200_077, seed) for seed in range(inputs)]
    options = options | {"window": 100, "dtype": "sc16"}
    got = reduce(name, *raws, backend=backend, **options)
    block = make(name, **options)
    ports = run(block, *raws)
    if len(ports) > 1:
        assert got._fields == tuple(port["name"] for port in block.ports())
    for ours, port in zip(got if len(ports) > 1 else [got], ports, strict=True):
        assert len(ours) == block.stats()["windows"]
        assert ours.tobytes() == port.raw().tobytes()


def test_every_variant_has_its_ports_type():
    sizes = {"correlate": {"templates": [1, 2]}, "cross_correlate": {"lags": 1}} | {
        name: {"fft_size": 16} for name in ("spectrum", "cross_spectrum")
    }
    inputs = {row["name"]: len(row["inputs"]) for row in cureduce._native.reductions()}
    for row in cureduce.variants():
        name, types = row["block"], [row["dtype"], row["dtype_b"] or row["dtype"]]
        if name == "detect":  # it gives boxes, and not its port
            continue
        options = {key: row[key] for key in ("dtype", "dtype_b", "out") if row[key]}
        if name.endswith("_every"):
            del options["out"]
        arrays = [noise(dtype, 64) for dtype in types[: 2 if "every" in name else inputs[name]]]
        got = reduce(name, *arrays, **options, **sizes.get(name, {}))
        first = np.asarray(got[0] if isinstance(got, tuple) else got)
        assert first.real.dtype == PART[row["out"]], row


def test_no_window_is_one_result_of_everything():
    x = np.arange(100.0)
    assert repr(reduce("sum", x)) == repr(x.sum())
    assert reduce("sum", x, window=100).shape == (1,)
    assert reduce("mean_stddev", x) == pytest.approx((x.mean(), x.std(ddof=1)))
    assert reduce("dot_product", x, lag=1) == x[1:] @ x[:-1]
    assert reduce("dot_product", x, taps=x) == x @ x
    assert reduce("correlate", x.astype("f4") % 37, templates=[35, 36, 0]).index == 35
    tone = np.exp(2j * np.pi * np.arange(1000) / 4).astype("c8")
    assert reduce("spectrum", tone, fft_size=16, taper="rect").mean[12] == pytest.approx(1)
    assert (
        reduce("max_every", x, 99 - x, 0 * x + 60).tolist()
        == np.maximum(x, 99 - x).clip(60).tolist()
    )


def test_axes():
    x = np.arange(24, dtype=np.int16)
    exact = {"out": "sc32", "dtype": "sc16"}
    assert reduce("sum", x.reshape(6, 4), window=3).tolist() == x.reshape(2, 3, 4).sum(1).tolist()
    assert reduce("sum", x, vlen=4).tolist() == x.reshape(6, 4).sum(0).tolist()
    assert reduce("sum", x.reshape(6, 4), per_bin=False) == x.sum()
    for iq in (x, x.reshape(12, 2)):
        assert reduce("sum", iq, **exact).tolist() == [132, 144]
    for iq in (x.reshape(4, 6), x.reshape(4, 3, 2)):
        assert reduce("sum", iq, **exact).tolist() == x.reshape(4, 3, 2).sum(0).tolist()
    pairs = np.einsum("tbi,tbj->bij", *[x.reshape(4, 2, 3).astype(int)] * 2).ravel().tolist()
    for shape, options in [((4, 2, 3), {}), ((4, 6), {"inputs": 3}), ((4, 6), {"vlen": 2})]:
        got = reduce("covariance", x.reshape(shape), interleaved=True, average=False, **options)
        assert got.tolist() == pairs
    assert reduce("covariance", x.reshape(8, 3), interleaved=True).shape == (9,)


def test_other_layouts_are_copied_and_never_misread():
    x = np.arange(60.0).reshape(12, 5)
    unaligned = np.frombuffer(b"." + x.tobytes(), float, offset=1).reshape(x.shape)
    for each in (
        x[::-1],
        x[::2, 1:],
        x.T,
        x.astype(">f8"),
        unaligned,
        np.broadcast_to(x[1], x.shape),
        x.tolist(),
    ):
        assert (
            reduce("sum", each, window=2).tolist()
            == (np.array(each)[:-1:2] + np.array(each)[1::2]).tolist()
        )


def test_a_contiguous_array_is_not_copied():
    x = np.ones(1 << 20)
    x.flags.writeable = False
    tracemalloc.start()
    try:
        assert reduce("sum", x) == len(x)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 8
    finally:
        tracemalloc.stop()


def test_a_list_that_has_changed_is_read_again():
    x, taps = np.ones(2), [1, 2]
    assert reduce("dot_product", x, taps=taps) == 3
    taps[0] = 5
    assert reduce("dot_product", x, taps=taps) == 7


def test_so_are_taps_that_hash_by_identity_as_a_tensor_does():
    class Tensor(np.ndarray):
        __hash__ = object.__hash__

    x, taps = np.ones(2), np.ones(2).view(Tensor)
    assert reduce("dot_product", x, taps=taps) == 2
    taps *= 10
    assert reduce("dot_product", x, taps=taps) == 20


def test_ctrl_c_ends_a_long_call_and_other_threads_run_meanwhile(ctrl_c_after):
    x = np.ones(1 << 25, np.complex64)
    options = {"templates": np.ones((64, 1000)), "frequencies": np.linspace(0, 0.1, 100)}
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.3)
        reduce("correlate", x, **options)  # would take many minutes
    assert time.monotonic() - began < 60


def test_cupy_12_is_asked_for_its_stream_with_no_device(monkeypatch):
    cuda = SimpleNamespace(get_current_stream=lambda: SimpleNamespace(ptr=7))
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=cuda))
    assert cureduce.arrays.libraries.CuPy().stream() == 7


def test_the_extension_needs_none_of_gnu_radios_bindings():
    code = f"""
import importlib.util, sys
spec = importlib.util.spec_from_file_location("_arrays", {cureduce._arrays.__file__!r})
module = importlib.util.module_from_spec(spec)
print(module.reduction("sum", {{"window": 4}}, 0).results_in(9), "gnuradio" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2 False\n"


X = np.zeros(10, np.float32)


@pytest.mark.parametrize(
    ("name", "arrays", "options", "words"),
    [
        ("total", [X], {}, "'total' is not a block.* sum"),
        ("sum", [], {}, "needs an array"),
        ("sum", [X, X], {}, "reads 1 arrays, and has 2"),
        ("distance", [X], {}, "reads 2 arrays, and has 1"),
        ("distance", [X, X[1:]], {}, r"lengths differ: \(10,\) and \(9,\)"),
        ("distance", [X, X.astype("f8")], {}, "types differ: f32 and f64"),
        ("dot_product", [X, X.astype("f8")], {}, "dtype_b.*f64.* takes f32, fc32"),
        ("sum", [X], {"window": 11}, "too short: it has 10 items, and a result needs 11"),
        ("sum", [X[:0]], {}, "too short: it has 0 items"),
        ("spectrum", [X], {"fft_size": 16}, "too short: it has 10 items, and a result needs 16"),
        ("dot_product", [X], {"lag": 10}, "too short"),
        ("sum", [X], {"hop": 2}, "needs a window"),
        ("sum", [X], {"window": True}, "whole number"),
        ("sum", [X], {"dtype": "sc16"}, "an array of float32 is f32 or fc32"),
        ("sum", [X], {"dtype": "iq"}, "dtype.*iq"),
        ("sum", [X[1:].astype("i2")], {"dtype": "sc16"}, "pairs of I and Q"),
        ("sum", [X.astype("U3")], {}, "str96 is not allowed"),
        ("sum", [3.0], {}, "lone number"),
        ("sum", [np.ma.masked_less(X, 1)], {}, "masked"),
        ("sum", [X], {"vlen": 3}, "not whole items of vlen=3"),
        ("sum", [X.reshape(5, 2)], {"vlen": 5}, "not whole items of vlen=5"),
        ("sum", [X.reshape(5, 2, 1)], {}, "takes items by vlen"),
        ("spectrum", [X.reshape(5, 2)], {"fft_size": 16}, "takes a plain stream"),
    ],
)
def test_refusals(name, arrays, options, words):
    with pytest.raises(ValueError, match=words):
        reduce(name, *arrays, **options)
