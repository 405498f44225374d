#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes two seconds of a simulated 433 MHz band, as an RTL-SDR would record it."""

import numpy as np
from numpy.typing import ArrayLike

NAME = "demo_433.92M_1000k.cu8"  # as rtl_433 names its files, with the frequency and the rate
RATE = 1_000_000

random = np.random.default_rng(0)
band = random.normal(0, 4, 2 * 2 * RATE).view(complex)


def transmit(seconds: float, amplitude: ArrayLike, hertz: ArrayLike) -> None:
    """Each of the last two is a number, or has a value for each sample."""
    envelope, frequency = np.broadcast_arrays(amplitude, hertz)
    envelope = np.convolve(envelope, np.hanning(200) / 100)[: len(envelope)]
    envelope[-200:] *= np.linspace(1, 0, 200)
    start = round(seconds * RATE)
    band[start : start + len(envelope)] += envelope * np.exp(2j * np.pi * frequency.cumsum() / RATE)


for start in (0.15, 0.35, 1.45):  # a remote control, which keys its carrier on and off
    pulses = [[1, 0, 0] if bit else [1, 1, 0] for bit in random.integers(2, size=40)]
    transmit(start, 8 * np.repeat(pulses, 1000), -250e3)

for start in (0.6, 1.7):  # a sensor, with GFSK
    bits = random.choice([-1, 1], 4000).repeat(20)
    transmit(start, 10, 200e3 + 12.5e3 * np.convolve(bits, np.hanning(41) / 20, "same"))

sweep = np.linspace(-62.5e3, 62.5e3, 1024)  # chirps, as LoRa sends
transmit(
    0.9,
    9,
    np.concatenate([np.roll(sweep, each) for each in random.integers(1024, size=350)]) - 40e3,
)

(band.view(float) + 127.5).round().clip(0, 255).astype(np.uint8).tofile(NAME)
print("wrote", NAME)
