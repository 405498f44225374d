# SPDX-License-Identifier: GPL-3.0-or-later
"""What a picture's cells and colours mean."""

import math
from dataclasses import dataclass
from typing import NamedTuple

AxisLike = tuple[str, str, float, float]


class Axis(NamedTuple):
    label: str
    unit: str
    first: float  # the centre of the first cell
    step: float

    def edge(self, cell: float) -> float:
        """Where a cell begins."""
        return self.first + (cell - 0.5) * self.step

    def cell_at(self, place: float) -> int:
        return math.floor((place - self.first) / self.step + 0.5)


@dataclass(frozen=True)
class Scales:
    """picture_sink explains the fields."""

    sample_rate: float = 0
    centre: float = 0
    row_samples: float = 1
    x_axis: AxisLike | None = None
    y_axis: AxisLike | None = None
    levels: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        def require(name: str, is_right: bool, allowed: str) -> None:
            if not is_right:
                raise ValueError(f"{name}={getattr(self, name)!r} is not allowed: {allowed}")

        require("sample_rate", 0 <= self.sample_rate < math.inf, "it must be 0 or more, and finite")
        require("centre", math.isfinite(self.centre), "it must be finite")
        require("row_samples", 0 < self.row_samples < math.inf, "it must be above 0, and finite")
        for name, axis in (("x_axis", self.x_axis), ("y_axis", self.y_axis)):
            is_right = axis is None or (
                len(axis) == 4 and all(map(math.isfinite, axis[2:])) and axis[3] > 0
            )
            require(name, is_right, "it must be (label, unit, first, step), with a step above 0")
        ends = self.levels
        is_right = ends is None or (len(ends) == 2 and -math.inf < ends[0] < ends[1] < math.inf)
        require("levels", is_right, "it must be (low, high), with the lower first")

    def across(self, columns: int) -> Axis:
        """By default, the bins of a complex stream's spectrum."""
        if self.x_axis:
            return Axis(*self.x_axis)
        label, unit = ("Frequency", "Hz") if self.sample_rate else ("Cycles a sample", "")
        first = self.frequency_of(-(columns // 2) / columns)
        return Axis(label, unit, first, (self.sample_rate or 1) / columns)

    def upwards(self, rows: int, scrolls: bool) -> Axis:
        """A waterfall's newest row ends at 0."""
        if not scrolls:
            return Axis(*(self.y_axis or ("Row", "", 0, 1)))
        step = self.row_samples / (self.sample_rate or 1)
        label, unit = ("Time", "s") if self.sample_rate else ("Sample", "")
        return Axis(label, unit, (0.5 - rows) * step, step)

    def frequency_of(self, cycles: float) -> float:
        return self.centre + cycles * self.sample_rate if self.sample_rate else cycles
