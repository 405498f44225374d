# SPDX-License-Identifier: GPL-3.0-or-later
"""A block's page in the manual."""

import re
from pathlib import Path

from . import NOTICE, catalog
from .catalog import Reduction
from .markdown import default_of, options_table, table

_DOCS = Path(__file__).resolve().parents[2] / "docs"


def _example(name: str) -> str:
    """The file's docstring is the text above its code."""
    source = _DOCS / "blocks/examples" / f"{name}.py"
    if not source.exists():
        raise SystemExit(f"{name} needs an example for its page: write {source}")
    _licence, words, code = source.read_text(encoding="utf-8").split('"""', 2)
    picture = f"\n![What the example gives](../images/{name}.png)\n"
    has_picture = (_DOCS / "images" / f"{name}.png").exists()
    return f"{words.strip()}\n\n```python\n{code.lstrip()}```\n" + picture * has_picture


def _arguments(reduction: Reduction) -> str:
    first = [reduction.options[name] for name in (*reduction.sizes, "dtype")]
    rest = [each for each in reduction.keywords if each not in first and each.topic != "speed"]
    rest.sort(key=lambda each: (not each.positional, each.scope != "own", each.topic))
    signature = [
        each.name if each.example else f"{each.name}={default_of(each)}"
        for each in first + [each for each in rest if each.positional]
    ]
    return (
        f"`cureduce.{reduction.name}({', '.join(signature)}, *, ...)`\n\n"
        + options_table(first + rest)
        + "\nIt also takes `sample_rate`, `backend` and the other"
        " [options of speed and latency](README.md#speed-and-latency).\n"
    )


def _ports(reduction: Reduction) -> str:
    inputs = reduction.inputs
    if "inputs" in reduction.options:
        inputs = ["0, 1, ..."]
    usual = "The result." + " With `vlen`, a vector of them." * ("vlen" in reduction.options)
    rows = [(f"`{name}`", "stream in", "Samples of the input's type.") for name in inputs]
    for port in reduction.ports:
        kind = "stream out" + f", with `{port.option}`" * bool(port.option)
        rows.append((f"`{port.name}`", kind, port.help or usual))
    if reduction.is_windowed:
        rows.append(("`reset`", "message in", "Starts a new window."))
    rows.append(("`result`", "message out", "A dict with the newest value of each output."))
    if reduction.detection:
        rows.append(("`detection`", "message out", re.sub("^a ", "A ", reduction.detection)))
    return (
        table(["port", "kind", "carries"], rows)
        + "\nYou need not connect the outputs: [`last()`](../blocks.md#methods) also reads them.\n"
    )


def _types(name: str) -> str:
    """Inputs that have the same outputs share a row."""
    inputs_of: dict[str, list[str]] = {}
    for dtype in catalog.input_types(name):
        for second in catalog.second_types(name, dtype):
            has_out = "out" in catalog.reductions()[name].options
            outputs = " ".join(catalog.output_types(name, dtype, second)) if has_out else "dtype"
            inputs_of.setdefault(outputs, []).append(dtype + f"×{second}" * (second != dtype))
    rows = [(f"`{' '.join(inputs)}`", f"`{outputs}`") for outputs, inputs in inputs_of.items()]
    pairs = "\n`a×b` is a `dtype` with a different `dtype_b`.\n"
    return table(
        ["[input type](README.md#port-types)", "output type, the default first"], rows
    ) + pairs * ("dtype_b" in catalog.reductions()[name].options)


def render(reduction: Reduction) -> str:
    return f"""\
<!-- {NOTICE} -->
# `{reduction.name}`

{reduction.summary}

```text
{reduction.formula}
```

In Companion it is **CUDA {reduction.label}**, under CUDA Reduce → {reduction.group}.

## Example

{_example(reduction.name)}
## Arguments

{_arguments(reduction)}
## Ports

{_ports(reduction)}
## Types

{_types(reduction.name)}"""
