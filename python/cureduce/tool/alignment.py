# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce compare --align`: takes the delay, the gain and the phase out of a comparison."""

import cmath
import math
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import block, dot_product
from . import report
from .encoding import Encoding, exact_float
from .excerpt import excerpt
from .flowgraph import Flowgraph
from .lag_search import LagSearch, Peak
from .messages import ToolError
from .recording import Recording


@dataclass(frozen=True)
class Alignment:
    recordings: list[Recording]  # where they overlap, with A divided by the gain
    delay: int  # of B after A
    gain: complex  # of A over B

    def facts(self) -> report.Facts:
        return {
            "delay": self.delay,
            "gain_db": 20 * math.log10(abs(self.gain)),
            "phase_degrees": math.degrees(cmath.phase(self.gain)),
        }

    def line(self) -> str:
        return (
            "removed B's delay of {delay:,} samples, and A's gain of {gain_db:.3f} dB and phase of "
            "{phase_degrees:.2f} degrees"
        ).format(**self.facts())


def _delay(recordings: list[Recording], arguments: Namespace) -> int:
    search = LagSearch(recordings)
    peaks: list[Peak] = []
    search.run(arguments.backend, arguments.device, peaks.append, shows=True)
    if not peaks[0].is_match:
        raise ToolError(
            f"no match within ±{search.max_delay:,} samples, so there is nothing to align; "
            "cureduce delay can also try Doppler shifts"
        )
    return round(peaks[0].delay)


def _dot(pair: list[Recording], is_complex: bool, arguments: Namespace) -> complex:
    dtype = exact_float(is_complex)

    def make_blocks(window: int, options: dict[str, Any]) -> list[block]:
        return [dot_product(window, out=dtype, conjugate=is_complex, **options)]

    graph = Flowgraph(pair, dtype, arguments.backend, arguments.device)
    total = graph.add_total(make_blocks)
    graph.run()
    return complex(total()["dot"])


def _divided(recording: Recording, gain: complex, is_complex: bool) -> Recording:
    exact = Encoding("f", 64, is_complex)

    def chunks() -> Iterator[bytes]:
        for piece in recording.read(exact.dtype):
            values = piece.view(np.complex128 if is_complex else np.float64)
            yield (values / (gain if is_complex else gain.real)).tobytes()

    size = (recording.samples or 0) * exact.sample_bytes
    return Recording(recording.name, exact, chunks, size, first=recording.first)


def align(recordings: list[Recording], arguments: Namespace) -> Alignment:
    delay = _delay(recordings, arguments)
    firsts = list(zip(recordings, (max(-delay, 0), max(delay, 0)), strict=True))
    samples = min((each.samples or 0) - first for each, first in firsts)
    a, b = (excerpt(each, first, samples) for each, first in firsts)
    is_complex = a.encoding.is_complex or b.encoding.is_complex
    # B is the clean one, so A is fitted by B. What is left is then A's own error.
    gain = _dot([a, b], is_complex, arguments) / _dot([b, b], is_complex, arguments)
    return Alignment([_divided(a, gain, is_complex), b], delay, gain)
