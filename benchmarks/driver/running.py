# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs one program, and starts it again after a case that crashes or hangs."""

import collections
import json
import signal
import subprocess
import sys
import tempfile

from .results import Measurement, Results

# When everything in a section hangs, its cases would take many minutes to fail one by one.
MOST_HANGS = 2
MOST_RESTARTS = 6


def describe_exit(status: int, log: list[str]) -> str:
    # A wrapper that is a shell reports a signal as 128 plus its number.
    if status in (-signal.SIGALRM, 128 + signal.SIGALRM):
        return "hung"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"{cause}: {log[-1]}" if log else str(cause)


def run_once(command: list[str], results: Results) -> tuple[int, Measurement] | None:
    """Gives the index and outcome of the case at which the program died, if it did."""
    last: tuple[int, Measurement] | None = None
    finished = True
    with tempfile.TemporaryFile("w+", errors="replace") as stderr:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as child:
            for line in child.stdout or ():
                if not line.startswith('{"section"'):
                    continue
                record = json.loads(line)
                finished = "begin" not in record
                index = record.pop("begin", last[0] if last else 0)
                last = index, Measurement(**record)
                if finished:
                    results.add(last[1])
                elif sys.stderr.isatty():
                    print(f"{last[1].section} {last[1].name}\033[K", end="\r", file=sys.stderr)
        stderr.seek(0)
        log = [line.strip() for line in stderr if line.strip()]
    for line in log:
        if line.startswith("skipped: "):
            results.note(line)
    if child.returncode == 0:
        return None
    cause = describe_exit(child.returncode, log)
    if last is None or (finished and not last[1].error):
        results.add(Measurement("program", " ".join(command), "", error=cause))
        return None
    index, case = last
    if not finished:
        case = Measurement(case.section, case.name, case.who, error=cause)
        results.add(case)
    return index, case


def run_program(command: list[str], sections: list[str], pattern: str, results: Results) -> None:
    first = 0
    restarts: collections.Counter[str] = collections.Counter()
    hangs: collections.Counter[str] = collections.Counter()
    while sections:
        options = ["--only", ",".join(sections), "--from", str(first)]
        if pattern:
            options += ["--filter", pattern]
        try:
            death = run_once([*command, *options], results)
        except OSError as failure:
            results.add(Measurement("program", " ".join(command), "", error=str(failure)))
            return
        if death is None:
            return
        index, case = death
        first = index + 1
        restarts[case.section] += 1
        hangs[case.section] += case.error in ("hung", "the flowgraph stalled")
        if restarts[case.section] == MOST_RESTARTS or hangs[case.section] == MOST_HANGS:
            results.note(f"skipped: the rest of {case.section}, after repeated failures")
            sections = [each for each in sections if each != case.section]
