# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a compiled example for some seconds, and saves its window: `window.py IN.py OUT.png`."""

import sys
from importlib import import_module
from pathlib import Path

from PyQt5 import QtCore, QtWidgets

application = QtWidgets.QApplication([])
program = Path(sys.argv[1])
sys.path.insert(0, str(program.parent))
example = getattr(import_module(program.stem), program.stem)()
example.resize(900, 620)
example.start()
example.show()
QtCore.QTimer.singleShot(4050, application.quit)
application.exec()
example.grab().save(sys.argv[2])
example.stop()
example.wait()
