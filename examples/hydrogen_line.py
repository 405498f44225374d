#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""A spectrometer for the hydrogen line, which tells the line from interference by its kurtosis."""

import numpy as np
from gnuradio import blocks, cureduce, gr
from numpy.typing import NDArray

SAMPLE_RATE = 2.4e6
HYDROGEN = 1_420_405_752  # hertz, and where the radio is tuned
KILOMETRES_A_SECOND = -299_792.458 / HYDROGEN  # of recession, for each hertz of offset
BINS, TAPS, FRAMES = 256, 4, 8000
CLOUD_SPEED, CLOUD_SPREAD = -40, 8  # km/s
CARRIER, RADAR = -600e3, 750e3  # hertz from the centre


def received() -> NDArray[np.int8]:
    """Stands in for an 8-bit radio: a faint line, with a carrier and a radar that are stronger."""
    random = np.random.default_rng(1)
    count = (FRAMES + TAPS - 1) * BINS
    speeds = np.fft.fftfreq(count, 1 / SAMPLE_RATE) * KILOMETRES_A_SECOND
    line = 0.3 * np.exp(-0.5 * ((speeds - CLOUD_SPEED) / CLOUD_SPREAD) ** 2)
    noise = random.normal(0, 12, 2 * count).view(np.complex128)
    samples = np.fft.ifft(np.fft.fft(noise) * np.sqrt(1 + line))

    seconds = np.arange(count) / SAMPLE_RATE
    pulses = np.maximum(np.cos(2 * np.pi * 25 * seconds), 0) ** 100
    samples += 3 * np.exp(2j * np.pi * CARRIER * seconds)
    samples += 10 * pulses * np.exp(2j * np.pi * RADAR * seconds)
    return np.round(samples.view(np.float64)).astype(np.int8)


def main() -> None:
    source = blocks.vector_source_b(received().view(np.uint8).tolist(), False, 2)
    spectrometer = cureduce.spectrum(BINS, FRAMES, "sc8", taps_per_bin=TAPS, kurtosis=True)
    flowgraph = gr.top_block()
    flowgraph.connect(source, spectrometer)
    flowgraph.run()

    power, kurtosis = np.asarray(spectrometer.last(0)), np.asarray(spectrometer.last(3))
    hertz = (np.arange(BINS) - BINS // 2) * SAMPLE_RATE / BINS
    # Noise of any strength, the line included, has a kurtosis of 1 that scatters by 2 / √FRAMES.
    flagged = abs(kurtosis - 1) > 5 * 2 / np.sqrt(FRAMES)
    print("backend:", spectrometer.backend())
    for offset, value in zip(hertz[flagged], kurtosis[flagged], strict=True):
        kind = "steady" if value < 1 else "pulsed"
        print(f"{kind} interference at {offset / 1e3:+.0f} kHz, kurtosis {value:.2f}")

    excess = np.where(flagged, 0, power / np.median(power) - 1)
    in_line = excess > excess.max() / 2
    speed = np.average(hertz[in_line], weights=excess[in_line]) * KILOMETRES_A_SECOND
    print(f"hydrogen at {speed:+.0f} km/s, {excess.max():.0%} above the noise")


if __name__ == "__main__":
    main()
