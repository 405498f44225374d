// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "samples.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace gr::cureduce::test {

/// Wide enough for every intermediate here, and throws if that is ever untrue.
using big = boost::multiprecision::checked_int512_t;

/// The true value of one real result, before scaling and rounding.
class truth
{
public:
    /// numerator / denominator * 2^exponent. `magnitude` is the sum of the magnitudes of the
    /// numerator's terms, which the contract's tolerance is a share of.
    static truth ratio(const big& numerator, const big& denominator, int exponent,
                       const big& magnitude);
    /// sqrt(numerator / denominator) * 2^exponent.
    static truth root(const big& numerator, const big& denominator, int exponent);
    /// A result that has no integer output.
    static truth real(long double value, long double tolerance);
    static truth not_a_number();

    /// The same, with a tolerance so many times as wide.
    truth loosened(long double factor) const
    {
        truth wider = *this;
        wider.d_tolerance *= factor;
        return wider;
    }

    long double value() const { return d_value; }
    long double tolerance() const { return d_tolerance; }

    /// The least and greatest output of a type that the contract allows; equal for integers.
    std::pair<long double, long double> allowed(sample_type out, int scale, bool db) const;

private:
    big nearest_integer(int scale) const;

    long double d_value = 0;
    long double d_tolerance = 0;
    big d_numerator;
    big d_denominator;
    int d_exponent = 0;
    bool d_root = false;
};

inline constexpr long double float_tolerance = 1e-12L;

inline long double approximate(const big& number) { return number.convert_to<long double>(); }

} // namespace gr::cureduce::test
