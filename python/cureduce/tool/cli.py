# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs one command, and turns whatever stops it into one line and an exit status."""

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from . import raw
from .arguments import make_parser
from .inputs import STANDARD_INPUT, format_from_name, open_recording, refuse_overwriting
from .messages import ToolError, say
from .recording import Recording

_STDOUT, _STDERR = 1, 2
_FAILURE = 1
_SIGNALLED = 128  # the shell's convention: this plus the signal's number


@contextmanager
def _results_stream() -> Iterator[TextIO]:
    """Keeps standard output for results: GNU Radio logs there, which would corrupt JSON."""
    sys.stdout.flush()
    with open(os.dup(_STDOUT), "w", errors="backslashreplace") as results:
        os.dup2(_STDERR, _STDOUT)
        try:
            yield results
        finally:
            os.dup2(results.fileno(), _STDOUT)


def _open_compared(arguments: Namespace) -> list[Recording]:
    names = arguments.file, arguments.reference
    if names == (STANDARD_INPUT, STANDARD_INPUT):
        raise ToolError("only one of A and B can be standard input")
    formats = [arguments.format, arguments.reference_format or arguments.format]
    # With one name that tells its format and one that does not, --format is meant for the latter.
    tells = [format_from_name(name) is not None for name in names]
    if tells[0] != tells[1] and not arguments.reference_format:
        formats[tells.index(True)] = None
    channels = [arguments.channel, arguments.reference_channel]
    if channels[1] is None:
        channels[1] = channels[0]
    return list(map(open_recording, names, formats, channels))


def _open_template(name: str, arguments: Namespace) -> Recording:
    """FILE's --format also serves a template whose name does not tell its own."""
    fallback = None if format_from_name(name) else arguments.format
    return open_recording(name, arguments.template_format or fallback)


def _open_inputs(arguments: Namespace) -> list[Recording]:
    if arguments.command == "info":
        return []
    if arguments.command == "compare":
        recordings = _open_compared(arguments)
    elif arguments.file is not None:
        recordings = [open_recording(arguments.file, arguments.format, arguments.channel)]
    elif arguments.format or arguments.channel:
        raise ToolError("--format and --channel need a FILE; use - for standard input")
    else:
        say("note", "no FILE given, so measuring a generated signal")
        recordings = [raw.generate()]
    for recording in recordings:
        recording.sample_rate = arguments.sample_rate or recording.sample_rate
    if arguments.command == "find":
        recordings += [_open_template(name, arguments) for name in arguments.template]
    return recordings


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the tool with `argv`, or with the process's arguments, and returns the exit status."""
    arguments = make_parser().parse_args(argv)
    try:
        with _results_stream() as out:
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
