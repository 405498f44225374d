# SPDX-License-Identifier: GPL-3.0-or-later
"""gr-osmosdr's own client feeds the blocks, from a stand-in for rtl_tcp on loopback."""

import subprocess
import sys

import pytest

from . import rtl_tcp_server
from .harness import Graph, wait_until
from .rtl_tcp_server import CARRIER, RATE

osmosdr = pytest.importorskip("osmosdr")

BINS = 256


@pytest.fixture
def radio():
    command = [sys.executable, rtl_tcp_server.__file__]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        yield osmosdr.source(f"rtl_tcp=127.0.0.1:{int(server.stdout.readline())}")
        server.kill()


def test_a_retune_moves_the_peak_and_a_reset_clears_the_hold(make, radio):
    def bin_at(centre):
        return BINS // 2 + (CARRIER - centre) * BINS // RATE

    radio.set_sample_rate(RATE)
    radio.set_center_freq(100_000_000)
    live = {"db": True, "sample_rate": RATE, "batch_bytes": 0}
    now = make("spectrum", BINS, 40, **live)
    hold = make("spectrum", BINS, 40, cumulative=True, outputs=["max"], **live)
    level = make("power", RATE // 100, "fc32", **live)
    graph = Graph()
    for block in (now, hold, level):
        graph.connect(radio, block)

    def hears(block, centre):
        return abs(block.last()[bin_at(centre)] + 6) < 0.2

    with graph:
        wait_until(lambda: hears(hold, 100_000_000), "the carrier")
        radio.set_center_freq(100_300_000)
        wait_until(lambda: hears(now, 100_300_000) and hears(hold, 100_300_000), "the retune")
        assert hears(hold, 100_000_000)
        hold.reset()
        wait_until(lambda: hold.last("max")[bin_at(100_000_000)] < -40, "the hold to clear")
        assert hears(hold, 100_300_000)
        assert level.last() == pytest.approx(-6, abs=0.2)
    assert [block.error() for block in (now, hold, level)] == [""] * 3
