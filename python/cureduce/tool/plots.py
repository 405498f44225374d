# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws results into an image file. matplotlib is imported only when a plot is asked for."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .encoding import Array
from .endpoints import Columns
from .inputs import refuse_overwriting, require_writable
from .messages import ToolError, si_prefix
from .recording import Recording
from .report import describe
from .waterfall import MOST_COLUMNS, MOST_ROWS, Waterfall, greatest_of_runs

_IMAGE_TYPES = (".png", ".svg", ".pdf")
_MAX_POINTS = 4096  # a few for each pixel of the picture's width
_MARKERS = "os^D"  # with ten colours each
_CLOSE_LAGS = 50  # on each side of a peak
_LEGEND_ROWS = 14
_LEAST_KURTOSIS = 1e-3  # that is drawn; a clean carrier's is 0
# Each has a colour, and a layer that keeps the mean in front.
_CURVE_STYLES = {"max": ("C3", 2), "mean": ("C0", 3), "min": ("0.6", 1)}

Levels = tuple[float, float] | None  # in decibels, or None to fit the data


@dataclass(frozen=True)
class Panel:
    """One pair of axes: its label, and the legend entry for each column that it shows."""

    label: str
    curves: dict[str, str]


def power_unit(dbfs: bool) -> str:
    return "dBFS" if dbfs else "dB re 1 count²"


class Envelope:
    """The least and greatest of each column over runs of rows, which lengthen to bound memory."""

    def __init__(self) -> None:
        self.rows_per_point = 1
        self.low: Columns = {}
        self.high: Columns = {}
        self._first_rows: Array = np.empty(0, np.int64)
        self._rows = 0

    def add(self, columns: Columns) -> None:
        count = len(next(iter(columns.values())))
        rows = np.append(self._first_rows, self._rows + np.arange(count))
        self._rows += count
        while self._rows > self.rows_per_point * _MAX_POINTS:
            self.rows_per_point *= 2
        firsts = np.flatnonzero(np.diff(rows // self.rows_per_point, prepend=-1))
        self._first_rows = rows[firsts]
        for name, column in columns.items():
            for kept, extreme in ((self.low, np.fmin), (self.high, np.fmax)):
                kept[name] = extreme.reduceat(np.append(kept.get(name, []), column), firsts)


class Plot:
    """An image to be written. What could stop that is checked first, before a long run."""

    def __init__(self, path: Path, recordings: list[Recording]) -> None:
        refuse_overwriting(str(path), path, recordings)
        if path.suffix.lower() not in _IMAGE_TYPES:
            raise ToolError(f"{path}: a plot's name must end in {', '.join(_IMAGE_TYPES)}")
        require_writable(path)
        try:
            from matplotlib.figure import Figure
        except ImportError as error:
            raise ToolError(
                "plots need matplotlib: install python3-matplotlib, or use --csv or --json"
            ) from error
        self.path = path
        self._recordings = recordings
        self._figure = Figure(figsize=(10, 5.5), dpi=120, layout="constrained")

    def draw_windows(self, envelope: Envelope, panels: list[Panel], window: int) -> None:
        rate = self._recordings[0].sample_rate
        x = envelope.low["start"] / (rate or 1)
        self._figure.set_figheight(1 + 1.8 * len(panels))
        all_axes = self._figure.subplots(len(panels), sharex=True)
        for axes, panel in zip(all_axes, panels, strict=True):
            for name, legend in panel.curves.items():
                # A stroke from each point's least to its greatest keeps a lone spike in sight.
                y = np.column_stack((envelope.low[name], envelope.high[name])).ravel()
                marker = "." if len(x) < 100 else ""
                axes.plot(np.repeat(x, 2), y, label=legend, linewidth=0.8, marker=marker)
            _decorate(axes, panel.label, legend=len(panel.curves) > 1)
        all_axes[-1].set_xlabel("Time (s)" if rate else "Sample")
        self._save(f"windows of {window:,} samples")

    def draw_spectrum(
        self, curves: Columns, frequency: Array, label: str, levels: Levels, detail: str
    ) -> None:
        powers = [name for name in _CURVE_STYLES if name in curves]
        ratios = [3] * bool(powers) + [1] * ("kurtosis" in curves)
        panels = self._figure.subplots(
            len(ratios), sharex=True, squeeze=False, gridspec_kw={"height_ratios": ratios}
        )[:, 0]
        x = self._frequency_axis(panels[-1], frequency)
        for name in powers:
            colour, layer = _CURVE_STYLES[name]
            panels[0].plot(x, curves[name], colour, label=name, linewidth=0.8, zorder=layer)
        if powers:
            _decorate(panels[0], label, legend=True)
            panels[0].set_ylim(levels)
        if "kurtosis" in curves:
            panels[-1].plot(x, curves["kurtosis"], "C2", label="kurtosis", linewidth=0.8)
            _decorate(panels[-1], "Kurtosis", legend=False)
            panels[-1].set_yscale("log")
            panels[-1].set_ylim(_kurtosis_range(curves["kurtosis"]))
        self._save(detail)

    def draw_waterfalls(
        self,
        waterfalls: dict[str, Waterfall],
        frequency: Array,
        spectrum_samples: int,
        label: str,
        levels: Levels,
        detail: str,
        boxes: Columns | None = None,
    ) -> None:
        """Side by side, one for each curve."""
        from matplotlib.colors import LogNorm

        rate, first = self._recordings[0].sample_rate, self._recordings[0].first
        self._figure.set_figwidth(5 + 5 * len(waterfalls))
        panels = self._figure.subplots(1, len(waterfalls), sharey=True, squeeze=False)[0]
        for axes, (name, waterfall) in zip(panels, waterfalls.items(), strict=True):
            x, cells = self._frequency_axis(axes, frequency), waterfall.levels
            margin, samples = (
                (x[1] - x[0]) / 2,
                len(cells) * waterfall.spectra_per_row * spectrum_samples,
            )
            extent = (
                x[0] - margin,
                x[-1] + margin,
                (first + samples) / (rate or 1),
                first / (rate or 1),
            )
            if name == "kurtosis":
                self._show_cells(axes, cells, extent, "Kurtosis", LogNorm(*_kurtosis_range(cells)))
            else:
                self._show_cells(axes, cells, extent, label, _decibel_range(cells, levels))
            axes.set_title(name if list(waterfalls) != ["mean"] else "")
        if boxes:
            _outline(panels[0], boxes, _frequency_scale(frequency)[0], rate or 1)
        panels[0].set_ylabel("Time (s)" if rate else "Sample")
        self._save(detail)

    def draw_histogram(
        self, counts: Array, edges: Array, rails: list[float], full_scale: float | None
    ) -> None:
        axes = self._figure.subplots()
        axes.stairs(counts, edges / (full_scale or 1), fill=True, label="values")
        for rail in rails:
            axes.axvline(rail / (full_scale or 1), color="C3", linestyle=":")
        _decorate(axes, "Values", legend=False)
        axes.margins(x=0.02)
        axes.set_yscale("symlog", linthresh=1)
        axes.set_xlabel(f"Value ({'full scale' if full_scale else 'counts'})")
        self._save(f"{counts.sum():,} values in {len(counts)} bins")

    def draw_matches(self, columns: Columns, names: Array, samples: int, detail: str) -> None:
        rate = self._recordings[0].sample_rate
        first = self._recordings[0].first
        # The best templates come first, since only so many have a mark of their own.
        found = list(dict.fromkeys(columns["template"][np.argsort(-columns["score"])]))
        marks = 10 * len(_MARKERS)
        found = sorted(found[:marks]) + found[marks:]
        panels = {"score": "Score", "frequency": f"Offset ({'Hz' if rate else 'cycles a sample'})"}
        for axes, name in zip(self._figure.subplots(2, sharex=True), panels, strict=True):
            for place, number in enumerate(found):
                own = columns["template"] == number
                axes.scatter(
                    columns["start"][own] / (rate or 1),
                    columns[name][own],
                    s=2 + 48 * columns["score"][own] / columns["score"].max(),
                    c=f"C{place % 10}" if place < marks else "0.7",
                    marker=_MARKERS[place // 10 % len(_MARKERS)],
                )
            _decorate(axes, panels[name], legend=False)
        scores, offsets = self._figure.axes
        scores.set_ylim(bottom=0)
        offsets.set_xlim(first / (rate or 1), (first + samples) / (rate or 1))
        offsets.set_xlabel("Time (s)" if rate else "Sample")
        if named := scores.collections[:marks]:
            labels = [_as_text(f"{number}: {names[number]}") for number in found[:marks]]
            beside = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
            columns_needed = -(-len(named) // _LEGEND_ROWS)
            scores.legend(named, labels, fontsize=8, ncol=columns_needed, **beside)
        self._save(detail)

    def draw_lags(self, sizes: Array, window: int, detail: str) -> None:
        """`sizes` has the coherence in each Doppler row at each lag, both centred on zero."""
        rows, lags = sizes.shape
        delays = np.arange(lags) - lags // 2
        peak = int(sizes.max(0).argmax())
        close = slice(max(peak - _CLOSE_LAGS, 0), peak + _CLOSE_LAGS + 1)
        wide, near = self._figure.subplots(2, gridspec_kw={"height_ratios": [1 + (rows > 1), 1]})
        kept, firsts = greatest_of_runs(sizes, MOST_COLUMNS, 1)
        if rows > 1:
            edge = rows / 2 * (self._recordings[0].sample_rate or 1) / window
            with np.errstate(divide="ignore"):
                levels = 20 * np.log10(greatest_of_runs(kept, MOST_ROWS // 2, 0)[0])
            extent = delays[0] - 0.5, delays[-1] + 0.5, edge, -edge
            self._show_cells(wide, levels, extent, "Coherence (dB)", _decibel_range(levels, None))
            wide.invert_yaxis()
            wide.set_ylabel("Doppler (Hz)")
        else:
            wide.plot(delays[firsts], kept[0], label="coherence", linewidth=0.8)
            _decorate(wide, "Coherence", legend=False)
        near.plot(delays[close], sizes[sizes[:, peak].argmax(), close], ".-", linewidth=0.8)
        _decorate(near, "Near the peak", legend=False)
        near.set_xlabel("Delay of B after A (samples)")
        self._save(detail)

    def _show_cells(
        self, axes: Any, cells: Array, extent: tuple[Any, ...], label: str, norm: Any
    ) -> None:
        image = axes.imshow(np.maximum(cells, norm.vmin), aspect="auto", extent=extent, norm=norm)
        axes.ticklabel_format(useOffset=False)
        self._figure.colorbar(image, label=label)

    def _frequency_axis(self, axes: Any, frequency: Array) -> Array:
        scale, prefix = _frequency_scale(frequency)
        unit = f"{prefix}Hz" if self._recordings[0].sample_rate else "cycles a sample"
        axes.set_xlabel(f"Frequency ({unit})")
        return frequency / scale

    def _save(self, detail: str) -> None:
        names = [
            describe(each).replace(each.name, Path(each.name).name) for each in self._recordings
        ]
        title = "\nagainst ".join(names)
        self._figure.suptitle(_as_text(f"{title}\n{detail}"), fontsize=11)
        from matplotlib import rc_context

        # Drawn in memory, since matplotlib's PDF writer does not survive a full disk.
        picture = io.BytesIO()
        with (
            warnings.catch_warnings(),
            rc_context({"savefig.format": self.path.suffix[1:].lower()}),
        ):
            warnings.filterwarnings("ignore", "Glyph")  # a file's name in a script with no font
            self._figure.savefig(picture)
        try:
            self.path.write_bytes(picture.getvalue())
        except OSError as error:
            raise ToolError(f"{self.path}: {error.strerror}") from error


def _decibel_range(cells: Array, given: Levels) -> Any:
    from matplotlib.colors import Normalize

    finite = cells[np.isfinite(cells)] if np.isfinite(cells).any() else np.zeros(1)
    # A few deep nulls would otherwise take most of the colours.
    return Normalize(*(given or (np.percentile(finite, 1), finite.max())))


def _kurtosis_range(values: Array) -> tuple[float, float]:
    """Noise is 1, and lies inside it."""
    finite = np.append(values[np.isfinite(values)], 1)
    return max(finite.min(), _LEAST_KURTOSIS) / 2, finite.max() * 2


def _frequency_scale(frequency: Array) -> tuple[float, str]:
    return si_prefix(min(np.abs(frequency).max(), 1e6))  # tuning is quoted in MHz


def _outline(axes: Any, boxes: Columns, frequency_unit: float, rate: float) -> None:
    from matplotlib.collections import PolyCollection

    x = np.array([boxes["low_frequency"], boxes["high_frequency"]]) / frequency_unit
    y = np.array([boxes["start"], boxes["start"] + boxes["samples"]]) / rate
    corners = np.array([x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]]).T
    outlines = PolyCollection(corners, facecolors="none", edgecolors="red", linewidths=0.7)
    axes.add_collection(outlines, autolim=False)


def _as_text(words: str) -> str:
    """A dollar sign would start a formula, and a file's name need not be valid text."""
    return words.encode(errors="replace").decode().replace("$", r"\$")


def _decorate(axes: Any, label: str, legend: bool) -> None:
    axes.set_ylabel(label)
    axes.grid(alpha=0.3)
    axes.margins(x=0)
    axes.ticklabel_format(useOffset=False)
    if legend:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
