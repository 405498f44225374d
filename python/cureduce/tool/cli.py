# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs one command, and turns whatever stops it into one line and an exit status."""

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from .arguments import make_parser
from .duration import in_samples
from .excerpt import excerpt
from .inputs import STANDARD_INPUT, open_recording, refuse_overwriting
from .messages import ToolError, say
from .readers import raw
from .readers.names import format_from_name
from .recording import Recording

_STDOUT, _STDERR = 1, 2
_FAILURE = 1
_SIGNALLED = 128  # the shell's convention: this plus the signal's number


def _plug_closed_streams() -> None:
    """Or the next file to be opened would take their place, and perhaps get the logs."""
    for descriptor, stream in enumerate((sys.__stdin__, sys.__stdout__, sys.__stderr__)):
        if stream is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.stderr = sys.stderr or os.fdopen(_STDERR, "w", closefd=False)


@contextmanager
def _results_stream() -> Iterator[TextIO]:
    """Keeps standard output for results: GNU Radio logs there, which would corrupt JSON."""
    if sys.stdout is None:
        raise ToolError("standard output is closed")
    sys.stdout.flush()
    with open(os.dup(_STDOUT), "w", errors="backslashreplace") as results:
        os.dup2(_STDERR, _STDOUT)
        try:
            yield results
        finally:
            os.dup2(results.fileno(), _STDOUT)


def _layout(arguments: Namespace) -> dict[str, Any]:
    names = "channel", "channels", "offset", "ignore_length"
    return {"given": arguments.format} | {name: getattr(arguments, name) for name in names}


def _open_compared(arguments: Namespace) -> list[Recording]:
    names = arguments.file, arguments.reference
    if names == (STANDARD_INPUT, STANDARD_INPUT):
        raise ToolError("only one of A and B can be standard input")
    layouts = [_layout(arguments), _layout(arguments)]
    # With one name that tells its format and one that does not, these are meant for the latter.
    tells = [format_from_name(name) is not None for name in names]
    if tells[0] != tells[1] and not arguments.reference_format:
        layouts[tells.index(True)] |= {"given": None, "offset": None, "channels": None}
    if arguments.reference_format:
        layouts[1]["given"] = arguments.reference_format
    if arguments.reference_channel is not None:
        layouts[1]["channel"] = arguments.reference_channel
    recordings = [open_recording(name, **each) for name, each in zip(names, layouts, strict=True)]
    for recording in recordings:
        recording.find_size()
    return recordings


def _open_template(name: str, arguments: Namespace) -> Recording:
    """FILE's --format also serves a template whose name does not tell its own."""
    fallback = None if format_from_name(name) else arguments.format
    template = open_recording(name, arguments.template_format or fallback)
    template.find_size()
    return template


def _set_bits(recording: Recording, bits: int) -> None:
    if recording.encoding.kind == "f" or bits > recording.encoding.bits:
        raise ToolError(
            f"--bits {bits} does not fit the {recording.encoding.name} of {recording.name}"
        )
    is_narrowed = bits < recording.encoding.bits and not recording.is_left_justified
    if recording.encoding.kind == "u" and is_narrowed:
        raise ToolError(
            f"--bits {bits} cannot narrow the {recording.encoding.name} of {recording.name}: "
            "unsigned samples are centred on the middle of their type"
        )
    recording.bits = bits


def _tune(recording: Recording, frequency: float | None) -> None:
    if frequency is None:
        return
    recording.rate_for("--frequency")
    recording.frequency = frequency


def _open_inputs(arguments: Namespace) -> list[Recording]:
    if arguments.command == "info":
        return []
    if arguments.command in ("compare", "delay"):
        recordings = _open_compared(arguments)
    elif arguments.file is not None:
        recordings = [open_recording(arguments.file, **_layout(arguments))]
    elif any(_layout(arguments).values()):
        raise ToolError("--format and its like need a FILE; use - for standard input")
    else:
        say("note", "no FILE given, so measuring a generated signal")
        recordings = [raw.generate()]
    for recording in recordings:
        recording.sample_rate = arguments.sample_rate or recording.sample_rate
    if arguments.command == "delay":  # one file's rate serves for both
        recordings[0].sample_rate = recordings[0].sample_rate or recordings[1].sample_rate
    if bits := getattr(arguments, "bits", None):
        _set_bits(recordings[0], bits)
    _tune(recordings[0], getattr(arguments, "frequency", None))
    if arguments.window and arguments.command != "detect":  # there it may count frames
        arguments.window = in_samples(arguments.window, recordings[0])
    if arguments.start or arguments.duration:
        first = in_samples(arguments.start, recordings[0])
        samples = arguments.duration and in_samples(arguments.duration, recordings[0])
        recordings = [excerpt(each, first, samples) for each in recordings]
    if arguments.command == "find":
        recordings += [_open_template(name, arguments) for name in arguments.template]
    return recordings


def _refuse_one_name_for_two_pictures(arguments: Namespace) -> None:
    for other in ("waterfall", "histogram"):
        path = getattr(arguments, other, None)
        if path and arguments.plot and path.resolve() == arguments.plot.resolve():
            raise ToolError(f"--plot and --{other} both name {path}")


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the tool with `argv`, or with the process's arguments, and returns the exit status."""
    _plug_closed_streams()
    arguments = make_parser().parse_args(argv)
    try:
        with _results_stream() as out:
            _refuse_one_name_for_two_pictures(arguments)
            recordings = _open_inputs(arguments)
            refuse_overwriting("standard output", out.fileno(), recordings)
            arguments.run(recordings, arguments, out)
    except ToolError as error:
        say("error", str(error))
        return _FAILURE
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        return _SIGNALLED + signal.SIGPIPE
    except OSError as error:
        say("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return _FAILURE
    except KeyboardInterrupt:
        say("error", "interrupted")
        return _SIGNALLED + signal.SIGINT
    return 0
