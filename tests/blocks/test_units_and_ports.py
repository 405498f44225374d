# SPDX-License-Identifier: GPL-3.0-or-later
"""full_scale, outputs, other libraries' names, and what a slider can change."""

import numpy as np
import pmt
import pytest
from gnuradio import cureduce, fft

from .harness import Graph, bits, live, results, run
from .test_time import at, times

RANDOM = np.random.default_rng(14)
IQ = RANDOM.integers(-30000, 30000, (2, 2 * 1200)).astype(np.int16)

SCALED = [
    ("sum", (100,), {}),
    ("mean", (100,), {"hop": 7}),
    ("mean_stddev", (600,), {"cumulative": True}),
    ("stddev", (100,), {"scale": 3}),
    ("min_max", (100,), {"indices": True}),
    ("power", (100,), {"db": True}),
    ("norm", (100,), {"order": 1}),
    ("norm", (100,), {"squared": True}),
    ("distance", (100,), {"average": True}),
    ("dot_product", (100,), {}),
    ("dot_product", (100,), {"lag": 3}),
    ("dot_product", (3,), {"taps": [1, 2, 3]}),
    ("spectrum", (16, 10), {"kurtosis": True}),
    ("covariance", (100,), {}),
    ("cross_spectrum", (16, 10), {}),
    ("correlate", ([1, 2j, -1], 100), {"normalize": False, "frequencies": [0.1]}),
]


def inputs_of(block, streams):
    return streams[: block.input_signature().min_streams()]


@pytest.mark.parametrize(("name", "sizes", "options"), SCALED, ids=str)
@pytest.mark.parametrize(("full_scale", "divisor"), [("auto", 32768), (2047.5, 2047.5)])
def test_full_scale_is_as_if_samples_were_divided(make, name, sizes, options, full_scale, divisor):
    scaled = make(name, *sizes, "sc16", full_scale=full_scale, **options)
    plain = make(name, *sizes, "fc32", **options)
    got = run(scaled, *inputs_of(scaled, IQ))
    expected = run(plain, *inputs_of(plain, (IQ / divisor).astype(np.float32)))
    for ours, theirs in zip(got, expected, strict=True):
        size = np.abs(theirs.values()).max()
        np.testing.assert_allclose(ours.values(), theirs.values(), 1e-5, 1e-5 * size)


@pytest.mark.parametrize(
    ("dtype", "samples"),
    [
        ("cu8", np.uint8([255, 0])),
        ("sc8", np.int8([-128, -128])),
        ("sc16", np.int16([-32768, -32768])),
        ("fc32", np.float32([1, -1])),
    ],
)
def test_both_rails_read_3_dbfs(make, dtype, samples):
    level = results(make("power", 1, dtype, db=True, full_scale="auto"), samples)
    assert level == pytest.approx([10 * np.log10(2)])


def test_each_input_has_its_own_full_scale(make):
    block = make("dot_product", 1, "s16", dtype_b="s32", full_scale="auto")
    assert results(block, np.int16([-(2**14)]), np.int32([2**29])).tolist() == [-0.125]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("clip_count", {"full_scale": 2}, "no such option"),
        ("evm", {"full_scale": "auto"}, "no such option"),
        ("dot_product", {"full_scale": 2, "normalize": True}, "ratio"),
        ("sum", {"full_scale": 2, "dtype": "s16", "out": "s32"}, "gives f32, f64"),
        ("sum", {"full_scale": 0}, "full_scale=0"),
        ("sum", {"full_scale": float("nan")}, "full_scale=nan"),
        ("sum", {"full_scale": "rail"}, 'a number or "auto"'),
        ("sum", {"outputs": ["sum"]}, "no such option"),
        ("min_max", {"outputs": []}, "some of min, max"),
        ("min_max", {"outputs": ["peak"]}, "one of min, max"),
        ("min_max", {"outputs": ["max", "max"]}, "twice"),
        ("min_max", {"outputs": ["max_index"]}, "needs indices"),
        ("min_max", {"outputs": [1]}, "a string"),
        ("clip_count", {"high": -30}, 'unless side="high"'),
        ("clip_count", {"low": -3, "side": "high"}, "would not count"),
        ("sum", {"dtype": float}, "a string"),
        ("sum", {"dtype": np.dtype(">f4")}, ">f4"),
        ("sum", {"dtype": np.float16}, "float16"),
    ],
)
def test_refusals_name_their_cause(name, options, words):
    with pytest.raises(ValueError, match=words):
        getattr(cureduce, name)(4, backend="cpu", **options)


CHOSEN = [
    ("spectrum", (16, 10), {"kurtosis": True}, ["kurtosis", "max"]),
    ("min_max", (1,), {"indices": True}, ["max_index", "min", "max"]),
    ("min_max", (600,), {"cumulative": True}, ["max"]),
    ("mean_stddev", (100,), {"hop": 3}, ["stddev"]),
    ("histogram", (100,), {"quantiles": [0.1, 0.5]}, ["quantiles"]),
    ("correlate", ([1, 2j, -1], 100), {}, ["phase", "index"]),
]


@pytest.mark.parametrize(("name", "sizes", "options", "outputs"), CHOSEN, ids=str)
def test_outputs_are_the_named_ports_in_order(make, name, sizes, options, outputs):
    whole = make(name, *sizes, "sc16", **options)
    names = [port["name"] for port in whole.ports()]
    expected = dict(zip(names, bits(run(whole, IQ[0])), strict=True))
    block = make(name, *sizes, "sc16", outputs=outputs, **options)
    assert [port["name"] for port in block.ports()] == outputs
    assert block.output_signature().max_streams() == len(outputs)
    assert bits(run(block, IQ[0])) == [expected[port] for port in outputs]
    for number, port in enumerate(names):
        np.testing.assert_array_equal(block.last(port), whole.last(number))
    np.testing.assert_array_equal(block.last(0), whole.last(outputs[0]))


def test_chosen_ports_take_bulky_results(make):
    samples = RANDOM.normal(size=1 << 21).astype(np.float32)
    block = make("min_max", 2, outputs="max", batch_bytes=0)
    np.testing.assert_array_equal(results(block, samples), samples.reshape(-1, 2).max(1))


def test_messages_keep_the_ports_that_are_left_out(make):
    block = make("correlate", [1, -1, 1], 4, "f32", threshold=0.9, outputs=["phase"])
    graph = Graph()
    graph.attach(block, np.float32([0, 0, 2, -2, 2, 0]))
    found, newest = graph.subscribe(block, port="detection"), graph.subscribe(block)
    graph.run()
    assert pmt.to_python(found.get_message(0))["offset"] == 2
    assert pmt.to_python(newest.get_message(0))["peak_index"] == 2


def test_reduce_takes_both():
    samples = np.int8([-128, 64, 0, 32])
    answer = cureduce.reduce("min_max", samples, full_scale="auto", outputs=["max", "min"])
    assert answer._asdict() == {"max": 0.5, "min": -1} and answer[0] == 0.5


def test_last_refuses_a_port_that_is_not_there():
    block = cureduce.min_max(4, outputs=["max"], backend="cpu")
    with pytest.raises(ValueError, match="one of max, min"):
        block.last("mean")
    with pytest.raises(ValueError, match="from 0 to 0"):
        block.last(1)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (np.complex64, "fc32"),
        ("complex128", "fc64"),
        (np.dtype("<f8"), "f64"),
        ("Float32", "f32"),
    ],
)
def test_numpys_type_names(given, name):
    assert cureduce.sum(4, given, backend="cpu").ports()[0]["type"] == name
    assert cureduce.sum(4, np.int16, out=np.int64, backend="cpu").ports()[0]["type"] == "s64"


@pytest.mark.parametrize("name", [name for name in dir(fft.window) if name.startswith("WIN_")])
def test_gnu_radios_window_constants(name):
    constant = getattr(fft.window, name)
    if name in ("WIN_EXPONENTIAL", "WIN_GAUSSIAN", "WIN_TUKEY"):
        with pytest.raises(ValueError, match="needs no parameter"):
            cureduce.spectrum(64, 1, taper=constant)
        return
    weights = np.array(fft.window.build(constant, 64, 6.76))
    block = cureduce.spectrum(64, 1, taper=constant, backend="cpu")
    assert block.noise_bandwidth() == pytest.approx(64 * (weights**2).sum() / weights.sum() ** 2)


def test_one_side_counts_decibels(make):
    levels = np.float32([-np.inf, -40, -30, 5, np.inf])
    assert results(make("clip_count", 5, high=-30, side="high"), levels).tolist() == [3]
    assert results(make("clip_count", 5, low=5, side="low"), levels).tolist() == [4]
    assert results(make("clip_count", 3, "s8", side="high"), np.int8([-128, 0, 127])) == [1]


@pytest.mark.parametrize("window", [10, 50_000])
def test_set_limits_applies_at_the_next_boundary(make, window):
    block = make("clip_count", window, "s16", high=5)
    with live(block) as rig:
        rig.push(np.full(window * 3 // 2, 3, np.int16))
        block.set_limits(None, 3)
        assert not block.try_set_limits(7, 4)
        rig.push(np.full(window * 3 // 2, 3, np.int16))
    assert rig.outputs[0].values().tolist() == [0, 0, window]


@pytest.mark.parametrize(("window", "hop"), [(10, 1), (8192, 4096)])
def test_no_overlapping_window_mixes_two_limits(make, window, hop):
    block = make("clip_count", window, "s16", high=5, hop=hop)
    with live(block) as rig:
        rig.push(np.full(2 * window, 3, np.int16))
        block.set_limits(high=3)
        rig.push(np.full(2 * window, 3, np.int16))
    each = window // hop + 1
    assert rig.outputs[0].values().tolist() == [0] * each + [window] * each


def test_only_clip_count_has_limits():
    with pytest.raises(ValueError, match="histogram has no limits"):
        cureduce.histogram(4, backend="cpu").set_limits(0, 1)


@pytest.mark.parametrize("rate_tag", [[], [(0, "rx_rate", 100.0)]])
def test_set_sample_rate_moves_later_times(make, rate_tag):
    block = make("sum", 100, sample_rate=100)
    with live(block) as rig:
        rig.push(np.ones(150, np.float32), tags=[at(0, 10), *rate_tag])
        block.set_sample_rate(50)
        assert not block.try_set_sample_rate(-1)
        rig.push(np.ones(50, np.float32))
        block.set_window(50)  # so that the next result states its time
        rig.push(np.ones(50, np.float32))
    assert times(rig.outputs[0]) == [(0, 10), (2, 12.5)]
    assert rig.outputs[0].tags("rx_rate") == [(0, 1), (1, 0.5), (2, 1)] * len(rate_tag)


def test_a_rate_set_before_the_start_counts(make):
    block = make("sum", 100)
    block.set_sample_rate(100)
    with live(block) as rig:
        rig.push(np.ones(100, np.float32), tags=[at(50, 10)])
    assert times(rig.outputs[0]) == [(0, 9.5)]


@pytest.mark.parametrize("frames", [1, 300])
def test_a_density_follows_the_rate(make, frames):
    block = make("spectrum", 16, frames, taper="rect", scaling="density", sample_rate=16)
    with live(block) as rig:
        rig.push(np.ones(16 * frames, np.complex64))
        block.set_sample_rate(64)
        assert not block.try_set_sample_rate(0)
        rig.push(np.ones(16 * frames, np.complex64))
    assert rig.outputs[0].values()[:, 8].tolist() == [1, 0.25]
