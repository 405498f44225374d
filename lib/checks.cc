// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"
#include "recipe.h"

#include <gnuradio/cureduce/checks.h>

#include <algorithm>
#include <cmath>

namespace gr::cureduce {

namespace {

// Hundreds of roundings, yet a ninth of an item at the longest window. Companion's checks repeat
// it.
constexpr double rounding_error = 1e-13;
constexpr std::uint64_t most_tap_samples = 1 << 27;

} // namespace

std::int64_t whole_number(const std::string& argument, double value)
{
    const double nearest = std::round(value);
    if (!(std::abs(value - nearest) <= rounding_error * std::max(std::abs(value), 1.0)))
        refuse(argument, value, "it must be a whole number");
    if (std::abs(nearest) >= 0x1p63)
        refuse(argument, value, "it must be a whole number that fits 64 bits");
    return std::int64_t(nearest);
}

void check_taps_size(std::uint64_t taps, std::uint64_t window, std::uint64_t vlen)
{
    const std::string given = shown(taps) + " values";
    if (taps != window)
        refuse("taps", given, "there must be one for each item, and window=" + shown(window));
    if (taps > most_tap_samples / std::max<std::uint64_t>(vlen, 1))
        refuse("taps", given, "window * vlen must be at most " + shown(most_tap_samples));
}

void check_taper_size(std::uint64_t values, std::uint64_t fft_size)
{
    check_fft_size(fft_size);
    if (values != fft_size)
        refuse("taper", shown(values) + " values",
               "there must be one for each bin, and fft_size=" + shown(fft_size));
}

} // namespace gr::cureduce
