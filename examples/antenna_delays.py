#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""An FX correlator of four antennas. The slope of each pair's phase gives its delay."""

import itertools

import numpy as np
from gnuradio import blocks, cureduce, gr
from numpy.typing import NDArray

SAMPLE_RATE = 20e6
BINS, TAPS, FRAMES = 256, 4, 1000
DELAYS = [0, 120e-9, -35e-9, 410e-9]  # seconds; a sample is 50 ns


def received() -> list[NDArray[np.complex128]]:
    """Stands in for four receivers: one source in the sky, 6 dB under each one's own noise."""
    random = np.random.default_rng(1)
    count = (FRAMES + TAPS - 1) * BINS

    def noise() -> NDArray[np.complex128]:
        return random.standard_normal(2 * count).view(np.complex128)

    sky, hertz = np.fft.fft(noise()), np.fft.fftfreq(count, 1 / SAMPLE_RATE)
    return [np.fft.ifft(sky * np.exp(-2j * np.pi * hertz * late)) + 2 * noise() for late in DELAYS]


def main() -> None:
    antennas = len(DELAYS)
    correlator = cureduce.cross_spectrum(
        BINS, FRAMES, inputs=antennas, taps_per_bin=TAPS, normalize=True
    )
    flowgraph = gr.top_block()
    for port, samples in enumerate(received()):
        flowgraph.connect(blocks.vector_source_c(samples.tolist()), (correlator, port))
    flowgraph.run()

    # The first bin straddles both ends of the band, so it is left out.
    matrices = np.reshape(correlator.last(), (BINS, antennas, antennas))[1:]
    hertz = (np.arange(1, BINS) - BINS // 2) * SAMPLE_RATE / BINS
    print("backend:", correlator.backend())
    for j, i in itertools.combinations(range(antennas), 2):
        # V[i, j] is x_i · conj(x_j), so its phase falls with frequency if i hears the source later.
        pair = matrices[:, i, j]
        delay = -np.polyfit(hertz, np.unwrap(np.angle(pair)), 1)[0] / (2 * np.pi)
        print(f"antenna {i} after {j}: {delay * 1e9:+.1f} ns, coherence {abs(pair).mean():.2f}")


if __name__ == "__main__":
    main()
