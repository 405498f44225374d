# SPDX-License-Identifier: GPL-3.0-or-later
"""The words on each block and on its Documentation tab."""

from collections.abc import Collection
from typing import NamedTuple


class Description(NamedTuple):
    label: str
    inputs: tuple[str, ...]  # the labels of the stream inputs
    summary: str
    formula: str


_DEVIATION = "stddev = √(Σ|x − mean|² / (n − ddof))"

BLOCKS = {
    "sum": Description("Sum", ("in",), "The sum of each window.", "sum = Σx"),
    "mean": Description("Mean", ("in",), "The mean of each window.", "mean = Σx / n"),
    "stddev": Description(
        "Standard Deviation",
        ("in",),
        "The standard deviation of each window. It is real, also for complex samples.",
        _DEVIATION,
    ),
    "mean_stddev": Description(
        "Mean and Deviation",
        ("in",),
        "The mean and the standard deviation of each window, from one pass. The deviation is real,"
        " and as wide as Output Type.",
        f"mean = Σx / n\n{_DEVIATION}",
    ),
    "dot_product": Description(
        "Dot Product",
        ("a", "b"),
        "The dot product of two streams, or of one stream and fixed taps, over each window.",
        "dot = Σ a·b, or Σ a·conj(b) with Conjugate B",
    ),
    "relative_error": Description(
        "Relative Error",
        ("a", "b"),
        "The average relative error between two streams. A term with both samples zero is 0.",
        "relative_error = Σ(|a − b| / max(|a|, |b|)) / n",
    ),
    "min_every": Description(
        "Min Every",
        ("in",),
        "The least of the inputs, element by element: one output item for each input item.",
        "min[k] = min(in0[k], in1[k], ...)",
    ),
    "max_every": Description(
        "Max Every",
        ("in",),
        "The greatest of the inputs, element by element: one output item for each input item.",
        "max[k] = max(in0[k], in1[k], ...)",
    ),
    "power": Description("Power", ("in",), "The mean power of each window.", "power = Σ|x|² / n"),
    "min_max": Description(
        "Min and Max",
        ("in",),
        "The least and the greatest sample of each window. Complex samples compare by magnitude and"
        " give it. With Vector Length and Cumulative, this is a min-hold and a max-hold.",
        "min = min(x)\nmax = max(x)",
    ),
    "clip_count": Description(
        "Clip Count",
        ("in",),
        "How many real values in each window reach a limit. I and Q each count.",
        "count_clipped = the number of values v with v ≤ low or v ≥ high",
    ),
    "evm": Description(
        "EVM",
        ("in", "ref"),
        "The error vector magnitude of a stream against a reference, as a ratio. It is 0 where both"
        " sums are 0.",
        "evm = √(Σ|in − ref|² / Σ|ref|²)",
    ),
    "spectrum": Description(
        "Spectrum",
        ("in",),
        "The mean, greatest and least power in each FFT bin over a window of frames. It reads a"
        " plain sample stream, and gives vectors of FFT Size bins with DC in the centre. A tone of"
        " amplitude 1 centred on a bin reads 1, or 0 dB.",
        "P = |FFT(taper · frame)|² / (Σ taper)²\nmean, max and min of P in each bin",
    ),
}

# What each parameter means; a block's tab shows those that it has.
PARAMETERS = {
    "dtype": "Input Type: integers count as they are, with no normalisation. Each cu8 byte means"
    " byte − 127.5.",
    "out": "Output Type: an integer result is scaled, rounded once (ties to even) and saturated.",
    "window": "Window: input items (for a spectrum, frames) in each result. A change while running"
    " applies at the next window boundary; a bad one is logged, and the old value stays.",
    "vlen": "Vector Length: samples in an item.",
    "per_bin": "Per Bin: Yes reduces each position of the vector on its own. No reduces all"
    " Window × Vector Length samples to one value.",
    "ddof": "Divisor: ddof in the formula. 1 gives the sample deviation and 0 the population's.",
    "taps": "Taps: Window numbers that replace input b. They can change while running, but Window"
    " then cannot. Set Taps Type to Complex if real taps will become complex.",
    "normalize": "Normalize: divides by ‖a‖·‖b‖, and gives 0 where that is 0.",
    "db": "Decibels: gives 10·log10 of the scaled result.",
    "indices": "Positions: adds ports with the place of each in its window (s64, the first of"
    " equals).",
    "low": "Low Limit, High Limit: type a number, or keep the type's rails (±127.5 for cu8, ±1 for"
    " floats).",
    "scale": "Scale: the result is divided by 2^n, as with NPP's nScaleFactor.",
    "sample_rate": "Sample Rate: samples a second, not items: for vectors the block divides it by"
    " Vector Length. It keeps buffers small enough for Max Latency on a live stream, and corrects"
    " rx_time tags. Use 0 for full speed from a file.",
    "cumulative": "Cumulative: each result covers everything since the last reset.",
    "tail": "Unfinished Window: at the end of the stream or at a reset, drop it, or emit it with a"
    " count tag.",
    "reset_tag": "Reset Tag: a tag with this key, such as rx_freq, resets, and its item starts the"
    " next window.",
    "rate_tag": "Rate Tag: a tag with this key gives the input's rate, in place of Sample Rate."
    " Leave it empty behind a decimator, since no stock block corrects rx_rate.",
    "backend": "Backend: Automatic uses the GPU where one is usable, and otherwise the CPU.",
    "max_latency": "Max Latency: how long a finished result may wait for a batch to fill.",
    "batch_bytes": "Batch Bytes: bytes of one input in a batch. It also sizes the upstream buffer,"
    " in place of Sample Rate.",
    "transfer": "Transfer to GPU: Staged copies through the block's own pinned memory, and never"
    " pins the upstream buffer.",
}

_PORTS = [
    "Stream outputs are optional, but connect them from the top with no gap: give a Null Sink to"
    " one that you skip.",
    "result: a dict with the newest value of each output. A Function Probe can call last.",
]
_RESET = (
    "reset: a message from a button or a strobe starts a new window and clears what is cumulative."
)
_WIDE_TYPES = (
    "Stock blocks lack some types, so these ports are vectors: cu8 is byte × 2, f64 is float × 2,"
    " fc64 is complex × 2, s64 and sc32 are int × 2, and sc64 is int × 4."
)


def documentation(block: str, parameters: Collection[str]) -> str:
    """Companion sets a line that ends in a colon in bold."""
    sections = {
        "Formula:": BLOCKS[block].formula.splitlines(),
        "Parameters:": [text for name, text in PARAMETERS.items() if name in parameters],
        "Ports:": [*_PORTS, *([_RESET] if "reset_tag" in parameters else []), _WIDE_TYPES],
    }
    bullet = {"Formula:": "    "}
    parts = [
        "\n".join([title, *(bullet.get(title, "• ") + line for line in lines)])
        for title, lines in sections.items()
    ]
    return "\n\n".join([BLOCKS[block].summary, *parts])
