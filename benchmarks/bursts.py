# SPDX-License-Identifier: GPL-3.0-or-later
"""A wide-band scene with known transmissions, and the score of some boxes against it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

PIECE = 1 << 20
NOISE_COUNTS, DC_OFFSET = 12.0, 4 - 3j


class Box(NamedTuple):
    offset: int
    samples: int
    low: float
    high: float
    snr_db: float = 0
    is_carrier: bool = False

    def shared(self, other: "Box") -> float:
        """The area that both cover."""
        end = min(self.offset + self.samples, other.offset + other.samples)
        band = min(self.high, other.high) - max(self.low, other.low)
        return max(end - max(self.offset, other.offset), 0) * max(band, 0)


def noise(random: Any, count: int) -> Any:
    return random.standard_normal(2 * count, np.float32).view("c8") * np.float32(0.5**0.5)


def passband(frequency: Any) -> Any:
    """A receiver's gain in amplitude: 1 dB of ripple, and 12 dB down at the band's edges."""
    edge = np.clip((abs(frequency) - 0.42) / 0.08, 0, 1)
    return 10 ** ((np.cos(2 * np.pi * 3 * frequency) - 12 * edge**2) / 20)


def transmission(random: Any, box: Box, kind: str = "noise") -> Any:
    """For noise of power 1. It is noise, as OFDM is, or "psk", or chirps as LoRa sends."""
    n, width = np.arange(box.samples), box.high - box.low
    if kind == "noise":
        x = noise(random, box.samples)
    elif kind == "psk":
        x = (1j ** random.integers(0, 4, box.samples))[n // round(1.2 / width)]
    else:
        x = np.exp(2j * np.pi * np.cumsum(width * (n % 1500 / 1500 - 0.5)))
    x = np.fft.ifft(np.fft.fft(x) * (abs(np.fft.fftfreq(box.samples, 1)) <= width / 2))
    gain = np.sqrt(width * 10 ** (box.snr_db / 10) / np.mean(abs(x) ** 2))
    return x * gain * np.exp(1j * np.pi * (box.low + box.high) * n)


def _received(x: Any, drift_db: float) -> Any:
    shape, padded = passband(np.fft.fftfreq(2 * PIECE, 1)), np.pad(x, PIECE // 2, "wrap")
    for at in range(0, len(x), PIECE):
        drift = drift_db * np.sin(2 * np.pi * np.arange(at, at + PIECE) / 4e7)
        filtered = np.fft.ifft(np.fft.fft(padded[at : at + 2 * PIECE]) * shape)
        gain = NOISE_COUNTS * 10 ** (drift / 20)
        x[at : at + PIECE] = filtered[PIECE // 2 : -PIECE // 2] * gain + DC_OFFSET
    return x


def scene(
    seed: int = 0,
    pieces: int = 32,
    bursts: int = 120,
    drift_db: float = 3,
    snrs: Sequence[float] = (3, 6, 10, 20, 30, 45),
) -> tuple[Any, list[Box]]:
    """The samples, and what is in them. Each burst has the energy to be found."""
    random, total = np.random.default_rng(seed), pieces * PIECE
    x, truth = noise(random, total), []
    for level, side in (12, 1), (30, -1):  # a carrier's SNR is in one 1,024th of the band
        centre = side * random.uniform(0.05, 0.4)
        truth.append(Box(0, total, centre - 0.001, centre + 0.001, level, is_carrier=True))
        x += (10 ** (level / 20) / 32 * np.exp(2j * np.pi * centre * np.arange(total))).astype("c8")
    while len(truth) < bursts:
        count, width = int(10 ** random.uniform(4, 5.7)), 10 ** random.uniform(-2.2, -0.7)
        snr, centre = float(random.choice(snrs)), random.uniform(width / 2 - 0.41, 0.41 - width / 2)
        start, kind = int(random.integers(total - count)), random.choice(["noise", "psk", "chirp"])
        box = Box(start, count, centre - width / 2, centre + width / 2, snr)
        guarded = Box(start - 30_000, count + 60_000, box.low - 0.02, box.high + 0.02)
        is_faint = 10 ** (snr / 10) * (count * width) ** 0.5 < 40
        if not (is_faint or abs(centre) < width / 2 + 0.005 or any(map(guarded.shared, truth))):
            truth.append(box)
            x[start : start + count] += transmission(random, box, kind)
    return _received(x, drift_db), truth


def rounded(x: Any, part: type) -> Any:
    """As integer I and Q."""
    limits: Any = np.iinfo(part)
    return np.clip(np.rint(x.view("f4")), limits.min, limits.max).astype(part).reshape(-1, 2)


def boxes_of(columns: Sequence[Any]) -> list[Box]:
    """From what `reduce` gives."""
    return [Box(*row) for row in zip(*(each.tolist() for each in columns[:5]), strict=True)]


def score(found: list[Box], truth: list[Box]) -> dict[str, float]:
    """A burst is right if one box touches it, and the two share half of their joint area.

    A carrier is right if narrow boxes cover 90% of its time. A box that touches nothing is false.
    """
    right, errors = 0, []
    for wanted in truth:
        near = [box for box in found if box.shared(wanted)]
        if wanted.is_carrier:
            covered = sum(box.samples for box in near if box.high - box.low < 0.01)
            right += covered > 0.9 * wanted.samples
        elif len(near) == 1:
            (box,) = near
            if 3 * box.shared(wanted) >= box.shared(box) + wanted.shared(wanted):
                right += 1
                errors.append(abs(box.snr_db - wanted.snr_db))
    return {
        "right_percent": 100 * right / len(truth),
        "false": sum(not any(map(box.shared, truth)) for box in found),
        "snr_error_db": float(np.median(errors or [np.inf])),
    }
