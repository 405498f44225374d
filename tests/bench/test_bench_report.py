# SPDX-License-Identifier: GPL-3.0-or-later
"""The benchmark's verdicts, from made-up measurements. Nothing here is timed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "benchmarks"))

from driver import report, running, targets  # noqa: E402
from driver.results import Measurement, Results  # noqa: E402


def case(section, name, who="cuda", error="", **figures):
    return Measurement(section, name, who, figures, error)


CEILINGS = [
    case("ceilings", "read", "Card", gbps=1000),
    case("ceilings", "link", "Card", gbps=50, kernel_gbps=48),
]


def verdict(title, *measurements):
    (target,) = [each for each in targets.TARGETS if each.title.startswith(title)]
    return targets.judge(target, Results([*CEILINGS, *measurements]))


@pytest.mark.parametrize(("gbps", "status"), [(900, "met"), (899, "MISSED")])
def test_the_worst_case_decides(gbps, status):
    found = verdict(
        "Kernels, windows 256",
        case("kernels", "sum f32 256", gbps=990),
        case("kernels", "sum f32 257", gbps=gbps, total_gbps=999),
    )
    assert (found.status, found.worst_case) == (status, "sum f32 257")
    assert found.worst == pytest.approx(gbps / 10)


def test_outputs_count_for_short_windows_and_elementwise_blocks():
    short = case("short", "sum f32 2", gbps=500, total_gbps=750)
    every = case("kernels", "max_every f32 all", gbps=620, total_gbps=930)
    assert verdict("Kernels, windows 2 to", short).worst == 75
    assert verdict("Kernels, windows 256", every).worst == 93


@pytest.mark.parametrize("failing", ["cuda", "npp"])
def test_a_failed_case_or_peer_fails_the_target(failing):
    good = [case("npp", name, who, gbps=1) for name in ("A_1", "B_1") for who in ("cuda", "npp")]
    found = verdict("Each NPP", *good, case("npp", "B_1", failing, error="wrong answer"))
    assert (found.status, found.worst_case, found.cases_met) == ("FAILED", "B_1", 1)


def test_nothing_is_met_without_a_measurement():
    assert {each.status for each in report.verdicts(Results(CEILINGS))} == {"not run"}
    assert verdict("Each NPP", case("npp", "Sum_32f", gbps=1)).status == "not run"


def test_the_fastest_peer_is_the_one_to_beat():
    rates = {"cuda": 90, "cub": 10, "cupy": 100, "torch": 50}
    found = verdict(
        "sum f32, over", *(case("peers", "sum f32 16", who, gbps=x) for who, x in rates.items())
    )
    assert (found.status, found.worst) == ("MISSED", 0.9)


def test_the_slowest_latency_is_the_worst():
    found = verdict(
        "Latency, 99th",
        case("latency", "steady 10000", p99_ms=12.5),
        case("latency", "steady 1000000", p99_ms=3),
    )
    assert (found.status, found.worst, found.cases_met) == ("MISSED", 12.5, 1)


def test_latency_targets_judge_the_best_backend_and_not_its_peers():
    stock, cpu, gpu = (
        case("latency", "steady 10000", who, p99_ms=ms)
        for who, ms in [("stock_8MiB", 500), ("cpu", 20), ("cuda", 9)]
    )
    assert verdict("Latency, 99th", stock, cpu, gpu).worst == 9
    assert verdict("Latency, 99th", stock, cpu).worst == 20


def test_memory_spread_needs_every_window():
    sizes = [
        case("memory", f"sum f32 {window}", pinned_mib=60, device_mib=mib, driver_mib=200)
        for window, mib in [(10**3, 40), (10**7, 45), (10**10, 52)]
    ]
    assert verdict("Memory's spread", *sizes).worst == pytest.approx(12)
    assert verdict("Memory's spread", *sizes[:2]).status == "not run"
    assert verdict("Memory of a block", *sizes).worst == 260


@pytest.mark.parametrize(
    ("on_gpu", "phrase"),
    [((2, 3), "below about 20 MS/s"), ((0.5, 3), "every rate"), ((2, 20), "even at 100 MS/s")],
)
def test_crossover(on_gpu, phrase):
    results = Results(
        case("paced", rate, who, cpu_percent=percent)
        for who, percents in [("cuda", on_gpu), ("cpu", (1, 11))]
        for rate, percent in zip(("10000000", "100000000"), percents, strict=True)
    )
    assert phrase in targets.crossover(results)


CRASHES_AT_CASE_1 = """
import json, os, sys
for index in range(int(sys.argv[sys.argv.index("--from") + 1]), 3):
    case = {"section": "short", "name": f"sum f32 {index}", "who": "cuda"}
    print(json.dumps({**case, "begin": index}), flush=True)
    if index == 1:
        os.kill(os.getpid(), 9)
    print(json.dumps({**case, "figures": {"gbps": 1}}), flush=True)
"""


def test_a_crash_loses_one_case_only():
    results = Results()
    running.run_program([sys.executable, "-c", CRASHES_AT_CASE_1], ["short"], "", results)
    assert [m.error for m in results.all()] == ["", "Killed", ""]


def test_a_saved_run_is_reported_again(tmp_path):
    saved = tmp_path / "run.json"
    slow = case("short", "sum f32 2", total_gbps=600)
    report.save(Results([*CEILINGS, slow, case("bins", "sum f32 256x256", error="hung")]), saved)
    statuses = [target["status"] for target in json.loads(saved.read_text())["targets"]]
    assert statuses[:3] == ["not run", "FAILED", "MISSED"]
    shown = subprocess.run(
        [ROOT / "scripts/bench", "--from-json", saved, "--markdown"], capture_output=True, text=True
    )
    assert shown.returncode == 1
    assert "| >= 70% | 60.0% | MISSED | 0/1 | sum f32 2 |" in shown.stdout
    assert "FAILED bins sum f32 256x256 cuda: hung" in shown.stdout


@pytest.mark.parametrize(("input_mib", "status"), [(48, "met"), (96, "MISSED")])
def test_measurements_of_one_stream_are_held_to_one_copy_of_it(input_mib, status):
    two = case("shared", "measurements 2", gbps=48, input_mib=48)
    eight = case("shared", "measurements 8", gbps=41, input_mib=input_mib)
    assert verdict("Their copies", two, eight).status == status
    assert verdict("Measurements of one stream", two, eight).worst == 82


def test_cubs_plain_reduction_counts_among_the_peers():
    rates = {"cuda": 3000, "cub": 500, "cub_reduce": 2000}
    cases = [case("peers", "sum f32 16777216", who, gbps=gbps) for who, gbps in rates.items()]
    assert verdict("sum f32, over best", *cases).worst == 1.5


def test_cumulative_and_tails_are_each_held_to_the_plain_reduction() -> None:
    rates = {"plain": 1000, "cumulative": 790, "emit": 800}
    cases = [case("reduce_running", "sum fc32 1024", way, gbps=gbps) for way, gbps in rates.items()]
    assert verdict("cumulative", *cases).status == "MISSED"
    assert verdict("tail=", *cases).status == "met"


@pytest.mark.parametrize(
    ("title", "section", "who"),
    [("Sliding totals", "sliding_totals", "cuda"), ("CPU sliding t", "host_sliding_totals", "cpu")],
)
def test_a_long_sliding_window_is_held_to_its_short_one(title: str, section: str, who: str) -> None:
    times = {"histogram f32": (2, 6), "covariance fc32": (10, 31)}
    cases = [
        case(section, f"{job} {window}", who, milliseconds=time)
        for job, both in times.items()
        for window, time in zip((256, 65536), both, strict=True)
    ]
    found = verdict(title, *cases)
    assert (found.cases_met, found.worst_case, found.worst) == (1, "covariance fc32 65536", 3.1)
