# SPDX-License-Identifier: GPL-3.0-or-later
"""What the built module says that it can do."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from gnuradio.cureduce import _native

from .expressions import TEMPLATE_ROWS, has_values
from .sample_types import in_menu_order


class Variant(NamedTuple):
    block: str
    dtype: str
    dtype_b: str | None
    out: str
    npp: str | None


@dataclass(frozen=True)
class Option:
    """include/gnuradio/cureduce/catalog.h explains the fields."""

    name: str
    kind: str
    default: Any
    label: str
    help: str
    least: float
    most: float
    range_words: str
    unset_words: str
    choices: dict[str, str]
    suggestions: dict[str, str]
    rules: dict[str, str]
    list_form: str
    scope: str
    topic: str
    example: int
    on_canvas: bool
    block_only: bool
    floats_only: bool
    positional: bool
    own_default: bool
    is_live: bool
    example_text: str

    @property
    def short_label(self) -> str:
        return self.label.split(" (")[0]

    @property
    def is_list(self) -> bool:
        return self.kind.endswith(("_list", "_rows"))

    @property
    def is_set(self) -> str:
        """An expression for whether a flag, a list or an option with no default is in force."""
        if self.is_list:
            return has_values(self.name)
        return f"@{self.name}" + " is not None" * (self.default is None)


class Port(NamedTuple):
    name: str
    kind: str
    option: str
    help: str


class ItemShape(NamedTuple):
    input: str
    output: str
    sized_by: str
    ports: str


@dataclass(frozen=True)
class Reduction:
    name: str
    label: str
    group: str
    summary: str
    formula: str
    inputs: list[str]
    ports: list[Port]
    options: dict[str, Option]
    items: ItemShape
    detection: str
    finds_boxes: bool

    @property
    def sizes(self) -> list[str]:
        """The arguments that come before `dtype`."""
        return [option.name for option in self.options.values() if option.example]

    @property
    def keywords(self) -> list[Option]:
        """The options as Python has them, where a list takes its owner's name."""
        lists = {option.list_form for option in self.options.values()}
        return [option for option in self.options.values() if option.name not in lists]

    @property
    def is_windowed(self) -> bool:
        return "window" in self.options


@cache
def reductions() -> dict[str, Reduction]:
    def reduction(row: dict[str, Any]) -> Reduction:
        ports = [Port(**port) for port in row["ports"]]
        options = {option["name"]: Option(**option) for option in row["options"]}
        items = {key: text.replace("$rows", TEMPLATE_ROWS) for key, text in row["items"].items()}
        row.update(ports=ports, options=options, items=ItemShape(**items))
        return Reduction(**row)

    return {row["name"]: reduction(row) for row in _native.reductions()}


@cache
def options() -> dict[str, Option]:
    """Every option, as the first reduction that takes it at its usual default has it."""
    found: dict[str, Option] = {}
    for reduction in reductions().values():
        for name, option in reduction.options.items():
            if option.own_default:
                continue
            first = found.setdefault(name, option)
            if first.kind != option.kind or (first.default != option.default and name != "dtype"):
                raise ValueError(f"{reduction.name}'s {name} differs from another reduction's")
    return found


@cache
def variants() -> list[Variant]:
    return [Variant(**row) for row in _native.variants()]


def npp_functions() -> list[dict[str, Any]]:
    return list(_native.npp_functions())


def input_types(block: str) -> list[str]:
    return in_menu_order(variant.dtype for variant in variants() if variant.block == block)


def second_types(block: str, dtype: str) -> list[str]:
    """The types that the second input may have, `dtype` first."""
    found = {row.dtype_b or dtype for row in variants() if row[:2] == (block, dtype)}
    return [dtype, *in_menu_order(found - {dtype})]


def output_types(block: str, dtype: str, dtype_b: str | None = None) -> list[str]:
    """The types that `out` may have, the default first."""
    found = {
        row.out
        for row in variants()
        if row[:2] == (block, dtype) and (row.dtype_b or dtype) == (dtype_b or dtype)
    }
    keywords = {"dtype_b": dtype_b} if dtype_b not in (None, dtype) else {}
    default = ports(block, dtype, **keywords)[0]["type"]
    return [default, *in_menu_order(found - {default})]


def ports(block: str, dtype: str, **keywords: object) -> list[dict[str, Any]]:
    """The output ports of a small block. Raises ValueError as the block does."""
    reduction = reductions()[block]
    sizes = {
        option.name: [1, 1] if option.is_list else max(option.least, 2)
        for option in reduction.options.values()
        if option.example
    }
    given = sizes | {"dtype": dtype, "backend": "cpu"} | keywords
    return list(_native.block(block, 1, given).ports())


def accepts(block: str, dtype: str, **keywords: object) -> bool:
    try:
        ports(block, dtype, **keywords)
    except ValueError:
        return False
    return True
