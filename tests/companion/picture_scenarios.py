# SPDX-License-Identifier: GPL-3.0-or-later
"""Uses the picture sink's widget as a person would. It runs in a process of its own."""

import os
import sys

import numpy as np
import pmt
import pytest
from companion_scenarios import expect
from gnuradio import blocks, cureduce, gr
from PyQt5 import Qt


def shown(sink, cells):
    graph = gr.top_block()
    graph.connect(blocks.vector_source_f(cells.ravel().tolist(), False, cells.shape[1]), sink)
    graph.run()
    view = sink.qwidget()
    view.resize(700, 500)
    view.show()
    expect(lambda: view.image.image is not None and sink.items, 1, np.inf)
    return view


def pixel_of(view, x, y):
    return view.mapFromScene(view.plot.vb.mapViewToScene(Qt.QPointF(x, y)))


def send_mouse(view, kind, pixel):
    event = Qt.QMouseEvent(kind, pixel, Qt.Qt.NoButton, Qt.Qt.NoButton, Qt.Qt.NoModifier)
    Qt.QApplication.sendEvent(view.viewport(), event)


def the_readout_names_the_cell_that_is_drawn_there():
    cells = np.zeros((4, 8))
    cells[2, 5] = 7
    scales = {"sample_rate": 8e3, "centre": 100e6, "row_samples": 4000}
    view = shown(cureduce.picture_sink(8, 4, colour_label="<b>Level", **scales), cells)
    pixel = pixel_of(view, 100.0012e6, -0.6)
    send_mouse(view, Qt.QEvent.MouseMove, pixel)
    assert view.readout.item.toPlainText() == "Frequency 100.001 MHz, Time -750 ms: <b>Level 7"
    colour = view.grab().toImage().pixelColor(pixel).getRgb()[:3]
    assert np.allclose(colour, (253, 231, 37), atol=4), colour  # the top of the colour bar


def a_lone_peak_stays_in_sight_and_zooming_parts_it():
    cells = np.zeros((3, 20_000))
    cells[1, [12_345, 12_347]] = 1
    view = shown(cureduce.picture_sink(20_000, 3, x_axis=("Bin", "", 0, 1)), cells)
    assert view.image.image.shape[1] < 700 and view.image.image.max() == 1
    view.plot.setXRange(12_340, 12_350, padding=0)
    expect(lambda: view.image.image.sum(), 2, 2)
    assert view.image.mapRectToParent(view.image.boundingRect()).left() == 12_339.5
    send_mouse(view, Qt.QEvent.MouseButtonDblClick, pixel_of(view, 12_345, -1))
    assert view.plot.viewRange()[0] == [-0.5, 19_999.5]


def boxes_and_marks_lie_at_their_times_and_frequencies():
    sink = cureduce.picture_sink(8, 10, sample_rate=1000, centre=5000, row_samples=100)
    box = {"offset": 1200, "count": 300, "low": -0.25, "high": 0.1, "snr_db": 12.2}
    for found in (box, box | {"offset": 0}, {"offset": 1900, "frequency": 0.2, "template": 3}):
        sink.to_basic_block()._post(pmt.intern("detection"), pmt.to_pmt(found))
    view = shown(sink, np.zeros((20, 8)))
    x, y = view.boxes.getData()
    assert [min(x), max(x), min(y), max(y)] == pytest.approx([4750, 5100, -0.8, -0.5])
    assert np.ravel(view.marks.getData()) == pytest.approx([5200, -0.1])
    assert {label.toPlainText() for label in view.labels if label.isVisible()} == {"12 dB", "3"}


def the_colours_follow_the_data_until_they_are_set():
    sink = cureduce.picture_sink(4, 2)
    view = shown(sink, np.array([[-np.inf, np.nan, -90, -90], [-90, -90, -90, -30]]))
    assert view.bar.levels() == pytest.approx((-90, -30))
    view.bar.setLevels((-70, -60))  # as dragging does
    view.plot.setXRange(-0.2, 0.3)
    expect(lambda: view.image.image.shape[1], 1, 3)
    assert view.bar.levels() == (-70, -60)
    sink.set_scales(levels=(0, 5))
    expect(lambda: view.bar.levels() == (0, 5), True, True)


SCENARIOS = [
    the_readout_names_the_cell_that_is_drawn_there,
    a_lone_peak_stays_in_sight_and_zooming_parts_it,
    boxes_and_marks_lie_at_their_times_and_frequencies,
    the_colours_follow_the_data_until_they_are_set,
]

if __name__ == "__main__":
    application = Qt.QApplication([])
    sys.excepthook = lambda *failure: (sys.__excepthook__(*failure), os._exit(1))
    for scenario in SCENARIOS:
        scenario()
        print("passed:", scenario.__name__)
