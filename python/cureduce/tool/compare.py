# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce compare`: how far a recording is from a reference, sample by sample."""

from argparse import Namespace
from typing import Any, TextIO

import numpy as np

from .. import block, dot_product, evm, relative_error
from . import report
from .alignment import Alignment, align
from .encoding import exact_float
from .endpoints import Columns
from .flowgraph import Flowgraph
from .measurement import Measurement, measure
from .messages import hertz, warn
from .plots import Panel
from .recording import Recording


class _Comparison(Measurement):
    def __init__(self, recordings: list[Recording], alignment: Alignment | None) -> None:
        self.recordings, self._alignment = recordings, alignment
        self.compared = alignment.recordings if alignment else recordings
        self.first = self.compared[0].first
        self._is_complex = any(each.encoding.is_complex for each in recordings)
        dtypes = {each.encoding.dtype for each in self.compared}
        self.dtype = dtypes.pop() if len(dtypes) == 1 else exact_float(self._is_complex)
        self.panels = [
            Panel("Error", {"relative_error": "relative", "evm": "EVM"}),
            Panel("Coherence", {"coherence": "coherence"}),
            Panel("Phase (degrees)", {"phase_degrees": "phase"}),
        ]

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        out = exact_float(self._is_complex)
        return [
            relative_error(window, out="f64", **options),
            evm(window, out="f64", **options),
            dot_product(window, out=out, conjugate=self._is_complex, normalize=True, **options),
        ]

    def derive(self, ports: Columns) -> Columns:
        return {
            "relative_error": ports["relative_error"],
            "evm": ports["evm"],
            "evm_db": 20 * np.log10(ports["evm"]),
            "coherence": np.abs(ports["dot"]),
            "phase_degrees": np.degrees(np.angle(ports["dot"])),
        }

    def lines(self, total: report.Facts) -> report.Lines:
        in_other_units = f"{100 * total['evm']:.4g}%, {total['evm_db']:.2f} dB"
        return [
            *([("aligned", self._alignment.line())] if self._alignment else []),
            ("relative error", report.number(total["relative_error"])),
            ("EVM", f"{report.number(total['evm'])} ({in_other_units})"),
            ("coherence", report.number(total["coherence"])),
            ("phase", f"{round(total['phase_degrees'], 4) + 0:.4f} degrees"),
        ]

    def facts(self) -> report.Facts:
        aligned = {"aligned": self._alignment.facts()} if self._alignment else {}
        return report.pair_facts(self.recordings) | aligned


def run(recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    comparison = _Comparison(recordings, align(recordings, arguments) if arguments.align else None)
    rates = [each.sample_rate for each in recordings if each.sample_rate]
    if len(set(rates)) > 1:
        warn(f"the sample rates differ: {' and '.join(hertz(r, 'S/s') for r in rates)}")
    graph = Flowgraph(comparison.compared, comparison.dtype, arguments.backend, arguments.device)
    compared = measure(comparison, graph, arguments, out).samples
    for each in comparison.compared:
        if each.samples is not None and each.samples > compared:
            warn(
                f"the lengths differ: compared the first {compared:,} "
                f"of the {each.samples:,} samples in {each.name}"
            )
