# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the tool inside the test's process, which saves an interpreter's start for each case."""

import json
from dataclasses import dataclass

import pytest
from gnuradio.cureduce.tool import main


def _refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=_refuse_constant)

    @property
    def table(self):
        assert self.status == 0, self.err
        pairs = (line.split("  ", 1) for line in self.out.splitlines())
        return {label: text.strip() for label, text in pairs}

    @property
    def error(self):
        """The one line of a refusal."""
        assert self.status != 0
        assert self.out == ""
        (line,) = self.err.splitlines()
        assert line.startswith("cureduce: error: ")
        return line


@pytest.fixture
def tool(capfd, tmp_path, monkeypatch):
    """Calls the tool in an empty directory."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit_request:
            status = exit_request.code
        return Outcome(status, *capfd.readouterr())

    return call


@pytest.fixture
def drawn(monkeypatch):
    """The figures that were saved."""
    figure = pytest.importorskip("matplotlib.figure", reason="matplotlib is not installed").Figure
    figures, savefig = [], figure.savefig

    def record(self, path):
        figures.append(self)
        savefig(self, path)

    monkeypatch.setattr(figure, "savefig", record)
    return figures
