# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures that every Python test shares."""

import _thread
import os
import signal
import threading
from pathlib import Path

import pytest


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request):
    """Each backend in turn. Select one with `-k cpu` or `-k cuda`.

    A test for one backend alone takes
    `@pytest.mark.parametrize("backend", ["cuda"], indirect=True)`.
    """
    if request.param == "cuda":
        from gnuradio import cureduce

        choice = cureduce.auto_backend()
        if choice["backend"] != "cuda":
            if os.environ.get("CUREDUCE_REQUIRE_GPU") == "1":
                pytest.fail(f"CUREDUCE_REQUIRE_GPU=1, but: {choice['reason']}")
            pytest.skip(f"no GPU: {choice['reason']}")
    return request.param


@pytest.fixture(scope="session")
def test_data():
    """The folder that holds `recordings/` and `nist/`, which are other people's data."""
    folder = os.environ.get("CUREDUCE_TEST_DATA")
    if not folder:
        pytest.skip("CUREDUCE_TEST_DATA is not set")
    if not Path(folder).is_dir():
        pytest.fail(f"CUREDUCE_TEST_DATA={folder} is not a folder")
    return Path(folder)


@pytest.fixture
def ctrl_c_after():
    """Interrupts the test after some seconds, even in a background job, which ignores SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, _thread.interrupt_main).start()
    signal.signal(signal.SIGINT, before)
