# SPDX-License-Identifier: GPL-3.0-or-later
"""The block, and the cells and detections that it has to show."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pmt
from gnuradio import gr

from .._native import newest_items, whole_number
from .scales import Scales

if TYPE_CHECKING:
    from numpy.typing import NDArray

_TYPES = {"f32": "f4", "f64": "f8", "s32": "i4", "s64": "i8", "fc32": "c8", "fc64": "c16"}
_MOST_CELLS = 2**24
_MOST_DETECTIONS = 1000


def _decibels(values: Any) -> Any:
    """A real value is a power, and a complex one an amplitude."""
    return (20 if np.iscomplexobj(values) else 10) * np.log10(abs(values))


_SHOWN: dict[str, Callable[[Any], Any]] = {
    "value": lambda values: abs(values) if np.iscomplexobj(values) else values,
    "db": _decibels,
    "phase": lambda values: np.angle(values, deg=True),
}


class Detection(NamedTuple):
    """In samples and in cycles a sample. A mark has no length and no width."""

    start: int
    end: int
    low: float
    high: float
    text: str


def _detection_from(message: Any) -> Detection:
    found = pmt.to_python(message)
    start = int(found["offset"])
    if "count" in found:
        end, text = start + int(found["count"]), f"{found['snr_db']:.0f} dB"
        return Detection(start, end, float(found["low"]), float(found["high"]), text)
    frequency = float(found["frequency"])
    return Detection(start, start, frequency, frequency, str(found["template"]))


class picture_sink(newest_items):
    """Draws vectors as a picture. Add `qwidget()` to a Qt window.

    columns, rows: The picture's size in cells.
    dtype: f32, f64, s32, s64, fc32 or fc64.
    item: With "row", an item is the newest row of a waterfall. With "rows" it is a whole image, row
        by row from the bottom, and with "columns" it is one column by column from the left.
    show: "value", which for complex input is the magnitude; "db"; or "phase", in degrees.
    title, colour_label: The words above the picture and beside the colour bar.
    sample_rate, centre: Of the stream whose spectra these are. They give the frequency axis.
    row_samples: Samples of that stream in each row of a waterfall. It gives the time axis, and
        places the boxes and marks that come to the message port `detection`.
    x_axis, y_axis: (label, unit, first, step), for an axis that is neither of those.
    levels: (low, high) of the colours. If None they follow the data until you drag the colour bar.
    """

    def __init__(
        self,
        columns: float,
        rows: float,
        dtype: str = "f32",
        *,
        item: str = "row",
        show: str = "value",
        title: str = "",
        colour_label: str = "",
        **scales: Any,
    ) -> None:
        size = whole_number("rows", rows), whole_number("columns", columns)
        if min(size) < 1 or size[0] * size[1] > _MOST_CELLS:
            raise ValueError(f"columns={columns}, rows={rows}: a picture has 1 to 2^24 cells")
        kinds = "row", "rows", "columns"
        for name, value, allowed in (
            ("dtype", dtype, _TYPES),
            ("item", item, kinds),
            ("show", show, _SHOWN),
        ):
            if value not in allowed:
                raise ValueError(f"{name}={value!r} is not one of {', '.join(allowed)}")
        self.scales, self.scrolls = Scales(**scales), item == "row"
        self._type, self._show, self._by_columns = np.dtype(_TYPES[dtype]), show, item == "columns"
        kept = size[0] if self.scrolls else 1
        super().__init__(size[0] * size[1] // kept * self._type.itemsize, kept)

        self.cells: NDArray[np.float32] = np.full(size, np.nan, np.float32)  # from the bottom row
        self.detections: deque[Detection] = deque(maxlen=_MOST_DETECTIONS)
        self.items = 0  # that had arrived at the last fetch()
        self._words = title, colour_label
        self._widget: Any = None
        self._has_warned = False

    def set_scales(self, **scales: Any) -> None:
        """Changes any of the keywords from `sample_rate` on. A bad value is logged and ignored."""
        try:
            self.scales = replace(self.scales, **scales)
        except ValueError as refusal:
            gr.logger(self.alias()).warn(f"kept the old value, since {refusal}")

    def qwidget(self) -> Any:
        """A QWidget. A QApplication must exist."""
        if self._widget is None:
            from .view import PictureView

            self._widget = PictureView(self, *self._words)
        return self._widget

    def fetch(self) -> bool:
        """Brings `cells` and `detections` up to date, and says whether anything came."""
        self.items, data = self._items_from(self.items)
        with np.errstate(all="ignore"):
            values = _SHOWN[self._show](np.frombuffer(data, self._type)).astype(np.float32)
        rows, columns = self.cells.shape
        if data:
            new = (
                values.reshape(columns, rows).T if self._by_columns else values.reshape(-1, columns)
            )
            self.cells = np.concatenate([self.cells[len(new) :], new])
        messages = self._take_messages()
        for message in messages:
            self._add_detection(message)
        return bool(data or messages)

    def _add_detection(self, message: Any) -> None:
        try:
            self.detections.append(_detection_from(message))
        except (KeyError, TypeError, ValueError, IndexError):
            if not self._has_warned:
                gr.logger(self.alias()).warn("ignoring messages that are not detections")
            self._has_warned = True
