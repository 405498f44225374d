# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the command-line tool as `python3 -m gnuradio.cureduce`."""

import sys

from .tool import main

sys.exit(main())
