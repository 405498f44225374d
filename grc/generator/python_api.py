# SPDX-License-Identifier: GPL-3.0-or-later
"""The Python package's classes, with their signatures and help."""

import textwrap

from . import NOTICE, catalog
from .catalog import Option, Reduction

_HEADER = f"# SPDX-License-Identifier: GPL-3.0-or-later\n# {NOTICE}\n"
_TYPES = {
    "flag": "bool",
    "count": "float",
    "integer": "int",
    "real": "float",
    "real_list": "ArrayLike",
    "complex_list": "ArrayLike",
    "complex_rows": "ArrayLike",
    "real_or_auto": "float | str",
    "names": "Sequence[str]",
    "range": "float | Sequence[float]",
    "type": "DTypeLike",
}


def _annotated(option: Option) -> str:
    numbers = " | ArrayLike" * bool(option.list_form)
    return f"{option.name}: {_TYPES.get(option.kind, 'str')}{numbers}" + " | None" * (
        option.default is None and not option.example
    )


def _with_default(option: Option) -> str:
    return f"{_annotated(option)} = {option.default!r}".replace("'", '"')


def _wrapped(text: str, hanging: int = 0) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * (4 + hanging))


def _docstring(reduction: Reduction) -> str:
    options = [_wrapped(f"{each.name}: {each.help}", 4) for each in reduction.keywords]
    formula = [_wrapped(line) for line in reduction.formula.splitlines()]
    return "\n".join([_wrapped(f'"""{reduction.summary}'), "", *formula, "", *options, '    """'])


def _block(reduction: Reduction) -> str:
    positional = [*reduction.sizes, "dtype"]
    own = [
        each for each in reduction.keywords if each.scope == "own" and each.name not in positional
    ]
    window = "window" if reduction.is_windowed else "1"
    shared = "WindowOptions" if reduction.is_windowed else "StreamOptions"
    signature = [
        "self",
        *(_annotated(reduction.options[size]) for size in reduction.sizes),
        _with_default(reduction.options["dtype"]),
        *(_with_default(each) for each in own if each.positional),
        *["*"] * any(not each.positional for each in own),
        *(_with_default(each) for each in own if not each.positional),
        f"**options: Unpack[{shared}]",
    ]
    given = [name for name in [*positional, *(each.name for each in own)] if name != "window"]
    return "\n".join(
        [
            f"class {reduction.name}(block):",
            _docstring(reduction),
            "",
            "    def __init__(",
            *(f"        {each}," for each in signature),
            "    ) -> None:",
            "        given = dict(",
            "            options,",
            *(f"            {name}={name}," for name in given),
            "        )",
            f'        super().__init__("{reduction.name}", {window}, given)',
        ]
    )


def _shared(name: str, base: str, scope: str, who: str) -> str:
    fields = [
        f"    {_annotated(each)}" for each in catalog.options().values() if each.scope == scope
    ]
    return "\n".join(
        [f"class {name}({base}, total=False):", f'    """Keywords that {who} take."""', "", *fields]
    )


def blocks() -> str:
    imports = """\"\"\"The blocks. The C++ library checks every argument.\"\"\"

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from ._native import block

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import ArrayLike, DTypeLike
    from typing_extensions import Unpack"""
    parts = [
        _HEADER + imports,
        _shared("StreamOptions", "TypedDict", "all", "all blocks"),
        _shared("WindowOptions", "StreamOptions", "windowed", "windowed blocks"),
        *map(_block, catalog.reductions().values()),
    ]
    return "\n\n\n".join(parts) + "\n"


def package() -> str:
    native = ["auto_backend", "block", "devices", "npp_functions", "variants"]
    imported = "".join(f"    {name},\n" for name in catalog.reductions())
    exported = sorted(
        ["__version__", "picture_sink", "reduce", "stream", *native, *catalog.reductions()]
    )
    listed = "".join(f'    "{name}",\n' for name in exported)
    return f'''{_HEADER}\
"""GNU Radio blocks that reduce sample streams on a GPU, or on the CPU where there is none.

Each block's help lists its keywords. A bad argument raises ValueError. `variants()` lists the type
combinations. `reduce()` runs any block on whole arrays, and `stream()` on arrays in pieces.
"""

from ._native import {", ".join(native)}
from ._native import version as __version__
from .arrays import reduce, stream
from .blocks import (
{imported})
from .picture import picture_sink

__all__ = [
{listed}]
'''
