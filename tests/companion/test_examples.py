# SPDX-License-Identifier: GPL-3.0-or-later
"""Every example gives the readings that its page in the manual promises."""

import contextlib
import json
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from companion_cpp import BUILD_DIR, build_project
from companion_support import CHECKOUT, TIME_LIMIT, program_environment, run, run_python
from gnuradio import cureduce

EXAMPLES = CHECKOUT / "examples"
WITH_WINDOWS = [
    "radiometer",
    "spectrum_analyser",
    "correlator",
    "adc_monitor",
    "fixed_point",
    "first_steps",
    "spectrum_monitor",
    "passive_radar",
    "preamble_finder",
    "direction_finder",
]
FLOWGRAPHS = [*WITH_WINDOWS, "soapy_spectrum", "zmq_radio_host", "zmq_gpu_host"]
PYTHON_PROGRAMS = [
    "tone_in_noise.py",
    "packet_detector.py",
    "preamble_search.py",
    "hydrogen_line.py",
    "antenna_delays.py",
]


def test_every_example_is_tested_and_in_the_manual():
    assert {path.stem for path in EXAMPLES.glob("*.grc")} == set(FLOWGRAPHS)
    page = (CHECKOUT / "docs/examples.md").read_text()
    programs = [*PYTHON_PROGRAMS, *(path.name for path in EXAMPLES.glob("*.cpp"))]
    for file in [*(f"{name}.grc" for name in FLOWGRAPHS), *programs]:
        assert f"../examples/{file}" in page


@pytest.fixture(scope="module")
def compiled(grcc, backend, tmp_path_factory):
    """A folder with every flowgraph compiled for one backend."""
    documents = [yaml.safe_load((EXAMPLES / f"{name}.grc").read_text()) for name in FLOWGRAPHS]
    for document in documents:
        for block in document["blocks"]:
            if block["id"].startswith("cureduce_") and block["id"] != "cureduce_picture_sink":
                block["parameters"]["backend"] = backend
    folder = tmp_path_factory.mktemp("examples")
    grcc.compile(folder, *documents)
    run_python(EXAMPLES / "make_recording.py", cwd=folder)
    return folder


@pytest.mark.parametrize("name", WITH_WINDOWS)
def test_readings_follow_the_controls(compiled, backend, name):
    pytest.importorskip("gnuradio.qtgui")
    scenarios = Path(__file__).with_name("companion_scenarios.py")
    run_python(scenarios, name, compiled, backend, cwd=compiled)


def test_the_commands_of_the_first_steps(tmp_path):
    run_python(EXAMPLES / "make_recording.py", cwd=tmp_path)
    page = (CHECKOUT / "docs/first-steps.md").read_text()
    tool = "-m", "gnuradio.cureduce"
    commands = [line.split() for line in re.findall(r"^cureduce (.*)", page, re.MULTILINE)]
    *_, boxes = [run_python(*tool, *each, "--json", cwd=tmp_path) for each in commands]
    assert {path.name for path in tmp_path.glob("*.png")} == {"waterfall.png", "boxes.png"}
    starts = sorted(box["time"] for box in json.loads(boxes)["detections"])
    assert starts == pytest.approx([0.15, 0.35, 0.6, 0.9, 1.45, 1.7], abs=0.005)


def test_the_live_radio_example_compiles(compiled):
    """It needs hardware to run."""
    source = (compiled / "soapy_spectrum.py").read_text()
    compile(source, "soapy_spectrum.py", "exec")
    assert "self.connect((self.radio, 0), (self.analyser, 0))" in source


@contextlib.contextmanager
def running(program, *arguments):
    """Runs a compiled flowgraph until the block ends. Gives the file that holds its output."""
    log = program.with_suffix(".log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-u", program, *arguments],
            env=program_environment(),
            stdout=output,
            stderr=subprocess.STDOUT,
        )

    def output_so_far():
        assert process.poll() is None, log.read_text()
        return log.read_text()

    try:
        yield output_so_far
    finally:
        process.kill()
        process.wait()


def test_radio_and_gpu_on_two_hosts(compiled):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"--address=tcp://127.0.0.1:{probe.getsockname()[1]}"
    deadline = time.monotonic() + TIME_LIMIT / 5
    with (
        running(compiled / "zmq_radio_host.py", address) as radio_output,
        running(compiled / "zmq_gpu_host.py", address) as gpu_output,
    ):
        while len(powers := re.findall(r"\(power \. ([\d.]+)\)", gpu_output())) < 3:
            outputs = radio_output() + gpu_output()
            assert time.monotonic() < deadline, outputs
            time.sleep(0.1)
    assert list(map(float, powers)) == pytest.approx([60] * len(powers), abs=0.01)


def test_python_program():
    output = run_python(EXAMPLES / "tone_in_noise.py")
    assert f"backend: {cureduce.auto_backend()['backend']}" in output
    powers = re.search(r"power: (.*)", output)[1].split()
    assert list(map(float, powers)) == pytest.approx([1.25] * 4, abs=0.01)
    assert "tone: 100000 Hz at -6.0 dB" in output


def test_packet_detector():
    output = run_python(EXAMPLES / "packet_detector.py")
    found = [tuple(map(int, each)) for each in re.findall(r"sample (\d+), (\S+) kHz", output)]
    sent = [(20_000, 30), (70_000, -50), (150_000, 10)]
    assert found == [pytest.approx(each, abs=2) for each in sent]


def test_preamble_search():
    output = run_python(EXAMPLES / "preamble_search.py")
    assert re.findall(r"preamble (.*), score", output) == [
        "3 at 0.012500 s, +2000 Hz",
        "0 at 0.090000 s, -4500 Hz",
        "7 at 0.160300 s, +500 Hz",
    ]


def test_hydrogen_line():
    output = run_python(EXAMPLES / "hydrogen_line.py")
    assert re.findall(r"(\w+) interference at (\S+) kHz", output) == [
        ("steady", "-600"),
        ("pulsed", "+750"),
    ]
    speed, excess = re.search(r"hydrogen at (\S+) km/s, (\d+)%", output).groups()
    assert (int(speed), int(excess)) == (pytest.approx(-40, abs=1), pytest.approx(30, abs=3))


def test_antenna_delays():
    output = run_python(EXAMPLES / "antenna_delays.py")
    pairs = re.findall(r"antenna (\d) after (\d): (\S+) ns, coherence (\S+)", output)
    delays = [0, 120, -35, 410]
    assert len(pairs) == 6
    for i, j, delay, coherence in pairs:
        assert float(delay) == pytest.approx(delays[int(i)] - delays[int(j)], abs=1)
        assert float(coherence) == pytest.approx(0.2, abs=0.01)


@pytest.fixture(scope="module")
def cpp_programs(tmp_path_factory):
    """The module's own build of the examples, or else one made here."""
    if (BUILD_DIR / "examples/example_flowgraph").exists():
        return BUILD_DIR / "examples"
    return build_project(EXAMPLES, tmp_path_factory.mktemp("cpp_examples"))


def test_cpp_flowgraph(cpp_programs):
    results = re.findall(r"mean (.*), deviation (.*)", run(cpp_programs / "example_flowgraph"))
    assert results == [(mean, "288.819") for mean in ("499.5", "1499.5", "2499.5")]


@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_cpp_device_pointers(backend, cpp_programs):
    assert f"energy: {32767**2 * 10**6}\n" in run(cpp_programs / "example_device_pointers")
