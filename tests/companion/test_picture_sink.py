# SPDX-License-Identifier: GPL-3.0-or-later
"""The picture sink."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pmt
import pytest
from companion_support import Flowgraph, complaints, run_python
from gnuradio import blocks, cureduce, gr


def cells_after(sink, items):
    graph, size = gr.top_block(), items[0].nbytes
    graph.connect(blocks.vector_source_b(list(items.tobytes()), False, size), sink)
    graph.run()
    assert sink.fetch()
    return sink.cells


@pytest.mark.parametrize("count", [2, 5, 6, 5003])
def test_a_waterfall_has_the_newest_rows_on_top(count):
    sink, rows = cureduce.picture_sink(3, 5), np.arange(6 * count, dtype="f4").reshape(-1, 3)
    for end in (count, 2 * count):
        right = np.concatenate([np.full((5, 3), np.nan), rows[:end]])[-5:]
        np.testing.assert_array_equal(cells_after(sink, rows[end - count : end]), right)
    assert (sink.items, sink.fetch()) == (2 * count, False)


def test_an_image_is_the_newest_item_by_rows_or_by_columns():
    items = np.arange(12).reshape(2, 6)
    by_rows = cells_after(cureduce.picture_sink(3, 2, "s64", item="rows"), items)
    assert by_rows.tolist() == [[6, 7, 8], [9, 10, 11]]
    by_columns = cells_after(cureduce.picture_sink(3, 2, "s64", item="columns"), items)
    assert by_columns.tolist() == [[6, 8, 10], [7, 9, 11]]


@pytest.mark.parametrize(
    ("dtype", "show", "right"),
    [
        ("f64", "value", -10),
        ("f64", "db", 10),
        ("fc32", "value", 10),
        ("fc32", "db", 20),
        ("fc32", "phase", 90),
    ],
)
def test_what_is_shown(dtype, show, right):
    item = np.array([[-10.0]]) if dtype == "f64" else np.array([[10j]], "c8")
    assert cells_after(cureduce.picture_sink(1, 1, dtype, show=show), item) == pytest.approx(right)


def test_it_keeps_the_newest_thousand_detections_and_skips_other_messages():
    sink = cureduce.picture_sink(1, 1)
    marks = [{"offset": at, "frequency": 0.0, "template": 0} for at in range(1500)]
    for message in (*marks, "hello", {"offset": 1}):
        sink.to_basic_block()._post(pmt.intern("detection"), pmt.to_pmt(message))
    cells_after(sink, np.zeros((1, 1), "f4"))
    assert [each.start for each in sink.detections] == list(range(502, 1500))


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [
        ((0, 5), {}, r"1 to 2\^24 cells"),
        ((2**20, 17), {}, r"1 to 2\^24 cells"),
        ((2.5, 5), {}, "columns=2.5"),
        ((4, 4, "sc8"), {}, "dtype='sc8' is not one of f32"),
        ((4, 4), {"item": "cube"}, "item='cube'"),
        ((4, 4), {"show": "log"}, "show='log'"),
        ((4, 4), {"sample_rate": -1}, "sample_rate=-1"),
        ((4, 4), {"row_samples": 0}, "row_samples=0"),
        ((4, 4), {"centre": np.nan}, "centre=nan"),
        ((4, 4), {"x_axis": ("Lag", "", 0, 0)}, "step above 0"),
        ((4, 4), {"levels": (3, 3)}, "lower first"),
    ],
)
def test_refusals(size, options, words):
    with pytest.raises(ValueError, match=words):
        cureduce.picture_sink(*size, **options)


def test_a_refused_change_keeps_the_old_value():
    sink = cureduce.picture_sink(4, 4, levels=(0, 1))
    sink.set_scales(levels=(1, 0))
    assert sink.scales.levels == (0, 1)


def test_only_the_widget_needs_qt():
    code = "import sys, gnuradio.cureduce as c; c.picture_sink(4, 4); print(*sys.modules)"
    assert "qt" not in run_python("-c", code).lower()


def test_companion_checks_it(platform):
    def complaints_of(mode="qt_gui", **fields):
        flowgraph = Flowgraph("lone", generate_options=mode)
        flowgraph.add("cureduce_picture_sink", "subject", sample_rate=1, **fields)
        return "".join(complaints(flowgraph.load(platform).get_block("subject")))

    assert complaints_of() == ""
    assert "Can't generate" in complaints_of("no_gui")
    assert "Colour Range" in complaints_of(levels=(1, 0))


@pytest.mark.skipif(not find_spec("pyqtgraph"), reason="pyqtgraph is not installed")
def test_the_widget():
    assert run_python(Path(__file__).with_name("picture_scenarios.py")).count("passed:") == 4
