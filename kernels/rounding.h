// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Exact results, scaled and rounded once to an integer, with ties to even.

#include "wide_unsigned.h"

namespace gr::cureduce::kernels {

CUREDUCE_INLINE uint128 magnitude(int128 x) { return x < 0 ? -uint128(x) : uint128(x); }

CUREDUCE_INLINE double to_double(double x) { return x; }

CUREDUCE_INLINE double to_double(int128 x)
{
    if (x == int64_t(x))
        return double(int64_t(x));
    return double(int64_t(x >> 64)) * 0x1p64 + double(uint64_t(x));
}

/// The number (numerator / denominator)^(1 / degree), for a degree of 1 or 2.
struct radical {
    wide_unsigned numerator;
    wide_unsigned denominator;
    int degree;
};

/// The sign of x * 2^-scale - (k + 1/2), found with no rounding.
CUREDUCE_RARE int compare_with_halfway(radical x, int scale, uint64_t k)
{
    CUREDUCE_KEEP_LOOP
    for (int i = 0; i < x.degree; ++i) {
        x.numerator.multiply(2);
        (scale < 0 ? x.numerator : x.denominator).multiply(1ULL << (scale < 0 ? -scale : scale));
        x.denominator.multiply_long(2 * uint128(k) + 1);
    }
    return x.numerator.compare(x.denominator);
}

/// Rounds x * 2^-scale by a search near its estimate, which is good to a few bits in a double's
/// last place. Anything from 2^63 up, which saturates every output, comes back as at least 2^63.
CUREDUCE_RARE uint64_t round_by_search(const radical& x, int scale, double estimate)
{
    if (estimate > 0x1.1p63)
        return 1ULL << 63;
    const double doubt = estimate * 0x1p-48;
    auto low = uint64_t(estimate - doubt);
    auto high = uint64_t(estimate + doubt) + 1;
    while (low < high) {
        const uint64_t k = low + (high - low) / 2;
        const int side = compare_with_halfway(x, scale, k);
        if (side == 0)
            return k + (k & 1);
        if (side < 0)
            high = k;
        else
            low = k + 1;
    }
    return low;
}

/// Whether an estimate is so far from a tie that it rounds as the exact value does.
CUREDUCE_INLINE bool rounds_safely(double estimate)
{
    return estimate < 0x1p47 && fabs(estimate - rint(estimate)) < 0.5 - estimate * 0x1p-48;
}

/// Rounds numerator / denominator * 2^-scale, given its estimate.
CUREDUCE_RARE uint64_t round_ratio(uint128 numerator, uint64_t denominator, int scale,
                                   double estimate)
{
    // One division of operands this small cannot move a value onto or across a tie.
    const bool small = numerator < (uint128(1) << 51) >> lesser(greater(-scale, 0), 51) &&
                       denominator < 1ULL << 53;
    if (small || rounds_safely(estimate))
        return uint64_t(rint(estimate));
    if (denominator == 1 && scale == 0)
        return uint64_t(lesser(numerator, uint128(1) << 63));
    return round_by_search({wide_unsigned(numerator), wide_unsigned(denominator), 1}, scale,
                           estimate);
}

/// (low + high * 2^64) / divisor, or its square root. Neither sum is negative.
struct exact_quotient {
    int128 low;
    int128 high;
    uint64_t divisor;
    bool is_root;
};

CUREDUCE_RARE uint64_t round_quotient(exact_quotient x, int scale, double estimate)
{
    if (rounds_safely(estimate))
        return uint64_t(rint(estimate));
    radical whole{wide_unsigned(x.low), wide_unsigned(x.divisor), x.is_root ? 2 : 1};
    whole.numerator.add(wide_unsigned(x.high), 1, 1);
    return round_by_search(whole, scale, estimate);
}

/// Integer sums from which a deviation follows exactly:
/// sqrt((count * squares - sum_i^2 - sum_q^2) / (count * divisor)).
struct exact_spread {
    int128 squares;
    int128 sum_i;
    int128 sum_q;
    uint64_t count;
    uint64_t divisor;
};

CUREDUCE_RARE radical deviation_of(const exact_spread& s)
{
    radical x{wide_unsigned(s.squares), wide_unsigned(uint128(s.count) * s.divisor), 2};
    x.numerator.multiply(s.count);
    CUREDUCE_KEEP_LOOP
    for (int part = 0; part < 2; ++part) {
        // With the choice inside one call, nvcc 12.0 to 12.8 never finish.
        const uint128 sum = part ? magnitude(s.sum_q) : magnitude(s.sum_i);
        wide_unsigned square(sum);
        square.multiply_long(sum);
        x.numerator.add(square, -1);
    }
    return x;
}

// These two take their argument by value so that callers can keep theirs in registers.
CUREDUCE_RARE double wide_numerator(exact_spread s)
{
    return deviation_of(s).numerator.to_double();
}

CUREDUCE_RARE uint64_t round_deviation(exact_spread s, int scale, double estimate)
{
    return rounds_safely(estimate) ? uint64_t(rint(estimate))
                                   : round_by_search(deviation_of(s), scale, estimate);
}

CUREDUCE_INLINE double estimate_deviation(const exact_spread& s)
{
    // Neither square of a sum exceeds count * squares, so one bound covers all three terms.
    double numerator;
    if (s.count <= 1U << 16 && s.squares < int128(1) << 48) {
        const auto i = uint64_t(s.sum_i), q = uint64_t(s.sum_q);
        numerator = double(s.count * uint64_t(s.squares) - i * i - q * q);
    } else if (s.count <= 1ULL << 44 && s.squares < int128(1) << 80) {
        numerator = to_double(s.count * s.squares - s.sum_i * s.sum_i - s.sum_q * s.sum_q);
    } else {
        numerator = wide_numerator(s);
    }
    return sqrt(numerator * (1 / (double(s.count) * double(s.divisor))));
}

} // namespace gr::cureduce::kernels
