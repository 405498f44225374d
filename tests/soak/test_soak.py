# SPDX-License-Identifier: GPL-3.0-or-later
"""The soak command passes on right outputs, and fails on wrong ones."""

import re
import subprocess
from pathlib import Path

import numpy as np

from . import command
from .pattern import PERIOD, Extremes, Totals, make_pattern

SCRIPT = Path(__file__).parents[2] / "scripts" / "soak"


def test_two_seconds(backend):
    arguments = [SCRIPT, "--seconds", "2", "--backend", backend]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    figures = r"(\d+) samples, RSS [\d.]+ MiB, pinned [\d.]+ MiB, device [\d.]+ MiB"
    first, last = (re.search(f"{when}: {figures}", done.stdout) for when in ("start", "end"))
    assert int(last[1]) > int(first[1]) > 0
    assert re.search(rf"checked [1-9]\d* results of 20 blocks on {backend},", done.stdout)


def test_one_wrong_bit_in_a_million_samples_fails_it(monkeypatch, capsys):
    make_source = command.make_source

    def faulty_source(pattern):
        changed = pattern.copy()
        changed[PERIOD // 2, 0] ^= 1
        return make_source(changed)

    monkeypatch.setattr(command, "make_source", faulty_source)
    assert command.main(["--seconds", "60", "--backend", "cpu"]) == 1
    assert re.search(r"soak: .* port \d of (items \d+ to|result) \d+ is ", capsys.readouterr().err)


def test_the_sliding_blocks_are_checked_too(monkeypatch, capsys):
    make_sliders = command.make_sliders
    monkeypatch.setattr(command, "make_sliders", lambda x, backend: make_sliders(x ^ 1, backend))
    assert command.main(["--seconds", "60", "--backend", "cpu"]) == 1
    assert re.search(r"soak: \w+: port 0 of result \d+ is ", capsys.readouterr().err)


def test_the_shortcuts_agree_with_plain_numpy():
    values = make_pattern(0)[:, 0].astype(np.int32) * 1000 + np.arange(PERIOD) % 1000
    looped = np.tile(values, 4)
    start = np.array([0, 5, PERIOD - 3, PERIOD, 77, 2 * PERIOD - 600_000])
    stop = start + np.array([1, 1024, 10, PERIOD, 2 * PERIOD + 9, 700_001])
    spans = [looped[first:end] for first, end in zip(start, stop, strict=True)]
    assert Totals(values)(start, stop).ravel().tolist() == [span.sum() for span in spans]
    assert Extremes(values, np.maximum)(start, stop).ravel().tolist() == [s.max() for s in spans]
