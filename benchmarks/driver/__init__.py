# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the benchmark's programs and reports their figures against the targets."""
