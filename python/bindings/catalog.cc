// SPDX-License-Identifier: GPL-3.0-or-later

#include "catalog.h"

#include "arguments.h"

#include <gnuradio/cureduce/catalog.h>
#include <gnuradio/cureduce/info.h>
#include <pybind11/stl.h>

namespace gr::cureduce::python {

namespace py = pybind11;
using namespace pybind11::literals;

namespace {

template <class Enum>
const char* name_in(std::initializer_list<const char*> names, Enum value)
{
    return names.begin()[int(value)];
}

py::object plain(const option_value& value)
{
    return std::visit(
        [](const auto& held) -> py::object {
            if constexpr (std::is_class_v<std::decay_t<decltype(held)>> &&
                          !std::is_convertible_v<decltype(held), std::string>)
                return py::none(); // no list has a default
            else
                return py::cast(held);
        },
        value);
}

py::dict described(const option_info& row)
{
    py::dict choices, suggestions, rules;
    for (const option_info::choice& each : row.suggestions)
        suggestions[py::str(each.value)] = each.label;
    for (const option_info::choice& each : row.choices)
        choices[py::str(each.value)] = each.label;
    for (const option_info::rule& each : row.rules)
        rules[py::str(each.words)] = each.expression;
    return py::dict("name"_a = row.name,
                    "kind"_a = name_in({"flag", "count", "integer", "real", "text", "choice",
                                        "type", "real_list", "complex_list", "complex_rows",
                                        "real_or_auto", "names", "range"},
                                       row.kind),
                    "default"_a = plain(row.default_value), "label"_a = row.label,
                    "help"_a = row.help, "least"_a = row.least, "most"_a = row.most,
                    "range_words"_a = row.range_words, "unset_words"_a = row.unset_words,
                    "choices"_a = choices, "suggestions"_a = suggestions, "rules"_a = rules,
                    "list_form"_a = row.list_form,
                    "scope"_a = name_in({"own", "windowed", "all"}, row.scope),
                    "topic"_a = name_in({"computing", "windows", "speed"}, row.topic),
                    "example"_a = row.example, "on_canvas"_a = row.on_canvas,
                    "block_only"_a = row.block_only, "floats_only"_a = row.floats_only,
                    "positional"_a = row.positional, "own_default"_a = row.own_default,
                    "is_live"_a = row.is_live, "example_text"_a = row.example_text);
}

py::dict described(const reduction_info& entry)
{
    py::list ports, options;
    for (const port_rule& port : entry.ports)
        ports.append(py::dict(
            "name"_a = port.name,
            "kind"_a =
                name_in({"like_input", "real", "position", "complex", "level", "map"}, port.kind),
            "option"_a = port.option, "help"_a = port.help));
    for (const option_info& row : entry.options)
        options.append(described(row));
    const item_shape& shape = item_shape_of(entry.name);
    const py::dict items("input"_a = shape.input, "output"_a = shape.output,
                         "sized_by"_a = shape.sized_by, "ports"_a = shape.ports);
    return py::dict("name"_a = entry.name, "label"_a = entry.label, "group"_a = entry.group,
                    "summary"_a = entry.summary, "formula"_a = entry.formula,
                    "inputs"_a = entry.inputs, "ports"_a = ports, "options"_a = options,
                    "detection"_a = entry.detection, "finds_boxes"_a = entry.finds_boxes,
                    "items"_a = items);
}

py::object name_or_none(const std::string& name)
{
    return name.empty() ? py::object(py::none()) : py::str(name);
}

void bind_information(py::module_& module)
{
    module.attr("version") = version();
    module.def("whole_number", whole_number, "argument"_a, "value"_a);
    module.def(
        "devices",
        [] {
            return listed(devices(), [](const device_info& d) {
                return py::dict("index"_a = d.index, "name"_a = d.name, "memory"_a = d.memory,
                                "compute_capability"_a = std::to_string(d.compute_major) + "." +
                                                         std::to_string(d.compute_minor));
            });
        },
        "The CUDA devices in sight: index, name, memory in bytes and compute_capability.");
    module.def(
        "auto_backend",
        [](int device) {
            const backend_choice choice = auto_backend(device);
            return py::dict("backend"_a = choice.backend, "reason"_a = choice.reason);
        },
        "device"_a = 0, "The backend that 'auto' picks for a device, and the reason.");
    module.def(
        "variants",
        [] {
            return listed(variants(), [](const variant& v) {
                return py::dict("block"_a = v.block, "dtype"_a = name_of(v.dtype),
                                "dtype_b"_a = name_or_none(v.dtype_b ? name_of(*v.dtype_b) : ""),
                                "out"_a = name_of(v.out), "npp"_a = name_or_none(v.npp));
            });
        },
        "Every type combination: block, dtype, dtype_b, out, and npp, its name in NPP or None.");
}

} // namespace

void bind_catalog(py::module_& module)
{
    bind_information(module);
    module.def(
        "reductions",
        [] {
            py::list all;
            for (const reduction_info& entry : reductions())
                all.append(described(entry));
            return all;
        },
        "Every reduction with its ports and options, as catalog.h describes them.");
    module.def(
        "npp_functions",
        [] {
            py::list all;
            for (const npp_equivalent& each : npp_functions()) {
                py::dict options;
                for (const auto& [name, value] : each.options)
                    options[py::str(name)] = plain(value);
                all.append(py::dict("name"_a = each.name, "block"_a = each.block,
                                    "options"_a = options, "ports"_a = each.ports));
            }
            return all;
        },
        "Each of NPP's statistics functions: its name, block, options and ports.");
}

} // namespace gr::cureduce::python
