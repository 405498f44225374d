# SPDX-License-Identifier: GPL-3.0-or-later
# Written by scripts/generate from lib/catalog/. Edit that, not this file.
"""The blocks. The C++ library checks every argument."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from ._native import block

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import ArrayLike, DTypeLike
    from typing_extensions import Unpack


class StreamOptions(TypedDict, total=False):
    """Keywords that all blocks take."""

    sample_rate: float
    vlen: float
    backend: str
    device: int
    max_latency: float
    batch_bytes: float
    transfer: str
    threads: float


class WindowOptions(StreamOptions, total=False):
    """Keywords that windowed blocks take."""

    out: DTypeLike | None
    hop: float | None
    partial: bool
    per_bin: bool
    scale: int
    cumulative: bool
    tail: str
    reset_tag: str
    rate_tag: str


class clip_count(block):
    """How many real values in each window reach a limit. I and Q each count.

    count_clipped = the number of values v with v ≤ low or v ≥ high

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    side: Which limits count. With high alone it counts the values that reach a threshold, as for
        levels in decibels.
    low: Values at or below it count. If unset it is the type's rail: −127.5 for cu8, −1 for floats.
    high: Values at or above it count. If unset it is the type's rail: 127.5 for cu8, 1 for floats.
    inside: Counts the values with `low` < v < `high` instead.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        side: str = "both",
        low: float | None = None,
        high: float | None = None,
        inside: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            side=side,
            low=low,
            high=high,
            inside=inside,
        )
        super().__init__("clip_count", window, given)


class correlate(block):
    """A bank of matched filters. For each template it gives the best score over a window of start
    positions n and all offsets f, with that position, that offset and the angle of c.

    c = Σ x[n + m] · conj(h[m] · e^(2πj·f·m))
    score = |c|² / (Σ|x[n + m]|² · Σ|h[m]|²)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    templates: The waveforms to look for: 1 to 1,024 rows of 2 to 2^18 numbers, all of one length,
        or one such row. Their scale does not matter to a normalised score.
    window: Start positions in each result. 1 gives every score.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    frequencies: The offsets to try, in cycles a sample: hertz over the sample rate. If unset, 0
        alone.
    normalize: Scores run from 0 to 1 at any gain, and are 0 over silence. If off, the score is
        |c|².
    threshold: Each peak that reaches it is sent from the detection port.
    dwells: A result covers so many windows, and is the best of each position's mean score over
        them. That finds a weak signal that repeats once a window. Above 1, `window` cannot change.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        templates: ArrayLike,
        window: float,
        dtype: DTypeLike = "fc32",
        frequencies: ArrayLike | None = None,
        normalize: bool = True,
        threshold: float | None = None,
        dwells: float = 1,
        *,
        outputs: Sequence[str] | None = None,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            templates=templates,
            dtype=dtype,
            outputs=outputs,
            frequencies=frequencies,
            normalize=normalize,
            threshold=threshold,
            dwells=dwells,
            full_scale=full_scale,
        )
        super().__init__("correlate", window, given)


class covariance(block):
    """The dot product of every pair of inputs, with no mean removed. A result is a matrix for each
    bin, row by row.

    V[i, j] = Σ x_i · conj(x_j) / n

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    inputs: The number of antennas, or other inputs.
    interleaved: One port carries all the inputs: each sample or bin of an item is one of each input
        in turn.
    average: If off, it gives sums and not means.
    normalize: Divides V[i, j] by √(V[i, i]·V[j, j]), and gives 0 where that is 0.
    triangle: Keeps only j ≤ i, with V[i, j] at i·(i + 1)/2 + j.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "fc32",
        inputs: float = 2,
        interleaved: bool = False,
        average: bool = True,
        normalize: bool = False,
        triangle: bool = False,
        *,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            inputs=inputs,
            interleaved=interleaved,
            average=average,
            normalize=normalize,
            triangle=triangle,
            full_scale=full_scale,
        )
        super().__init__("covariance", window, given)


class cross_correlate(block):
    """The dot product of a reference a and a second stream b at every lag and Doppler shift. It
    gives the greatest |map|², its lag and Doppler row between the cells, its angle, and the map row
    by row.

    c[k, l] = Σ b[n + l] · conj(a[n]) · e^(−2πj·k·d / D), with n in segment d of D
    map[k, l] = c[k, l] / √(Σ|a[n]|² · Σ|b[n + l]|²)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    window: Samples of a in each result. With `dopplers` or `clutter` it is at most 2^24, and cannot
        change.
    lags: (low, high), both included, or n for (−n, n). At a positive lag b hears the signal later
        than a.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    dopplers: Doppler rows on each side of zero. Row k is k / `window` cycles a sample.
    segment: Samples that share one Doppler phase. It divides `window`. If unset, it is the longest
        that leaves 8 segments for each of `dopplers`.
    clutter: (low, high): b first loses its least-squares fit by a at these lags, up to 1,024 of
        them. That removes the direct signal and still reflections.
    normalize: The map's size runs from 0 to 1 at any gain, and is 0 over silence. If off, the map
        is c.
    db: Gives the map as |map|² in decibels, and not as complex numbers.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        lags: float | Sequence[float],
        dtype: DTypeLike = "fc32",
        dopplers: float = 0,
        segment: float | None = None,
        clutter: float | Sequence[float] | None = None,
        *,
        outputs: Sequence[str] | None = None,
        normalize: bool = True,
        db: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            lags=lags,
            dtype=dtype,
            outputs=outputs,
            dopplers=dopplers,
            segment=segment,
            clutter=clutter,
            normalize=normalize,
            db=db,
            full_scale=full_scale,
        )
        super().__init__("cross_correlate", window, given)


class cross_spectrum(block):
    """An FX correlator: the spectrum of each input, and then every pair's mean product. A result is
    a matrix for each bin, row by row, whose diagonal is the mean that spectrum gives.

    X = FFT(taper · frame) / Σ taper
    V[i, j] = Σ X_i · conj(X_j) / n

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    fft_size: Samples in a frame, and bins in a result; not only powers of two. Real input gives
        half as many bins, from DC up.
    window: Frames in each result.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    taper: A taper of gnuradio.fft.window, or `fft_size` × `taps_per_bin` numbers, which are the
        weights as they stand.
    overlap: Below 1. Frames start `fft_size` − round(`overlap` × `fft_size`) samples apart.
    taps_per_bin: Above 1 it is a polyphase filter bank, whose bins are flatter and leak far less. A
        frame then reads that many times `fft_size` samples.
    scaling: With spectrum a centred tone reads its power. With density noise reads its power per
        hertz, which needs `sample_rate`.
    inputs: The number of antennas, or other inputs.
    interleaved: One port carries all the inputs: each sample or bin of an item is one of each input
        in turn.
    normalize: Divides V[i, j] by √(V[i, i]·V[j, j]), and gives 0 where that is 0.
    triangle: Keeps only j ≤ i, with V[i, j] at i·(i + 1)/2 + j.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        fft_size: float,
        window: float,
        dtype: DTypeLike = "fc32",
        inputs: float = 2,
        interleaved: bool = False,
        normalize: bool = False,
        triangle: bool = False,
        *,
        taper: str | ArrayLike = "hann",
        overlap: float = 0.0,
        taps_per_bin: float = 1,
        scaling: str = "spectrum",
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            fft_size=fft_size,
            dtype=dtype,
            taper=taper,
            overlap=overlap,
            taps_per_bin=taps_per_bin,
            scaling=scaling,
            inputs=inputs,
            interleaved=interleaved,
            normalize=normalize,
            triangle=triangle,
            full_scale=full_scale,
        )
        super().__init__("cross_spectrum", window, given)


class detect(block):
    """Finds transmissions of any form, and sends a box for each: its start, length, band, SNR and
    power. It learns the noise floor by itself, and gives that in the units of spectrum.

    a row = spectrum's mean over some frames that overlap by half
    snr = the signal's mean power in a box / the floor's

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    fft_size: Samples in a frame, and bins in a result; not only powers of two. Real input gives
        half as many bins, from DC up.
    window: Frames in each row of the spectrogram. They overlap by half.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    history: Rows from which the floor is learnt. A box comes within so many rows of its end, and
        one that lasts longer comes in pieces.
    hold: Gaps of up to so many samples do not end a box, as on-off keying needs.
    min_snr_db: Weaker boxes are dropped.
    db: Gives the floor in decibels.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        fft_size: float,
        window: float,
        dtype: DTypeLike = "fc32",
        history: float = 1024,
        hold: float = 0,
        min_snr_db: float | None = None,
        *,
        db: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            fft_size=fft_size,
            dtype=dtype,
            history=history,
            hold=hold,
            min_snr_db=min_snr_db,
            db=db,
            full_scale=full_scale,
        )
        super().__init__("detect", window, given)


class distance(block):
    """A norm of the difference between two streams, which never wraps. With average it is the mean
    absolute, mean squared or RMS error.

    distance = Σ|a − b|, √(Σ|a − b|²) or max|a − b|

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    order: 1 sums the magnitudes, 2 is the root of the sum of their squares, and infinity is the
        greatest.
    squared: With `order` 2, leaves the root out.
    average: Divides the sum by n, before any root.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        order: float = 2.0,
        squared: bool = False,
        average: bool = False,
        *,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            order=order,
            squared=squared,
            average=average,
            full_scale=full_scale,
        )
        super().__init__("distance", window, given)


class dot_product(block):
    """The dot product over each window: of two streams, or of one stream and either fixed taps or
    its own past.

    dot = Σ a·b

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    dtype_b: The second input's type, if it is not `dtype`. With `taps`, fc64 makes real ones count
        as complex.
    taps: As many numbers as `window`, held as doubles, that replace the second input. A tap applies
        to its whole item. Complex taps give a complex output. They can change while running, but
        `window` then cannot.
    lag: Above 0 there is one input: a is x[n] and b is x[n − lag]. The first `lag` items after a
        start or a reset only fill the history.
    conjugate: Gives Σ a·conj(b).
    normalize: Divides by ‖a‖·‖b‖, and gives 0 where that is 0.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        dtype_b: DTypeLike | None = None,
        taps: ArrayLike | None = None,
        lag: float = 0,
        conjugate: bool = False,
        normalize: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            dtype_b=dtype_b,
            taps=taps,
            lag=lag,
            conjugate=conjugate,
            normalize=normalize,
            full_scale=full_scale,
        )
        super().__init__("dot_product", window, given)


class evm(block):
    """The error vector magnitude of a stream against a reference, as a ratio. It is 0 where both
    sums are 0.

    evm = √(Σ|in − ref|² / Σ|ref|²)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
        )
        super().__init__("evm", window, given)


class histogram(block):
    """How many values of each window fall in each bin. I and Q each count, and a NaN does not. With
    vectors, each position has its own bins.

    counts[k] = the number of values v with ⌊bins · (v − low) / (high − low)⌋ = k

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    bins: Equal bins from `low` to `high`, each closed below.
    low: The first bin's lower edge; lower values count in that bin. If unset it is the least of an
        integer type, −128 for cu8, and −1 for floats.
    high: The last bin's upper edge; higher values count in that bin. If unset it is one past the
        greatest of an integer type, 128 for cu8, and 1 for floats.
    quantiles: 1 to 128 shares, such as [0.5, 0.99]. They add a port with the centre of the first
        bin at which the running count reaches each. 0 gives the least value's bin.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        bins: float = 256,
        low: float | None = None,
        high: float | None = None,
        quantiles: ArrayLike | None = None,
        *,
        outputs: Sequence[str] | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            outputs=outputs,
            bins=bins,
            low=low,
            high=high,
            quantiles=quantiles,
        )
        super().__init__("histogram", window, given)


class max_every(block):
    """The greatest of the inputs, element by element: one output item for each input item.

    max[k] = max(in0[k], in1[k], ...)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    inputs: The number of input ports.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        dtype: DTypeLike = "f32",
        *,
        inputs: float = 2,
        **options: Unpack[StreamOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            inputs=inputs,
        )
        super().__init__("max_every", 1, given)


class mean(block):
    """The mean of each window.

    mean = Σx / n

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            full_scale=full_scale,
        )
        super().__init__("mean", window, given)


class mean_stddev(block):
    """The mean and the standard deviation of each window, from one pass. The deviation is real.

    mean = Σx / n
    stddev = √(Σ|x − mean|² / (n − ddof))

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    ddof: The divisor is n minus this, and must be positive. 1 gives the sample deviation and 0 the
        population's.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        outputs: Sequence[str] | None = None,
        ddof: float = 1,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            outputs=outputs,
            ddof=ddof,
            full_scale=full_scale,
        )
        super().__init__("mean_stddev", window, given)


class min_every(block):
    """The least of the inputs, element by element: one output item for each input item.

    min[k] = min(in0[k], in1[k], ...)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    inputs: The number of input ports.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        dtype: DTypeLike = "f32",
        *,
        inputs: float = 2,
        **options: Unpack[StreamOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            inputs=inputs,
        )
        super().__init__("min_every", 1, given)


class min_max(block):
    """The least and the greatest sample of each window. Complex samples compare by magnitude and
    give it. Cumulative, on vectors, it is a min-hold and a max-hold.

    min = min(x)
    max = max(x)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    indices: Adds ports with the position of each, as s64: the first of equals, counted from the
        window's start (from the reset, if `cumulative`).
    absolute: Compares and gives |x|.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        outputs: Sequence[str] | None = None,
        indices: bool = False,
        absolute: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            outputs=outputs,
            indices=indices,
            absolute=absolute,
            full_scale=full_scale,
        )
        super().__init__("min_max", window, given)


class norm(block):
    """The size of each window: its Euclidean length, the sum of its magnitudes or the greatest.

    norm = Σ|x|, √(Σ|x|²) or max|x|

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    order: 1 sums the magnitudes, 2 is the root of the sum of their squares, and infinity is the
        greatest.
    squared: With `order` 2, leaves the root out.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        order: float = 2.0,
        squared: bool = False,
        *,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            order=order,
            squared=squared,
            full_scale=full_scale,
        )
        super().__init__("norm", window, given)


class power(block):
    """The mean power of each window.

    power = Σ|x|² / n

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    db: Gives 10·log10 of the scaled result.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        db: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            db=db,
            full_scale=full_scale,
        )
        super().__init__("power", window, given)


class relative_error(block):
    """The average relative error between two streams. A term with both samples zero is 0.

    relative_error = Σ(|a − b| / max(|a|, |b|)) / n

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    worst: Gives the greatest term, and not the mean.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        worst: bool = False,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            worst=worst,
        )
        super().__init__("relative_error", window, given)


class spectrum(block):
    """The mean, greatest and least power in each FFT bin over a window of frames. It reads a plain
    sample stream, and gives vectors of bins with DC in the centre. A tone of amplitude 1 centred on
    a bin reads 1, or 0 dB.

    P = |FFT(taper · frame)|² / (Σ taper)²
    mean, max and min of P in each bin
    kurtosis = (n + 1) / (n − 1) · (n·ΣP² / (ΣP)² − 1)

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    outputs: The names of the stream ports to have, in order; all if unset.
    fft_size: Samples in a frame, and bins in a result; not only powers of two. Real input gives
        half as many bins, from DC up.
    window: Frames in each result.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    taper: A taper of gnuradio.fft.window, or `fft_size` × `taps_per_bin` numbers, which are the
        weights as they stand.
    overlap: Below 1. Frames start `fft_size` − round(`overlap` × `fft_size`) samples apart.
    taps_per_bin: Above 1 it is a polyphase filter bank, whose bins are flatter and leak far less. A
        frame then reads that many times `fft_size` samples.
    scaling: With spectrum a centred tone reads its power. With density noise reads its power per
        hertz, which needs `sample_rate`.
    kurtosis: Adds a port with each bin's spectral kurtosis: 1 for noise, near 0 for a carrier and
        above 1 for pulses. It is never scaled or in decibels.
    db: Gives 10·log10 of the scaled result.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        fft_size: float,
        window: float,
        dtype: DTypeLike = "fc32",
        *,
        outputs: Sequence[str] | None = None,
        taper: str | ArrayLike = "hann",
        overlap: float = 0.0,
        taps_per_bin: float = 1,
        scaling: str = "spectrum",
        kurtosis: bool = False,
        db: bool = False,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            fft_size=fft_size,
            dtype=dtype,
            outputs=outputs,
            taper=taper,
            overlap=overlap,
            taps_per_bin=taps_per_bin,
            scaling=scaling,
            kurtosis=kurtosis,
            db=db,
            full_scale=full_scale,
        )
        super().__init__("spectrum", window, given)


class stddev(block):
    """The standard deviation of each window. It is real, also for complex samples.

    stddev = √(Σ|x − mean|² / (n − ddof))

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    ddof: The divisor is n minus this, and must be positive. 1 gives the sample deviation and 0 the
        population's.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        ddof: float = 1,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            ddof=ddof,
            full_scale=full_scale,
        )
        super().__init__("stddev", window, given)


class sum(block):
    """The sum of each window.

    sum = Σx

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    full_scale: Samples are divided by it, so decibels are dBFS. With "auto" it is 127.5 for cu8,
        2^(bits − 1) for other integers, and 1 for floats.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        *,
        full_scale: float | str | None = None,
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            full_scale=full_scale,
        )
        super().__init__("sum", window, given)


class zero_crossings(block):
    """How often a real stream changes sign. Neighbours p and q count in the window of q, so no pair
    is lost at a boundary. With vectors, neighbours are at one position of consecutive items. If
    per_bin is off they are consecutive samples, so an item's last sample pairs with the next item's
    first.

    crossings = the number of neighbours with p·q < 0

    dtype: The input's sample type. Integers are not scaled: 100 in the stream is 100 in a sum.
    out: The output's type.
    window: Input items in each result.
    hop: Items from one window's start to the next's; `window` if unset. Below that the windows
        overlap, and above it the items between are skipped.
    partial: Results begin after one hop, and cover what has arrived until the window is full, as in
        blocks.moving_average.
    sample_rate: Input items a second, or 0 if unknown. It sizes batches and buffers for
        `max_latency`, and corrects rx_time until a rate tag does. Use 0 for full speed from a file.
    vlen: Samples in an item. Each position is reduced on its own across items, as in
        blocks.integrate.
    per_bin: Each position of a vector has its own result. If off, all `window` × `vlen` samples are
        reduced to one value.
    rule: With strict a pair counts if p·q < 0, and with sign if (p < 0) ≠ (q < 0). With half it
        adds |sgn p − sgn q| / 2.
    scale: The result is divided by 2 to this power, as with NPP's nScaleFactor.
    cumulative: Each result covers everything since the last reset: a running mean, a max-hold.
    tail: An unfinished window at the end of the stream or at a reset is dropped and counted, or
        emitted with a count tag.
    reset_tag: A tag with this key, such as rx_freq, resets, and its item starts the next window.
    rate_tag: A tag with this key gives the input's rate, in place of `sample_rate`. Make it empty
        behind a decimator, since no stock block corrects rx_rate.
    backend: The automatic choice is CUDA where a GPU is usable, and otherwise the CPU.
    device: The CUDA device's index.
    max_latency: Seconds that a finished window may wait for a batch to fill.
    batch_bytes: Bytes of one input in a batch, or 0 for automatic. It also sizes the upstream
        buffer, in place of `sample_rate`.
    transfer: A staged transfer copies input through the block's own pinned memory, and never pins
        the upstream buffer.
    threads: The most threads that work on the CPU may use, or 0 for every core that the process may
        run on. Results do not depend on it.
    """

    def __init__(
        self,
        window: float,
        dtype: DTypeLike = "f32",
        rule: str = "strict",
        **options: Unpack[WindowOptions],
    ) -> None:
        given = dict(
            options,
            dtype=dtype,
            rule=rule,
        )
        super().__init__("zero_crossings", window, given)
