# SPDX-License-Identifier: GPL-3.0-or-later
"""These tests run on the package from pip or, where there is none, on GNU Radio's module."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np

package = import_module("cureduce" if find_spec("cureduce") else "gnuradio.cureduce")
reduce, stream = package.reduce, package.stream

# A block, its number of inputs, and options: between them, every route and kind of history.
JOBS = [
    ("power", 1, {}),
    ("power", 1, {"window": 128}),
    ("power", 1, {"window": 100, "tail": "emit"}),
    ("sum", 1, {"window": 100, "cumulative": True, "tail": "emit"}),
    ("sum", 1, {"window": 64, "hop": 1}),
    ("sum", 1, {"window": 512, "hop": 256}),
    ("sum", 1, {"window": 10, "hop": 300}),
    ("mean_stddev", 1, {"window": 100, "hop": 3, "partial": True}),
    ("min_max", 1, {"window": 64, "indices": True}),
    ("dot_product", 1, {"window": 100, "taps": [1, 2, 3, 4j] * 25}),
    ("dot_product", 1, {"window": 100, "lag": 9, "normalize": True}),
    ("dot_product", 1, {"lag": 9}),
    ("distance", 2, {"window": 7}),
    ("zero_crossings", 1, {"window": 128}),
    ("histogram", 1, {"window": 512, "hop": 128, "bins": 5, "quantiles": [0.5]}),
    ("covariance", 3, {"window": 256}),
    ("spectrum", 1, {"fft_size": 256}),
    ("spectrum", 1, {"window": 3, "fft_size": 32, "overlap": 0.5, "kurtosis": True}),
    ("cross_spectrum", 2, {"window": 4, "fft_size": 16, "taps_per_bin": 2}),
    ("correlate", 1, {"window": 100, "templates": [[1, 2, 3], [1j, 0, -1]], "tail": "emit"}),
    ("correlate", 1, {"window": 50, "templates": [1, 2j, 3], "dwells": 3, "tail": "emit"}),
    ("cross_correlate", 2, {"lags": 5}),
    ("cross_correlate", 2, {"window": 300, "lags": (-2, 9), "tail": "emit"}),
    ("cross_correlate", 2, {"window": 256, "lags": 3, "dopplers": 1, "clutter": (0, 2)}),
    ("max_every", 2, {}),
]
TWO_TONES = {"fft_size": 256, "window": 4, "history": 250}
_REAL = ("zero_crossings", "max_every")


class Foreign:
    """An array of a library that speaks only DLPack."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


def signals(count, shape, name=""):
    """Complex noise, unless the block takes only real samples."""
    parts = np.random.default_rng(0).normal(0.1, 0.4, (count, *shape, 2)).astype(np.float32)
    return list(parts[..., 0].copy() if name in _REAL else parts.view(np.complex64)[..., 0])


def two_tones():
    """In noise, for detect with TWO_TONES. The second lasts several histories."""
    (x,) = signals(1, (700_001,))
    for start, count, frequency in (50_000, 20_000, 0.1), (200_000, 400_000, -0.3):
        x[start : start + count] += np.exp(2j * np.pi * frequency * np.arange(count))
    return x


def ports_of(answer):
    return answer if isinstance(answer, tuple) else (answer,)


def assert_same_bits(got, expected):
    for ours, right in zip(ports_of(got), ports_of(expected), strict=True):
        assert (ours.dtype, ours.shape) == (right.dtype, right.shape)
        assert ours.tobytes() == right.tobytes()
