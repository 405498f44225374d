# SPDX-License-Identifier: GPL-3.0-or-later
"""The report as plain text, as Markdown and as JSON."""

import dataclasses
import json
import math
from pathlib import Path

from .grids import all_grids, npp_lines, number, short_count
from .results import Measurement, Results
from .targets import TARGETS, Verdict, crossover, judge

MOST_FAILURES_SHOWN = 8


def verdicts(results: Results) -> list[Verdict]:
    return [judge(target, results) for target in TARGETS]


def target_table(results: Results) -> list[list[str]]:
    table = [["Target", "goal", "worst", "", "cases met", "worst case"]]
    for verdict in verdicts(results):
        target = verdict.target
        if verdict.cases:
            table.append(
                [
                    target.title,
                    f"{'<=' if target.at_most else '>='} {target.goal:g}{target.unit}",
                    "" if verdict.worst is None else number(verdict.worst) + target.unit,
                    verdict.status,
                    f"{verdict.cases_met}/{verdict.cases}",
                    " ".join(map(short_count, verdict.worst_case.split())),
                ]
            )
    return table


def machine(results: Results) -> str:
    text = f"CPU: {results.cpu}."
    read, link = results.ceiling("read"), results.ceiling("link")
    if read and link:
        text += (
            f" GPU: {read.who}. Ceilings: reading device memory {number(read.figure('gbps'))} GB/s,"
            f" pinned host to device {number(link.figure('gbps'))} GB/s"
            f" (a kernel reading pinned memory {number(link.figure('kernel_gbps'))})."
        )
    return text


def remarks(results: Results) -> list[str]:
    failures = [m for m in results.all() if m.error]
    lines = [f"FAILED {m.section} {m.name} {m.who}: {m.error[:200]}" for m in failures]
    if len(lines) > MOST_FAILURES_SHOWN:
        # One from each section first, since a section's failures tend to have one cause.
        firsts = {m.section: line for m, line in reversed(list(zip(failures, lines, strict=True)))}
        lines = list(dict.fromkeys([*firsts.values(), *lines]))[:MOST_FAILURES_SHOWN]
        lines.append(f"{len(failures)} cases failed in all; --json lists them.")
    if not_run := sum(not verdict.cases for verdict in verdicts(results)):
        lines.append(f"{not_run} of the {len(TARGETS)} targets were not run.")
    return [line for line in (crossover(results), *results.notes, *lines) if line]


def aligned(table: list[list[str]], left: tuple[int, ...] = (0,)) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    margin = 1 if len(widths) < 8 else 0  # wide grids must fit a terminal
    return [
        " ".join(
            cell.ljust(width) if index in left else cell.rjust(width + margin)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in table
    ]


def as_text(results: Results) -> str:
    """The verdicts come last, where a terminal leaves them in sight. ! marks a missed case."""
    parts = [[grid.title, *aligned(grid.table())] for grid in all_grids(results)]
    parts += [npp_lines(results), [machine(results), *remarks(results)]]
    parts.append(aligned(target_table(results), left=(0, 5)))
    return "\n\n".join("\n".join(part) for part in parts if part)


def markdown_table(table: list[list[str]]) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "\n".join("| " + " | ".join(row).replace("*", r"\*") + " |" for row in rows)


def as_markdown(results: Results) -> str:
    parts = [machine(results), markdown_table(target_table(results))]
    for grid in all_grids(results):
        if grid.in_manual:
            parts += [f"### {grid.title}", markdown_table(grid.table())]
    return "\n\n".join([*parts, *remarks(results)])


def save(results: Results, path: Path) -> None:
    def describe(verdict: Verdict) -> dict[str, object]:
        target = verdict.target
        values = target.values(results)
        return {
            "title": target.title,
            "at_most" if target.at_most else "at_least": target.goal,
            "unit": target.unit.strip(),
            "status": verdict.status,
            "cases": {case: None if math.isnan(v) else v for case, v in values.items()},
        }

    document = {
        "cpu": results.cpu,
        "notes": results.notes,
        "targets": [describe(verdict) for verdict in verdicts(results)],
        "measurements": [dataclasses.asdict(m) for m in results.all()],
    }
    path.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n")


def load(path: Path, results: Results) -> None:
    """Adds a saved run to `results`."""
    try:
        document = json.loads(path.read_text())
        results.cpu = document["cpu"]
        for note in document["notes"]:
            results.note(note)
        for record in document["measurements"]:
            results.add(Measurement(**record))
    except (KeyError, TypeError, ValueError) as failure:
        raise ValueError(f"{path} was not written by --json") from failure
