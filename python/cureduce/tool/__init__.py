# SPDX-License-Identifier: GPL-3.0-or-later
"""The `cureduce` command: measures recordings with flowgraphs of this module's blocks."""

from .cli import main

__all__ = ["main"]
