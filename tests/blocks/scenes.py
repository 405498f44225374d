# SPDX-License-Identifier: GPL-3.0-or-later
"""Noise with known transmissions in it. The scene and its score are the benchmark's."""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "benchmarks"))

import bursts
from bursts import Box, boxes_of

__all__ = ["Box", "assert_found", "boxes_of", "bursts", "noise_with"]


def noise_with(count, *boxes, seed=0):
    """The noise has power 1."""
    random = np.random.default_rng(seed)
    x = bursts.noise(random, count)
    for box in boxes:
        x[box.offset : box.offset + box.samples] += bursts.transmission(random, box)
    return x


def assert_found(found, *truth):
    """Each is one box, and there are no others."""
    result = bursts.score(found, truth)
    assert (result["right_percent"], len(found)) == (100, len(truth)), found
    assert result["snr_error_db"] == pytest.approx(0, abs=1)
