# SPDX-License-Identifier: GPL-3.0-or-later
"""Every case recorded for the NPP functions, through flowgraphs."""

import json
import lzma
import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from gnuradio import cureduce

from .harness import Graph
from .samples import PART, is_float


def load_cases():
    by_function = defaultdict(list)
    with lzma.open(Path(__file__).parents[1] / "data" / "npp.jsonl.xz", "rt") as lines:
        for case in map(json.loads, lines):
            if case["args"].get("order") == "inf":  # which JSON has no number for
                case["args"]["order"] = math.inf
            by_function[case["function"]].append(case)
    return by_function


CASES = load_cases()
FUNCTIONS = {function["name"]: function for function in cureduce.npp_functions()}


def numbers(values, dtype):
    return np.array([float(v) for v in values] if is_float(dtype) else values, PART[dtype])


def test_the_vectors_and_the_catalog_name_the_same_197_functions():
    assert sorted(FUNCTIONS) == sorted(CASES) and len(CASES) == 197
    for name, function in FUNCTIONS.items():
        case = CASES[name][0]
        args = {"dtype_b": case["args"]["dtype"], "out": case["args"]["dtype"]} | case["args"]
        assert function["block"] == case["block"]
        assert function["options"].items() <= args.items(), name


def test_variants_name_the_functions_that_types_alone_pick():
    named = [variant for variant in cureduce.variants() if variant["npp"] is not None]
    assert len(named) == 74
    for variant in named:
        function = FUNCTIONS[variant["npp"]]
        assert function["block"] == variant["block"]
        assert function["options"].items() <= variant.items()


@pytest.mark.parametrize("function", CASES)
def test_function(make, backend, function):
    # Cases with the same arguments follow one another through one block, unless they would touch.
    by_arguments = defaultdict(list)
    for index, case in enumerate(CASES[function]):
        alone = index * (case["block"] == "zero_crossings")
        by_arguments[json.dumps(case["args"], sort_keys=True), alone].append(case)

    graph, chains = Graph(), []
    for cases in by_arguments.values():
        args = cases[0]["args"]
        types = [args["dtype"], args.get("dtype_b", args["dtype"])]
        inputs = [
            np.concatenate([numbers(case["inputs"][port], types[port]) for case in cases])
            for port in range(len(cases[0]["inputs"]))
        ]
        block = make(cases[0]["block"], **args, batch_bytes=4096)
        chains.append((block, cases, graph.attach(block, *inputs)))
    graph.run()

    for block, cases, outputs in chains:
        assert (block.stats()["gpu_batches"] > 0) == (backend == "cuda")
        streams = [output.raw().tolist() for output in outputs]
        streams = [streams[port] for port in FUNCTIONS[function]["ports"]]
        for index, case in enumerate(cases):
            if "window" in case["args"]:
                widths = [len(stream) // len(cases) for stream in streams]
                got = [v for s, n in zip(streams, widths, strict=True) for v in s[index * n :][:n]]
            else:
                count = len(case["expected"])
                got, streams[0] = streams[0][:count], streams[0][count:]
            assert len(got) == len(case["expected"]), case
            for value, expected in zip(got, case["expected"], strict=True):
                if expected == "nan":
                    assert np.isnan(value), case
                else:
                    assert value == expected or abs(value - expected) <= case["tolerance"], case
