# SPDX-License-Identifier: GPL-3.0-or-later
"""The picture sink's widget."""

from __future__ import annotations

import html
import math
import time
from typing import TYPE_CHECKING, Any

import numpy as np
from PyQt5 import QtCore, QtGui  # first, so that pyqtgraph takes GNU Radio's Qt

# isort: split
import pyqtgraph as pg

from .scales import Axis

if TYPE_CHECKING:
    from .sink import picture_sink

_FRAME_MS = 50
_RESTS = 4  # times as long as drawing took, which leaves most of a core to the flowgraph
_MOST_LABELS = 40
_SETTLING = 0.1  # of the way to the newest levels, at each frame
_SAMPLED_CELLS = 20_000  # from which the levels are taken
_MARKED = "#ff4040"


def _greatest_of(cells: Any, run: int, axis: int) -> Any:
    """A screen would skip the cells that it has no pixels for, and a lone peak with them."""
    along = np.moveaxis(cells, axis, 0)
    kept = along[::run].copy(order="K")
    for place in range(1, run):
        others = along[place::run]
        np.fmax(kept[: len(others)], others, out=kept[: len(others)])
    return np.moveaxis(kept, 0, axis)


def _quantity(axis: Axis, cell: int) -> str:
    """With enough digits to tell it from the next cell."""
    value = axis.first + cell * axis.step
    digits = 3 + math.ceil(math.log10(abs(value) / axis.step + 1))
    scale, prefix = pg.siScale(value) if _takes_prefix(axis) else (1, "")
    return f"{axis.label} {value * scale:.{digits}g} {prefix}{axis.unit}".strip()


def _takes_prefix(axis: Axis) -> bool:
    return axis.unit in ("Hz", "s", "m", "m/s", "V", "W")


class PictureView(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """The wheel zooms, dragging moves, and a double click shows the whole picture."""

    def __init__(self, sink: picture_sink, title: str, colour_label: str) -> None:
        super().__init__()
        self._sink, self._colour_label = sink, colour_label
        self.setMinimumSize(360, 260)
        self.plot = self.addPlot(title=html.escape(title) or None)
        self.plot.hideButtons()
        self.plot.setMenuEnabled(False)
        self.readout = self.addLabel(" ", row=1, col=0, justify="left")
        self.readout.updateMin = lambda: None  # or its text would resize the picture
        self.readout.setFixedHeight(20)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.boxes = pg.PlotCurveItem(pen=_MARKED)
        self.marks = pg.ScatterPlotItem(
            symbol="o", size=11, pen=pg.mkPen(_MARKED, width=2), brush=None
        )
        self.labels = [
            pg.TextItem(color="w", anchor=(0, 1)) for _ in range(_MOST_LABELS * sink.scrolls)
        ]
        for each in (self.image, self.boxes, self.marks, *self.labels):
            self.plot.addItem(each)
        self.bar = pg.ColorBarItem(values=(0, 1), colorMap=pg.colormap.get("viridis"))
        self.bar.setImageItem(self.image, insert_in=self.plot)
        self.bar.getAxis("left").setLabel(html.escape(colour_label))

        self._cursor: Any = None
        self._levels: Any = None  # as they were last set from here
        self._is_stale = True
        self._apply_scales()
        self.plot.vb.sigRangeChanged.connect(self._mark_stale)
        self.plot.vb.sigResized.connect(self._mark_stale)
        self._timer = QtCore.QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._timer.start(_FRAME_MS)

    def mouseDoubleClickEvent(self, _event: Any) -> None:
        (x, columns), (y, rows) = zip(self._axes, self._sink.cells.shape[::-1], strict=True)
        whole = {"xRange": (x.edge(0), x.edge(columns)), "yRange": (y.edge(0), y.edge(rows))}
        self.plot.setRange(padding=0, **whole)

    def mouseMoveEvent(self, event: Any) -> None:
        super().mouseMoveEvent(event)
        self._cursor = self.mapToScene(event.pos())
        self._write_readout()

    def _mark_stale(self) -> None:
        self._is_stale = True

    def _apply_scales(self) -> None:
        self._scales, (rows, columns) = self._sink.scales, self._sink.cells.shape
        self._axes = self._scales.across(columns), self._scales.upwards(rows, self._sink.scrolls)
        for side, axis in zip(("bottom", "left"), self._axes, strict=True):
            self.plot.getAxis(side).enableAutoSIPrefix(_takes_prefix(axis))
            self.plot.setLabel(side, html.escape(axis.label), html.escape(axis.unit))
        x, y = self._axes
        self.plot.setLimits(xMin=x.edge(0), xMax=x.edge(columns), yMin=y.edge(0), yMax=y.edge(rows))
        self.mouseDoubleClickEvent(None)
        self._levels, self._is_stale = None, True
        if self._scales.levels:
            self._set_levels(self._scales.levels)

    def _tick(self) -> None:
        if not self.isVisible():
            return
        began = time.perf_counter()
        if self._sink.scales != self._scales:
            self._apply_scales()
        if self._sink.fetch() or self._is_stale:
            self._is_stale = False
            self._draw_cells()
            if self._sink.scrolls:
                self._draw_detections()
            self._write_readout()
            self.viewport().repaint()
        self._timer.setInterval(
            max(_FRAME_MS, round(_RESTS * 1000 * (time.perf_counter() - began)))
        )

    def _set_levels(self, levels: Any) -> None:
        self._levels = tuple(map(float, levels))
        self.bar.rounding = 10 ** math.floor(math.log10((levels[1] - levels[0]) / 100))
        self.bar.setLevels(self._levels)

    def _follow_levels(self, cells: Any) -> None:
        is_dragged = self._levels and tuple(self.bar.levels()) != self._levels
        finite = cells[np.isfinite(cells)]
        if self._scales.levels or is_dragged or not finite.size:
            return
        # A few deep nulls would otherwise take most of the colours.
        low = float(np.percentile(finite[:: finite.size // _SAMPLED_CELLS + 1], 5))
        newest = np.array([low, max(float(finite.max()), low + (abs(low) * 1e-3 or 1e-30))])
        self._set_levels(
            newest + (1 - _SETTLING) * (self._levels - newest) if self._levels else newest
        )

    def _draw_cells(self) -> None:
        """Only those in sight, with about one for each pixel."""
        cells, box, edges = self._sink.cells, self.plot.vb, []
        sides = zip((1, 0), self._axes, box.viewRange(), (box.width(), box.height()), strict=True)
        for side, axis, (low, high), pixels in sides:
            first = min(max(axis.cell_at(low), 0), cells.shape[side] - 1)
            seen = np.moveaxis(
                np.moveaxis(cells, side, 0)[first : max(axis.cell_at(high), first) + 1], 0, side
            )
            run = math.ceil(seen.shape[side] / max(pixels, 100))
            cells = _greatest_of(seen, run, side)
            edges.append((axis.edge(first), run * axis.step))
        self._follow_levels(cells)
        self.image.setImage(np.clip(cells, -3e38, 3e38), autoLevels=False)
        (x, width), (y, height) = edges
        self.image.setTransform(QtGui.QTransform(width, 0, 0, height, x, y))

    def _draw_detections(self) -> None:
        scales, now = self._scales, self._sink.items * self._scales.row_samples
        oldest = now - len(self._sink.cells) * scales.row_samples
        found = [each for each in self._sink.detections if each.end >= oldest]
        x = np.array([[scales.frequency_of(f) for f in (d.low, d.high)] for d in found]).reshape(
            -1, 2
        )
        y = (np.array([[d.start, d.end] for d in found]).reshape(-1, 2) - now) / (
            scales.sample_rate or 1
        )
        is_box = y[:, 0] < y[:, 1]
        self.boxes.setData(
            x[is_box][:, [0, 1, 1, 0, 0]].ravel(),
            y[is_box][:, [0, 0, 1, 1, 0]].ravel(),
            connect=np.tile([1, 1, 1, 1, 0], is_box.sum()),
        )
        self.marks.setData(x[~is_box, 0], y[~is_box, 0])
        for age, label in enumerate(self.labels, 1):
            label.setVisible(age <= len(found))
            if age <= len(found):
                label.setText(found[-age].text)
                label.setPos(x[-age, 1], y[-age, 0])

    def _write_readout(self) -> None:
        if self._cursor is None or not self.plot.vb.sceneBoundingRect().contains(self._cursor):
            return
        place, (x, y) = self.plot.vb.mapSceneToView(self._cursor), self._axes
        column, row = x.cell_at(place.x()), y.cell_at(place.y())
        if 0 <= row < len(self._sink.cells) and 0 <= column < self._sink.cells.shape[1]:
            value = f"{self._colour_label} {self._sink.cells[row, column]:.4g}".strip()
            self.readout.setText(
                html.escape(f"{_quantity(x, column)}, {_quantity(y, row)}: {value}")
            )
