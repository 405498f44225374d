# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws a flowgraph as Companion shows it: `canvas.py IN.grc OUT.png`."""

import sys
from importlib import import_module

import gi
from gnuradio import gr

gi.require_versions({"Gtk": "3.0", "PangoCairo": "1.0"})
# Companion's modules import each other, and load only in this order.
platforms, applications, drawing = (
    import_module(f"gnuradio.grc.gui.{name}") for name in ("Platform", "Application", "Utils")
)

platform = platforms.Platform(version=gr.version(), prefs=gr.prefs(), install_prefix=gr.prefix())
platform.build_library()
application = applications.Application([sys.argv[1]], platform)


def save(_: object) -> None:
    drawing.make_screenshot(application.main_window.current_flow_graph, sys.argv[2])
    application.quit()


application.connect_after("activate", save)
application.run()
