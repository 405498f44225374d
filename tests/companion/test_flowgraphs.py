# SPDX-License-Identifier: GPL-3.0-or-later
"""Flowgraphs of every block, type choice and option, compiled by grcc and run."""

import re

import pytest
from companion_chains import OPTION_CHAINS, Chain, Chains, sizes
from companion_cpp import build_project
from companion_support import Flowgraph, complaints, lone_block, run, run_python
from gnuradio import cureduce

BLOCKS = sorted({row["block"] for row in cureduce.variants()})


def menu_choices(subject, labels):
    """Goes through the visible menus as a user would. Yields each set of choices by id."""
    if not labels:
        assert complaints(subject) == []
        yield {}
        return
    menus = [p for p in subject.params.values() if p.name == labels[0] and p.hide != "all"]
    assert len(menus) <= 1
    if not menus:
        yield from menu_choices(subject, labels[1:])
        return
    for option in menus[0].options:
        menus[0].set_value(option)
        subject.rewrite()
        subject.validate()
        for rest in menu_choices(subject, labels[1:]):
            yield {menus[0].key: option, **rest}


def menu_chains(platform, block, **fixed):
    """A chain for each combination that the type menus offer."""
    subject = lone_block(platform, block, **fixed)
    for chosen in menu_choices(subject, ["Input Type", "Input B Type", "Output Type"]):
        keywords = dict(fixed)
        for menu, value in chosen.items():
            keywords[next(k for k in ("out", "dtype_b", "dtype") if menu.startswith(k))] = value
        yield Chain(block, keywords, fixed | chosen)


def types_of(row):
    return row["dtype"], row.get("dtype_b") or row["dtype"], row.get("out", row["dtype"])


@pytest.fixture(scope="module")
def offered(platform):
    return {block: list(menu_chains(platform, block, **sizes(block))) for block in BLOCKS}


@pytest.mark.parametrize("block", BLOCKS)
def test_menus_offer_the_catalog_and_no_more(offered, block):
    catalog = {types_of(row) for row in cureduce.variants() if row["block"] == block}
    assert {types_of(chain.keywords) for chain in offered[block]} == catalog


@pytest.fixture(scope="module")
def compiled(grcc, offered, backend, tmp_path_factory):
    """One flowgraph for each block, all from one call of grcc."""
    folder = tmp_path_factory.mktemp("every_type")
    flowgraphs = {}
    for block, chains in offered.items():
        (folder / block).mkdir()
        flowgraphs[block] = Chains(folder / block, backend, chains, Flowgraph(f"every_{block}"))
    grcc.compile(folder, *(each.flowgraph.document for each in flowgraphs.values()))
    return flowgraphs


@pytest.mark.parametrize("block", BLOCKS)
def test_every_type_choice_runs(compiled, block):
    run_python(compiled[block].folder.parent / f"every_{block}.py")
    compiled[block].check_outputs()


def test_decibels_leave_only_float_outputs(platform):
    assert {chain.keywords["out"] for chain in menu_chains(platform, "power", db=True)} == {
        "f32",
        "f64",
    }


def test_every_option_runs(grcc, backend, tmp_path):
    chains = Chains(tmp_path, backend, OPTION_CHAINS)
    grcc.compile(tmp_path, chains.flowgraph.document)
    run_python(tmp_path / "chains.py")
    chains.check_outputs()


def add_variables(flowgraph):
    flowgraph.add("variable", "samp_rate", value=1e6)
    flowgraph.add("variable", "length", value=4)
    flowgraph.add("variable", "weights", value=[1.0, 2.0])
    return flowgraph


# Chains whose parameters hold those variables.
VARIABLE_CHAINS = [
    Chain("sum", {"window": 8, "dtype": "f32"}, {"window": "2 * length"}),
    Chain(
        "dot_product",
        {"window": 2, "dtype": "f32", "taps": [1, 2]},
        {"window": 2, "taps": "weights"},
    ),
    Chain(
        "clip_count",
        {"window": 4, "dtype": "f32", "high": 4, "hop": 4},
        {"window": 4, "high": "length", "hop": "length"},
    ),
]


def test_variables_change_window_and_taps(grcc, backend, tmp_path):
    changed = [
        Chain("sum", VARIABLE_CHAINS[0].keywords | {"window": 20}, VARIABLE_CHAINS[0].dialog),
        Chain(
            "dot_product", VARIABLE_CHAINS[1].keywords | {"taps": [5, 7]}, VARIABLE_CHAINS[1].dialog
        ),
    ]
    chains = Chains(tmp_path, backend, changed, add_variables(Flowgraph("live")))
    setters = "self.set_length(0.3 / 0.03 - 2**-49)\nself.set_weights([5, 7])\n"
    # An exception from any of these would abort a Qt application.
    setters += "for bad in (0, 1.25, -1, 1e99, None, 'x'):\n"
    setters += (
        "    self.set_length(bad or 0)\n    self.set_weights(bad)\nself.set_weights([1, 2, 3])"
    )
    chains.flowgraph.add("snippet", "change", section="main_after_init", code=setters)
    grcc.compile(tmp_path, chains.flowgraph.document)
    run_python(tmp_path / "live.py")
    chains.check_outputs()


def test_variables_change_limits_and_rate_and_the_rest_warn(grcc, tmp_path):
    chain = VARIABLE_CHAINS[2]
    changed = Chain(chain.block, chain.keywords | {"high": 50}, chain.dialog)
    chains = Chains(tmp_path, "cpu", [changed], add_variables(Flowgraph("limits")))
    setters = "self.set_length(50)\nself.set_length(-7)\nself.set_samp_rate(-1)"
    chains.flowgraph.add("snippet", "change", section="main_after_init", code=setters)
    grcc.compile(tmp_path, chains.flowgraph.document)
    logged = run_python(tmp_path / "limits.py", GR_CONF_LOG_LOG_FILE="stdout")
    chains.check_outputs()
    assert logged.count("Hop does not follow its variable") == 1
    assert "since high=-7" in logged and "since sample_rate=-1" in logged


def test_variables_change_templates_and_threshold(grcc, tmp_path):
    flowgraph = Flowgraph("search")
    flowgraph.add("import", "numpy_import", imports="import numpy as np")
    flowgraph.add("variable", "code", value="np.array([[1, 1, 1]])")
    flowgraph.add("variable", "least", value=1)
    stream = {"vector": [1, 0, 0, 2, -2, 2, 0, 0, 1, 1], "repeat": False}
    flowgraph.add("blocks_vector_source_x", "source", type="complex", **stream)
    flowgraph.add("cureduce_correlate", "bank", templates="code", window=4, threshold="least")
    flowgraph.add("blocks_message_debug", "found")
    flowgraph.connect("source", 0, "bank", 0)
    flowgraph.connect("bank", "detection", "found", "print")
    setters = "self.set_code([1, -1, 1])\nself.set_least(0.9)\n"
    setters += "self.set_code([0, 0, 0])\nself.set_least(7)"
    flowgraph.add("snippet", "change", section="main_after_init", code=setters)
    grcc.compile(tmp_path, flowgraph.document)
    assert re.findall(r"offset \. (\d+)", run_python(tmp_path / "search.py")) == ["3"]


def test_a_function_probe_reads_last(grcc, tmp_path):
    flowgraph = Flowgraph("probed")
    flowgraph.add("blocks_vector_source_x", "source", type="float", vector=[1, 7, 4], repeat=False)
    flowgraph.add("cureduce_min_max", "extremes", window=3, dtype="f32")
    flowgraph.connect("source", 0, "extremes", 0)
    probe = {"block_id": "extremes", "function_name": "last", "function_args": "'max'"}
    flowgraph.add("variable_function_probe", "peak", poll_rate=100, **probe)
    report = (
        "for _ in range(3000):\n    time.sleep(0.01 * (self.peak != 7))\nprint('peak', self.peak)"
    )
    flowgraph.add("snippet", "report", section="main_after_stop", code=report)
    grcc.compile(tmp_path, flowgraph.document)
    assert "peak 7.0" in run_python(tmp_path / "probed.py")


def test_generated_cpp_runs(grcc, tmp_path):
    others = [
        Chain(block, sizes(block) | {"dtype": "sc16"})
        for block in BLOCKS
        if block not in {chain.block for chain in OPTION_CHAINS}
    ]
    flowgraph = add_variables(Flowgraph("in_cpp", output_language="cpp"))
    chains = Chains(tmp_path, "auto", OPTION_CHAINS + VARIABLE_CHAINS + others, flowgraph)
    grcc.compile(tmp_path, flowgraph.document)
    source = (tmp_path / "in_cpp/in_cpp.cpp").read_text()
    assert "try_set_window((2 * this->length))" in source
    assert "try_set_limits(std::nullopt, this->length)" in source
    assert "try_set_sample_rate(double(this->samp_rate) / 1)" in source
    assert 'warn_of_fixed("hop" /* this->length */)' in source
    assert "try_set_taps(cureduce::tap_list(std::begin(this->weights)" in source

    run(build_project(tmp_path / "in_cpp", tmp_path / "build") / "in_cpp")
    chains.check_outputs()
