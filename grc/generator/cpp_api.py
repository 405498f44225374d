# SPDX-License-Identifier: GPL-3.0-or-later
"""The C++ headers that name each option and each block."""

import re
import textwrap

from . import NOTICE, catalog
from .catalog import Option, Reduction

_TYPES = {
    "flag": "bool",
    "count": "std::int64_t",
    "integer": "std::int64_t",
    "real": "double",
    "real_list": "std::vector<double>",
    "complex_list": "tap_list",
    "complex_rows": "template_list",
    "real_or_auto": "real_or_auto",
    "names": "name_list",
    "range": "lag_range",
}


def _header(include: str, body: str) -> str:
    return f"""\
// SPDX-License-Identifier: GPL-3.0-or-later
// {NOTICE}
#pragma once

#include <gnuradio/cureduce/{include}>

namespace gr::cureduce {{

{body}

}} // namespace gr::cureduce
"""


def _comment(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 100, initial_indent=f"{indent}/// ", subsequent_indent=f"{indent}/// "
    )


def _member(option: Option) -> str:
    kind, value = _TYPES.get(option.kind, "std::string"), ""
    takers = {
        each.name: each.options[option.name]
        for each in catalog.reductions().values()
        if option.name in each.options
    }
    meanings: dict[str, list[str]] = {}
    has_defaults = any(each.own_default for each in takers.values())
    for name, each in takers.items():
        default = f", {str(each.default).lower()} unless set" * has_defaults
        meanings.setdefault(f"{default}: {each.help}", []).append(name)
    words = option.help
    if option.scope == "own" and option.name != "dtype":
        words = " ".join(", ".join(names) + meaning for meaning, names in meanings.items())
    if option.kind == "type":
        words += " Empty is the block's default."
    elif has_defaults:
        kind = "defaulted_flag"
    elif option.kind == "real_or_auto":
        pass  # it can be unset by itself
    elif option.default is None:
        kind = f"std::optional<{kind}>"
    elif isinstance(option.default, str):
        value = f' = "{option.default}"' * bool(option.default)
    else:
        value = f" = {option.default}".lower().removesuffix(".0")
    return f"{_comment(words, '    ')}\n    {kind} {option.name}{value};\n"


def options(earlier: str) -> str:
    """Members keep their struct and order in the `earlier` file, on which users' initialisers
    depend."""
    order = re.findall(r'visit\("(\w+)"', earlier)
    derived = re.findall(r'visit\("(\w+)"', earlier.partition("struct options")[2])
    members = sorted(
        (each for each in catalog.options().values() if each.kind != "count" or not each.example),
        key=lambda each: order.index(each.name) if each.name in order else len(order),
    )

    def struct(name: str, block_only: bool, base: str = "") -> str:
        own = [each for each in members if (each.block_only or each.name in derived) == block_only]
        visits = "".join(f'    visit("{each.name}", opts.{each.name});\n' for each in own)
        first = f"    for_each_option(static_cast<const {base}&>(opts), visit);\n" * bool(base)
        return f"""\
struct {name}{f" : {base}" * bool(base)} {{
{"".join(map(_member, own))}}};

/// Calls `visit(name, member)` for each.
template <class Visit>
void for_each_option(const {name}& opts, Visit visit)
{{
{first}{visits}}}"""

    return _header(
        "keywords.h",
        f"""\
/// What to compute. Changing an option that the reduction does not have is an error.
{struct("reduction_options", block_only=False)}

/// What to compute, and how a block treats the stream.
{struct("options", block_only=True, base="reduction_options")}""",
    )


_SHAPES = """\
/// Gives a block its `make` and `sptr`. A windowed block has one output item for each `window`
/// input items, or for each `hop`.
template <class Block>
struct windowed {
    using sptr = block::sptr;
    static sptr make(std::uint64_t window, const options& opts = {})
    {
        return block::make(Block::name, window, opts);
    }
};

/// Likewise for a block that works element by element across its inputs.
template <class Block>
struct elementwise {
    using sptr = block::sptr;
    static sptr make(const options& opts = {}) { return block::make(Block::name, 1, opts); }
};

/// Likewise for a block that cuts a plain sample stream into frames, which `window` counts.
template <class Block>
struct framed {
    using sptr = block::sptr;
    static sptr make(std::uint64_t fft_size, std::uint64_t window, const options& opts = {})
    {
        return block::make(Block::name, window, opts, fft_size);
    }
};

/// Likewise for a block that looks for templates, at as many positions as `window` counts.
template <class Block>
struct searching {
    using sptr = block::sptr;
    static sptr make(template_list templates, std::uint64_t window, options opts = {})
    {
        opts.templates = std::move(templates);
        return block::make(Block::name, window, opts);
    }
};

/// Likewise for a block that compares two streams at some lags: `{low, high}`, or n each way.
template <class Block>
struct lagging {
    using sptr = block::sptr;
    static sptr make(std::uint64_t window, lag_range lags, options opts = {})
    {
        opts.lags = lags;
        return block::make(Block::name, window, opts);
    }
};"""
_SHAPE_OF = {
    (): "elementwise",
    ("window",): "windowed",
    ("fft_size", "window"): "framed",
    ("templates", "window"): "searching",
    ("window", "lags"): "lagging",
}


def _block(reduction: Reduction) -> str:
    name, shape = reduction.name, _SHAPE_OF[tuple(reduction.sizes)]
    return f"""\
{_comment(reduction.summary)}
struct {name} : {shape}<{name}> {{
    static constexpr const char* name = "{name}";
}};"""


def blocks() -> str:
    return _header("block.h", "\n\n".join([_SHAPES, *map(_block, catalog.reductions().values())]))
