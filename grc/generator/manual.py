# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's generated tables, each between `<!-- table: NAME -->` and `<!-- end -->`."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from . import catalog
from .documentation import range_text
from .sample_types import SAMPLE_TYPES

Tables = dict[str, Callable[[], str]]


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [
        [cell.replace("|", "\\|") for cell in row] for row in [head, ["---"] * len(head), *rows]
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def _code(names: Iterable[str]) -> str:
    return f"`{' '.join(names)}`"


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def blocks() -> str:
    def row(reduction: catalog.Reduction) -> list[str]:
        count = reduction.options.get("inputs")
        inputs = f"{count.least:.0f} or more" if count else ", ".join(reduction.inputs)
        ports = [f"`{p.name}`" + f" with `{p.option}`" * bool(p.option) for p in reduction.ports]
        return [
            f"`{reduction.name}({', '.join([*reduction.sizes, 'dtype'])})`",
            inputs,
            ", ".join(ports),
            reduction.summary,
            "; ".join(reduction.formula.splitlines()),
        ]

    return _table(
        ["block", "inputs", "outputs", "gives", "formula"], map(row, catalog.reductions().values())
    )


def _takers(names: list[str]) -> str:
    """Says in a few words which reductions these are."""
    every = list(catalog.reductions())
    windowed = [name for name in every if catalog.reductions()[name].is_windowed]
    for words, group in (("windowed", windowed), ("all", every)):
        missing = [name for name in group if name not in names]
        if set(names) <= set(group) and len(missing) < len(names):
            return words + f" but {_names(missing)}" * bool(missing)
    return _names(names)


def _option_row(option: catalog.Option) -> tuple[str, ...]:
    default = repr(option.default).replace("'", '"').removesuffix(".0")
    allowed = range_text(option) if math.isfinite(option.least) else _names(option.choices)
    return option.name, "required" if option.example else f"`{default}`", allowed, option.help


def options(topic: str) -> str:
    """An option has a row for each different default or meaning."""
    takers: dict[tuple[str, ...], list[str]] = {}
    for reduction in catalog.reductions().values():
        for option in reduction.keywords:
            if option.topic == topic:
                takers.setdefault(_option_row(option), []).append(reduction.name)
    rows = [(f"`{name}`", _takers(who), *rest) for (name, *rest), who in sorted(takers.items())]
    return _table(["keyword", "blocks", "default", "allowed", "meaning"], rows)


def _type_rows(block: str) -> list[tuple[str, str]]:
    """Inputs that have the same outputs share a row."""
    if "out" not in catalog.reductions()[block].options:
        return [(_code(catalog.input_types(block)), "as `dtype`")]
    inputs_of: dict[tuple[str, ...], list[str]] = {}
    for dtype in catalog.input_types(block):
        for second in catalog.second_types(block, dtype):
            outputs = tuple(catalog.output_types(block, dtype, second))
            operands = dtype if second == dtype else f"{dtype}×{second}"
            inputs_of.setdefault(outputs, []).append(operands)
    return [(_code(inputs), _code(outputs)) for outputs, inputs in inputs_of.items()]


def type_combinations() -> str:
    blocks_of: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for block in catalog.reductions():
        blocks_of.setdefault(tuple(_type_rows(block)), []).append(f"`{block}`")
    rows = [
        (", ".join(blocks) if index == 0 else "", *row)
        for type_rows, blocks in blocks_of.items()
        for index, row in enumerate(type_rows)
    ]
    return _table(["block", "`dtype`", "`out`, the default first"], rows)


def port_types() -> str:
    rows = []
    for name, row in SAMPLE_TYPES.items():
        stock = {"s8": "byte", "sc8": "byte", "sc16": "short"}.get(row.port, row.port)
        lanes = 2 if row.port in ("sc8", "sc16") else row.lanes
        rows.append((f"`{name}`", row.kind, str(row.size), stock + f" × {lanes}" * (lanes > 1)))
    return _table(["type", "holds", "bytes", "stock port in Companion"], rows)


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
        call += ": " + ", ".join(f"`{reduction.ports[port].name}`" for port in ports)
    return f"`{name}`", call


def npp_functions() -> str:
    return _table(["NPP", "cureduce"], [_npp_row(**row) for row in catalog.npp_functions()])


TABLES: dict[str, Tables] = {
    "docs/blocks.md": {
        "blocks": blocks,
        **{
            f"{topic} options": partial(options, topic)
            for topic in ("computing", "windows", "speed")
        },
        "type combinations": type_combinations,
        "port types": port_types,
    },
    "docs/npp.md": {"NPP functions": npp_functions},
}


def fill(page: str, tables: Tables) -> str:
    for name, table in tables.items():
        found = re.search(rf"<!-- table: {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if not found:
            raise ValueError(f"the page has no place for the table {name!r}")
        page = f"{page[: found.start(1)]}\n{table()}\n{page[found.end(1) :]}"
    return page
