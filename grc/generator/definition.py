# SPDX-License-Identifier: GPL-3.0-or-later
"""One block's definition: its ports and code templates, as YAML."""

import yaml

from . import catalog
from .descriptions import BLOCKS, documentation
from .expressions import Fields, check, in_template, live, template_if
from .parameters import CPP_TAPS, Parameter, cpp_count, cpp_number, parameters
from .sample_types import SAMPLE_TYPES
from .type_menus import HAS_TAPS, TypeMenus, type_menus

HEADER = """\
# SPDX-License-Identifier: GPL-3.0-or-later
# Written by `python3 -m grc.generator`. Edit the generator, not this file.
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


def _item_lengths(block: str) -> tuple[str, str]:
    """Expressions for the samples in an input item and in an output item."""
    if block == "spectrum":
        return "1", "#fft_size"
    return "#vlen", "(#vlen if @per_bin else 1)" if catalog.is_windowed(block) else "#vlen"


def _inputs(block: str, menus: TypeMenus) -> list[Fields]:
    samples, _ = _item_lengths(block)
    types = ["@dtype", menus.dtype_b]
    ports = [_stream(*port, samples) for port in zip(BLOCKS[block].inputs, types, strict=False)]
    if not catalog.is_windowed(block):
        return [ports[0] | {"multiplicity": live("#inputs")}]
    if block == "dot_product":
        ports[1]["hide"] = live(HAS_TAPS)
    return [*ports, _message("reset")]


def _outputs(block: str, menus: TypeMenus) -> list[Fields]:
    _, samples = _item_lengths(block)
    every_port = {"indices": True} if block == "min_max" else {}
    ports = []
    for port in catalog.ports(block, catalog.input_types(block)[0], **every_port):
        stream = _stream(port["name"], menus.out, samples) | {"optional": True}
        if port["name"].endswith("_index"):
            index = SAMPLE_TYPES[port["type"]]
            stream |= {
                "dtype": index.port,
                "vlen": live(f"{samples} * {index.lanes}"),
                "hide": live("not @indices"),
            }
        elif (block, port["name"]) == ("mean_stddev", "stddev"):
            stream["dtype"] = live(f"{menus.out}.part_port")
            stream["vlen"] = live(f"{samples} * {menus.out}.part_lanes")
        ports.append(stream)
    return [*ports, _message("result")]


def _ring_asserts(block: str, menus: TypeMenus) -> list[str]:
    """GNU Radio's smallest ring is lcm(item size, 4096) bytes."""
    samples_in, samples_out = _item_lengths(block)
    sizes = [f"{samples_out} * {menus.out}.size"]
    if block != "spectrum":
        sizes += [f"{samples_in} * {each}.size" for each in ("@dtype", menus.dtype_b)]
    length = "FFT Size" if block == "spectrum" else "Vector Length"
    fits = "lambda size: size * 4096 <= 2**30 * min(size & -size, 4096)"
    rule = f"A large {length} is a multiple of a power of two, so that a buffer fits in 1 GiB"
    return [check(rule, f"all(map({fits}, [{', '.join(dict.fromkeys(sizes))}]))")]


def _type_options(block: str, menus: TypeMenus) -> list[Parameter]:
    """The types that the menus chose, as arguments."""
    chosen = {"dtype": "dtype"}
    if block == "dot_product":
        of_taps = f"'fc64' if {menus.b_is_complex} else 'f64'"
        chosen["dtype_b"] = f"({of_taps}) if {HAS_TAPS} else {menus.dtype_b}"
    if catalog.is_windowed(block):
        chosen["out"] = menus.out
    quoted = {name: f'"{in_template(expression)}"' for name, expression in chosen.items()}
    return [Parameter({"id": name}, (), text, text) for name, text in quoted.items()]


def _sizes(block: str) -> list[str]:
    """The positional arguments."""
    if block == "spectrum":
        return ["fft_size", "window"]
    return ["window"] if catalog.is_windowed(block) else []


def _callbacks(block: str, window: str, taps: str) -> list[str]:
    if block == "dot_product":
        # A backslash keeps the line's end out of the generated code.
        branches = [f"try_set_taps({taps})\\", "% else:", f"try_set_window({window})\\", "% endif"]
        return ["\n".join([template_if(HAS_TAPS), *branches])]
    return [f"try_set_window({window})"] if catalog.is_windowed(block) else []


def _python(block: str, options: list[Parameter]) -> Fields:
    arguments = ["${" + size + "}" for size in _sizes(block)]
    arguments += [f"{option.id}={option.python}" for option in options if option.python]
    return {
        "imports": "from gnuradio import cureduce",
        "make": f"cureduce.{block}(\n" + "".join(f"    {each},\n" for each in arguments) + ")",
        "callbacks": _callbacks(block, "${window}", "${taps}"),
    }


def _cpp(block: str, options: list[Parameter]) -> Fields:
    lines = ["cureduce::options ${id}_options;"]
    for option in options:
        assignment = f"${{id}}_options.{option.id} = {option.cpp};"
        if option.cpp_if:
            lines += [template_if(option.cpp_if), assignment, "% endif"]
        elif option.cpp:
            lines.append(assignment)
    arguments = ", ".join([*map(cpp_count, _sizes(block)), "${id}_options"])
    lines.append(f"this->${{id}} = cureduce::{block}::make({arguments});")
    return {
        "includes": ["#include <gnuradio/cureduce/blocks.h>"],
        "declarations": f"cureduce::{block}::sptr ${{id}};",
        "make": "\n".join(lines),
        "callbacks": _callbacks(block, cpp_number("window"), CPP_TAPS),
        "packages": ["gnuradio-cureduce"],
        "link": ["gnuradio::gnuradio-cureduce"],
        "translations": {"= True;": "= true;", "= False;": "= false;"},
    }


def definition(block: str) -> Fields:
    menus = type_menus(block)
    others = parameters(block)
    fields = menus.parameters + [parameter.fields for parameter in others]
    options = _type_options(block, menus) + [
        each for each in others if each.id not in _sizes(block)
    ]
    return {
        "id": f"cureduce_{block}",
        "label": f"CUDA {BLOCKS[block].label}",
        "category": "[CUDA Reduce]",
        "flags": ["python", "cpp"],
        "parameters": fields,
        "inputs": _inputs(block, menus),
        "outputs": _outputs(block, menus),
        "asserts": [
            *menus.asserts,
            *(rule for parameter in others for rule in parameter.asserts),
            *_ring_asserts(block, menus),
        ],
        "templates": _python(block, options),
        "cpp_templates": _cpp(block, options),
        "documentation": documentation(block, [each["id"] for each in fields]),
        "file_format": 1,
    }


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    style = "|" if "\n" in text else '"' if text.startswith("${") and ": " in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _represent_list(dumper: yaml.SafeDumper, items: list[object]) -> yaml.SequenceNode:
    on_one_line = not any(isinstance(item, dict) or "${" in str(item) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, on_one_line)


def render(block: str) -> str:
    dumper = type("Dumper", (yaml.SafeDumper,), {"ignore_aliases": lambda *_: True})
    yaml.add_representer(str, _represent_text, dumper)
    yaml.add_representer(list, _represent_list, dumper)
    sections = [
        yaml.dump({key: value}, Dumper=dumper, sort_keys=False, allow_unicode=True, width=10**6)
        for key, value in definition(block).items()
    ]
    return HEADER + "".join(("\n" if text.count("\n") > 1 else "") + text for text in sections)
