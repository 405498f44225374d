// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The blocks' own checks, for callers that must make them early: before a number is cut to an
// integer, or before a long list is copied. Each throws std::invalid_argument naming the argument,
// its value and what is allowed.

#include <gnuradio/cureduce/api.h>

#include <cstdint>
#include <string>

namespace gr::cureduce {

/// The whole number that `value` is, but for rounding error: 2.4e6 * 0.07 is 168000.
CUREDUCE_API std::int64_t whole_number(const std::string& argument, double value);

CUREDUCE_API void check_taps_size(std::uint64_t taps, std::uint64_t window, std::uint64_t vlen);
CUREDUCE_API void check_taper_size(std::uint64_t values, std::uint64_t fft_size);

} // namespace gr::cureduce
