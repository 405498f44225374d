# SPDX-License-Identifier: GPL-3.0-or-later
"""The `spectrum` block's settings for a recording, and its frames and bins."""

from argparse import Namespace
from typing import Any

import numpy as np

from .. import block, spectrum
from .encoding import Array
from .endpoints import Columns
from .messages import ToolError
from .plots import power_unit
from .recording import Recording
from .waterfall import MOST_ROWS

POWERS = ("mean", "max", "min")
CURVES = (*POWERS, "kurtosis")
FRAME_TYPES = ("cu8", "sc8", "sc16", "fc32", "s8", "s16", "f32")
_UNSIZED_WATERFALL_FRAMES = 16  # in each spectrum, where the length is unknown


def in_hertz(recording: Recording, cycles: Array) -> Array:
    """Frequencies stay in cycles a sample if the rate is unknown."""
    rate = recording.sample_rate
    return (recording.frequency or 0) + cycles * rate if rate else cycles


def frequencies_of(recording: Recording, size: int) -> Array:
    bins = np.arange(size) - size // 2 if recording.encoding.is_complex else np.arange(size // 2)
    return in_hertz(recording, bins / size)


def _bins_within(frequencies: Array, low: float, high: float) -> slice:
    first, end = np.searchsorted(frequencies, low), np.searchsorted(frequencies, high, "right")
    if end - first < 2:
        raise ToolError(
            f"--band {low:.10g} {high:.10g} holds fewer than two bins; they lie "
            f"{frequencies[1] - frequencies[0]:.6g} apart, from {frequencies[0]:.10g} to "
            f"{frequencies[-1]:.10g}"
        )
    return slice(first, end)


class Spectrometer:
    def __init__(self, recording: Recording, arguments: Namespace) -> None:
        self.recording = recording
        self.size: int = arguments.fft_size
        names = "taper", "overlap", "taps_per_bin", "scaling"
        self.settings = {name: getattr(arguments, name) for name in names}
        self.settings["full_scale"] = recording.full_scale if arguments.dbfs else None
        extra = ["kurtosis"] * arguments.kurtosis
        self.curves: list[str] = list(dict.fromkeys([*(arguments.curves or POWERS), *extra]))
        self.pictured: list[str] = arguments.curves or ["mean"]  # in a waterfall and in --npy
        # The curve whose strongest bin is reported.
        self.leading = next((name for name in POWERS if name in self.curves), "mean")
        self._kurtosis = "kurtosis" in self.curves
        self._is_density: bool = arguments.scaling == "density"
        if self._is_density:
            recording.rate_for("--scaling density")
        self.step: int = self.size - round(arguments.overlap * self.size)
        if not 0 <= arguments.overlap < 1 or self.step < 1:
            raise ToolError(f"--overlap {arguments.overlap:g} is not from 0 to a sample below 1")
        self._span: int = self.size * int(arguments.taps_per_bin)
        every = frequencies_of(recording, self.size)
        self._bins = _bins_within(every, *arguments.band) if arguments.band else slice(None)
        self.frequencies = every[self._bins]

    @property
    def dtype(self) -> str:
        return self.recording.encoding.single_dtype(FRAME_TYPES)

    @property
    def unit(self) -> str:
        return ("dBFS" if self.settings["full_scale"] else "dB") + "/Hz" * self._is_density

    @property
    def label(self) -> str:
        per = "per hertz" if self._is_density else "in a bin"
        return f"Power {per} ({power_unit(bool(self.settings['full_scale']))})"

    def frames_in(self, samples: int) -> int:
        if samples < self._span:
            raise ToolError(
                f"{self.recording.name}: its {samples:,} samples do not fill one FFT of "
                f"{self._span:,}; give a smaller --fft-size"
            )
        return (samples - self._span) // self.step + 1

    def frames_for(self, window: int) -> int:
        """A window of samples, to the nearest whole frame."""
        frames, least = round(window / self.step), 1 + self._kurtosis
        if frames < least:
            raise ToolError(
                f"--window is {window:,} samples, and a spectrum needs {least * self.step:,}; "
                "give a longer one, or a smaller --fft-size"
            )
        return frames

    def waterfall_frames(self) -> int:
        samples = self.recording.samples
        frames = -(-self.frames_in(samples) // MOST_ROWS) if samples else _UNSIZED_WATERFALL_FRAMES
        return max(frames, 1 + self._kurtosis)

    def in_band(self, ports: dict[str, Any]) -> Columns:
        return {name: np.asarray(ports[name])[..., self._bins] for name in CURVES if name in ports}

    def make_blocks(self, window: int, options: dict[str, Any]) -> list[block]:
        return self._blocks(window, options | {"out": "f64"}, [*self.curves, self.leading])

    def make_pictured(self, window: int, options: dict[str, Any]) -> list[block]:
        """Only what a waterfall or --npy needs, which is quicker."""
        return self._blocks(window, options | {"out": "f32"}, self.pictured)

    def _blocks(self, window: int, options: dict[str, Any], curves: list[str]) -> list[block]:
        # A rate also paces a block, so only a density gets one, with buffers that suit a file.
        density = {"sample_rate": self.recording.sample_rate, "batch_bytes": 4 << 20}
        options = options | self.settings | (density if self._is_density else {})
        options["outputs"] = [name for name in CURVES if name in curves]
        return [spectrum(self.size, window, kurtosis=self._kurtosis, db=True, **options)]
