// SPDX-License-Identifier: GPL-3.0-or-later

#include "refusal.h"

#include <gnuradio/cureduce/keywords.h>

#include <algorithm>
#include <cmath>

namespace gr::cureduce {

namespace {

// Hundreds of roundings, yet a ninth of an item at the longest window. Companion's checks repeat
// it.
constexpr double rounding_error = 1e-13;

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

number_list list_of(const tap_list& values)
{
    const auto read = [&values] {
        return number_list::contents{{std::shared_ptr<void>(), &values}, false};
    };
    return {values.size(), read};
}

number_list list_of(const std::vector<double>& values)
{
    const auto read = [&values] {
        return number_list::contents{std::make_shared<tap_list>(values.begin(), values.end()),
                                     false};
    };
    return {values.size(), read};
}

} // namespace gr::cureduce
