# SPDX-License-Identifier: GPL-3.0-or-later
"""Lays the measurements out as dense grids."""

import math
from dataclasses import dataclass, field

from . import targets
from .results import Results


@dataclass
class Grid:
    title: str
    in_manual: bool = True
    rows: dict[str, dict[str, str]] = field(default_factory=dict)

    def put(self, row: str, column: str, text: str) -> None:
        self.rows.setdefault(row, {})[column] = text

    def table(self) -> list[list[str]]:
        """A heading, then the rows."""
        columns = list(dict.fromkeys(column for cells in self.rows.values() for column in cells))
        body = [[row, *(cells.get(c, "") for c in columns)] for row, cells in self.rows.items()]
        return [["", *columns], *body]


def number(value: float) -> str:
    """About three digits, and never an exponent."""
    if math.isnan(value):
        return "FAIL"
    return f"{value:.{0 if abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2}f}"


def marked(target: targets.Target, value: float) -> str:
    if math.isnan(value):
        return "FAIL"
    text = f"{value:.0f}" if target.unit == "%" else number(value)
    return text if target.is_met_by(value) else f"{text}!"


def short_count(word: str) -> str:
    if not word.isdigit() or int(word) < 100_000:
        return word
    count = int(word)
    if count.bit_count() == 1:
        return f"2^{count.bit_length() - 1}"
    if (count + 1).bit_count() == 1:
        return f"2^{count.bit_length()}-1"
    return f"{word[0]}e{len(word) - 1}" if len(word.rstrip("0")) == 1 else word


def sample_rate(word: str) -> str:
    return f"{int(word) / 1e6:g} MS/s"


def of_target(
    title: str, target: targets.Target, results: Results, in_manual: bool = False
) -> Grid:
    """A case's last word is its column."""
    grid = Grid(title, in_manual)
    for name, value in target.values(results).items():
        row, column = name.rsplit(" ", 1)
        grid.put(row, short_count(column), marked(target, value))
    return grid


def of_figures(title: str, results: Results, section: str, columns: dict[str, str]) -> Grid:
    grid = Grid(title)
    for m in results.of(section, "cuda") or results.of(section, "cpu"):
        row = " ".join(map(short_count, m.name.split()))
        for key, column in columns.items():
            grid.put(row, column, number(m.figure(key)))
    return grid


def peers(title: str, results: Results, section: str, key: str = "gbps") -> Grid:
    grid = Grid(title)
    for m in sorted(results.of(section), key=lambda each: each.name.split()[0], reverse=True):
        job, window = m.name.rsplit(" ", 1)
        who = "ours" if m.who == "cuda" else m.who
        grid.put(f"{job}, {who}", short_count(window), number(m.figure(key)))
    return grid


def flowgraphs(title: str, results: Results, sections: list[str]) -> Grid:
    """A case's last word, its type, joins the column's name."""
    grid = Grid(title)
    for m in (each for section in sections for each in results.of(section)):
        row, dtype = m.name.rsplit(" ", 1)
        staged = " staged" if m.figures.get("staged") else ""
        grid.put(row, f"{dtype} {m.who}", number(m.figure("msps")) + staged)
    return grid


def by_contender(title: str, results: Results, sections: list[str], key: str = "msps") -> Grid:
    grid = Grid(title)
    for m in (each for section in sections for each in results.of(section)):
        grid.put(m.name, m.who, number(m.figure(key)))
    return grid


def paced(results: Results) -> Grid:
    grid = Grid("Paced sum of fc32, and four measurements, % of a core")
    for m in [*results.of("paced"), *results.of("paced_four")]:
        column = sample_rate(m.name) + ", four" * (m.section == "paced_four")
        text = "behind" if m.figures.get("fell_behind") else number(m.figure("cpu_percent"))
        grid.put(m.who, column, text)
    return grid


def latency(results: Results) -> Grid:
    grid = Grid("Latency in ms, median/99th percentile")
    for m in results.of("latency"):
        if m.name != "idle":
            kind, rate = m.name.split()
            text = f"{number(m.figure('median_ms'))}/{number(m.figure('p99_ms'))}"
            grid.put(f"{kind}, {m.who}", sample_rate(rate), text)
    return grid


def npp_lines(results: Results) -> list[str]:
    """One line for each family: 197 rows would be too long."""
    lines = []
    for section, target in ("npp", targets.EVERY_NPP), ("npp_short", targets.SHORT_NPP):
        families: dict[str, list[str]] = {}
        for name, value in target.values(results).items():
            family, types = name.split("_", 1)
            text = f"{types.removesuffix('_I')} {marked(target, value)}"
            families.setdefault(family, []).append(text)
        theirs = [m.figure("agrees") for m in results.of(section, "npp") if not m.error]
        right = f"whose answer is within 0.2% of right in {sum(theirs):.0f} of {len(theirs)}"
        lines += [f"{target.title} ({right})"] * bool(families)
        lines += [f"{family}: {', '.join(cases)}" for family, cases in families.items()]
    return lines


def all_grids(results: Results) -> list[Grid]:
    writer = {"gbps": "GB/s", "ring_mib": "buffer MiB", "alone_gbps": "source alone GB/s"}
    shared = {"gbps": "GB/s", "uploads": "uploads", "device_mib": "MiB", "input_mib": "input MiB"}
    memory = {f"{kind}_mib": kind for kind in ("pinned", "device", "driver", "resident")}
    totals = ["sliding_totals", "host_sliding_totals"]
    grids = [
        of_target("Kernels by window, % of read ceiling", targets.LONG_WINDOWS, results),
        of_target("Short windows, outputs counted, %", targets.SHORT_WINDOWS, results),
        of_target("Per bin, by bins x window, %", targets.PER_BIN, results),
        peers("On device data by window, GB/s of input", results, "peers"),
        peers("The same with a hop of 1", results, "sliding_device"),
        by_contender("Templates x taps on device data, MS/s", results, ["search_device"]),
        flowgraphs("Flowgraphs, MS/s an input", results, ["link"]),
        of_target("Flowgraphs, % of pinned link", targets.LINK, results),
        flowgraphs("4,096 bins over 256 frames, MS/s", results, ["spectrum"]),
        by_contender("Window/hop, and templates x taps, MS/s", results, ["sliding", "search"]),
        of_target("Window/hop, % of pinned link", targets.OVERLAP, results),
        by_contender("Spectrometers, MS/s", results, ["spectrometer"]),
        by_contender("Spectra of device data, MS/s", results, ["welch_device"]),
        of_target("Spectrometers, % of pinned link", targets.SPECTROMETER, results),
        peers("All pairs on device data by inputs, MS/s in all", results, "pairs_device", "msps"),
        by_contender("All pairs, M items/s an input", results, ["pairs", "fx"]),
        of_target("All pairs by inputs, % of pinned link", targets.PAIRS, results),
        by_contender("Histograms of device data, MS/s", results, ["histogram_device"]),
        by_contender("A reducer with a hop of 256, by window, ms", results, totals, "milliseconds"),
        by_contender("reduce on 1 GiB, GB/s", results, ["reduce_device"], "gbps"),
        by_contender("cumulative and tails by window, GB/s", results, ["reduce_running"], "gbps"),
        by_contender("spectrum by reduce, MS/s", results, ["reduce_spectrum"]),
        by_contender("reduce on 1,024 samples, µs", results, ["reduce_small"], "microseconds"),
        by_contender("reduce on NumPy arrays, MS/s", results, ["reduce_host"]),
        of_figures("Behind a source that writes every sample", results, "writer", writer),
        by_contender("Other paths, MS/s", results, ["writer", "paths", "raised"]),
        by_contender("Heavy blocks as users feed them, MS/s an input", results, ["fed"]),
        by_contender("Measurements of one fc32 stream, MS/s", results, ["shared"]),
        of_figures("What they send and hold", results, "shared", shared),
        of_figures("Memory by window, MiB", results, "memory", memory),
        paced(results),
        latency(results),
        flowgraphs("Flowgraphs on the CPU, MS/s an input", results, ["host"]),
        by_contender("Short windows on the CPU, MS/s", results, ["host_short"]),
        by_contender("Sliding on the CPU, MS/s a core", results, ["host_sliding"], "msps_a_core"),
        by_contender("All pairs on the CPU, MS/s a core", results, ["host_pairs"], "msps_a_core"),
        by_contender("Heavy blocks on every core, MS/s an input", results, ["host_heavy"]),
        by_contender("reduce on every core, MS/s", results, ["reduce_cores"]),
        by_contender("reduce, MS/s a core", results, ["reduce_a_core"], "msps_a_core"),
        by_contender("A repeated call, µs", results, ["reduce_repeated"], "microseconds"),
        by_contender("A call behind other work, ms", results, ["reduce_waiting"], "milliseconds"),
        by_contender("Axes and pieces, MS/s", results, ["reduce_axis", "reduce_pieces"]),
        by_contender("detect in flowgraphs, MS/s", results, ["detect"]),
        by_contender("detect and spectrum, MS/s a core", results, ["detect_a_core"], "msps_a_core"),
        by_contender(
            "Bursts that detect gets right, %", results, ["detect_scores"], "right_percent"
        ),
        by_contender("Lags and dwells on device data, MS/s an input", results, ["lags_device"]),
        by_contender("Lags and dwells in flowgraphs, MS/s an input", results, ["lags", "dwells"]),
        by_contender("Lags, MS/s a core", results, ["lags_a_core"], "msps_a_core"),
        of_figures("The tool, GB/s", results, "tool", {"gbps": "this", "plain_gbps": "plain"}),
        of_figures(
            "--npy by curves and window, s",
            results,
            "tool_npy",
            {"seconds": "this", "plain_seconds": "plain"},
        ),
        of_target("CPU backend by window, over VOLK", targets.VOLK, results, in_manual=True),
    ]
    return [grid for grid in grids if grid.rows]
