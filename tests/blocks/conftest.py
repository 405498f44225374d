# SPDX-License-Identifier: GPL-3.0-or-later
import pytest
from gnuradio import cureduce

from .harness import SMALL_BATCH


@pytest.fixture
def make(backend):
    """Makes a block by name on the backend under test, with small batches unless told otherwise."""

    def make_block(name, *args, **options):
        options = {"backend": backend, "batch_bytes": SMALL_BATCH} | options
        return getattr(cureduce, name)(*args, **options)

    return make_block
