# SPDX-License-Identifier: GPL-3.0-or-later
"""A thousand cycles of lock() and unlock()."""

import pytest

from .cycles import Cycles
from .harness import Graph


@pytest.fixture(scope="module")
def relocked(backend):
    return Cycles(backend, Graph.relock)


def test_results_stay_right(relocked):
    relocked.check_results()


def test_nothing_leaks(relocked):
    relocked.check_memory()
