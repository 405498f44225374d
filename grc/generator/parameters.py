# SPDX-License-Identifier: GPL-3.0-or-later
"""Every option that is not a type: its field in the dialog, its asserts and its code."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from string import Template

from .catalog import Option, Reduction
from .documentation import range_text
from .expressions import (
    CELLS,
    LAGS,
    OVERLAPS,
    TEMPLATE_ROWS,
    Fields,
    as_names,
    check,
    has_values,
    in_template,
    is_whole,
    unmentioned,
    visibility,
)
from .hertz import HERTZ_FIELDS, with_hertz
from .type_menus import HAS_TAPS

# The default follows `samp_rate`, yet still loads in a flowgraph without that variable.
FLOWGRAPH_RATE = "vars().get('samp_rate', 0)"
_FOLLOWED_RATE = f"('samp_rate' if @sample_rate else 0) if sample_rate == {FLOWGRAPH_RATE!r} else "
_TYPED_RATE = _FOLLOWED_RATE + "sample_rate"


@dataclass
class Parameter:
    fields: Fields
    python: str = ""  # the keyword's value as a template; empty if it is not a keyword
    cpp: str = ""  # likewise the member of `options`
    cpp_if: str = ""  # the condition under which the member is set

    @property
    def id(self) -> str:
        return str(self.fields["id"])


def cpp_text(name: str) -> str:
    """A constant is written as its value, since C++ cannot read 2**20."""
    return f"{name} if any(map(str.isalpha, {name})) else @{name}"


def cpp_number(name: str) -> str:
    return in_template(cpp_text(name))


def cpp_count(name: str) -> str:
    """C++ by itself would cut 167999.99999999997 down."""
    rounded = f"""'cureduce::whole_number("{name}", %s)' % ({cpp_text(name)})"""
    return in_template(f"{name} if {name}.isdigit() else {rounded}")


_CPP_COMPLEX = "'std::complex<double>(%r, %r)' % (float(x.real), float(x.imag))"


def cpp_rows() -> str:
    """Written as their values, since Companion has no C++ variable that holds a list of lists."""
    row = f"'cureduce::tap_list{{%s}}' % ', '.join(map(lambda x: {_CPP_COMPLEX}, row))"
    return "cureduce::template_list" + in_template(
        f"'{{%s}}' % ', '.join(map(lambda row: {row}, {TEMPLATE_ROWS}))"
    )


def cpp_list(option: Option) -> str:
    """A variable is copied, and any other expression is written as its values."""
    vector, element = {
        "real_list": ("std::vector<double>", "repr(float(x))"),
        "complex_list": ("cureduce::tap_list", _CPP_COMPLEX),
    }[option.kind]
    name = option.name
    values = f"', '.join(map(lambda x: {element}, @{name}))"
    return vector + in_template(
        f"'(std::begin(%s), std::end(%s))' % ({name}, {name}) if {name}.isidentifier()"
        f" else '{{%s}}' % {values}"
    )


def _fields(option: Option, dtype: str) -> Fields:
    """Unless it is always there, the canvas shows a parameter only once it is changed."""
    default = option.example_text if option.is_list else str(option.example or option.default)
    if dtype == "real":
        default = default.removesuffix(".0")
    value = repr(default) if dtype in ("enum", "string") else default
    changed = has_values(option.name) if option.is_list else f"@{option.name} != {value}"
    hide = visibility("True" if option.on_canvas else changed)
    return {
        "id": option.name,
        "label": option.label,
        "dtype": dtype,
        "default": default,
        "hide": hide,
    }


def _as_typed(option: Option) -> str:
    return "${" + option.name + "}"


def _flag(option: Option) -> Parameter:
    menu = {"options": ["False", "True"], "option_labels": ["No", "Yes"]}
    return Parameter(_fields(option, "bool") | menu, _as_typed(option), _as_typed(option))


def _menu(option: Option) -> Fields:
    """What a field that takes any value offers."""
    unset = {"None": option.unset_words or "Not set"} if option.default is None else {}
    offered = unset | option.suggestions
    return {"options": list(offered), "option_labels": list(offered.values())} if offered else {}


def _number(option: Option, dtype: str, cpp: str) -> Parameter:
    name = option.name
    if option.default is not None:
        return Parameter(_fields(option, dtype) | _menu(option), _as_typed(option), cpp)
    is_set = f"@{name} is not None"
    python = in_template(f"{name} if {is_set} else None")
    return Parameter(_fields(option, "raw") | _menu(option), python, cpp, is_set)


def _count(option: Option) -> Parameter:
    """Its field is "real", so that it takes 1e6 and samp_rate / 10."""
    return _number(option, "real", cpp_count(option.name))


def _integer(option: Option) -> Parameter:
    return _number(option, "int", cpp_number(option.name))


def _real(option: Option) -> Parameter:
    name = option.name
    infinity = f"'HUGE_VAL' if @{name} == 1e999 else " * ("1e999" in option.suggestions)
    return _number(option, "real", in_template(infinity + cpp_text(name)))


def _real_or_auto(option: Option) -> Parameter:
    name = option.name
    number = f"'double(%s)' % ({cpp_text(name)})"
    return _number(option, "raw", in_template(f"""'"auto"' if @{name} == 'auto' else {number}"""))


def _names(option: Option) -> Parameter:
    quoted = f"""', '.join(map(lambda name: '"%s"' % name, {as_names(option.name)}))"""
    return _number(option, "raw", "cureduce::name_list" + in_template(f"'{{%s}}' % {quoted}"))


def _range(option: Option) -> Parameter:
    """In C++ it is written as its values, since Companion has no variable that holds a pair."""
    name = option.name
    ends = f"', '.join(map(lambda end: str(round(end)), @{name} if hasattr(@{name}, '__len__')"
    cpp = "cureduce::lag_range(" + in_template(f"{ends} else [@{name}]))") + ")"
    if option.example:
        return Parameter(_fields(option, "raw"), _as_typed(option), cpp)
    return _number(option, "raw", cpp)


def _text(option: Option) -> Parameter:
    name = option.name
    raw_string = f"""'R"(%s)"' % @{name}"""
    # Companion gives a string's code as a variable's name, or else as a quoted literal.
    cpp = in_template(f"{name} if {name}.isidentifier() else {raw_string}")
    return Parameter(_fields(option, "string"), _as_typed(option), cpp)


def _choice(option: Option) -> Parameter:
    """If it may be numbers instead, the choice "custom" hands over to their field."""
    name, quoted = option.name, f'"{_as_typed(option)}"'
    labels = option.choices | ({"custom": "Custom"} if option.list_form else {})
    menu = {"options": list(labels), "option_labels": list(labels.values())}
    if not option.list_form:
        return Parameter(_fields(option, "enum") | menu, quoted, quoted)
    python = in_template(f"{option.list_form} if @{name} == 'custom' else repr(str({name}))")
    return Parameter(_fields(option, "enum") | menu, python, quoted, f"@{name} != 'custom'")


def _list(option: Option) -> Parameter:
    name, is_set = option.name, has_values(option.name)
    fields = _fields(option, option.kind.replace("_list", "_vector"))
    python = in_template(f"{name} if {is_set} else None")
    return Parameter(fields, python, cpp_list(option), is_set)


def _rows(option: Option) -> Parameter:
    return Parameter(_fields(option, "raw"), _as_typed(option), cpp_rows())


_BY_KIND: dict[str, Callable[[Option], Parameter]] = {
    "flag": _flag,
    "count": _count,
    "integer": _integer,
    "real": _real,
    "text": _text,
    "choice": _choice,
    "real_list": _list,
    "complex_list": _list,
    "complex_rows": _rows,
    "real_or_auto": _real_or_auto,
    "names": _names,
    "range": _range,
}

# The conditions under which a parameter means anything.
_IN_DIALOG = {"per_bin": "#vlen > 1", "taps": f"@dtype.takes_taps or {HAS_TAPS}"}
_TABS = {"windows": "Control", "speed": "Advanced"}


def _follow_samp_rate(parameter: Parameter, has_vlen: bool) -> None:
    """Companion takes samples a second, like `samp_rate`; the block takes items a second."""
    parameter.fields |= {
        "default": FLOWGRAPH_RATE,
        "options": [FLOWGRAPH_RATE, "0"],
        "option_labels": ["samp_rate", "0 (full speed)"],
    }
    parameter.python = in_template(_TYPED_RATE)
    parameter.cpp = in_template(_FOLLOWED_RATE + cpp_text("sample_rate"))
    if has_vlen:
        vlen = f"context[{unmentioned('vlen')}]"
        over_vlen = in_template(f"'' if {vlen} == '1' else ' / ' + {vlen}")
        parameter.python = f"({parameter.python}){over_vlen}"
        parameter.cpp = f"double({parameter.cpp}) / {cpp_count('vlen')}"


def _parameter(option: Option, reduction: Reduction) -> Parameter:
    parameter = _BY_KIND[option.kind](option)
    if option.topic in _TABS and not option.on_canvas:
        parameter.fields["category"] = _TABS[option.topic]
    if option.name == "scale":  # only those who port from NPP need it
        parameter.fields["category"] = "Advanced"
    if option.name in _IN_DIALOG:
        on_canvas = parameter.cpp_if or "True"
        parameter.fields["hide"] = visibility(on_canvas, _IN_DIALOG[option.name])
    if option.name == "sample_rate":
        _follow_samp_rate(parameter, "vlen" in reduction.options)
    for owner in reduction.options.values():
        if owner.list_form == option.name:
            parameter.python, parameter.cpp_if = "", f"@{owner.name} == 'custom'"
            parameter.fields["hide"] = visibility(in_dialog=parameter.cpp_if)
    return parameter


def _offer_hertz(own: Parameter, option: Option) -> Parameter:
    """Gives the field in hertz, and makes the option's code use it if it is filled in."""
    field, name = HERTZ_FIELDS[own.id], f"{own.id}_hz"
    typed = {"hertz": name, "rate": _TYPED_RATE, "window": "window"}
    code = f"{field.code!r}.format({', '.join(f'{key}={text}' for key, text in typed.items())})"
    own.python = in_template(f"{code} if {field.is_set} else ({own.python[2:-1].strip()})")
    # C++ gets the values, since it cannot read Python's list.
    values = f"'{{%s}}' % ', '.join(map(repr, {field.value}))" if option.is_list else field.value
    start, cpp = own.cpp[:-1].split("${", 1)
    own.cpp = start + in_template(f"{values} if {field.is_set} else ({cpp.strip()})")
    own.cpp_if = own.cpp_if and f"{own.cpp_if} or {field.is_set}"
    fields = {"id": name, "label": field.label, "dtype": field.dtype, "default": field.default}
    return Parameter(fields | {"hide": visibility(field.is_set)})


def parameters(reduction: Reduction) -> list[Parameter]:
    """The block's parameters after its type menus, in the dialog's order."""
    found = []
    for option in reduction.options.values():
        if option.kind != "type":
            own = _parameter(option, reduction)
            found += [_offer_hertz(own, option), own] if option.name in HERTZ_FIELDS else [own]
    return found


def _if_set(option: Option, condition: str) -> str:
    if option.kind == "real_or_auto":
        return f"@{option.name} in (None, 'auto') or {condition}"
    return f"@{option.name} is None or " * (option.default is None) + condition


def _range_check(option: Option) -> str:
    value = ("#" if option.kind == "count" else "@") + option.name
    words = option.range_words or f"{option.short_label} is {range_text(option)}"
    below = "< 1e999" if math.isinf(option.most) else f"<= {option.most:.15g}"
    return check(words, with_hertz(_if_set(option, f"{option.least:.15g} <= {value} {below}")))


def asserts(reduction: Reduction, result_bytes: str, out: str) -> list[str]:
    samples = "#window" + " * (1 if @per_bin else #vlen)" * ("per_bin" in reduction.options)
    terms = {
        "samples": samples,
        "overlaps": OVERLAPS,
        "panes": "#window // __import__('math').gcd(#window, #hop) * (#vlen if @per_bin else 1)",
        "out": out,
        "rows": TEMPLATE_ROWS,
        "result_bytes": result_bytes,
        "lags": LAGS,
        "cells": CELLS,
    }
    found = []
    for option in reduction.options.values():
        if option.kind == "count":
            whole = _if_set(option, is_whole(option.name))
            found.append(check(f"{option.short_label} is a whole number", whole))
        if math.isfinite(option.least):
            found.append(_range_check(option))
        found += [
            check(words, with_hertz(Template(rule).substitute(terms)))
            for words, rule in option.rules.items()
        ]
        if hertz := HERTZ_FIELDS.get(option.name):
            is_alone = f"not {option.is_set}" if option.is_list else f"@{option.name} == 0"
            found += [
                check(
                    f"{hertz.label} needs a Sample Rate", f"not {hertz.is_set} or @sample_rate > 0"
                ),
                check(
                    f"Only one of {hertz.label} and {option.label} is set",
                    f"not {hertz.is_set} or {is_alone}",
                ),
            ]
    return found
