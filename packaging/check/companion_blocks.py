# SPDX-License-Identifier: GPL-3.0-or-later
"""Fails unless Companion loads every block from under the prefix given as the argument."""

import inspect
import sys

from gnuradio import cureduce, gr
from gnuradio.grc.core.platform import Platform

# Later versions of Companion look under their own prefix, and must be told it.
takes_prefix = "install_prefix" in inspect.signature(Platform.Config).parameters
prefix = {"install_prefix": gr.prefix()} if takes_prefix else {}
platform = Platform(name="check", prefs=gr.prefs(), version=gr.version(), **prefix)
platform.build_library()
for name in sorted({variant["block"] for variant in cureduce.variants()} | {"picture_sink"}):
    origin = platform.blocks[f"cureduce_{name}"].loaded_from
    if not origin.startswith(f"{sys.argv[1]}/share/"):
        sys.exit(f"cureduce_{name} was loaded from {origin}")
