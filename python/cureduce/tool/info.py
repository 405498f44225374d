# SPDX-License-Identifier: GPL-3.0-or-later
"""`cureduce info`: the GPUs in sight, and the backend that `auto` picks."""

from argparse import Namespace
from typing import TextIO

from gnuradio import gr

from .. import __version__, auto_backend, devices
from . import report
from .messages import ToolError
from .recording import Recording


def run(_recordings: list[Recording], arguments: Namespace, out: TextIO) -> None:
    try:
        choice = auto_backend(arguments.device)
    except ValueError as error:
        raise ToolError(str(error)) from error
    found = devices()
    if arguments.style == "json":
        facts = {"version": __version__, "gnuradio": gr.version(), "devices": found}
        report.write_json(out, {**facts, **choice})
        return
    cards = [
        (
            f"device {each['index']}",
            f"{each['name']}, {each['memory'] / 2**30:.1f} GiB, "
            f"compute capability {each['compute_capability']}",
        )
        for each in found
    ]
    report.write_lines(
        out,
        [
            ("gr-cureduce", __version__),
            ("GNU Radio", gr.version()),
            *(cards or [("devices", "none")]),
            ("auto backend", choice["backend"]),
            ("reason", choice["reason"]),
        ],
    )
