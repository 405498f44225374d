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

number_list list_of(const lag_range& lags)
{
    const auto ends = std::make_shared<tap_list>(tap_list{double(lags.low), double(lags.high)});
    return {2, [ends] { return number_list::contents{ends, false}; }};
}

number_list list_of(const template_list& rows)
{
    const std::size_t size = rows.empty() ? 0 : rows[0].size();
    const auto read = [&rows, size] {
        for (std::size_t row = 0; row < rows.size(); ++row)
            require_row_length(row, rows[row].size(), size);
        const auto all = std::make_shared<tap_list>();
        all->reserve(rows.size() * size);
        for (const tap_list& row : rows)
            all->insert(all->end(), row.begin(), row.end());
        return number_list::contents{all, false};
    };
    return {size, read, rows.size()};
}

void require_row_length(std::size_t row, std::size_t length, std::size_t first_length)
{
    if (length != first_length)
        refuse_list("templates[" + shown(row) + "]", length,
                    "all must be as long as the first, which has " + shown(first_length));
}

} // namespace gr::cureduce
