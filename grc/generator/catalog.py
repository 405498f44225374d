# SPDX-License-Identifier: GPL-3.0-or-later
"""What the built module says that it can do."""

from functools import cache
from typing import Any, NamedTuple

from gnuradio import cureduce

from .sample_types import in_menu_order


class Variant(NamedTuple):
    block: str
    dtype: str
    dtype_b: str | None
    out: str
    npp: str | None


@cache
def variants() -> list[Variant]:
    return [Variant(**row) for row in cureduce.variants()]


def blocks() -> list[str]:
    return list(dict.fromkeys(variant.block for variant in variants()))


def is_windowed(block: str) -> bool:
    return not block.endswith("_every")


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
    sizes = [16, 2] if block == "spectrum" else [2] if is_windowed(block) else []
    return list(getattr(cureduce, block)(*sizes, dtype, backend="cpu", **keywords).ports())


def accepts(block: str, dtype: str, **keywords: object) -> bool:
    try:
        ports(block, dtype, **keywords)
    except ValueError:
        return False
    return True
