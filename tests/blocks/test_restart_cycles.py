# SPDX-License-Identifier: GPL-3.0-or-later
"""A thousand cycles of stop() and start()."""

import pytest

from .cycles import Cycles


def restart(graph):
    graph.stop()
    graph.start()


@pytest.fixture(scope="module")
def restarted(backend):
    return Cycles(backend, restart)


def test_results_stay_right(restarted):
    restarted.check_results()


def test_nothing_leaks(restarted):
    restarted.check_memory()
