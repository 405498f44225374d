// SPDX-License-Identifier: GPL-3.0-or-later
#include "truth.h"

#include <algorithm>
#include <cmath>

namespace gr::cureduce::test {

truth truth::ratio(const big& numerator, const big& denominator, int exponent, const big& magnitude)
{
    const long double unit = std::ldexp(1.0L, exponent) / approximate(denominator);
    truth result =
        real(approximate(numerator) * unit, float_tolerance * approximate(magnitude) * unit);
    result.d_numerator = numerator;
    result.d_denominator = denominator;
    result.d_exponent = exponent;
    return result;
}

truth truth::root(const big& numerator, const big& denominator, int exponent)
{
    truth result = ratio(numerator, denominator, 0, 0);
    result.d_value = std::ldexp(std::sqrt(result.d_value), exponent);
    result.d_tolerance = float_tolerance * result.d_value;
    result.d_exponent = exponent;
    result.d_root = true;
    return result;
}

truth truth::real(long double value, long double tolerance)
{
    truth result;
    result.d_value = value;
    result.d_tolerance = tolerance;
    return result;
}

truth truth::not_a_number() { return real(std::numeric_limits<long double>::quiet_NaN(), 0); }

/// Rounds to nearest, ties to even, in integers alone.
big truth::nearest_integer(int scale) const
{
    const int shift = (d_exponent - scale) * (d_root ? 2 : 1);
    const big top = abs(d_numerator) << std::max(shift, 0);
    const big bottom = d_denominator << std::max(-shift, 0);

    big floor;
    big past_half; // its sign says on which side of floor + 1/2 the value lies
    if (d_root) {
        floor = static_cast<std::uint64_t>(std::ldexp(d_value, -scale)); // a guess, then corrected
        while (floor * floor * bottom > top) {
            --floor;
        }
        while ((floor + 1) * (floor + 1) * bottom <= top) {
            ++floor;
        }
        past_half = 4 * top - (2 * floor + 1) * (2 * floor + 1) * bottom;
    } else {
        floor = top / bottom;
        past_half = 2 * top - (2 * floor + 1) * bottom;
    }
    if (past_half > 0 || (past_half == 0 && bit_test(floor, 0))) {
        ++floor;
    }
    return d_numerator < 0 ? big(-floor) : floor;
}

std::pair<long double, long double> truth::allowed(sample_type out, int scale, bool db) const
{
    const long double factor = std::ldexp(1.0L, -scale);
    const long double scaled = d_value * factor;
    if (!is_float(out)) {
        if (std::isnan(scaled)) {
            return {0, 0};
        }
        const auto [low, high] = range_of(out);
        const bool far_beyond_any_range = std::abs(scaled) > 0x1.8p63L;
        const long double saturated = std::clamp<long double>(
            far_beyond_any_range ? scaled : approximate(nearest_integer(scale)), low, high);
        return {saturated, saturated};
    }

    long double least = scaled - d_tolerance * factor;
    long double greatest = scaled + d_tolerance * factor;
    if (db) {
        // The logarithm of a double adds its own rounding, a few units in the last place.
        const long double level = 10 * std::log10(scaled);
        const long double slack = scaled > 0 ? 5 * float_tolerance + 1e-15L * std::abs(level) : 0;
        least = level - slack;
        greatest = level + slack;
    }
    if (part_of(out) == sample_type::f32) {
        return {static_cast<float>(least), static_cast<float>(greatest)};
    }
    return {static_cast<double>(least), static_cast<double>(greatest)};
}

} // namespace gr::cureduce::test
