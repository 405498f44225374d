# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws window and hop, and what the blocks' examples give: `plots.py FOLDER`."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

EXAMPLES = Path(__file__).resolve().parents[1] / "blocks/examples"


def window_and_hop(axes: Any) -> None:
    labels = {4: "window=4", 2: "window=4, hop=2", 6: "window=4, hop=6"}
    for row, hop in enumerate(labels):
        for result, start in enumerate(range(0, 13, hop)):
            height = row + (result % 2 - 0.5) * 0.36 * (hop < 4)
            bar = axes.barh(height, 3.85, 0.32, start - 0.425, color="#a6cee3")
            axes.bar_label(bar, [f"result {result}"], label_type="center")
    axes.set_yticks(range(len(labels)), labels.values())
    axes.set(xticks=range(16), xlim=(-0.6, 15.6), xlabel="Input item")
    axes.invert_yaxis()


def spectrum(axes: Any, ran: Any) -> None:
    for port in ("max", "mean", "min"):
        axes.plot(ran.hertz / 1e3, ran.analyser.last(port), label=port, linewidth=0.8)
    axes.set(xlabel="Frequency (kHz)", ylabel="Power (dB)")
    axes.legend()


def histogram(axes: Any, ran: Any) -> None:
    axes.bar(np.arange(-128, 128), ran.counts, 1)
    axes.set(xlabel="Code", ylabel="Count")


def cross_spectrum(axes: Any, ran: Any) -> None:
    axes.plot(np.arange(-128, 128) / 256, np.degrees(ran.phase), ".")
    axes.set(xlabel="Frequency (cycles a sample)", ylabel="Phase (degrees)")


def correlate(axes: Any, ran: Any) -> None:
    axes.plot(100 * np.arange(len(ran.scores.data())), ran.scores.data())
    axes.set(xlabel="Sample", ylabel="Best score of each window")


def cross_correlate(axes: Any, ran: Any) -> None:
    cells = ran.finder.last("map").reshape(33, 64)
    edges = -0.5, 63.5, -16.5, 16.5
    image = axes.imshow(cells, origin="lower", aspect="auto", extent=edges, vmin=-60)
    axes.figure.colorbar(image, label="Coherence (dB)")
    axes.set(xlabel="Lag (samples)", ylabel="Doppler row")


def save(draw: Any, *given: Any) -> None:
    figure = Figure((8, 2.8), layout="constrained")
    draw(figure.subplots(), *given)
    figure.savefig(Path(sys.argv[1], f"{draw.__name__}.png"))


save(window_and_hop)
for each in (spectrum, histogram, cross_spectrum, correlate, cross_correlate):
    save(each, SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{each.__name__}.py"))))
