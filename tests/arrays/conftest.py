# SPDX-License-Identifier: GPL-3.0-or-later
import os

import pytest
from array_support import package


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request):
    """As the blocks' fixture, without GNU Radio."""
    if request.param == "cuda" and not package.devices():
        give_up = pytest.fail if os.environ.get("CUREDUCE_REQUIRE_GPU") == "1" else pytest.skip
        give_up("no GPU")
    return request.param
