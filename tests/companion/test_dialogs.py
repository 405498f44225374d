# SPDX-License-Identifier: GPL-3.0-or-later
"""What a block's dialog offers, and what it refuses before anything runs."""

import pytest
from companion_chains import CATALOG
from companion_support import Flowgraph, complaints, lone_block
from gnuradio import cureduce

BLOCKS = sorted({row["block"] for row in cureduce.variants()})


@pytest.mark.parametrize("block", BLOCKS)
def test_a_new_block_is_valid_and_documented(platform, block):
    subject = lone_block(platform, block)
    assert complaints(subject) == []
    assert subject.category[0] == "CUDA Reduce" and len(subject.category) == 2
    assert subject.params["sample_rate"].hide == "none"
    for tuning in ("backend", "device", "max_latency", "batch_bytes", "transfer"):
        assert subject.params[tuning].category == "Advanced"
    assert "Formula:" in subject.documentation[""]
    assert "0 for full speed from a file" in subject.documentation[""]


@pytest.mark.parametrize("block", BLOCKS)
def test_a_parameter_follows_its_variable_or_says_that_it_does_not(platform, block):
    subject = lone_block(platform, block)
    follows, fixed = subject.documentation[""].split("read once")
    options = CATALOG[block]["options"]
    for option in options:
        assert f"• {option['label'].split(' (')[0]}:" in (follows if option["is_live"] else fixed)
    # This is how Companion chooses what to underline.
    underlined = {key for key in subject.params if key in "".join(subject.templates["callbacks"])}
    live = {option["name"] for option in options if option["is_live"]}
    assert underlined == live | ({"db"} if "min_snr_db" in live else set())  # it is in that name

    labels = {
        option["label"].split(" (")[0] for row in CATALOG.values() for option in row["options"]
    }
    own = " ".join(option["label"] for option in options)
    foreign = {label for label in labels if " " in label and label not in own}
    assert not [label for label in foreign if label in subject.documentation[""]]


@pytest.mark.parametrize(
    ("block", "fields", "words"),
    [
        ("correlate", {"frequencies_hz": [100]}, "needs a Sample Rate"),
        ("correlate", {"frequencies_hz": [1], "frequencies": [0], "sample_rate": 9}, "Only one of"),
        ("correlate", {"frequencies_hz": [100], "sample_rate": 99}, "from -1 to 1 cycles"),
        ("cross_correlate", {"dopplers_hz": 5}, "needs a Sample Rate"),
        ("cross_correlate", {"dopplers_hz": -5, "sample_rate": 1e3}, "Dopplers is 0 to"),
    ],
)
def test_frequencies_in_hertz_are_checked(platform, block, fields, words):
    assert words in "".join(complaints(lone_block(platform, block, **fields)))


def test_npps_scale_is_off_the_front_tab(platform):
    assert lone_block(platform, "sum").params["scale"].category == "Advanced"


def test_outputs_leaves_the_chosen_ports_under_their_own_names(platform):
    def shown(subject):
        return [(port.key, port.name) for port in subject.active_sources if port.domain == "stream"]

    subject = lone_block(platform, "spectrum", outputs="['max']")
    assert subject.params["outputs"].hide == "none"
    assert subject.params["window"].name == "Frames Averaged"
    assert shown(subject) == [("0", "max")]
    subject.params["outputs"].set_value("None")
    subject.rewrite()
    assert shown(subject) == [("0", "mean"), ("1", "max"), ("2", "min")]


BAD_VALUES = [
    ("sum", {"window": 0}, "Window is a whole number"),
    ("sum", {"window": 2.5}, "Window is a whole number"),
    ("sum", {"window": 2**40 + 1}, "at most 2^40"),
    ("sum", {"window": 2**39, "vlen": 4, "per_bin": False}, "at most 2^40"),
    ("sum", {"window": 168000.000001}, "Window is a whole number"),
    ("sum", {"window": 2**40 - 0.5}, "Window is a whole number"),
    ("sum", {"vlen": 2.5}, "Vector Length is a whole number"),
    ("spectrum", {"fft_size": 100.5}, "FFT Size is a whole number"),
    ("sum", {"vlen": 0}, "Vector Length is 1 to"),
    ("sum", {"vlen": 2**21}, "Vector Length is 1 to"),
    ("sum", {"vlen": 2**20 - 1}, "fits in 1 GiB"),
    ("sum", {"scale": 64}, "Scale is"),
    ("sum", {"scale": -64}, "Scale is"),
    ("sum", {"out": "s16"}, "Output Type goes with"),
    ("sum", {"dtype": "fc32", "out": "f32"}, "Output Type goes with"),
    ("mean", {"sample_rate": -1}, "Sample Rate is"),
    ("mean", {"max_latency": -0.1}, "Max Latency is"),
    ("mean", {"batch_bytes": -1}, "Batch Bytes is"),
    ("mean", {"max_latency": 3601}, "Max Latency is"),
    ("mean", {"batch_bytes": 2**28 + 1}, "Batch Bytes is"),
    ("dot_product", {"window": 129, "vlen": 2**20, "taps": [1] * 129}, "Taps times Vector Length"),
    ("mean", {"device": -1}, "CUDA Device is"),
    ("stddev", {"window": 1}, "ddof"),
    ("mean_stddev", {"ddof": -1}, "ddof"),
    ("dot_product", {"dtype_b": "s16"}, "Input B Type goes with"),
    ("dot_product", {"window": 4, "taps": [1, 2, 3]}, "as many Taps as Window"),
    ("dot_product", {"window": 2, "dtype": "s32", "taps": [1, 2]}, "Input Type takes Taps"),
    ("dot_product", {"window": 2, "dtype": "s16", "taps": [1, 2], "out": "s32"}, "Output Type"),
    ("dot_product", {"dtype": "s32", "normalize": True}, "Normalize goes with"),
    ("sum", {"hop": 0}, "Hop is a whole number from 1"),
    ("sum", {"hop": 1.5}, "Hop is a whole number"),
    ("sum", {"hop": 4, "cumulative": True}, "Overlapping windows are not"),
    ("sum", {"hop": 4, "tail": "emit"}, "Overlapping windows are not"),
    ("sum", {"hop": 3, "vlen": 2**15}, "gcd(Window, Hop)"),
    ("dot_product", {"window": 2, "hop": 1, "taps": [1, 2]}, "Correlate slides them"),
    ("dot_product", {"window": 2, "lag": 1, "taps": [1, 2]}, "Only one of Lag and Taps"),
    ("dot_product", {"lag": 2**20, "vlen": 32}, "Lag times Vector Length"),
    ("dot_product", {"lag": 1, "dtype_b": "fc32"}, "With Lag"),
    ("correlate", {"templates": []}, "Templates are 1 to 1024 rows"),
    ("correlate", {"templates": [[1, 2], [1, 2, 3]]}, "rows of one length"),
    ("correlate", {"templates": [[1, 2], [0, 0]]}, "not all zeros"),
    ("correlate", {"templates": [1, float("nan")]}, "is finite"),
    ("correlate", {"frequencies": [250]}, "cycles a sample"),
    ("correlate", {"templates": [[1, 2]] * 257, "frequencies": [0] * 256}, "at most 65536"),
    ("correlate", {"threshold": 2}, "Threshold is at most 1"),
    ("correlate", {"threshold": -1}, "Threshold is 0 or more"),
    ("correlate", {"dwells": 2**17}, "Window times Dwells is at most"),
    ("cross_correlate", {"lags": (3, 2)}, "Lags is n or"),
    ("cross_correlate", {"lags": 2**20 + 1}, "Lags is n or"),
    ("cross_correlate", {"lags": 2**20, "dopplers": 4}, "cells"),
    ("cross_correlate", {"window": 1009, "dopplers": 1}, "Window has a divisor"),
    ("cross_correlate", {"segment": 7}, "Segment divides Window"),
    ("cross_correlate", {"clutter": (0, 1024)}, "at most 1024 lags"),
    ("cross_correlate", {"clutter": (0, 1), "window": 2**25}, "With Dopplers or Clutter, Window"),
    ("cross_correlate", {"dopplers": 1, "cumulative": True}, "not Cumulative"),
    ("power", {"dtype": "s16", "db": True, "out": "s16"}, "Output Type goes with"),
    ("clip_count", {"low": 2, "high": 1}, "Low Limit is below"),
    ("clip_count", {"high": float("nan")}, "The limits are numbers"),
    ("clip_count", {"low": 1}, "Low Limit is below"),
    ("clip_count", {"dtype": "sc8", "low": 127}, "Low Limit is below"),
    ("clip_count", {"dtype": "cu8", "high": -127.5}, "Low Limit is below"),
    ("min_every", {"inputs": 1025}, "2 to 1024 Inputs"),
    ("max_every", {"inputs": 1}, "2 to 1024 Inputs"),
    ("spectrum", {"fft_size": 15}, "FFT Size is 16"),
    ("spectrum", {"fft_size": 2**21}, "FFT Size is 16"),
    ("spectrum", {"fft_size": 2**20 - 1}, "fits in 1 GiB"),
    ("spectrum", {"fft_size": 16, "taper": [1, 2]}, "as many Taper Values"),
    ("spectrum", {"fft_size": 16, "taper": [1, -1] * 8}, "sum that is not 0"),
    ("spectrum", {"fft_size": 16, "taps_per_bin": 2, "taper": [1] * 16}, "times Taps per Bin"),
    ("spectrum", {"overlap": 0.9999}, "one sample apart"),
    ("spectrum", {"taps_per_bin": 17}, "Taps per Bin is"),
    ("spectrum", {"window": 1, "kurtosis": True}, "at least 2 Frames Averaged"),
    ("cross_spectrum", {"scaling": "density", "sample_rate": 0}, "needs a Sample Rate"),
    ("cross_spectrum", {"inputs": 182}, "at most 256 MiB"),
    ("covariance", {"inputs": 0}, "1 to 1024 Inputs"),
    ("covariance", {"inputs": 1024, "vlen": 33}, "at most 256 MiB"),
    ("covariance", {"inputs": 181, "hop": 1}, "and the pairs"),
    ("covariance", {"dtype": "sc8", "out": "sc32", "normalize": True}, "Output Type goes with"),
    ("norm", {"order": 3}, "Order is 1, 2 or"),
    ("norm", {"order": 1, "squared": True}, "Squared"),
    ("norm", {"dtype": "sc16", "order": 1, "out": "s32"}, "Output Type"),
    ("distance", {"order": float("inf"), "average": True}, "Average"),
    ("covariance", {"inputs": 1024, "vlen": 82, "dtype": "sc16", "out": "sc8"}, "working memory"),
    ("histogram", {"bins": 1}, "Bins is"),
    ("histogram", {"bins": 65536, "vlen": 513}, "at most 256 MiB"),
    ("histogram", {"bins": 65536, "hop": 1}, "and Bins is at most"),
    ("histogram", {"low": 1}, "Low Edge is below"),
    ("histogram", {"dtype": "u8", "high": 0}, "Low Edge is below"),
    ("histogram", {"high": float("nan")}, "edges are finite"),
    ("histogram", {"quantiles": [50]}, "each from 0 to 1"),
    ("power", {"full_scale": 0}, "Full Scale is"),
    ("power", {"full_scale": 1, "dtype": "s8", "out": "s32"}, "Output Type goes with"),
    ("correlate", {"full_scale": 2}, "no Full Scale"),
    ("spectrum", {"outputs": ["kurtosis"]}, "Outputs are ports"),
    ("spectrum", {"outputs": []}, "Outputs are ports"),
    ("min_max", {"outputs": ["max", "max"]}, "Outputs are ports"),
    ("clip_count", {"side": "high", "low": 0}, "does not count"),
]

GOOD_VALUES = [
    ("sum", {"window": 1e6, "scale": -63}),
    ("sum", {"window": 2**40, "vlen": 2**20}),
    ("sum", {"vlen": 2**18 - 1, "dtype": "s8", "out": "s8"}),
    ("stddev", {"window": 1, "vlen": 2, "per_bin": False}),
    ("mean", {"max_latency": 0}),
    ("mean", {"max_latency": 3600, "batch_bytes": 2**28}),
    ("sum", {"hop": 2000, "cumulative": True, "tail": "emit"}),
    ("sum", {"hop": 2, "vlen": 2**15}),
    ("correlate", {"threshold": 2, "normalize": False}),
    ("clip_count", {"low": 0}),
    ("clip_count", {"dtype": "sc8", "low": 126}),
    ("spectrum", {"fft_size": 1000}),
    ("sum", {"window": 2.4e6 * 0.07, "vlen": 1 - 2**-53, "batch_bytes": 2.4e6 * 0.07}),
    ("sum", {"window": 1 - 2**-53, "rate_tag": ""}),
    ("sum", {"window": 2**40 + 0.1}),
    ("stddev", {"ddof": 0.1 * 3 / 0.3}),
    ("dot_product", {"window": 0.1 * 3 * 10, "taps": [1, 2, 3]}),
    ("max_every", {"inputs": 0.1 * 3 * 10}),
    ("spectrum", {"fft_size": 16 - 2**-49, "taper": [1] * 16}),
    ("spectrum", {"fft_size": 16, "taps_per_bin": 2, "taper": [1] * 32, "overlap": 0.95}),
    ("cross_spectrum", {"scaling": "density", "sample_rate": 1e6, "inputs": 1}),
    ("covariance", {"inputs": 1024, "interleaved": True, "triangle": True}),
    ("covariance", {"inputs": 7, "hop": 1}),
    ("norm", {"dtype": "sc16", "order": float("inf"), "out": "s32"}),
    ("histogram", {"dtype": "u8", "low": 255, "quantiles": [0, 1]}),
    ("clip_count", {"dtype": "s32", "low": 2**31 - 2, "inside": True}),
    ("clip_count", {"side": "high", "high": -30}),
    ("spectrum", {"outputs": ["max", "kurtosis"], "kurtosis": True, "full_scale": 2047}),
]


def in_python(block, keywords):
    sizes = {} if block.endswith("_every") else {"window": 1024}
    if block.endswith("spectrum"):
        sizes["fft_size"] = 1024
    if block == "correlate":
        sizes["templates"] = [1, -1]
    if block == "cross_correlate":
        sizes["lags"] = 64
    return getattr(cureduce, block)(**(sizes | keywords), backend="cpu")


def in_companion(platform, block, keywords):
    dialog = {key: str(value).replace("nan", "float('nan')") for key, value in keywords.items()}
    if dialog.get("order") == "inf":
        dialog["order"] = "float('inf')"
    if "taper" in dialog:
        dialog |= {"taper": "custom", "taper_values": dialog["taper"]}
    return lone_block(platform, block, **dialog)


@pytest.mark.parametrize(
    ("block", "keywords", "rule"), BAD_VALUES, ids=lambda value: str(value)[:60]
)
def test_asserts_catch_what_the_block_refuses(platform, block, keywords, rule):
    assert any(rule in text for text in complaints(in_companion(platform, block, keywords)))
    with pytest.raises(ValueError):
        in_python(block, keywords)


@pytest.mark.parametrize(("block", "keywords"), GOOD_VALUES, ids=lambda value: str(value)[:60])
def test_asserts_pass_what_the_block_takes(platform, block, keywords):
    assert complaints(in_companion(platform, block, keywords)) == []
    assert in_python(block, keywords).error() == ""


def test_grcc_refuses_a_bad_value(grcc, tmp_path):
    flowgraph = Flowgraph("bad")
    flowgraph.add("blocks_null_source", "source", type="float")
    flowgraph.add("cureduce_mean", "average", window=2.5)
    flowgraph.connect("source", 0, "average", 0)
    with pytest.raises(AssertionError, match="Window is a whole number"):
        grcc.compile(tmp_path, flowgraph.document)


@pytest.mark.parametrize(("dtype", "connects"), [("sc8", True), ("cu8", False), ("s16", False)])
def test_a_radio_of_signed_bytes_connects_only_to_sc8(platform, dtype, connects):
    flowgraph = Flowgraph("radio")
    flowgraph.add("soapy_rtlsdr_source", "source", type="sc8", samp_rate=1e6, center_freq=1e8)
    flowgraph.add("cureduce_power", "level", dtype=dtype)
    flowgraph.connect("source", 0, "level", 0)
    assert flowgraph.load(platform).is_valid() == connects


@pytest.mark.parametrize(
    ("samp_rate", "dialog", "items_a_second"),
    [
        (1e6, {}, 1e6),
        (1e6, {"vlen": 1000}, 1e3),
        (1e6, {"vlen": "4 * 25", "sample_rate": "samp_rate + 1e6"}, 2e4),
        (1e6, {"sample_rate": 0}, 0),
        (None, {}, 0),
    ],
)
def test_sample_rate_reaches_the_block_in_items(platform, samp_rate, dialog, items_a_second):
    variables = {"samp_rate": samp_rate} if samp_rate else {}
    flowgraph = Flowgraph("rate")
    for name, value in variables.items():
        flowgraph.add("variable", name, value=value)
    flowgraph.add("cureduce_mean", "average", **dialog)
    code = flowgraph.load(platform).get_block("average").templates.render("make")
    call = code.replace("cureduce.mean", "(lambda window, **keywords: keywords)")
    assert eval(call, variables)["sample_rate"] == items_a_second


def test_a_variable_named_rx_rate_does_not_become_the_rate_tag(platform):
    flowgraph = Flowgraph("rate")
    flowgraph.add("variable", "rx_rate", value=2e6)
    flowgraph.add("cureduce_mean", "average")
    code = flowgraph.load(platform).get_block("average").templates.render("make")
    assert "rate_tag='rx_rate'" in code
