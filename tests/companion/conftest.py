# SPDX-License-Identifier: GPL-3.0-or-later
"""Companion and its compiler, set up to see this checkout's blocks and none of the user's files."""

import os
import shutil

import pytest
from companion_support import CHECKOUT, Grcc


@pytest.fixture(scope="session")
def companion_home(tmp_path_factory):
    """Holds Companion's cache of block definitions, which takes seconds to fill."""
    return tmp_path_factory.mktemp("companion_home")


@pytest.fixture(scope="session")
def platform(companion_home):
    """Companion's library of blocks, in this process."""
    core = pytest.importorskip("gnuradio.grc.core.platform", reason="Companion is not installed")
    from gnuradio import gr

    parts = (gr.major_version(), gr.api_version(), gr.minor_version())
    library = core.Platform(
        name="tests", prefs=gr.prefs(), version=gr.version(), version_parts=parts
    )
    stock = [
        path
        for path in library.config.block_paths
        if os.path.exists(os.path.join(path, "options.block.yml"))
    ]
    # The last definition of a block wins, so the checkout's replace any installed copy.
    library.search_path = [*stock, str(CHECKOUT / "grc")]
    with pytest.MonkeyPatch.context() as patch:
        cache = companion_home / ".cache" / "grc_gnuradio" / "cache_v2.json"
        patch.setattr(core.Constants, "CACHE_FILE", str(cache))
        library.build_library(library.search_path)
    return library


@pytest.fixture(scope="session")
def grcc(platform, companion_home):
    if not shutil.which("grcc"):
        pytest.skip("grcc is not installed")
    return Grcc(companion_home, platform.search_path)
