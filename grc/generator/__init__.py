# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes Companion's block definitions and the manual's type tables from the catalog."""
