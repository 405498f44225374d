# SPDX-License-Identifier: GPL-3.0-or-later
"""One module for each kind of file. `containers` picks among them."""
