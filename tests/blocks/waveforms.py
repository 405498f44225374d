# SPDX-License-Identifier: GPL-3.0-or-later
"""Published synchronisation signals."""

import numpy as np

# The two stages of the second register that each satellite's C/A code takes.
GPS_TAPS = [
    (2, 6), (3, 7), (4, 8), (5, 9), (1, 9), (2, 10), (1, 8), (2, 9), (3, 10), (2, 3), (3, 4),
    (5, 6), (6, 7), (7, 8), (8, 9), (9, 10), (1, 4), (2, 5), (3, 6), (4, 7), (5, 8), (6, 9),
    (1, 3), (4, 6), (5, 7), (6, 8), (7, 9), (8, 10), (1, 6), (2, 7), (3, 8), (4, 9),
]  # fmt: skip


def gps_codes(samples):
    """The 32 C/A codes, each resampled to one period of so many samples."""
    first, second, chips = [1] * 10, [1] * 10, []
    for _ in range(1023):
        chips.append([first[9] ^ second[a - 1] ^ second[b - 1] for a, b in GPS_TAPS])
        first = [first[2] ^ first[9], *first[:9]]
        second = [sum(second[i] for i in (1, 2, 5, 7, 8, 9)) % 2, *second[:9]]
    return (1 - 2 * np.array(chips).T)[:, np.arange(samples) * 1023 // samples]


def zadoff_chu_symbol(root, carriers, samples, rate):
    """An OFDM symbol with carriers 15 kHz apart, of which the centre one is empty."""
    n = np.arange(carriers)
    values = np.exp(-1j * np.pi * root * n * (n + 1) / carriers) * (n != carriers // 2)
    hertz = 15e3 * (n - carriers // 2)
    return np.exp(2j * np.pi * np.outer(np.arange(samples) / rate, hertz)) @ values


def tone(fft_size, frames, cycles):
    phase = 2j * np.pi * cycles * np.arange(fft_size * frames) / fft_size
    return np.exp(phase).astype(np.complex64)


def filter_bank_weights(fft_size, taps):
    """Under a Hann taper."""
    place = (np.arange(fft_size * taps) + 0.5) / fft_size - taps / 2
    return np.hanning(fft_size * taps) * (np.sinc(place) if taps > 1 else 1)


def in_our_order(bins, fft_size, dtype):
    """SciPy's bins in our order: DC in the centre, or with no Nyquist bin."""
    return np.fft.fftshift(bins, -1) if "c" in dtype else bins[..., : fft_size // 2]


def band_noise(count, share, seed=0, centre=0):
    """Of power 1, and flat over a share of the band. It repeats after `count` samples."""
    white = np.random.default_rng(seed).standard_normal(2 * count).view(complex)
    is_inside = abs((np.fft.fftfreq(count) - centre + 0.5) % 1 - 0.5) <= share / 2
    return np.fft.ifft(np.fft.fft(white) * is_inside) / np.sqrt(2 * share)


def delayed(x, samples, centre=0):
    """Round its end, and by any part of a sample."""
    frequencies = (np.fft.fftfreq(len(x)) - centre + 0.5) % 1 - 0.5 + centre
    return np.fft.ifft(np.fft.fft(x) * np.exp(-2j * np.pi * frequencies * samples))


def radar(window=1 << 18):
    """A passive radar's reference, and a channel with still reflections and two moving echoes.

    Each copy has a lag, a Doppler row and a level in decibels.
    """
    random, count = np.random.default_rng(0), window + 1024
    white = lambda: random.normal(0, 0.5**0.5, 2 * count).view(complex)  # noqa: E731
    a = np.fft.ifft(np.fft.fft(white()) * np.where(abs(np.fft.fftfreq(count)) < 0.4, 1, 0.01))
    b = 10 ** (-50 / 20) * white()
    still = (0, 0, 0), (3, 0, -6), (11, 0, -14), (25, 0, -20)
    for lag, row, level in (*still, (137, 21, -70), (40, -8, -65)):
        turns = row * np.arange(count) / window + random.random()
        b += 10 ** (level / 20) * np.roll(a, lag) * np.exp(2j * np.pi * turns)
    return a.astype(np.complex64), b.astype(np.complex64)
