# SPDX-License-Identifier: GPL-3.0-or-later
import os

import pytest
from gnuradio import cureduce, gr

from .harness import SMALL_BATCH


@pytest.fixture
def make(backend):
    """Makes a block by name on the backend under test, with small batches unless told otherwise."""

    def make_block(name, *args, **options):
        options = {"backend": backend, "batch_bytes": SMALL_BATCH} | options
        return getattr(cureduce, name)(*args, **options)

    return make_block


@pytest.fixture(scope="session")
def console_log():
    if gr.prefs().get_string("LOG", "log_file", "") not in ("stdout", "stderr"):
        gr.logging().add_default_console_sink()


@pytest.fixture
def log(capfd, console_log):
    """Gives the lines that GNU Radio has logged during the test and that hold some words."""

    def lines_with(words):
        # capfd.readouterr() empties its files, and so loses what a block's thread writes meanwhile.
        written = b"".join(os.pread(fd, os.fstat(fd).st_size, 0) for fd in (1, 2))
        return [line for line in written.decode().splitlines() if words in line]

    level = gr.logging().default_level()
    gr.logging().set_default_level(gr.log_levels.info)
    yield lines_with
    gr.logging().set_default_level(level)
