// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Python values as C++ arguments. A value of the wrong kind is a ValueError that names it.

#include <gnuradio/cureduce/keywords.h>
#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Takes 1e6 and 2.4e6 * 0.07, as users of Companion type them, but not 2.5.
std::int64_t whole_number(const std::string& argument, pybind11::handle value);

/// A list refers to the Python object, which must outlive it.
option_value value_from(const std::string& name, pybind11::handle value);

keywords keywords_from(const pybind11::dict& given);

} // namespace gr::cureduce::python
