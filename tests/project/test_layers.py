# SPDX-License-Identifier: GPL-3.0-or-later
"""The library's folders depend one way, and it exports only its public interface."""

import os
import re
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]

# Each may include only those before it.
LAYERS = ["kernels", "lib/base", "lib/backend", "lib/pipeline", "lib/catalog", "lib/reducer",
          "lib/stream", "lib/block"]  # fmt: skip
# The only parts of GNU Radio that other folders than lib/block may know.
WITHOUT_SCHEDULER = r"gnuradio/(fft/\w+|tags|cureduce/(?!block)\w+)\.h"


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
            elif included.startswith("gnuradio/"):
                wrong = not name.startswith("lib/block/") and not re.match(
                    WITHOUT_SCHEDULER, included
                )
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
        ("kernels/ops/x.h", '"lib/base/log.h"'),
        ("lib/backend/cpu/x.cc", '"lib/backend/cuda/call.h"'),
        ("lib/stream/x.h", "<gnuradio/block.h>"),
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
