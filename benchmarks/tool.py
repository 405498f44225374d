# SPDX-License-Identifier: GPL-3.0-or-later
"""Times the tool on cached files: decoding beside plain IQ, and --npy beside a plain spectrum."""

import json
import os
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peers
from peers import Case, Figures, require_close

PERIOD_BYTES, PERIODS, REPEATS = 3 << 20, 340, 3

# The tool's arguments, the plain format, and the first channel's I values from the bytes.
LAYOUTS: dict[str, tuple[list[str], str, Any]] = {
    "cs8, 2 channels": (["--format", "cs8", "--channels", "2"], "cs8", lambda x: x.view("i1")[::4]),
    "cs16, 4 channels": (
        ["--format", "cs16", "--channels", "4"],
        "cs16",
        lambda x: x.view("<i2")[::8],
    ),
    "cs16, swapped": (["--format", "cs16_be"], "cs16", lambda x: x.view(">i2")[::2]),
    "24-bit WAV": (
        [],
        "cs16",
        lambda x: x.view("i1")[2::6] * 65536.0 + x[1::6] * 256.0 + x[::6],
    ),
}


def output_of(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "gnuradio.cureduce", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return done.stdout


def stats_of(path: Path, arguments: list[str]) -> Any:
    return json.loads(output_of("stats", path, "--json", *arguments))


def measure(_: Any, layout: str) -> Figures:
    arguments, plain, first_parts = LAYOUTS[layout]
    period = np.random.default_rng(0).integers(0, 200, PERIOD_BYTES, np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "recording"
        with wave.open(str(path), "wb") as file:
            file.setparams((2, 3, 1_000_000, 0, "NONE", ""))
            for _period in range(PERIODS):
                file.writeframesraw(period.tobytes())
        as_raw = ["--offset", str(path.stat().st_size - PERIODS * PERIOD_BYTES)]
        ways = {
            "gbps": arguments and as_raw + arguments,
            "plain_gbps": [*as_raw, "--format", plain],
        }
        runs = [{key: stats_of(path, way) for key, way in ways.items()} for _run in range(REPEATS)]
    require_close(np.float64(runs[0]["gbps"]["mean"][0]), first_parts(period).mean(), 0)
    return {
        key: PERIODS * PERIOD_BYTES / float(np.median([run[key]["seconds"] for run in runs])) / 1e9
        for key in ways
    }


def measure_npy(_: Any, window: int, curves: str) -> Figures:
    """Whole commands, on 500 MB of cs16 with a tone in it."""
    period = np.random.default_rng(0).integers(-99, 99, (1 << 20, 2), np.int16)
    period[:, 0] += np.resize(np.array([99, 0, -99, 0], np.int16), len(period))

    def seconds_of(*arguments: str | Path) -> float:
        began = time.perf_counter()
        output_of("spectrum", *arguments)
        return time.perf_counter() - began

    with tempfile.TemporaryDirectory() as folder:
        path, saved = Path(folder) / "recording.cs16", Path(folder) / "saved.npy"
        np.tile(period, (120, 1)).tofile(path)
        ways: list[list[str | Path]] = [
            ["--npy", saved, "--window", str(window), "--curves", curves],
            ["--json"],
        ]
        times = [[seconds_of(path, *way) for way in ways] for _run in range(REPEATS)]
        require_close(np.load(saved, "r").reshape(-1, 1024)[-1, :512].argmax(), 256, 0)
    ours, plain = np.median(times, axis=0)
    return {"seconds": ours, "plain_seconds": plain}


def all_cases() -> Iterator[Case]:
    for layout in LAYOUTS:
        yield "tool", layout, "cpu", partial(measure, layout=layout)
    for window, curves in ((1024, "mean"), (16_384, "mean"), (16_384, "mean,max,min")):
        run = partial(measure_npy, window=window, curves=curves)
        yield "tool_npy", f"{curves} {window}", "cpu", run


if __name__ == "__main__":
    build = os.environ.get("CUREDUCE_BUILD_DIR") or Path(__file__).parents[1] / "build"
    os.environ["PYTHONPATH"] = f"{build}/python:{os.environ.get('PYTHONPATH', '')}"
    peers.main(all_cases(), lambda _: True)
