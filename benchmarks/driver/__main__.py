# SPDX-License-Identifier: GPL-3.0-or-later
"""Measures the ceilings, the peers and gr-cureduce, checks the answers, and reports on the targets.

In a grid, ! marks a case that misses its target. The exit status is 1 if a case failed or gave a
wrong answer; a missed target does not change it.
"""

import argparse
import importlib.util
import os
import platform
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from . import report
from .results import Results
from .running import run_program

ROOT = Path(__file__).resolve().parents[2]
WITH_PEERS = [
    "peers",
    "sliding_device",
    "search_device",
    "welch_device",
    "pairs_device",
    "histogram_device",
]
REDUCE = [
    "reduce_device",
    "reduce_running",
    "reduce_spectrum",
    "reduce_small",
    "reduce_noise",
    "reduce_host",
]
DETECT = ["detect", "detect_scores", "detect_a_core"]
LAGS = ["lags_device", "lags_a_core"]
LAG_FLOWGRAPHS = ["lags", "dwells"]
CORES = ["reduce_cores", "reduce_a_core"]
CALLS = ["reduce_repeated", "reduce_waiting", "reduce_axis", "reduce_pieces"]
KERNELS = ["ceilings", "kernels", "short", "bins", "npp", "npp_short", "sliding_totals"]
DEVICE = [*KERNELS, *WITH_PEERS, *REDUCE[:-1], LAGS[0]]
FLOWGRAPH = [
    "link",
    "writer",
    "paths",
    "raised",
    "spectrum",
    "sliding",
    "overlap",
    "search",
    "spectrometer",
    "pairs",
    "fx",
    "fed",
    "detect",
    *LAG_FLOWGRAPHS,
    "shared",
    "memory",
    "paced",
    "paced_four",
    "latency",
]
CPU = [
    "host",
    "host_short",
    "host_sliding",
    "host_sliding_totals",
    "host_pairs",
    "host_heavy",
    "volk",
    "reduce_host",
    *CORES,
    *CALLS,
    *DETECT[1:],
    LAGS[1],
    "tool",
    "tool_npy",
]
RAISED_BUFFERS = "GR_CONF_DEFAULT_BUFFER_SIZE=4194304"
GROUPS = {"device": DEVICE, "flowgraph": FLOWGRAPH, "gpu": DEVICE + FLOWGRAPH, "cpu": CPU}
SECTIONS = DEVICE + FLOWGRAPH + CPU


def parse_sections(text: str) -> list[str]:
    sections = [each for word in text.split(",") for each in GROUPS.get(word, [word])]
    for section in sections:
        if section not in SECTIONS:
            allowed = ", ".join([*GROUPS, *SECTIONS])
            raise argparse.ArgumentTypeError(f"{section!r} is not one of {allowed}")
    return sections


def parse_pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as failure:
        raise argparse.ArgumentTypeError(f"not a regular expression: {failure}") from failure


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    groups = "; ".join(f"{name} ({', '.join(GROUPS[name])})" for name in GROUPS if name != "gpu")
    add("--only", type=parse_sections, default=SECTIONS, metavar="SECTIONS",
        help=f"sections or groups, with commas: {groups}; gpu (device and flowgraph)")  # fmt: skip
    add("--filter", type=parse_pattern, default="", metavar="TEXT",
        help="only cases whose 'section name who' has this text or extended regular expression,"
        " as in 'kernels sum f32 1024 cuda' or 'link power sc16 stock'")  # fmt: skip
    add("--json", type=Path, metavar="FILE", help="save every figure and ratio")
    add("--markdown", action="store_true", help="print the main tables as Markdown")
    add("--plot", type=Path, metavar="FILE", help="save a picture; needs matplotlib")
    add("--from-json", type=Path, nargs="+", metavar="FILE",
        help="report on saved runs; a later file's cases replace an earlier one's")  # fmt: skip
    add("--bin-dir", type=Path, metavar="DIR", help="use the programs there, and build nothing")
    add("--wrapper", type=shlex.split, default=[], metavar="CMD", help="a prefix for the programs")
    add("--peer-python", default=sys.executable, metavar="PYTHON", help="has PyTorch or CuPy")
    options = parser.parse_args()
    # Found out now, and not after minutes of measuring.
    if options.plot and not importlib.util.find_spec("matplotlib"):
        parser.error(
            f"--plot needs matplotlib, which {sys.executable} lacks; set PYTHON to another"
        )
    for path in (options.json, options.plot):
        if path and not path.parent.is_dir():
            parser.error(f"cannot write {path}: there is no folder {path.parent}")
    return options


def cpu_name() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} threads"


def build() -> Path:
    command = [str(ROOT / "scripts" / "build"), "-DCUREDUCE_BUILD_BENCHMARKS=ON"]
    subprocess.run(command, stdout=sys.stderr, check=True)
    return Path(os.environ.get("CUREDUCE_BUILD_DIR") or ROOT / "build") / "benchmarks"


def measure(options: argparse.Namespace, results: Results) -> None:
    folder = (options.bin_dir or build()).resolve()
    device, flowgraph = folder / "bench_device", folder / "bench_flowgraph"
    if not device.exists() and not flowgraph.exists():
        raise ValueError(f"{folder} has neither bench_device nor bench_flowgraph")
    chosen = set(options.only)
    if chosen & {
        *DEVICE,
        "link",
        "overlap",
        "spectrometer",
        "pairs",
        "fx",
        "shared",
        "detect",
        "lags",
    }:
        chosen.add("ceilings")

    def run(name: str, command: list[str], sections: list[str]) -> None:
        if wanted := [section for section in sections if section in chosen]:
            began = time.monotonic()
            run_program(command, wanted, options.filter, results)
            print(f"{name} took {time.monotonic() - began:.0f} s".ljust(50), file=sys.stderr)
            if options.json:  # so that a run cut short leaves what it had
                report.save(results, options.json)

    results.cpu = cpu_name()
    if device.exists():
        run("The kernels", [*options.wrapper, str(device)], DEVICE)
    elif "ceilings" in chosen:
        results.note("skipped: the GPU's kernels: this build has no CUDA")
    usual = [
        section for section in FLOWGRAPH if section not in ("raised", "detect", *LAG_FLOWGRAPHS)
    ]
    run("The flowgraphs", [*options.wrapper, str(flowgraph)], usual)
    run("Raised buffers", ["env", RAISED_BUFFERS, *options.wrapper, str(flowgraph)], ["raised"])
    if results.of("ceilings"):
        peers = [options.peer_python, str(ROOT / "benchmarks" / "peers.py")]
        run("PyTorch and CuPy", peers, WITH_PEERS)
    run("reduce", [options.peer_python, str(ROOT / "benchmarks" / "reduce.py")], REDUCE)
    run("reduce on every core", [options.peer_python, str(ROOT / "benchmarks" / "cores.py")], CORES)
    run("Ways to call", [options.peer_python, str(ROOT / "benchmarks" / "calls.py")], CALLS)
    run("Lags and dwells", [options.peer_python, str(ROOT / "benchmarks" / "lags.py")], LAGS)
    # A wrapper brings a Python of its own, which has GNU Radio.
    python = [*options.wrapper, "python3"] if options.wrapper else [sys.executable]
    run("detect", [*python, str(ROOT / "benchmarks" / "detect.py")], DETECT)
    run(
        "Lags in flowgraphs",
        [*python, str(ROOT / "benchmarks" / "lag_flowgraphs.py")],
        LAG_FLOWGRAPHS,
    )
    run("The tool", [sys.executable, str(ROOT / "benchmarks" / "tool.py")], ["tool", "tool_npy"])
    run("The CPU backend", [*options.wrapper, str(flowgraph)], CPU)


def main() -> int:
    options = parse_options()
    results = Results()
    try:
        for path in options.from_json or ():
            report.load(path, results)
        if not options.from_json:
            measure(options, results)
        if not results.all():
            raise ValueError("; ".join(["no case was run", *results.notes]))
        print(report.as_markdown(results) if options.markdown else report.as_text(results))
        if options.json:
            report.save(results, options.json)
        if options.plot:
            from .plot import save_plot

            save_plot(results, options.plot)
    except (OSError, ValueError, subprocess.CalledProcessError) as failure:
        print(f"scripts/bench: {failure}", file=sys.stderr)
        return 2
    return int(any(m.error for m in results.all()))


if __name__ == "__main__":
    sys.exit(main())
