# SPDX-License-Identifier: GPL-3.0-or-later
"""One picture: the kernels beside their peers, and the blocks beside the stock chains."""

from pathlib import Path
from typing import Any

import matplotlib.figure

from .results import Results

OURS = "#0072b2"
KERNEL_LINES = {
    "cuda": ("gr-cureduce", OURS),
    "cub": ("CUB", "#009e73"),
    "cub_reduce": ("CUB DeviceReduce", "#006644"),
    "cupy": ("CuPy", "#cc79a7"),
    "torch": ("PyTorch", "#e69f00"),
}
FLOWGRAPH_BARS = {
    "cuda": ("gr-cureduce", OURS),
    "cpu": ("gr-cureduce on the CPU", "#56b4e9"),
    "stock_8MiB": ("stock, 8 MiB buffers", "#777777"),
    "stock": ("stock", "#bbbbbb"),
}


def draw_kernels(axes: Any, results: Results) -> None:
    for who, (label, colour) in KERNEL_LINES.items():
        points = sorted(
            (int(m.name.split()[-1]), m.figure("gbps"))
            for m in results.of("peers", who)
            if m.name.startswith("sum ")
        )
        if points:
            axes.plot(*zip(*points, strict=True), "o-", label=label, color=colour)
    if ceiling := results.ceiling("read"):
        axes.axhline(ceiling.figure("gbps"), color="black", linestyle=":", label="read ceiling")
    axes.set(title="Sum of f32 on the GPU", xlabel="window", ylabel="GB/s", xscale="log")
    axes.set_ylim(bottom=0)


def draw_flowgraphs(axes: Any, results: Results) -> None:
    cases = [*results.of("link"), *results.of("spectrum")] or results.of("host")
    rates = {(m.name, m.who): m.figure("msps") for m in cases if m.name.endswith(" fc32")}
    jobs = list(dict.fromkeys(name for name, who in rates if who == "stock"))
    present = [who for who in FLOWGRAPH_BARS if any((job, who) in rates for job in jobs)]
    for index, who in enumerate(present):
        label, colour = FLOWGRAPH_BARS[who]
        height = 0.8 / len(present)
        places = [row - 0.4 + (index + 0.5) * height for row in range(len(jobs))]
        widths = [rates.get((job, who), 0) for job in jobs]
        axes.barh(places, widths, height, label=label, color=colour)
    axes.set_yticks(range(len(jobs)), [job.removesuffix(" fc32") for job in jobs])
    axes.invert_yaxis()
    axes.set(title="Flowgraphs of fc32", xlabel="MS/s an input")


def save_plot(results: Results, path: Path) -> None:
    panels = [draw_kernels] if results.of("peers") else []
    if results.of("link") or results.of("spectrum") or results.of("host"):
        panels.append(draw_flowgraphs)
    if not panels:
        raise ValueError("--plot needs one of the sections peers, link, spectrum and host")
    figure = matplotlib.figure.Figure(figsize=(5.5 * len(panels), 4.6), layout="constrained")
    for index, draw in enumerate(panels):
        axes = figure.add_subplot(1, len(panels), index + 1)
        draw(axes, results)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncol=3, frameon=False)
    card = results.ceiling("read")
    figure.suptitle(card.who if card else results.cpu)
    figure.savefig(path, dpi=110)
