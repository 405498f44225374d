# SPDX-License-Identifier: GPL-3.0-or-later
"""Tests of the blocks in real flowgraphs, through the public interface alone."""

import sys

# Failures in these helpers then show their values, as those in tests do.
if pytest := sys.modules.get("pytest"):
    pytest.register_assert_rewrite(
        f"{__name__}.cycles", f"{__name__}.harness", f"{__name__}.reference"
    )
