# SPDX-License-Identifier: GPL-3.0-or-later
"""Companion and its compiler, set up to use this checkout's blocks and a cache of their own."""

import inspect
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

    settings = {
        "prefs": gr.prefs(),
        "version": gr.version(),
        "version_parts": (gr.major_version(), gr.api_version(), gr.minor_version()),
    }
    if "install_prefix" in inspect.signature(core.Config).parameters:  # not in 3.10.5
        settings["install_prefix"] = gr.prefix()
    library = core.Platform(**settings)

    # The last definition of a block wins, so the checkout's replace any installed copy.
    ours = str(CHECKOUT / "grc")
    library.search_path = [*(path for path in library.config.block_paths if path != ours), ours]
    with pytest.MonkeyPatch.context() as patch:
        cache = companion_home / ".cache"
        patch.setenv("XDG_CACHE_HOME", str(cache))
        # 3.10.5 ignores that variable.
        old_cache = str(cache / "grc_gnuradio/cache_v2.json")
        patch.setattr(core.Constants, "CACHE_FILE", old_cache, raising=False)
        library.build_library(library.search_path)
    return library


@pytest.fixture(scope="session")
def grcc(platform, companion_home):
    if not shutil.which("grcc"):
        pytest.skip("grcc is not installed")
    return Grcc(companion_home, platform.search_path)
