# SPDX-License-Identifier: GPL-3.0-or-later
"""What a template's own shape says about the scores that it can give."""

import math

import numpy as np

from .encoding import Array

_REPEATS = 0.5  # the least score of a template against itself, moved, that makes it periodic
_MARGIN_ENERGY = 0.02  # a template may have been cut with silence at each end
_TONE_MARGIN = 2  # a steady tone's score hardly varies, unlike that of noise


def _spectrum(values: Array) -> Array:
    """Padded, so that a correlation does not wrap round."""
    return np.fft.fft(values, 2 << (len(values) - 1).bit_length())


def _autocorrelation(values: Array, most_offset: float = 0) -> Array:
    """At each lag, its greatest magnitude over frequency offsets of up to `most_offset`."""
    spectrum = _spectrum(values)
    most = np.zeros(len(values))
    bins = math.ceil(most_offset * len(spectrum))
    for shift in range(-bins, bins + 1):
        product = np.roll(spectrum, shift) * spectrum.conj()
        most = np.maximum(most, abs(np.fft.ifft(product)[: len(values)]))
    return most


def _unit_energy(template: Array) -> Array:
    scaled = template / abs(template).max()  # or the squares might overflow
    return np.asarray(scaled / np.sqrt(np.sum(abs(scaled) ** 2)))


def duration(template: Array) -> int:
    """Its length without any quiet margins."""
    energy = np.cumsum(abs(_unit_energy(template)) ** 2)
    first, last = np.searchsorted(energy, [_MARGIN_ENERGY, 1 - _MARGIN_ENERGY])
    return int(last - first + 1)


def likeness(template: Array, near_offset: float) -> Array:
    """How like the template is to a copy of it, from 0 to 1, at each lag from 0 to its length.

    The first row holds if their frequencies differ by at most `near_offset`, and the second
    always. Both are 1 where the template repeats, since one signal can then match at both places.
    """
    values = _unit_energy(template)
    varying = values - values.mean()
    energies = abs(varying) ** 2
    heads, tails = energies.cumsum()[::-1], energies[::-1].cumsum()[::-1]
    repeats = _autocorrelation(varying) ** 2 >= _REPEATS * heads * tails
    off_grid = 0.25 / len(template)
    rows = [_autocorrelation(values, near_offset + off_grid), _autocorrelation(abs(values))]
    return np.pad(np.where(repeats, 1, rows), ((0, 0), (0, 1))).astype(np.float32)


def degrees_of_freedom(template: Array, rarity: float) -> float:
    """The length of a template that white noise matches as well as unrelated signals match this.

    Those that do best are noise with this template's spectrum, and a tone at its strongest
    frequency. `rarity` is how many times its mean the score of noise may reach.
    """
    tone_scores = abs(_spectrum(_unit_energy(template))) ** 2 / len(template)
    noise_score = len(template) * np.mean(tone_scores**2)
    return float(1 / max(noise_score, _TONE_MARGIN * tone_scores.max() / rarity))
