# SPDX-License-Identifier: GPL-3.0-or-later
"""Eight blocks on one stream, under random resets and window changes, with every output checked."""
