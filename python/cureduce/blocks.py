# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks. The C++ library checks every argument."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from ._native import block

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack


class StreamOptions(TypedDict, total=False):
    """Keywords that every block takes."""

    vlen: int
    backend: str
    device: int
    transfer: str
    sample_rate: float
    max_latency: float
    batch_bytes: int


class WindowOptions(StreamOptions, total=False):
    """Keywords that every windowed block takes."""

    out: str | None
    scale: int
    per_bin: bool
    tail: str
    cumulative: bool
    reset_tag: str
    rate_tag: str


class sum(block):
    """The sum of each window."""

    def __init__(self, window: float, dtype: str = "f32", **options: Unpack[WindowOptions]) -> None:
        super().__init__("sum", window, dict(options, dtype=dtype))


class mean(block):
    """The mean of each window."""

    def __init__(self, window: float, dtype: str = "f32", **options: Unpack[WindowOptions]) -> None:
        super().__init__("mean", window, dict(options, dtype=dtype))


class stddev(block):
    """√(Σ|x − mean|² / (n − ddof)) of each window; always real."""

    def __init__(
        self, window: float, dtype: str = "f32", *, ddof: int = 1, **options: Unpack[WindowOptions]
    ) -> None:
        super().__init__("stddev", window, dict(options, dtype=dtype, ddof=ddof))


class mean_stddev(block):
    """Port 0 is the mean of each window and port 1 its deviation, from one pass."""

    def __init__(
        self, window: float, dtype: str = "f32", *, ddof: int = 1, **options: Unpack[WindowOptions]
    ) -> None:
        super().__init__("mean_stddev", window, dict(options, dtype=dtype, ddof=ddof))


class dot_product(block):
    """Σ a·b of each window of two inputs, or Σ a·conj(b) with `conjugate`.

    `dtype_b` is the second input's type. `taps`, `window` numbers, take that input's place.
    `normalize` divides by ‖a‖·‖b‖, and gives 0 where that is 0.
    """

    def __init__(
        self,
        window: float,
        dtype: str = "f32",
        *,
        dtype_b: str | None = None,
        conjugate: bool = False,
        taps: ArrayLike | None = None,
        normalize: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        super().__init__(
            "dot_product",
            window,
            dict(
                options,
                dtype=dtype,
                dtype_b=dtype_b,
                conjugate=conjugate,
                taps=taps,
                normalize=normalize,
            ),
        )


class relative_error(block):
    """The mean of |a − b| / max(|a|, |b|) over each window; a term with both zero is 0."""

    def __init__(self, window: float, dtype: str = "f32", **options: Unpack[WindowOptions]) -> None:
        super().__init__("relative_error", window, dict(options, dtype=dtype))


class power(block):
    """The mean of |x|² over each window; with `db`, 10·log10 of it after `scale`."""

    def __init__(
        self,
        window: float,
        dtype: str = "f32",
        *,
        db: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        super().__init__("power", window, dict(options, dtype=dtype, db=db))


class min_max(block):
    """Ports min and max of each window; with `indices`, then the position of each.

    Complex samples compare by magnitude, and give it.
    """

    def __init__(
        self,
        window: float,
        dtype: str = "f32",
        *,
        indices: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        super().__init__("min_max", window, dict(options, dtype=dtype, indices=indices))


class clip_count(block):
    """How many real values in each window are ≤ `low` or ≥ `high`; I and Q each count.

    The limits default to the type's rails, which are ±1 for floats.
    """

    def __init__(
        self,
        window: float,
        dtype: str = "f32",
        *,
        low: float | None = None,
        high: float | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        super().__init__("clip_count", window, dict(options, dtype=dtype, low=low, high=high))


class evm(block):
    """√(Σ|a − b|² / Σ|b|²) over each window, with input 1 the reference."""

    def __init__(self, window: float, dtype: str = "f32", **options: Unpack[WindowOptions]) -> None:
        super().__init__("evm", window, dict(options, dtype=dtype))


class min_every(block):
    """The least of `inputs` streams, element by element."""

    def __init__(
        self, dtype: str = "f32", *, inputs: int = 2, **options: Unpack[StreamOptions]
    ) -> None:
        super().__init__("min_every", 1, dict(options, dtype=dtype, inputs=inputs))


class max_every(block):
    """The greatest of `inputs` streams, element by element."""

    def __init__(
        self, dtype: str = "f32", *, inputs: int = 2, **options: Unpack[StreamOptions]
    ) -> None:
        super().__init__("max_every", 1, dict(options, dtype=dtype, inputs=inputs))


class spectrum(block):
    """Ports mean, max and min of |X|² / (Σ taper)² in each bin over `window` frames.

    The input is a plain sample stream, and DC is in the centre. `taper` is "rect", "hann",
    "hamming", "blackman", "blackman_harris", "flattop", or `fft_size` numbers.
    """

    def __init__(
        self,
        fft_size: float,
        window: float,
        dtype: str = "fc32",
        *,
        taper: str | ArrayLike = "hann",
        db: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        super().__init__(
            "spectrum", window, dict(options, dtype=dtype, taper=taper, db=db), fft_size
        )
