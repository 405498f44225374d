# SPDX-License-Identifier: GPL-3.0-or-later
"""One block's definition: its ports and code templates, as YAML."""

import yaml

from . import NOTICE
from .callbacks import cpp_callbacks, python_callbacks
from .catalog import Reduction
from .documentation import documentation
from .expressions import CELLS, Fields, as_names, check, in_template, live, template_if
from .hertz import with_hertz
from .parameters import Parameter, asserts, parameters
from .sample_types import SAMPLE_TYPES
from .type_menus import HAS_TAPS, TypeMenus, type_menus

HEADER = f"""\
# SPDX-License-Identifier: GPL-3.0-or-later
# {NOTICE}
"""


def _stream(label: str, sample: str, samples: str) -> Fields:
    return {
        "label": label,
        "domain": "stream",
        "dtype": live(f"{sample}.port"),
        "vlen": live(f"{samples} * {sample}.lanes"),
    }


def _message(name: str) -> Fields:
    return {"id": name, "domain": "message", "optional": True}


def _inputs(reduction: Reduction, menus: TypeMenus) -> list[Fields]:
    samples = reduction.items.input
    types = ["@dtype", menus.dtype_b]
    ports = [_stream(*port, samples) for port in zip(reduction.inputs, types, strict=False)]
    if reduction.items.ports:
        ports[0]["multiplicity"] = live(reduction.items.ports)
    if "taps" in reduction.options:
        ports[1]["hide"] = live(f"{HAS_TAPS} or #lag > 0")
    return ports + [_message("reset")] * reduction.is_windowed


def _outputs(reduction: Reduction, menus: TypeMenus) -> list[Fields]:
    samples = reduction.items.output
    ports = []
    for port in reduction.ports:
        # Its type stays an expression until the end.
        stream = _stream(port.name, menus.out, samples)
        stream |= {"dtype": f"{menus.out}.port", "optional": True}
        if port.kind == "position":
            index = SAMPLE_TYPES["s64"]
            stream |= {"dtype": repr(index.port), "vlen": live(f"{samples} * {index.lanes}")}
        elif port.kind == "level":
            lanes = f"len(@{port.option}) * (2 if '64' in @dtype else 1)"
            stream |= {"dtype": "'float'", "vlen": live(f"max({samples} // #bins * {lanes}, 1)")}
        elif port.kind == "map":
            stream["dtype"] = "'float' if @db else 'complex'"
            stream["vlen"] = live(f"max({with_hertz(CELLS)}, 1) * {menus.out}.lanes")
        elif port.kind != reduction.ports[0].kind:
            stream["dtype"] = f"{menus.out}.part_port"
            stream["vlen"] = live(f"{samples} * {menus.out}.part_lanes")
        absent = [f"not {reduction.options[port.option].is_set}"] if port.option else []
        if "outputs" in reduction.options:
            left_out = f"@outputs is not None and {port.name!r} not in {as_names('outputs')}"
            absent.append(left_out)
            # Companion numbers hidden stream ports too, but not message ports.
            stream["dtype"] = live(f"'message' if {left_out} else {stream['dtype']}")
        else:
            stream["dtype"] = live(stream["dtype"])
        if absent:
            stream["hide"] = live(" or ".join(absent))
        ports.append(stream)
    return [*ports, _message("result")] + [_message("detection")] * bool(reduction.detection)


def _ring_asserts(reduction: Reduction, menus: TypeMenus) -> list[str]:
    """GNU Radio's smallest ring is lcm(item size, page size) bytes."""
    if not reduction.items.sized_by:
        return []
    samples_in, samples_out = reduction.items.input, reduction.items.output
    sizes = [f"{samples_out} * {menus.out}.size"]
    sizes += [f"{samples_in} * {each}.size" for each in ("@dtype", menus.dtype_b)]
    length = reduction.options[reduction.items.sized_by].label
    fits = "lambda size: __import__('math').lcm(size, __import__('mmap').PAGESIZE) <= 2**30"
    rule = f"A large {length} is a multiple of a power of two, so that a buffer fits in 1 GiB"
    return [check(rule, f"all(map({fits}, [{', '.join(dict.fromkeys(sizes))}]))")]


def _output_asserts(reduction: Reduction) -> list[str]:
    if "outputs" not in reduction.options:
        return []
    present = " + ".join(
        f"[{port.name!r}]"
        + (f" * ({reduction.options[port.option].is_set})" if port.option else "")
        for port in reduction.ports
    )
    names = ", ".join(port.name for port in reduction.ports)
    in_order = "lambda chosen, ports: chosen and chosen == list(filter(chosen.__contains__, ports))"
    rule = f"Outputs are ports that the options give, in this order: {names}"
    chosen = f"list({as_names('outputs')})"
    return [check(rule, f"@outputs is None or bool(({in_order})({chosen}, {present}))")]


def _type_options(reduction: Reduction, menus: TypeMenus) -> list[Parameter]:
    """The types that the menus chose, as arguments."""
    of_taps = f"'fc64' if {menus.b_is_complex} else 'f64'"
    chosen = {
        "dtype": "dtype",
        "dtype_b": f"({of_taps}) if {HAS_TAPS} else {menus.dtype_b}",
        "out": menus.out,
    }
    quoted = {name: f'"{in_template(expression)}"' for name, expression in chosen.items()}
    return [
        Parameter({"id": name}, text, text)
        for name, text in quoted.items()
        if name in reduction.options
    ]


def _python(reduction: Reduction, options: list[Parameter]) -> Fields:
    arguments = ["${" + size + "}" for size in reduction.sizes]
    arguments += [f"{option.id}={option.python}" for option in options if option.python]
    return {
        "imports": "from gnuradio import cureduce",
        "make": f"cureduce.{reduction.name}(\n"
        + "".join(f"    {each},\n" for each in arguments)
        + ")",
        "callbacks": python_callbacks(reduction, options),
    }


def _cpp(reduction: Reduction, sizes: list[Parameter], options: list[Parameter]) -> Fields:
    lines = ["cureduce::options ${id}_options;"]
    for option in (each for each in options if each.cpp):
        assignment = f"${{id}}_options.{option.id} = {option.cpp};"
        lines += (
            [template_if(option.cpp_if), assignment, "% endif"] if option.cpp_if else [assignment]
        )
    arguments = ", ".join([*(size.cpp for size in sizes), "${id}_options"])
    lines.append(f"this->${{id}} = cureduce::{reduction.name}::make({arguments});")
    return {
        "includes": ["#include <gnuradio/cureduce/blocks.h>"],
        "declarations": f"cureduce::{reduction.name}::sptr ${{id}};",
        "make": "\n".join(lines),
        "callbacks": cpp_callbacks(reduction, sizes + options),
        "packages": ["gnuradio-cureduce"],
        "link": ["gnuradio::gnuradio-cureduce"],
        "translations": {"= True;": "= true;", "= False;": "= false;"},
    }


def definition(reduction: Reduction) -> Fields:
    menus = type_menus(reduction)
    others = parameters(reduction)
    sizes = [each for each in others if each.id in reduction.sizes]
    keywords = [each for each in others if each.id not in reduction.sizes]
    options = _type_options(reduction, menus) + keywords
    result_bytes = f"{reduction.items.output} * {menus.out}.size"
    return {
        "id": f"cureduce_{reduction.name}",
        "label": f"CUDA {reduction.label}",
        "category": f"[CUDA Reduce]/{reduction.group}",
        "flags": ["python", "cpp"],
        "parameters": menus.parameters + [parameter.fields for parameter in others],
        "inputs": _inputs(reduction, menus),
        "outputs": _outputs(reduction, menus),
        "asserts": [
            *menus.asserts,
            *asserts(reduction, result_bytes, menus.out),
            *_ring_asserts(reduction, menus),
            *_output_asserts(reduction),
        ],
        "templates": _python(reduction, options),
        "cpp_templates": _cpp(reduction, sizes, options),
        "documentation": documentation(reduction),
        "file_format": 1,
    }


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    style = "|" if "\n" in text else '"' if text.startswith("${") and ": " in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _represent_list(dumper: yaml.SafeDumper, items: list[object]) -> yaml.SequenceNode:
    on_one_line = not any(isinstance(item, dict) or "${" in str(item) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, on_one_line)


def render(reduction: Reduction) -> str:
    dumper = type("Dumper", (yaml.SafeDumper,), {"ignore_aliases": lambda *_: True})
    yaml.add_representer(str, _represent_text, dumper)
    yaml.add_representer(list, _represent_list, dumper)
    sections = [
        yaml.dump({key: value}, Dumper=dumper, sort_keys=False, allow_unicode=True, width=10**6)
        for key, value in definition(reduction).items()
    ]
    return HEADER + "".join(("\n" if text.count("\n") > 1 else "") + text for text in sections)
