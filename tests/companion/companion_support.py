# SPDX-License-Identifier: GPL-3.0-or-later
"""Writing flowgraph files, and running Companion's compiler and other programs."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).resolve().parents[2]
TIME_LIMIT = 600  # seconds; only to end a hang


def program_environment(**extra):
    """This environment, made to work from any folder and with no display."""
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    absolute = os.pathsep.join(map(os.path.abspath, paths))
    return {**os.environ, "PYTHONPATH": absolute, "QT_QPA_PLATFORM": "offscreen", **extra}


def run(*command, cwd=None, **environment):
    """Runs a program that must succeed, and gives its standard output."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=program_environment(**environment),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT,
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def run_python(*arguments, **keywords):
    return run(sys.executable, *arguments, **keywords)


class Grcc:
    def __init__(self, home, block_paths):
        self.environment = {
            "HOME": str(home),
            "XDG_CACHE_HOME": str(home / ".cache"),
            "GRC_BLOCKS_PATH": os.pathsep.join(block_paths),
            # Generated C++ asks CMake for each of these, and conda installs only some components.
            "GR_CONF_GRC_ENABLED_COMPONENTS": "gr-blocks",
        }

    def compile(self, folder, *documents):
        """Saves flowgraphs in a folder and compiles them there, each under its own id."""
        files = []
        for document in documents:
            files.append(folder / f"{document['options']['parameters']['id']}.grc")
            files[-1].write_text(yaml.safe_dump(document))
        run("grcc", "-o", folder, *files, **self.environment)


class Flowgraph:
    """A .grc file as someone would write it by hand: only the parameters that matter."""

    def __init__(self, name, **options):
        options = {"id": name, "generate_options": "no_gui", "run_options": "run", **options}
        self.document = {
            "options": {"parameters": options, "states": {}},
            "blocks": [],
            "connections": [],
            "metadata": {"file_format": 1},
        }

    def add(self, kind, name, /, **parameters):
        texts = {key: str(value) for key, value in parameters.items()}
        self.document["blocks"].append(
            {"id": kind, "name": name, "parameters": texts, "states": {}}
        )
        return name

    def connect(self, source, source_port, sink, sink_port):
        self.document["connections"].append([source, str(source_port), sink, str(sink_port)])

    def load(self, platform):
        """The flowgraph as Companion holds it, validated."""
        loaded = platform.make_flow_graph()
        bad_connections = loaded.import_data(self.document)
        assert not bad_connections
        loaded.validate()
        return loaded


def lone_block(platform, block, **parameters):
    """One of our blocks, unconnected, as Companion holds it."""
    flowgraph = Flowgraph("lone")
    flowgraph.add(f"cureduce_{block}", "subject", **parameters)
    return flowgraph.load(platform).get_block("subject")


def complaints(block):
    """What Companion shows in red, apart from open ports."""
    return [text for text in block.get_error_messages() if "not connected" not in text]
