# SPDX-License-Identifier: GPL-3.0-or-later
"""Type menus that offer only the combinations in the catalog.

Companion cannot change a menu's entries, but it can hide a menu. So a block has one menu for each
distinct list of choices, and shows the one that suits the input. The parameters `out` and `dtype_b`
hold every choice, for flowgraphs written by hand: they are hidden while "auto", and otherwise
replace those menus and are checked by an assert.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from . import catalog
from .expressions import Fields, check, has_values, visibility
from .sample_types import (
    SAMPLE_TYPES,
    SampleType,
    as_complex,
    edges,
    in_menu_order,
    is_float,
    rails,
)

HAS_TAPS = has_values("taps")

Choices = tuple[str, ...]  # the default first


@dataclass
class TypeMenus:
    """A block's type parameters, and expressions for what they choose."""

    parameters: list[Fields] = field(default_factory=list)
    asserts: list[str] = field(default_factory=list)
    dtype_b: str = "@dtype"
    b_is_complex: str = "False"
    out: str = "@dtype"


def type_menus(reduction: catalog.Reduction) -> TypeMenus:
    block, options = reduction.name, reduction.options
    label, default = options["dtype"].label, options["dtype"].default
    dtype = _menu("dtype", label, catalog.input_types(block), "none", default)
    menus = TypeMenus([dtype])
    if "dtype_b" in options:
        _add_second_operand(menus, block, dtype)
    if "out" in options:
        _add_output(menus, reduction, dtype)
    rules = "".join(rule for each in options.values() for rule in each.rules.values())
    for limits in (rails, edges):
        if f"@dtype.{limits.__name__}" in rules:
            dtype["option_attributes"][limits.__name__] = list(map(limits, dtype["options"]))
    if {"like_input", "real"} <= {port.kind for port in reduction.ports}:
        for menu in menus.parameters[1:]:
            _describe_real_port(menu)
    return menus


def _row(name: str) -> SampleType:
    # "auto" hands over to another menu, so its attributes are never read.
    return SAMPLE_TYPES["f32" if name == "auto" else name]


def _describe_real_port(menu: Fields) -> None:
    """A real port beside a complex one takes the real type of the same width."""
    parts = [_row(_row(each).part) for each in menu["options"]]
    menu["option_attributes"] |= {
        "part_port": [part.port for part in parts],
        "part_lanes": [part.lanes for part in parts],
    }


def _menu(name: str, label: str, types: Sequence[str], hide: str, default: str = "") -> Fields:
    """An enum whose value knows its port type and size."""
    rows = [_row(each) for each in types]
    return {
        "id": name,
        "label": label,
        "dtype": "enum",
        "default": default or types[0],
        "options": list(types),
        "option_labels": [
            "Choose from the valid types" if each == "auto" else f"{each} ({row.kind})"
            for each, row in zip(types, rows, strict=True)
        ],
        "option_attributes": {
            "port": [row.port for row in rows],
            "lanes": [row.lanes for row in rows],
            "size": [row.size for row in rows],
        },
        "hide": hide,
    }


def _add_second_operand(menus: TypeMenus, block: str, dtype: Fields) -> None:
    seconds = {first: catalog.second_types(block, first) for first in dtype["options"]}
    with_choice = [first for first, types in seconds.items() if len(types) > 1]
    dtype["option_attributes"] |= {
        "seconds": list(seconds.values()),
        "normalizes": [
            [b for b in types if catalog.accepts(block, first, dtype_b=b, normalize=True)]
            for first, types in seconds.items()
        ],
        "takes_taps": [catalog.accepts(block, first, taps=[1, 1]) for first in seconds],
    }

    label, by_menu = "Input B Type", "@dtype_b == 'auto'"
    every = in_menu_order(b for types in seconds.values() for b in types)
    menus.parameters.append(
        _menu("dtype_b", label, ["auto", *every], visibility(in_dialog="@dtype_b != 'auto'"))
    )
    for first in with_choice:
        name = f"dtype_b_{first}"
        shown = f"{by_menu} and @dtype == {first!r} and not {HAS_TAPS}"
        hide = visibility(f"@{name} != @dtype", shown)
        menus.parameters.append(_menu(name, label, seconds[first], hide))
    taps_type = _menu(
        "dtype_b_taps",
        "Taps Type",
        ["f64", "fc64"],
        visibility("False", f"{by_menu} and {HAS_TAPS}"),
    )
    taps_type["option_labels"] = ["As the taps are at the start", "Complex"]
    menus.parameters.append(taps_type)

    by_input = ", ".join(f"{first}=@dtype_b_{first}" for first in with_choice)
    menus.dtype_b = (
        f"(@dtype_b if @dtype_b != 'auto' else @dtype_b_taps if {HAS_TAPS}"
        f" else dict({by_input}).get(@dtype, @dtype))"
    )
    # As in Python, a tap of a complex type counts even while its imaginary part is 0.
    complex_taps = "'complex' in str(set(map(type, @taps)))"
    menus.b_is_complex = f"('c' in {menus.dtype_b} or {complex_taps})"
    menus.asserts += [
        check(
            "Input B Type goes with Input Type",
            f"{by_menu} or @dtype_b in (['f64', 'fc64'] if {HAS_TAPS} else @dtype.seconds)",
        ),
        check("With Lag, Input B Type is Input Type", f"#lag == 0 or {menus.dtype_b} == @dtype"),
        check("Input Type takes Taps", f"@dtype.takes_taps or not {HAS_TAPS}"),
        check(
            "Normalize goes with the input types",
            f"not @normalize or {HAS_TAPS} or {menus.dtype_b} in @dtype.normalizes",
        ),
    ]


def _output_cases(
    menus: TypeMenus, reduction: catalog.Reduction
) -> tuple[list[list[Choices]], str]:
    """For each input type the choices in each case, and an expression for the case in force."""
    block = reduction.name

    def with_and_without_integers(dtype: str) -> list[Choices]:
        types = catalog.output_types(block, dtype)
        return [tuple(types), tuple(filter(is_float, types))]

    inputs = catalog.input_types(block)
    floats_only = " or ".join(
        option.is_set for option in reduction.options.values() if option.floats_only
    )
    if "dtype_b" in reduction.options:
        # A complex operand b gives the outputs of a complex operand a.
        cases = [
            with_and_without_integers(a) + with_and_without_integers(as_complex(a)) for a in inputs
        ]
        return cases, f"2 * {menus.b_is_complex} + ({floats_only or 0})"
    if floats_only:
        return [with_and_without_integers(dtype) for dtype in inputs], floats_only
    return [[tuple(catalog.output_types(block, dtype))] for dtype in inputs], "0"


def _menu_name(choices: Choices) -> str:
    """Saved flowgraphs hold this name, so it must not depend on the catalog's order."""
    return f"out_{choices[0]}" + ("" if all(map(is_float, choices)) else "_or_integer")


def _add_output(menus: TypeMenus, reduction: catalog.Reduction, dtype: Fields) -> None:
    cases, case = _output_cases(menus, reduction)
    lists = sorted({choices for row in cases for choices in row}, key=_menu_name)
    if len(lists) == 1:
        hide = visibility(f"@out != {lists[0][0]!r}")
        menus.parameters.append(_menu("out", "Output Type", lists[0], hide))
        menus.out = "@out"
        return

    names = [_menu_name(choices) for choices in lists]
    if len(set(names)) != len(names):
        raise ValueError(f"two output menus of {reduction.name} would share a name: {lists}")
    dtype["option_attributes"]["out_menus"] = [list(map(lists.index, row)) for row in cases]
    in_force = f"@dtype.out_menus[{case}]"

    every = ["auto", *in_menu_order(each for choices in lists for each in choices)]
    by_hand = _menu("out", "Output Type", every, visibility(in_dialog="@out != 'auto'"))
    by_hand["option_attributes"]["in_menus"] = [
        [index for index, choices in enumerate(lists) if each in choices] for each in every
    ]
    menus.parameters.append(by_hand)
    for index, (name, choices) in enumerate(zip(names, lists, strict=True)):
        hide = visibility(f"@{name} != {choices[0]!r}", f"@out == 'auto' and {in_force} == {index}")
        menus.parameters.append(_menu(name, "Output Type", choices, hide))

    menus.out = f"(@out if @out != 'auto' else [{', '.join('@' + n for n in names)}][{in_force}])"
    menus.asserts.append(
        check(
            "Output Type goes with the input type and options",
            f"@out == 'auto' or {in_force} in @out.in_menus",
        )
    )
