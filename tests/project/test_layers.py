# SPDX-License-Identifier: GPL-3.0-or-later
"""The library's folders depend one way, and it exports only its public interface."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]

# Each may include only those before it.
LAYERS = ["kernels", "lib/base", "lib/backend", "lib/pipeline", "lib/bursts", "lib/catalog",
          "lib/reducer", "lib/machine", "lib/arrays", "lib/stream", "lib/block"]  # fmt: skip
# Of GNU Radio, the core knows nothing, and lib/stream only tags.
IN_CORE = r"gnuradio/cureduce/(?!block)\w+\.h"
ALLOWED = {"lib/block": ".*", "lib/stream": IN_CORE + r"|gnuradio/tags\.h|pmt/pmt\.h"}


def faults(root):
    def layer(path):
        folders = [folder for folder in LAYERS if path.is_relative_to(root / folder)]
        return LAYERS.index(folders[0]) if folders else len(LAYERS)

    for path in sorted([*root.glob("lib/**/*.[ch]*"), *root.glob("kernels/**/*.[ch]*")]):
        name = str(path.relative_to(root))
        if layer(path) == len(LAYERS):
            yield f"{name} is in no layer"
        for mark, included in re.findall(r'#include ([<"])(.*?)[>"]', path.read_text()):
            if mark == '"':
                beside = (path.parent / included).resolve()
                target = beside if beside.exists() else root / included
                other = {"cpu": "cuda", "cuda": "cpu"}.get(path.parent.name)
                wrong = layer(target) > layer(path) or target.parent.name == other
            elif included.startswith(("gnuradio/", "pmt/", "volk/")):
                wrong = not re.match(ALLOWED.get(name.rpartition("/")[0], IN_CORE), included)
            else:
                wrong = included.startswith("cuda") and path.parent.name != "cuda"
            if wrong and path.suffix != ".in":
                yield f"{name} includes {included}"


def test_the_folders_depend_one_way():
    assert list(faults(CHECKOUT)) == []


@pytest.mark.parametrize(
    ("file", "include"),
    [
        ("lib/pipeline/x.cc", '"lib/stream/engine.h"'),
        ("lib/pipeline/x.cc", '"../catalog/catalog.h"'),
        ("kernels/ops/x.h", '"lib/base/refusal.h"'),
        ("lib/backend/cpu/x.cc", '"lib/backend/cuda/call.h"'),
        ("lib/stream/x.h", "<gnuradio/block.h>"),
        ("lib/catalog/x.cc", "<gnuradio/fft/window.h>"),
        ("lib/machine/x.h", "<pmt/pmt.h>"),
        ("lib/reducer/x.cc", "<gnuradio/cureduce/blocks.h>"),
        ("lib/stream/x.cc", "<cuda_runtime_api.h>"),
        ("lib/x.cc", "<vector>"),
    ],
)
def test_a_wrong_dependency_is_found(tmp_path, file, include):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include {include}\n")
    assert len(list(faults(tmp_path))) == 1


def test_only_the_public_interface_is_exported():
    build = Path(os.environ.get("CUREDUCE_BUILD_DIR", CHECKOUT / "build"))
    command = ["nm", "-DC", "--defined-only", build / "lib/libgnuradio-cureduce.so"]
    symbols = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    headers = "".join(path.read_text() for path in CHECKOUT.glob("include/gnuradio/cureduce/*.h"))
    public = re.findall(r"(?:class|struct) CUREDUCE_API (\w+)", headers)
    public += re.findall(r"^CUREDUCE_API .*?(\w+)\(", headers, re.MULTILINE)
    exported = [
        re.match(r"\w+ \w [\w ]*gr::cureduce::(\w+)|.*", line) for line in symbols.splitlines()
    ]
    assert {found[1] or found[0] for found in exported} == set(public)


def test_the_arrays_extension_loads_nothing_of_gnu_radio():
    build = Path(os.environ.get("CUREDUCE_BUILD_DIR", CHECKOUT / "build"))
    (extension,) = build.glob("python/gnuradio/cureduce/_arrays.*.so")
    loaded = subprocess.run(["ldd", extension], capture_output=True, text=True, check=True).stdout
    assert "libcureduce-core" in loaded
    assert not re.findall(r"lib(?:gnuradio|volk|boost|spdlog)\S*", loaded)
