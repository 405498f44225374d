# SPDX-License-Identifier: GPL-3.0-or-later
"""A thousand cycles of lock() and unlock()."""

import pytest

from .cycles import Card, Cycles
from .harness import Graph, gpu_only


@pytest.fixture(scope="module")
def relocked(backend):
    return Cycles(backend, Graph.relock)


def test_results_stay_right(relocked):
    relocked.check_results()


def test_nothing_leaks(relocked):
    relocked.check_memory()


@gpu_only
def test_a_leak_on_the_card_would_be_seen(backend):
    def leaky(graph):
        graph.relock()
        Card().leak(16 << 10)

    assert Cycles(backend, leaky).device_growth() > 0
