// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"

#include <gnuradio/cureduce/checks.h>
#include <pybind11/complex.h>
#include <pybind11/numpy.h>

#include <cmath>
#include <map>
#include <variant>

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

void read(const std::string& argument, py::handle value, double& into)
{
    if (is_flag(value) || !is_a(value, "numbers", "Real"))
        refuse(argument, value, "a real number");
    into = PyFloat_AsDouble(value.ptr());
    if (PyErr_Occurred()) {
        PyErr_Clear();
        refuse(argument, value, "a number that a double can hold");
    }
}

void read(const std::string& argument, py::handle value, std::optional<double>& into)
{
    if (!value.is_none())
        read(argument, value, into.emplace());
}

void read(const std::string& argument, py::handle value, std::int64_t& into)
{
    into = whole_number(argument, value);
}

void read(const std::string& argument, py::handle value, bool& into)
{
    const bool zero_or_one = is_a(value, "numbers", "Integral") &&
                             (value.equal(py::int_(0)) || value.equal(py::int_(1)));
    if (!is_flag(value) && !zero_or_one)
        refuse(argument, value, "True or False");
    into = py::bool_(py::reinterpret_borrow<py::object>(value));
}

void read(const std::string& argument, py::handle value, std::string& into)
{
    if (!py::isinstance<py::str>(value))
        refuse(argument, value, "a string");
    into = value.cast<std::string>();
}

/// Long lists have their length checked before they are read, which takes seconds and gigabytes.
/// Short ones are left to the block, which may have a better complaint.
template <class Check>
void check_if_long(py::handle list, Check check)
{
    if (const std::size_t length = py::len_hint(list); length > 1 << 16)
        check(length);
}

/// `kinds` are the NumPy dtype kinds that will do.
py::array flat_array(const std::string& argument, py::handle value, std::string_view kinds,
                     const std::string& allowed)
{
    py::array given = py::array::ensure(value);
    if (!given || given.ndim() != 1 || kinds.find(given.dtype().kind()) == std::string_view::npos)
        refuse(argument, value, allowed);
    return given;
}

template <class T>
std::vector<T> converted(const py::array& given)
{
    std::vector<T> values(given.size());
    const py::array_t<T> in_place(given.size(), values.data(), py::none());
    py::module_::import("numpy").attr("copyto")(in_place, given, py::arg("casting") = "unsafe");
    return values;
}

py::array taps_array(py::handle value, std::uint64_t window, std::uint64_t vlen)
{
    check_if_long(value, [&](std::size_t length) { check_taps_size(length, window, vlen); });
    return flat_array("taps", value, "iufc", "a list of numbers");
}

std::vector<double> taper_from(py::handle value, std::uint64_t fft_size)
{
    check_if_long(value, [&](std::size_t length) { check_taper_size(length, fft_size); });
    return converted<double>(flat_array("taper", value, "iuf", "a name or a list of reals"));
}

using field = std::variant<std::string options::*, std::int64_t options::*, bool options::*,
                           double options::*, std::optional<double> options::*>;

template <class T, class Owner>
field field_of(T Owner::*member)
{
    return static_cast<T options::*>(member);
}

#define FIELD(name) std::make_pair(#name, field_of(&options::name))

const std::map<std::string, field> fields = {
    FIELD(dtype),       FIELD(dtype_b),     FIELD(out),         FIELD(scale),     FIELD(vlen),
    FIELD(per_bin),     FIELD(ddof),        FIELD(conjugate),   FIELD(normalize), FIELD(db),
    FIELD(indices),     FIELD(low),         FIELD(high),        FIELD(inputs),    FIELD(taper),
    FIELD(backend),     FIELD(device),      FIELD(transfer),    FIELD(tail),      FIELD(cumulative),
    FIELD(sample_rate), FIELD(max_latency), FIELD(batch_bytes), FIELD(reset_tag), FIELD(rate_tag),
};

} // namespace

std::int64_t whole_number(const std::string& argument, py::handle value)
{
    if (is_flag(value) || !is_a(value, "numbers", "Real"))
        refuse(argument, value, "a whole number");
    double number = 0;
    read(argument, value, number);
    if (!is_a(value, "numbers", "Integral"))
        return cureduce::whole_number(argument, number);
    if (std::abs(number) >= 0x1p63)
        refuse(argument, value, "a whole number that fits 64 bits");
    return py::int_(py::reinterpret_borrow<py::object>(value)).cast<std::int64_t>();
}

tap_list taps_from(py::handle value, std::uint64_t window)
{
    return converted<std::complex<double>>(taps_array(value, window, 1));
}

options options_from(const py::dict& keywords, std::uint64_t window, std::uint64_t fft_size)
{
    options opts;
    py::handle taps;
    for (const auto& keyword : keywords) {
        const auto name = keyword.first.cast<std::string>();
        const py::handle value = keyword.second;
        const auto known = fields.find(name);
        if (value.is_none() && (name == "taps" || name == "dtype_b" || name == "out"))
            continue;
        if (name == "taps")
            taps = value; // how many there may be depends on vlen
        else if (name == "taper" && !py::isinstance<py::str>(value))
            opts.taper_values = taper_from(value, fft_size);
        else if (known != fields.end())
            std::visit([&](auto member) { read(name, value, opts.*member); }, known->second);
        else
            throw py::type_error("unexpected keyword argument '" + name + "'");
    }
    if (taps) {
        const py::array given = taps_array(taps, window, opts.vlen);
        opts.taps = converted<std::complex<double>>(given);
        // Complex taps give complex results even if every imaginary part is 0 for now.
        if (opts.dtype_b.empty() && given.dtype().kind() == 'c')
            opts.dtype_b = "fc64";
    }
    return opts;
}

} // namespace gr::cureduce::python
