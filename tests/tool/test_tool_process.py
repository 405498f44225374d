# SPDX-License-Identifier: GPL-3.0-or-later
"""The tool as a process: pipes, signals, terminals and memory."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import tool_files as files
from tool_files import assert_statistics, save

PARTS = files.counts()
SAMPLES = files.as_complex(PARTS)
CS16 = PARTS.astype("<i2").tobytes()
PATIENCE = 120  # seconds; only a hang takes this long
PIPE = subprocess.PIPE


@contextmanager
def started(*arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, python_options=()):
    command = [sys.executable, *python_options, "-m", "gnuradio.cureduce", *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        # A shell's background jobs, and so their children, ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], PATIENCE)[0], seen
        data = os.read(descriptor, 4096)
        assert data, seen
        seen += data
    return seen


@pytest.fixture
def terminal():
    ours, theirs = pty.openpty()
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def sparse_file(path, size):
    path.touch()
    os.truncate(path, size)
    return path


def test_standard_input_gives_clean_json_and_needs_no_matplotlib():
    arguments = "stats", "-", "--format", "cs16", "--json"
    with started(*arguments, python_options=["-X", "importtime"]) as process:
        out, err = process.communicate(CS16 + b"x", PATIENCE)
    assert_statistics(json.loads(out), SAMPLES)
    assert b"trailing part of a sample" in err
    assert b"numpy" in err and b"matplotlib" not in err
    assert b"\r" not in err  # progress is for terminals


@pytest.mark.parametrize(("data", "cause"), [(b"", b"empty"), (b"abc", b"truncated")])
def test_standard_input_without_a_sample(data, cause):
    with started("stats", "-", "--format", "cs16") as process:
        out, err = process.communicate(data, PATIENCE)
    assert (process.returncode, out) == (1, b"")
    (line,) = err.splitlines()
    assert cause in line


def test_live_windows_come_out_while_the_pipe_is_open(backend):
    arguments = "--format", "cs16", "--window", 1000, "--csv", "--backend", backend
    with started("stats", "-", *arguments) as process:
        process.stdin.write(CS16)
        process.stdin.flush()
        read_until(process.stdout.fileno(), b"\n4000,1000,")
        assert process.poll() is None


def test_live_boxes_come_as_they_end_and_ctrl_c_gives_the_last():
    arguments = "--format", "cs16", "--fft-size", 64, "--window", 2, "--jsonl"
    with started("detect", "-", *arguments) as process:
        # A history is 65,536 samples, so the longer burst is still open.
        process.stdin.write(files.two_bursts()[:70_000].tobytes())
        process.stdin.flush()
        first = json.loads(read_until(process.stdout.fileno(), b"}\n"))
        process.send_signal(signal.SIGINT)
        last = json.loads(read_until(process.stdout.fileno(), b"}\n"))
        assert process.wait(PATIENCE) == 0
    assert (first["start"], last["start"]) == pytest.approx((40_000, 20_000), abs=100)


def test_a_pipe_cannot_be_annotated(tmp_path):
    with started("detect", "-", "--format", "cs16", "--annotate", tmp_path / "a.sigmf-meta") as run:
        assert b"save the stream to a file" in run.communicate(CS16, PATIENCE)[1]
    assert run.returncode == 1


@pytest.mark.parametrize("style", ["--json", "--jsonl"])
def test_a_live_json_row_ends_its_line_at_once(style):
    with started("stats", "-", "--format", "cs16", "--window", 5000, style) as process:
        process.stdin.write(CS16)
        process.stdin.flush()
        assert b'"start": 0' in read_until(process.stdout.fileno(), b"}\n")


@pytest.mark.parametrize(("closing", "stream"), [("<&-", b"input"), (">&-", b"output")])
def test_a_closed_stream_gets_one_line(closing, stream):
    command = f'exec "$0" -m gnuradio.cureduce stats - --format cs16 {closing}'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], input=CS16, capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (
        1,
        b"cureduce: error: standard %s is closed\n" % stream,
    )


def test_results_stay_clean_with_standard_error_closed():
    command = 'exec "$0" -m gnuradio.cureduce stats - --format cs16 --json 2>&-'
    out = subprocess.check_output(["sh", "-c", command, sys.executable], input=CS16 + b"x")
    assert_statistics(json.loads(out), SAMPLES)


def test_a_clean_run_logs_nothing():
    with started("stats", "-", "--format", "cs16") as process:
        assert process.communicate(CS16, PATIENCE)[1] == b""


def test_ctrl_c_ends_a_live_input_and_gives_its_result(terminal):
    with started("stats", "-", "--format", "cs16", "--json", stderr=terminal[1]) as process:
        process.stdin.write(CS16)
        process.stdin.flush()
        read_until(terminal[0], b"5,000 samples")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
        assert_statistics(json.load(process.stdout), SAMPLES)


@pytest.mark.parametrize(
    ("action", "status", "said"), [("interrupt", 130, b"interrupted"), ("cut", 1, b"truncated")]
)
def test_a_long_file_shows_progress_and_can_end_early(tmp_path, terminal, action, status, said):
    path = sparse_file(tmp_path / "long.cs8", 1 << 38)
    with started("stats", path, stderr=terminal[1]) as process:
        read_until(terminal[0], b" s left")
        if action == "cut":
            os.truncate(path, 0)
        else:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(terminal[0], said)
        assert (process.wait(PATIENCE), process.stdout.read()) == (status, b"")


def test_a_reader_that_leaves_ends_the_run_quietly(tmp_path):
    path = sparse_file(tmp_path / "long.cs8", 1 << 38)
    with started("stats", path, "--window", 100, "--backend", "cpu") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(PATIENCE) == 141
        assert process.stderr.read() == b""


def test_results_are_not_appended_to_the_input(tmp_path):
    path = save(tmp_path / "a.cs16", CS16)
    with path.open("ab") as appending, started("stats", path, stdout=appending) as process:
        assert b"not overwriting" in process.communicate(timeout=PATIENCE)[1]
    assert path.read_bytes() == CS16


@pytest.mark.parametrize("options", [["cf32"], ["cf32_be", "--window", "2048"]], ids=" ".join)
def test_memory_does_not_grow_with_the_file(tmp_path, options):
    def peak_mebibytes(size):
        path = sparse_file(tmp_path / "zeros", size)
        arguments = "stats", path, "--backend", "cpu", "--format", *options
        with started(*arguments, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    assert peak_mebibytes(640 << 20) < peak_mebibytes(128 << 20) + 64
