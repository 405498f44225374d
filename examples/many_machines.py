#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the strongest frequency in each .cs16 recording of a folder, on a Dask cluster.

pip install 'dask[distributed]'
dask scheduler                  # on one machine
dask worker tcp://HOST:8786     # on each that shall work
many_machines.py /data/recordings --scheduler tcp://HOST:8786
"""

import argparse
from pathlib import Path
from typing import Any

import cureduce
import numpy as np
from distributed import Client

BINS = 1024


def spectrum_of(path: Path) -> Any:
    """Runs on a worker, which reads the file itself. Only the spectrum crosses the network."""
    samples = np.memmap(path, np.int16, "r")
    # Dask already runs a task on each core.
    return cureduce.reduce("spectrum", samples, dtype="sc16", fft_size=BINS, db=True, threads=1)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="every worker must see it under this path")
    parser.add_argument("--scheduler", help="its address; with none, this machine does the work")
    options = parser.parse_args()
    paths = sorted(options.folder.resolve().glob("*.cs16"))
    if not paths:
        parser.error(f"{options.folder} has no .cs16 files")

    failures = 0
    with Client(options.scheduler) as client:
        for path, task in zip(paths, client.map(spectrum_of, paths), strict=True):
            if error := task.exception():
                failures += 1
                print(f"{path.name}: failed: {error}")
                continue
            levels = task.result().mean
            frequency = levels.argmax() / BINS - 0.5
            print(f"{path.name}: {levels.max():.1f} dB at {frequency:.3f} cycles a sample")
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
