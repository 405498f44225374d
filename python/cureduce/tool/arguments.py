# SPDX-License-Identifier: GPL-3.0-or-later
"""The command line's grammar."""

import argparse
import contextlib
import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from .. import __version__
from .._native import reductions, whole_number
from . import compare, delay, detect, find, info, spectrum, stats
from .duration import Duration
from .flowgraph import MAX_WINDOW
from .messages import say
from .readers.names import FORMAT_HINT, Format, parse_format
from .recording import MOST_CHANNELS
from .spectrometer import CURVES

USAGE_ERROR = 2
_MULTIPLIERS = {"": 1, "k": 10**3, "K": 10**3, "M": 10**6, "G": 10**9}
_SECONDS = {
    "min": Decimal(60),
    "ms": Decimal("1e-3"),
    "us": Decimal("1e-6"),
    "µs": Decimal("1e-6"),
    "s": Decimal(1),
}
_FILE_HELP = "a recording, or - for standard input"
_STYLES = {"csv": "CSV", "json": "JSON", "jsonl": "a JSON object on each line"}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(allow_abbrev=False, **settings)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # or -200k would be an option

    def error(self, message: str) -> NoReturn:
        say("error", f"{message} (see {self.prog} --help)")
        raise SystemExit(USAGE_ERROR)


def _quantity(text: str) -> Decimal:
    """Reads 2400000, 2.4e6 or 2.4M, exactly."""
    match = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)([kKMG]?)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 2048, 2.4e6 or 2.4M")
    return Decimal(match[1]) * _MULTIPLIERS[match[2]]


def _real(text: str) -> float:
    return float(_quantity(text))


def _positive(text: str) -> float:
    if _real(text) <= 0:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return _real(text)


def _score(text: str) -> float:
    if not 0 < _real(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not a score above 0 and at most 1")
    return _real(text)


def _whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with contextlib.suppress(ValueError):
            if least <= (value := whole_number("", _real(text))) <= most:
                return value
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from {least} to {most}")

    return parse


_index = _whole(0, 2**31 - 1)


def _span(option: str, least: int) -> Callable[[str], int | Duration]:
    def parse(text: str) -> int | Duration:
        for unit, seconds in _SECONDS.items():
            if text.endswith(unit):
                count = _quantity(text.removesuffix(unit).strip())
                return Duration(f"{option} {text}", count * seconds, least)
        return _whole(least, MAX_WINDOW)(text)

    return parse


def _format(text: str) -> Format:
    parsed = parse_format(text)
    if parsed is None:
        raise argparse.ArgumentTypeError(f"unknown format {text!r}; use {FORMAT_HINT}")
    return parsed


def _curves(text: str) -> list[str]:
    names = list(dict.fromkeys(name.strip() for name in text.split(",")))
    if not set(names) <= set(CURVES):
        raise argparse.ArgumentTypeError(f"{text!r} is not some of {','.join(CURVES)}")
    return names


def _add_command(
    commands: Any, name: str, run: Callable[..., None], summary: str, styles: tuple[str, ...]
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=f"Shows {summary}."
    )
    group = parser.add_mutually_exclusive_group()
    for style in styles:
        text = f"print {_STYLES[style]}"
        group.add_argument(f"--{style}", dest="style", action="store_const", const=style, help=text)
    parser.add_argument(
        "--device", type=_index, default=0, metavar="N", help="the CUDA device (default: 0)"
    )
    parser.set_defaults(run=run, style="table")
    return parser


def _add_reading_command(
    commands: Any, name: str, run: Callable[..., None], summary: str
) -> argparse.ArgumentParser:
    parser = _add_command(commands, name, run, summary, tuple(_STYLES))
    add = parser.add_argument
    add("--backend", choices=("auto", "cuda", "cpu"), default="auto", help="default: auto")
    add("--plot", type=Path, metavar="OUT.png", help="draw a plot: .png, .svg or .pdf")
    add("--format", type=_format, help=f"where the name does not tell: {FORMAT_HINT}")
    add("--channel", type=_index, metavar="N", help="which one to read (default: 0)")
    add("--channels", type=_whole(1, MOST_CHANNELS), metavar="N", help="that are interleaved")
    add(
        "--offset",
        type=_whole(0, 2**53),
        metavar="BYTES",
        help="skip a header, and read raw samples",
    )
    add("--ignore-length", action="store_true", help="read what there is of a truncated file")
    add("--sample-rate", type=_positive, metavar="RATE", help="samples a second, such as 2.4M")
    add("--start", type=_span("--start", 0), default=0, metavar="N",
        help="skip N samples, or a time such as 1.5s")  # fmt: skip
    add("--duration", type=_span("--duration", 1), metavar="N",
        help="read only N samples, or a time such as 200ms")  # fmt: skip
    return parser


def _add_window(parser: argparse.ArgumentParser, least: int) -> None:
    parser.add_argument(
        "--window",
        type=_span("--window", least),
        metavar="N",
        help="give a result for every N samples, such as 1e6, or for every time, such as 10ms",
    )


def _add_levels(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dbfs", action="store_true", help="divide samples by full scale, so that levels are dBFS")
    add(
        "--bits",
        type=_whole(2, 64),
        metavar="N",
        help="the converter's width, which sets its rails",
    )


def _add_frequency(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--frequency", type=_real, metavar="HZ", help="the centre frequency, such as 1090M"
    )


def _add_stats(commands: Any) -> None:
    summary = "the sample count, mean, deviation, power, peak, peak-to-average ratio and clipping"
    parser = _add_reading_command(commands, "stats", stats.run, summary)
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help=f"{_FILE_HELP} (default: a generated signal)")
    _add_window(parser, least=2)  # one sample has no deviation
    _add_levels(parser)
    add("--histogram", type=Path, metavar="OUT.png", help="draw the histogram of I and Q values")
    add(
        "--clip-level",
        type=_positive,
        metavar="LEVEL",
        help="count I and Q values at or beyond ±LEVEL counts (default: the rails; 1 for floats)",
    )


def _add_spectrum(commands: Any) -> None:
    summary = "the mean, max and min power against frequency"
    parser = _add_reading_command(commands, "spectrum", spectrum.run, summary)
    parser.epilog = "With no other output asked for, the plot goes to NAME.spectrum.png here."
    add = parser.add_argument
    add("file", metavar="FILE", help=_FILE_HELP)
    add("--fft-size", type=_whole(16, 2**20), default=1024, metavar="N", help="default: 1024")
    (entry,) = (row for row in reductions() if row["name"] == "spectrum")
    choices = {option["name"]: list(option["choices"]) for option in entry["options"]}
    add("--taper", choices=choices["taper"], default="hann", help="default: hann")
    add("--overlap", type=_real, default=0, metavar="SHARE", help="of frames, such as 0.5")
    add(
        "--taps-per-bin",
        type=_whole(1, 16),
        default=1,
        metavar="N",
        help="of a polyphase filter bank",
    )
    add(
        "--scaling",
        choices=choices["scaling"],
        default="spectrum",
        help="density is power per hertz",
    )
    add("--kurtosis", action="store_true", help="add each bin's spectral kurtosis")
    add("--waterfall", type=Path, metavar="OUT.png", help="draw power against frequency and time")
    add("--npy", type=Path, metavar="OUT.npy", help="save that spectrogram for NumPy")
    add("--curves", type=_curves, metavar="NAMES",
        help=f"some of {','.join(CURVES)} (default: the first three; for a spectrogram, mean)",
    )  # fmt: skip
    add("--band", type=_real, nargs=2, metavar=("LOW", "HIGH"), help="keep only these frequencies")
    add("--levels", type=_real, nargs=2, metavar=("LOW", "HIGH"),
        help="the decibels that the colours or the axis span")  # fmt: skip
    _add_window(parser, least=1)
    _add_levels(parser)
    _add_frequency(parser)


def _add_pair_options(parser: argparse.ArgumentParser) -> None:
    _add_window(parser, least=1)
    add = parser.add_argument
    add("--reference-format", type=_format, metavar="FORMAT", help="B's, if it differs from A's")
    add("--reference-channel", type=_index, metavar="N", help="B's, if it differs from A's")


def _add_compare(commands: Any) -> None:
    summary = "the relative error, EVM and coherence of A against the reference B"
    parser = _add_reading_command(commands, "compare", compare.run, summary)
    add = parser.add_argument
    add("file", metavar="A", help=_FILE_HELP)
    add("reference", metavar="B", help="the reference, in any format")
    add("--align", action="store_true", help="first remove the delay, the gain and the phase")
    _add_pair_options(parser)


def _add_delay(commands: Any) -> None:
    summary = "how much later B hears a signal than A does, and its Doppler shift and phase"
    parser = _add_reading_command(commands, "delay", delay.run, summary)
    add = parser.add_argument
    add("file", metavar="A", help="a recording")
    add("reference", metavar="B", help="another at the same rate, in any format")
    add("--max-delay", type=_span("--max-delay", 0), metavar="N",
        help="each way: samples or a time (default: half the shorter file, or 2^20)")  # fmt: skip
    add("--max-doppler", type=_positive, default=0, metavar="HZ", help="each way (default: none)")
    add("--clutter", type=_whole(-(2**20), 2**20), nargs=2, metavar=("LOW", "HIGH"),
        help="first take from B the copies of A at these delays, such as 0 31")  # fmt: skip
    _add_pair_options(parser)


def _add_find(commands: Any) -> None:
    summary = "where known waveforms occur: each match's time, score and frequency offset"
    add = _add_reading_command(commands, "find", find.run, summary).add_argument
    add("file", metavar="FILE", help=_FILE_HELP)
    add("--template", action="extend", nargs="+", required=True, metavar="FILE",
        help="a recording of a waveform to look for; give any number")  # fmt: skip
    add("--template-format", type=_format, metavar="FORMAT", help="where their names do not tell")
    add("--span", type=_positive, metavar="HZ", help="the width of the offsets to try: 20k is ±10k")
    add("--step", type=_positive, metavar="HZ", help="between offsets (default: rate / 2 lengths)")
    add("--centre", type=_real, default=0, metavar="HZ", help="of the offsets (default: 0)")
    add("--threshold", type=_score, metavar="SCORE",
        help="the least score, up to 1 (default: above the recording's background)")  # fmt: skip
    add("--window", type=_span("--window", 1), metavar="N",
        help="keep a template's best match in N samples or a time (default: half its length)",
    )  # fmt: skip
    add("--dwells", type=_whole(1, 2**26), default=1, metavar="M",
        help="average the scores of M windows, each by default a template's length")  # fmt: skip


def _add_detect(commands: Any) -> None:
    summary = "every transmission, of any form: its time, band, SNR and power"
    parser = _add_reading_command(commands, "detect", detect.run, summary)
    add = parser.add_argument
    add("file", metavar="FILE", help=_FILE_HELP)
    add("--fft-size", type=_whole(16, 2**20), metavar="N",
        help="more gives finer bands and coarser times (default: from the length)")  # fmt: skip
    add("--window", type=_span("--window", 1), metavar="N",
        help="a row of the spectrogram: samples, a time, or a few frames such as 4")  # fmt: skip
    add("--hold", type=_span("--hold", 0), default=0, metavar="N",
        help="bridge gaps of up to N samples, or a time such as 2ms")  # fmt: skip
    add("--min-snr", type=_real, metavar="DB", help="leave weaker ones out")
    add("--annotate", type=Path, metavar="OUT.sigmf-meta", help="save them as SigMF annotations")
    _add_frequency(parser)


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cureduce",
        description="Measures IQ recordings with gr-cureduce's blocks, on a GPU or the CPU.",
        epilog="Example: rtl_sdr -n 10e6 - | cureduce stats - --format cu8",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    _add_stats(commands)
    _add_spectrum(commands)
    _add_compare(commands)
    _add_delay(commands)
    _add_find(commands)
    _add_detect(commands)
    summary = "the GPUs, the backend that auto picks, and why"
    _add_command(commands, "info", info.run, summary, ("json",))
    return parser
