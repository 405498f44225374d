# SPDX-License-Identifier: GPL-3.0-or-later
"""Arguments, types and the catalog."""

import re

import numpy as np
import pytest
from gnuradio import cureduce

from .harness import gpu_only, item_size
from .samples import COMPLEX, RADIO_TYPES, size_of

WINDOWED = [
    "sum", "mean", "stddev", "mean_stddev", "dot_product", "relative_error", "power", "min_max",
    "clip_count", "evm",
]  # fmt: skip


def build(name, **options):
    sizes = {"min_every": {}, "max_every": {}, "spectrum": {"fft_size": 64, "window": 8}}
    sizes["cross_spectrum"] = sizes["detect"] = sizes["spectrum"]
    sizes["correlate"] = {"templates": [1, -1], "window": 8}
    sizes["cross_correlate"] = {"lags": 2, "window": 8}
    options = sizes.get(name, {"window": 8}) | {"backend": "cpu"} | options
    return getattr(cureduce, name)(**options)


# The block, its options, and patterns for the argument, its value and what is allowed.
TO_2_40 = r"2\^40|1099511627776"
TO_2_20 = r"2\^20|1048576"
REFUSED = [
    ("sum", {"window": 0}, ["window", r"\b0\b", TO_2_40]),
    ("sum", {"window": -3}, ["window", "-3", TO_2_40]),
    ("sum", {"window": 2.5}, ["window", r"2\.5", "whole|integer"]),
    ("sum", {"window": float("nan")}, ["window", "nan"]),
    ("sum", {"window": float("inf")}, ["window", "inf"]),
    ("sum", {"window": 2**40 + 1}, ["window", "1099511627777", TO_2_40]),
    ("sum", {"window": 2**64 + 8}, ["window", str(2**64 + 8)]),
    ("sum", {"window": 2**39, "vlen": 4, "per_bin": False}, ["window", str(2**39), TO_2_40]),
    ("sum", {"dtype": "f16"}, ["dtype", "f16", "fc32"]),
    ("sum", {"dtype": "u32"}, ["dtype", "u32", "sc16"]),
    ("sum", {"out": "float"}, ["out", "float", "f64"]),
    ("sum", {"dtype": "sc8", "out": "cu8"}, ["out", "cu8", "fc32"]),
    ("sum", {"dtype": "fc32", "out": "f32"}, ["out", r"\bf32", "fc32"]),
    ("sum", {"dtype": "f32", "out": "s32"}, ["out", "s32", "f64"]),
    ("sum", {"scale": 64}, ["scale", "64", "63"]),
    ("sum", {"scale": -64}, ["scale", "-64", "63"]),
    ("sum", {"scale": 0.5}, ["scale", r"0\.5"]),
    ("sum", {"vlen": 0}, ["vlen", r"\b0\b", TO_2_20]),
    ("sum", {"vlen": 2**20 + 1}, ["vlen", "1048577", TO_2_20]),
    ("sum", {"vlen": 2**20 - 1}, ["vlen", "1048575", "GiB"]),
    ("sum", {"backend": "opencl"}, ["backend", "opencl", "auto", "cuda", "cpu"]),
    ("sum", {"device": -1}, ["device", "-1"]),
    ("sum", {"transfer": "dma"}, ["transfer", "dma", "staged"]),
    ("sum", {"sample_rate": -1}, ["sample_rate", "-1"]),
    ("sum", {"sample_rate": float("nan")}, ["sample_rate", "nan"]),
    ("sum", {"max_latency": -0.5}, ["max_latency", r"-0\.5"]),
    ("sum", {"max_latency": float("nan")}, ["max_latency", "nan"]),
    ("sum", {"batch_bytes": -1}, ["batch_bytes", "-1"]),
    ("sum", {"batch_bytes": 2**50}, ["batch_bytes", str(2**50)]),
    ("sum", {"tail": "pad"}, ["tail", "pad", "drop", "emit"]),
    ("sum", {"conjugate": True}, ["conjugate"]),
    ("sum", {"dtype_b": "fc32"}, ["dtype_b"]),
    ("mean", {"ddof": 0}, ["ddof"]),
    ("mean", {"db": True}, ["db"]),
    ("power", {"indices": True}, ["indices"]),
    ("power", {"taps": [1.0] * 8}, ["taps"]),
    ("power", {"dtype": "s16", "out": "s32", "db": True}, ["out", "s32", "f32|float"]),
    ("stddev", {"window": 1}, ["window|samples", "ddof", r"\b1\b"]),
    ("mean_stddev", {"window": 3, "ddof": 5}, [r"\b3\b", "ddof", r"\b5\b"]),
    ("stddev", {"ddof": -1}, ["ddof", "-1"]),
    ("dot_product", {"dtype": "f32", "dtype_b": "s16"}, ["dtype_b", "s16", "fc32"]),
    ("dot_product", {"dtype": "s16", "out": "s32", "normalize": True}, ["out", "s32"]),
    ("dot_product", {"taps": [1.0] * 7}, ["taps", r"\b7\b", r"\b8\b"]),
    ("dot_product", {"taps": []}, ["taps", r"\b0\b", r"\b8\b"]),
    ("relative_error", {"dtype": "s16", "out": "s16"}, ["out", "s16", "f64"]),
    ("clip_count", {"low": 2, "high": -2}, ["low", "high", "-2"]),
    ("clip_count", {"low": float("nan")}, ["low", "nan"]),
    ("min_every", {"dtype": "fc32"}, ["dtype", "fc32", "s16"]),
    ("max_every", {"dtype": "cu8"}, ["dtype", "cu8", "s16"]),
    ("max_every", {"inputs": 1}, ["inputs", r"\b1\b", r"\b2\b"]),
    ("max_every", {"scale": 1}, ["scale"]),
    ("max_every", {"out": "f64"}, ["out"]),
    ("min_every", {"rate_tag": ""}, ["rate_tag"]),
    ("sum", {"window": 168000.000001}, ["window", r"168000\.000001", "whole"]),
    ("sum", {"window": 2**40 - 0.5}, ["window", "whole"]),
    ("min_every", {"cumulative": True}, ["cumulative"]),
    ("spectrum", {"fft_size": 15}, ["fft_size", "15", "16", TO_2_20]),
    ("spectrum", {"fft_size": 2**20 + 1}, ["fft_size", "1048577", "16", TO_2_20]),
    ("spectrum", {"fft_size": 2**20 - 1}, ["fft_size", "1048575", "GiB"]),
    ("spectrum", {"dtype": "f64"}, ["dtype", r"\bf64", "sc16"]),
    ("spectrum", {"taper": "kaiser"}, ["taper", "kaiser", "blackman_harris"]),
    ("spectrum", {"taper": [1.0] * 63}, ["taper", "63", "64"]),
    ("spectrum", {"taper": [0.0] * 64}, ["taper", "sum"]),
    ("spectrum", {"vlen": 4}, ["vlen"]),
]


@pytest.mark.parametrize(
    ("name", "options", "patterns"), REFUSED, ids=[f"{n}-{'-'.join(o)}" for n, o, _ in REFUSED]
)
def test_a_bad_argument_is_named_with_its_value_and_what_is_allowed(name, options, patterns):
    with pytest.raises(ValueError) as error:
        build(name, **options)
    for pattern in patterns:
        assert re.search(pattern, str(error.value), re.IGNORECASE), pattern


def test_options_are_keyword_only_and_must_exist():
    with pytest.raises(TypeError):
        cureduce.stddev(8, "f32", 0)
    with pytest.raises(TypeError, match="widnow"):
        cureduce.sum(8, widnow=3)


@pytest.mark.parametrize("window", [1, 1e6, np.int64(5), np.float32(8), 2**40])
def test_a_window_is_any_whole_number(window):
    assert build("sum", window=window).window() == window


@pytest.mark.parametrize("error", [1 - 2**-52, 1 + 2**-52])
def test_a_count_may_be_off_by_rounding_error(error):
    block = build(
        "stddev", window=168000 * error, vlen=3 * error, ddof=error, batch_bytes=1e6 * error
    )
    assert (block.window(), item_size(block)) == (168000, 12)
    block.set_window(2.4e6 * 0.07 * 3 * error)
    assert block.window() == 504000
    assert build("spectrum", fft_size=1000 * error).ports()[0]["vlen"] == 1000
    assert build("max_every", inputs=3 * error).input_signature().min_streams() == 3


def test_a_sliders_bad_value_is_logged_and_changes_nothing(log):
    block, weighted = build("stddev"), build("dot_product", taps=[1] * 8)
    windows = [0, 1, -1, 2.5, 2**40 + 1, 1e400, 10**400, float("nan"), "8", None, 1j, [8]]
    taps = [[1] * 7, [1j] * 8, [[1] * 8], [[1], [1, 2]], "taps", None, 3]
    assert not any(map(block.try_set_window, windows))
    assert not any(map(weighted.try_set_taps, taps))
    assert not weighted.try_set_window(9)
    assert (block.window(), weighted.window()) == (8, 8)
    assert len(log("kept the old value, since window=")) == len(windows) + 1
    assert len(log("kept the old value, since taps=")) == len(taps)
    assert block.try_set_window(1e3) and block.window() == 1000
    assert weighted.try_set_taps([2] * 8)


class Unreadable:
    """A long list that counts the attempts to read it."""

    def __init__(self, length):
        self.length, self.reads = length, 0

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        self.reads += 1
        raise RuntimeError("read")


@pytest.mark.parametrize(
    ("length", "use", "limit"),
    [
        (2**27 + 1, lambda x: build("dot_product", window=len(x), taps=x), 2**27),
        (2**26, lambda x: build("dot_product", window=len(x), taps=x, vlen=4), 2**27),
        (2**27, lambda x: build("dot_product", taps=x), "window=8"),
        (2**27, lambda x: build("dot_product", taps=[1] * 8).set_taps(x), "window=8"),
        (2**27, lambda x: build("spectrum", taper=x), "fft_size=64"),
        (2**27, lambda x: build("spectrum", fft_size=len(x), taper=x), 2**20),
    ],
)
def test_a_list_that_is_too_long_is_refused_unread(length, use, limit):
    values = Unreadable(length)
    with pytest.raises(ValueError, match=str(limit)):
        use(values)
    assert values.reads == 0


MASKED = np.ma.array(np.full(16, 0.5), mask=np.arange(16) == 3)


@pytest.mark.parametrize(
    ("argument", "use"),
    [
        ("taps", lambda values: cureduce.dot_product(16, taps=values)),
        ("taps", lambda values: cureduce.dot_product(16, taps=[1] * 16).set_taps(values)),
        ("taps", lambda values: cureduce.reduce("dot_product", np.ones(16), taps=values)),
        ("taper", lambda values: cureduce.spectrum(16, 1, taper=values)),
        ("templates", lambda values: cureduce.correlate(values, 1)),
        ("templates", lambda values: cureduce.correlate([np.ones(16), values], 1)),
        ("frequencies", lambda values: cureduce.correlate([1, 1], 1, frequencies=values)),
        ("quantiles", lambda values: cureduce.histogram(1, quantiles=values)),
    ],
)
def test_a_list_with_masked_values_is_refused(argument, use):
    with pytest.raises(ValueError, match=f"{argument} has masked values.* filled"):
        use(MASKED)
    use(np.ma.array(MASKED.data))  # nothing is masked


def test_the_limits_themselves_are_allowed():
    assert item_size(build("sum", vlen=2**20, scale=63)) == 4 << 20
    assert build("stddev", window=1, ddof=0, scale=-63).window() == 1
    assert build("stddev", window=1, vlen=2, per_bin=False).ports()[0]["vlen"] == 1


def test_methods_refuse_bad_arguments_and_change_nothing():
    block = build("stddev")
    for window in (0, 1, -1, 2.5, 2**40 + 1):
        with pytest.raises(ValueError, match="window"):
            block.set_window(window)
    assert block.window() == 8
    for port in (-1, 1):
        with pytest.raises(ValueError, match="port"):
            block.last(port)


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("SC16", "sc16"), ("16sc", "sc16"), ("CS16", "sc16"), ("cs8", "sc8"), ("cf32", "fc32"),
        ("32f", "f32"), ("64FC", "fc64"), ("16s", "s16"), ("32s", "s32"), ("Cu8", "cu8"),
    ],
)  # fmt: skip
def test_type_aliases(alias, name):
    assert item_size(build("sum", dtype=alias)) == size_of(name)
    assert build("sum", dtype=alias).ports() == build("sum", dtype=name).ports()


@pytest.mark.parametrize(
    ("name", "options", "ports"),
    [
        ("sum", {}, {"sum": "f32"}),
        ("sum", {"dtype": "s16"}, {"sum": "f32"}),
        ("mean", {"dtype": "cu8"}, {"mean": "fc32"}),
        ("mean", {"dtype": "f64"}, {"mean": "f64"}),
        ("stddev", {"dtype": "fc64"}, {"stddev": "f64"}),
        ("mean_stddev", {"dtype": "sc8"}, {"mean": "fc32", "stddev": "f32"}),
        ("mean_stddev", {"dtype": "sc16", "out": "sc32"}, {"mean": "sc32", "stddev": "s32"}),
        ("dot_product", {"dtype_b": "fc32"}, {"dot": "fc32"}),
        ("dot_product", {"taps": [1j] * 8}, {"dot": "fc32"}),
        ("relative_error", {"dtype": "s64"}, {"relative_error": "f32"}),
        ("power", {"dtype": "sc16"}, {"power": "f32"}),
        ("min_max", {"dtype": "fc32"}, {"min": "f32", "max": "f32"}),
        (
            "min_max",
            {"indices": True},
            {"min": "f32", "max": "f32", "min_index": "s64", "max_index": "s64"},
        ),
        ("clip_count", {}, {"count_clipped": "s64"}),
        ("evm", {"dtype": "fc32"}, {"evm": "f32"}),
        ("min_every", {"dtype": "u16"}, {"min": "u16"}),
        ("max_every", {}, {"max": "f32"}),
        ("spectrum", {}, {"mean": "f32", "max": "f32", "min": "f32"}),
    ],
)
def test_port_names_and_default_types(name, options, ports):
    got = [(port["name"], port["type"]) for port in build(name, **options).ports()]
    assert got == list(ports.items())


def test_every_variant_can_be_made_with_items_of_its_types():
    for variant in cureduce.variants():
        options = {key: variant[key] for key in ("dtype", "dtype_b", "out") if variant[key]}
        if variant["block"].endswith("_every"):
            del options["out"]
        block = build(variant["block"], **options)
        port = block.ports()[0]
        assert port["type"] == variant["out"], variant
        assert item_size(block) == size_of(variant["dtype"]), variant
        assert item_size(block, 1) == size_of(variant["dtype_b"] or variant["dtype"]), variant
        assert block.output_signature().sizeof_stream_item(0) == (
            size_of(variant["out"]) * port["vlen"]
        )


def test_every_block_takes_the_radio_types():
    offered = {(variant["block"], variant["dtype"]) for variant in cureduce.variants()}
    real = [dtype for dtype in RADIO_TYPES if dtype not in COMPLEX]
    assert offered >= {(name, dtype) for name in WINDOWED for dtype in RADIO_TYPES}
    assert offered >= {(name, dtype) for name in ("min_every", "max_every") for dtype in real}
    assert offered >= {
        (name, dtype) for name in ("spectrum", "cross_spectrum") for dtype in RADIO_TYPES
    }


@gpu_only
def test_devices_are_described_and_a_wrong_index_is_refused(backend):
    devices = cureduce.devices()
    assert [device["index"] for device in devices] == list(range(len(devices)))
    assert devices[0]["name"] and devices[0]["memory"] > 1 << 28
    assert re.fullmatch(r"\d+\.\d+", devices[0]["compute_capability"])
    with pytest.raises(ValueError, match=rf"device.*\b{len(devices)}\b"):
        cureduce.sum(8, backend=backend, device=len(devices))
