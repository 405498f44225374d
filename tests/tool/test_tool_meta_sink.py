# SPDX-License-Identifier: GPL-3.0-or-later
"""The rates and times that File Meta Sink really writes."""

import numpy as np
import pmt
import pytest
import tool_files as files
from gnuradio import blocks, gr
from tool_files import assert_statistics

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)


def record(tags=(), relative_rate=1, segment=700, vlen=2, parts=PARTS):
    tags = [gr.python_to_tag((at, pmt.intern(key), value)) for at, key, value in tags]
    source = blocks.vector_source_s(parts.ravel().tolist(), False, vlen, tags)
    sink = blocks.file_meta_sink(
        2 * vlen, "a.dat", 1e6, relative_rate, blocks.GR_FILE_SHORT, vlen == 2, segment
    )
    graph = gr.top_block()
    graph.connect(source, sink)
    graph.run()
    sink.close()
    return "a.dat"


def time_tag(at, seconds):
    return (
        at,
        "rx_time",
        pmt.make_tuple(pmt.from_uint64(int(seconds)), pmt.from_double(seconds % 1)),
    )


BURSTS = [(at, "burst", pmt.PMT_T) for at in (500, 510, 2000)]


@pytest.mark.parametrize("more", [[], [time_tag(3000, 0.003)]], ids=["alone", "then the true time"])
def test_a_tag_is_no_gap(tool, more):
    outcome = tool("stats", record(BURSTS + more), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert (outcome.json["sample_rate"], outcome.err) == (1e6, "")


def test_a_gap_after_tags_has_its_true_length(tool):
    outcome = tool("stats", record([*BURSTS, time_tag(3000, 0.004)]))
    assert "gap of 0.001 s at sample 3,000" in outcome.err


@pytest.mark.parametrize("tags", [[], BURSTS], ids=["untagged", "tagged"])
@pytest.mark.parametrize("relative_rate", [0.1, 0.048, 4])
def test_the_times_give_the_rate_after_a_resampler(tool, relative_rate, tags):
    outcome = tool("stats", record(tags, relative_rate), "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert outcome.json["sample_rate"] == 1e6 * relative_rate
    assert "times give" in outcome.err and "warning" not in outcome.err


def test_one_segment_of_the_default_size_gives_the_rate(tool):
    name = record(relative_rate=0.1, segment=1_000_000, parts=np.ones(2_000_200, int))
    assert tool("stats", name, "--json").json["sample_rate"] == 1e5


def test_a_lone_overflow_is_no_change_of_rate(tool):
    outcome = tool("stats", record([time_tag(1000, 0.01)], segment=1_000_000), "--json")
    assert outcome.json["sample_rate"] == 1e6
    assert "gap of 0.009 s at sample 1,000" in outcome.err


def test_real_integers_may_be_interleaved_iq(tool):
    outcome = tool("stats", record(vlen=1), "--json")
    assert outcome.json["samples"] == 2 * len(SAMPLES)
    assert "unless --format cs16" in outcome.err
    outcome = tool("stats", "a.dat", "--format", "cs16", "--json")
    assert_statistics(outcome.json, SAMPLES)
    assert outcome.err == ""
