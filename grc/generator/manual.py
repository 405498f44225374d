# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's generated tables, each between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Callable, Iterable, Sequence

from . import catalog
from .sample_types import SAMPLE_TYPES

Tables = dict[str, Callable[[], str]]


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def _code(names: Iterable[str]) -> str:
    return f"`{' '.join(names)}`"


def _type_rows(block: str) -> list[tuple[str, str]]:
    """Inputs that have the same outputs share a row."""
    if not catalog.is_windowed(block):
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
    for block in catalog.blocks():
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


def _npp_row(variant: catalog.Variant) -> tuple[str, str]:
    name = str(variant.npp)
    arguments = [f'"{variant.dtype}"']
    if catalog.is_windowed(variant.block):
        arguments.insert(0, "n")
        if variant.dtype_b not in (None, variant.dtype):
            arguments.append(f'dtype_b="{variant.dtype_b}"')
        if variant.out != catalog.output_types(variant.block, variant.dtype, variant.dtype_b)[0]:
            arguments.append(f'out="{variant.out}"')
    if name.endswith("_Sfs"):
        arguments.append("scale=s")
    return f"`{name}`", f"`{variant.block}({', '.join(arguments)})`"


def npp_functions() -> str:
    return _table(["NPP", "cureduce"], [_npp_row(row) for row in catalog.variants() if row.npp])


TABLES: dict[str, Tables] = {
    "docs/blocks.md": {"type combinations": type_combinations, "port types": port_types},
    "docs/npp.md": {"NPP functions": npp_functions},
}


def fill(page: str, tables: Tables) -> str:
    for name, table in tables.items():
        found = re.search(rf"<!-- table: {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if not found:
            raise ValueError(f"the page has no place for the table {name!r}")
        page = f"{page[: found.start(1)]}\n{table()}\n{page[found.end(1) :]}"
    return page
