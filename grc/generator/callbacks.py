# SPDX-License-Identifier: GPL-3.0-or-later
"""What a flowgraph calls when a parameter's variable changes: a setter, or else a warning."""

from .catalog import Reduction
from .expressions import in_template, template_if, unmentioned
from .hertz import HERTZ_FIELDS
from .parameters import Parameter, cpp_number, cpp_text
from .type_menus import HAS_TAPS


def _setters(reduction: Reduction, values: dict[str, str]) -> list[str]:
    calls = {
        name: f"try_set_{name}({values[name]})"
        for name, option in reduction.options.items()
        if option.is_live
    }
    if "taps" in calls:
        # Taps fix the window. A backslash keeps the line's end out of the generated code.
        branches = [calls.pop("taps") + "\\", "% else:", calls["window"] + "\\", "% endif"]
        calls["window"] = "\n".join([template_if(HAS_TAPS), *branches])
    if "low" in calls:
        del calls["high"]
        calls["low"] = f"try_set_limits({values['low']}, {values['high']})"
    return list(calls.values())


def _fixed(reduction: Reduction) -> list[tuple[str, str]]:
    """The id and the text of each field that can hold a variable, but cannot follow it."""
    return [
        (in_template(unmentioned(name)), in_template(f"context[{unmentioned(field)}]"))
        for name, option in reduction.options.items()
        if not option.is_live and option.kind not in ("type", "choice")
        for field in [name, *[f"{name}_hz"] * (name in HERTZ_FIELDS)]
    ]


def python_callbacks(reduction: Reduction, options: list[Parameter]) -> list[str]:
    values = {name: "${" + name + "}" for name in reduction.options}
    values |= {each.id: each.python for each in options if each.id == "sample_rate"}
    warnings = [f'warn_of_fixed("{name}", ({text}))' for name, text in _fixed(reduction)]
    return _setters(reduction, values) + warnings


def cpp_callbacks(reduction: Reduction, parameters: list[Parameter]) -> list[str]:
    def value(parameter: Parameter) -> str:
        name, option = parameter.id, reduction.options[parameter.id]
        if option.is_list or name == "sample_rate":
            return parameter.cpp
        if option.default is None:
            return in_template(f"'std::nullopt' if @{name} is None else {cpp_text(name)}")
        return cpp_number(name)  # a setter checks it, so that a bad one is logged and not thrown

    # The field may hold what only Python can read, so its variables are named in a comment.
    warnings = [f'warn_of_fixed("{name}" /* {text} */)' for name, text in _fixed(reduction)]
    return _setters(reduction, {each.id: value(each) for each in parameters if each.cpp}) + warnings
