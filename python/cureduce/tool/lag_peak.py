# SPDX-License-Identifier: GPL-3.0-or-later
"""What a peak in cross_correlate's map says: where it lies, and whether it is a match."""

import math

import numpy as np

from .. import reduce
from .encoding import Array

_FALSE_MATCHES = 1e-4  # of results, between unrelated recordings
_LEAST_REACH = 256  # lags on each side of a peak that are its surroundings
_MOST_WIDTHS = 400  # they reach at most this many times its half width
_FEWEST_BINS = 128  # that must share in a match; a carrier or a DC offset fills only a few
_INTERPOLATED = 16  # lags on each side


def between_lags(row: Array, peak: int) -> float:
    """Against a single 1, a stream is its own map. So the block's interpolation serves."""
    first = max(peak - _INTERPOLATED, 0)
    near = row[first : peak + _INTERPOLATED + 1].astype(np.complex64)
    one = np.eye(1, len(near), dtype=near.dtype)[0]
    place = reduce(
        "cross_correlate", one, near, lags=(0, len(near) - 1), normalize=False, out="f64"
    ).lag
    # A greater cell may lie close by, beyond the lags that were asked for.
    return float(np.clip(first + place, peak - 0.5, peak + 0.5))


def between_rows(column: Array, peak: int) -> float:
    """By Jacobsen's formula for a tone between an FFT's bins."""
    if not 0 < peak < len(column) - 1:
        return peak
    lower, centre, upper = column[peak - 1 : peak + 2]
    return peak + float(np.clip(((lower - upper) / (2 * centre - lower - upper)).real, -0.5, 0.5))


def stands_out(row: Array, peak: int, cells_tried: int) -> bool:
    """Whether more frequencies agree on the peak's lag than chance would bring about.

    The peak's surroundings show what noise gives, whatever its spectrum. Wider ones than the peak
    needs would let two unrelated bursts pass, since beyond their overlap the map is quiet.
    """
    if abs(row[max(peak - 1, 0) : peak + 2]).max() > abs(row[peak]) * (1 + 1e-6):
        return False  # it is the flank of a peak beyond the lags that were asked for
    widest = min(_MOST_WIDTHS * _half_width(row, peak), len(row))
    reaches = [_LEAST_REACH << step for step in range((widest // _LEAST_REACH or 1).bit_length())]
    rarity = math.log(cells_tried / _FALSE_MATCHES)
    return any(_agreement(row, peak, reach) > rarity for reach in reaches)


def _half_width(row: Array, peak: int) -> int:
    """How far the mean power stays above half the peak's. A mean, since noise roughens a peak."""
    sides = [(abs(side) / abs(row[peak])) ** 2 for side in (row[peak + 1 :], row[:peak][::-1])]
    is_low = (np.cumsum(side - 0.5) < 0 for side in sides)
    return max(int(np.append(each, True).argmax()) + 1 for each in is_low)


def _agreement(row: Array, peak: int, reach: int) -> float:
    """Unrelated recordings exceed x with a probability of about exp(-x)."""
    before, after = min(reach, peak), min(reach, len(row) - 1 - peak)
    lags = np.arange(-before, after + 1)
    taper = np.cos(np.pi / 2 * lags / (np.where(lags < 0, before, after) + 1)) ** 2
    centred = np.zeros(2 * reach, complex)
    centred[lags] = row[peak + lags] * taper
    bins = np.fft.fft(centred)
    sizes = abs(bins)
    most = np.partition(sizes, -_FEWEST_BINS)[-_FEWEST_BINS]
    if not most > 0:
        return 0
    votes = bins / np.maximum(sizes, most)
    # Real signals leave the map in one dimension, where chance goes twice as far.
    outer = np.fft.ifft(votes)[reach // 4 : -reach // 4]
    freedom = 1 / (1 + abs(outer @ outer) / (np.vdot(outer, outer).real or 1))
    spread = np.vdot(votes, votes).real * len(bins) / (taper @ taper)
    return float(freedom * abs(votes.sum()) ** 2 / spread)
