# SPDX-License-Identifier: GPL-3.0-or-later
"""Every case recorded for the NPP functions, through flowgraphs."""

import json
import lzma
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
            by_function[case["function"]].append(case)
    return by_function


CASES = load_cases()


def numbers(values, dtype):
    return np.array([float(v) for v in values] if is_float(dtype) else values, PART[dtype])


def test_the_vectors_and_the_catalog_name_the_same_74_functions():
    assert sum(map(len, CASES.values())) == 2254
    named = [variant for variant in cureduce.variants() if variant["npp"] is not None]
    assert sorted(variant["npp"] for variant in named) == sorted(CASES)
    assert len(named) == 74
    for variant in named:
        case = CASES[variant["npp"]][0]
        args = case["args"]
        assert (variant["block"], variant["dtype"]) == (case["block"], args["dtype"])
        assert variant["out"] == args.get("out", args["dtype"])
        assert (variant["dtype_b"] or args["dtype"]) == args.get("dtype_b", args["dtype"])


@pytest.mark.parametrize("function", CASES)
def test_function(make, backend, function):
    # Cases with the same arguments follow one another through one block.
    by_arguments = defaultdict(list)
    for case in CASES[function]:
        by_arguments[json.dumps(case["args"], sort_keys=True)].append(case)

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
