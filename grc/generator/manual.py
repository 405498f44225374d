# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's lists of blocks and of NPP's functions."""

from typing import Any

from . import NOTICE, catalog
from .markdown import names, options_table, table
from .sample_types import SAMPLE_TYPES


def _blocks() -> str:
    def row(each: catalog.Reduction) -> list[str]:
        first_sentence = each.summary.split(". ")[0].removesuffix(".")
        return [f"[`{each.name}`]({each.name}.md)", f"CUDA {each.label}", first_sentence]

    return table(["block", "in Companion", "gives"], map(row, catalog.reductions().values()))


def _port_types() -> str:
    rows = []
    for name, row in SAMPLE_TYPES.items():
        stock = {"s8": "byte", "sc8": "byte", "sc16": "short"}.get(row.port, row.port)
        lanes = 2 if row.port in ("sc8", "sc16") else row.lanes
        rows.append((f"`{name}`", row.kind, str(row.size), stock + f" × {lanes}" * (lanes > 1)))
    return table(["type", "holds", "bytes", "stock port in Companion"], rows)


def _npp_row(name: str, block: str, options: dict[str, Any], ports: list[int]) -> tuple[str, str]:
    reduction = catalog.reductions()[block]
    dtype = options.pop("dtype")
    usual = {key: option.default for key, option in reduction.options.items()}
    usual["out"] = catalog.output_types(block, dtype, options.get("dtype_b"))[0]
    arguments = ["n"] * reduction.is_windowed + [f'"{dtype}"']
    for key, value in options.items():
        if value != usual[key]:
            text = f'"{value}"' if isinstance(value, str) else str(value).removesuffix(".0")
            arguments.append(f"{key}={text}")
    if name.endswith("_Sfs"):
        arguments.append("scale=s")
    call = f"`{block}({', '.join(arguments)})`"
    if len(reduction.ports) > 2:
        call += ": " + names(reduction.ports[port].name for port in ports)
    return f"`{name}`", call


def npp_page() -> str:
    return (
        f"<!-- {NOTICE} -->\n# NPP's functions\n\n"
        "`n` is `nLength` and `s` is `nScaleFactor`. Positions are `s64` here, and `int` in NPP.\n"
        "For a [`reducer`](porting.md#device-pointers), use the same name and options.\n\n"
    ) + table(["NPP", "cureduce"], [_npp_row(**row) for row in catalog.npp_functions()])


def index_page() -> str:
    speed = (each for each in catalog.options().values() if each.topic == "speed")
    return f"""\
<!-- {NOTICE} -->
# The blocks

[Using the blocks](../blocks.md) has what they share, and the [picture sink](../pictures.md) draws
their vectors.

{_blocks()}
## Speed and latency

Every block takes these options. `sample_rate` counts items, so for vectors it is
`samp_rate / vlen`.

{options_table(speed)}
## Port types

[Sample types](../blocks.md#sample-types) explains the names.

{_port_types()}"""
