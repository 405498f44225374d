# SPDX-License-Identifier: GPL-3.0-or-later
"""A number of samples that was given as a time."""

from dataclasses import dataclass
from decimal import Decimal

from .flowgraph import MAX_WINDOW
from .messages import ToolError
from .recording import Recording


@dataclass(frozen=True)
class Duration:
    text: str  # with its option, for messages
    seconds: Decimal
    least: int

    def samples_of(self, recording: Recording) -> int:
        samples = round(self.seconds * Decimal(recording.rate_for(self.text)))
        if not self.least <= samples <= MAX_WINDOW:
            raise ToolError(f"{self.text} is {samples:,} samples, not {self.least} to 2^40")
        return samples


def in_samples(given: int | Duration, recording: Recording) -> int:
    return given.samples_of(recording) if isinstance(given, Duration) else given
