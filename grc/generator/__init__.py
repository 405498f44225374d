# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes what follows from the catalog: Companion's blocks, the blocks' names and signatures in C++
and Python, and the manual's reference pages."""

NOTICE = "Written by scripts/generate from lib/catalog/. Edit that, not this file."
