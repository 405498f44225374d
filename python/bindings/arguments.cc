// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"

#include <gnuradio/cureduce/catalog.h>
#include <pybind11/complex.h>
#include <pybind11/numpy.h>

#include <cmath>

namespace py = pybind11;

namespace gr::cureduce::python {

namespace {

[[noreturn]] void refuse(const std::string& argument, py::handle value, const std::string& allowed)
{
    constexpr std::size_t longest = 60;
    const py::str text = py::repr(value);
    const std::string shown = py::len(text) <= longest
                                  ? std::string(text)
                                  : std::string(py::str(text[py::slice(0, longest, 1)])) + "...";
    throw py::value_error(argument + "=" + shown + " is not allowed: it must be " + allowed);
}

bool is_a(py::handle value, const char* module, const char* type)
{
    return py::isinstance(value, py::module_::import(module).attr(type));
}

bool is_flag(py::handle value)
{
    return py::isinstance<py::bool_>(value) || is_a(value, "numpy", "bool_");
}

double real_from(const std::string& argument, py::handle value)
{
    if (is_flag(value) || !is_a(value, "numbers", "Real"))
        refuse(argument, value, "a real number");
    const double number = PyFloat_AsDouble(value.ptr());
    if (PyErr_Occurred()) {
        PyErr_Clear();
        refuse(argument, value, "a number that a double can hold");
    }
    return number;
}

bool flag_from(const std::string& argument, py::handle value)
{
    const bool zero_or_one = is_a(value, "numbers", "Integral") &&
                             (value.equal(py::int_(0)) || value.equal(py::int_(1)));
    if (!is_flag(value) && !zero_or_one)
        refuse(argument, value, "True or False");
    return py::bool_(py::reinterpret_borrow<py::object>(value));
}

std::optional<std::size_t> length_of(py::handle value)
{
    const py::ssize_t size = py::isinstance<py::str>(value) ? -1 : PyObject_Length(value.ptr());
    PyErr_Clear();
    return size < 0 ? std::nullopt : std::optional<std::size_t>(size);
}

/// NumPy would drop the mask and take the numbers under it.
void refuse_masked(const std::string& argument, py::handle value)
{
    if (py::module_::import("numpy.ma").attr("is_masked")(value).cast<bool>())
        throw py::value_error(argument + " has masked values, which are not allowed: use the "
                                         "array's filled() or compressed()");
}

/// The list is read later, maybe without the GIL, and the caller keeps `value` alive until then.
/// \param kinds the NumPy dtype kinds that will do
number_list list_from(const std::string& argument, py::handle value, std::string_view kinds,
                      const std::string& allowed, bool may_have_rows = false)
{
    const auto outer = length_of(value);
    if (!outer)
        refuse(argument, value, allowed);
    const auto inner = may_have_rows && *outer > 0 ? length_of(*value.begin()) : std::nullopt;
    const std::size_t size = inner.value_or(*outer), rows = inner ? *outer : 1;
    const auto read = [=] {
        const py::gil_scoped_acquire locked;
        refuse_masked(argument, value);
        if (inner) {
            std::size_t row = 0;
            for (const py::handle each : value) {
                require_row_length(row++, length_of(each).value_or(1), size);
                refuse_masked(argument, each);
            }
        }
        const py::array given = py::array::ensure(value);
        if (!given || given.ndim() != (inner ? 2 : 1) || std::size_t(given.size()) != rows * size ||
            kinds.find(given.dtype().kind()) == std::string_view::npos)
            refuse(argument, value, allowed);
        const auto values = std::make_shared<tap_list>(rows * size);
        const py::array_t<std::complex<double>> in_place(
            std::vector(given.shape(), given.shape() + given.ndim()), values->data(), py::none());
        py::module_::import("numpy").attr("copyto")(in_place, given, py::arg("casting") = "unsafe");
        return number_list::contents{values, given.dtype().kind() == 'c'};
    };
    return {size, read, rows};
}

std::string text_from(const std::string& argument, py::handle value)
{
    if (!py::isinstance<py::str>(value))
        refuse(argument, value, "a string");
    return value.cast<std::string>();
}

name_list names_from(const std::string& argument, py::handle value)
{
    if (!py::isinstance<py::list>(value) && !py::isinstance<py::tuple>(value))
        return {text_from(argument, value)};
    name_list names;
    for (const py::handle each : value)
        names.push_back(text_from(argument, each));
    return names;
}

/// Python's own `float` and `complex` are not taken: to NumPy they are twice GNU Radio's width.
std::string type_from(const std::string& argument, py::handle value)
{
    const py::module_ numpy = py::module_::import("numpy");
    const bool is_class = PyType_Check(value.ptr()) &&
                          PyObject_IsSubclass(value.ptr(), numpy.attr("generic").ptr()) == 1;
    if (is_class || is_a(value, "numpy", "dtype"))
        return py::str(numpy.attr("dtype")(value));
    return text_from(argument, value);
}

/// GNU Radio's bindings may be absent, so its enumeration is known by name.
option_value taper_from(const option_info& row, py::handle value)
{
    if (std::string(py::str(py::type::of(value).attr("__name__"))) != "win_type")
        return list_from(row.name, value, "iuf", "a name or a list of reals");
    for (const option_info::choice& each : row.choices)
        if (each.constant == value.attr("value").cast<int>())
            return each.value;
    refuse(row.name, value, "a taper that needs no parameter, or fft.window.build()'s numbers");
}

} // namespace

std::int64_t whole_number(const std::string& argument, py::handle value)
{
    if (is_flag(value) || !is_a(value, "numbers", "Real"))
        refuse(argument, value, "a whole number");
    const double number = real_from(argument, value);
    if (!is_a(value, "numbers", "Integral"))
        return cureduce::whole_number(argument, number);
    if (std::abs(number) >= 0x1p63)
        refuse(argument, value, "a whole number that fits 64 bits");
    return py::int_(py::reinterpret_borrow<py::object>(value)).cast<std::int64_t>();
}

option_value value_from(const std::string& name, py::handle value)
{
    const option_info* row = find_option(name);
    if (!row)
        throw py::type_error("unexpected keyword argument '" + name + "'");
    if (value.is_none() && std::holds_alternative<std::monostate>(row->default_value))
        return {};
    switch (row->kind) {
    case option_kind::flag:
        return flag_from(name, value);
    case option_kind::count:
    case option_kind::integer:
        return whole_number(name, value);
    case option_kind::names:
        return names_from(name, value);
    case option_kind::type:
        return type_from(name, value);
    case option_kind::real_or_auto:
        if (py::isinstance<py::str>(value))
            return text_from(name, value);
        [[fallthrough]];
    case option_kind::real:
        return real_from(name, value);
    case option_kind::range:
        if (is_a(value, "numbers", "Real"))
            return whole_number(name, value);
        return list_from(name, value, "iuf", "a pair of whole numbers, (low, high)");
    case option_kind::real_list:
        return list_from(name, value, "iuf", "a list of reals");
    case option_kind::complex_list:
        return list_from(name, value, "iufc", "a list of numbers");
    case option_kind::complex_rows:
        return list_from(name, value, "iufc", "a list of numbers, or a list of such lists", true);
    default:
        if (!row->list_form.empty() && !py::isinstance<py::str>(value))
            return taper_from(*row, value);
        return text_from(name, value);
    }
}

keywords keywords_from(const py::dict& given)
{
    keywords all;
    for (const auto& [key, value] : given) {
        const auto name = key.cast<std::string>();
        const option_value converted = value_from(name, value);
        const std::string& list_form = find_option(name)->list_form;
        const bool as_list = !list_form.empty() && std::holds_alternative<number_list>(converted);
        all[as_list ? list_form : name] = converted;
    }
    return all;
}

} // namespace gr::cureduce::python
