# SPDX-License-Identifier: GPL-3.0-or-later
"""The measurements of one or more runs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Measurement:
    section: str
    name: str
    who: str
    figures: dict[str, float] = field(default_factory=dict)
    error: str = ""

    def figure(self, key: str) -> float:
        """NaN if the case failed, so that whatever is worked out from it fails too."""
        return math.nan if self.error else self.figures[key]


class Results:
    """A later measurement of a case replaces an earlier one."""

    def __init__(self, measurements: Iterable[Measurement] = ()) -> None:
        self._by_case: dict[tuple[str, str, str], Measurement] = {}
        self.cpu = ""
        self.notes: list[str] = []
        for each in measurements:
            self.add(each)

    def add(self, measurement: Measurement) -> None:
        self._by_case[measurement.section, measurement.name, measurement.who] = measurement

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def all(self) -> list[Measurement]:
        return list(self._by_case.values())

    def of(self, section: str, who: str | None = None) -> list[Measurement]:
        return [m for m in self.all() if m.section == section and who in (None, m.who)]

    def find(self, section: str, name: str, who: str) -> Measurement | None:
        return self._by_case.get((section, name, who))

    def ceiling(self, name: str) -> Measurement | None:
        """Its `who` is the card."""
        return next((m for m in reversed(self.of("ceilings")) if m.name == name), None)
