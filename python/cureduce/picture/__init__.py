# SPDX-License-Identifier: GPL-3.0-or-later
"""A Qt sink that draws vectors as a picture. Qt is imported only when its widget is asked for."""

from .sink import picture_sink

__all__ = ["picture_sink"]
