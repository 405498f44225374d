// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Python values as C++ arguments. A value of the wrong kind is a ValueError that names it.

#include <gnuradio/cureduce/options.h>
#include <pybind11/pybind11.h>

namespace gr::cureduce::python {

/// Takes 1e6 and 2.4e6 * 0.07, as users of Companion type them, but not 2.5.
std::int64_t whole_number(const std::string& argument, pybind11::handle value);

tap_list taps_from(pybind11::handle value, std::uint64_t window);

options options_from(const pybind11::dict& keywords, std::uint64_t window, std::uint64_t fft_size);

} // namespace gr::cureduce::python
