// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where results go, and how an operator's finish() turns a value into the output type.

#include "rounding.h"

#include <gnuradio/cureduce/sample_type.h>

namespace gr::cureduce::kernels {

constexpr int max_ports = 5;
constexpr uint64_t never = ~0ULL;

struct destination {
    void* port[max_ports] = {};
    /// Each port is computed from this value's index on, so an unused one costs nothing.
    uint64_t from[max_ports] = {never, never, never, never, never};
    sample_type number = sample_type::f32; ///< the type of one part of a result
    int scale = 0;
    double factor = 1; ///< 2^-scale
    bool db = false;
};

/// The totals of some windows, for a statistic that finishes them with a kernel of its own.
struct ended_windows {
    const void* totals;
    uint64_t count;
    destination to;
    uint64_t first_value;
    uint64_t first_rows; ///< that the first covers
    uint64_t rows_step;
    uint64_t most_rows;

    CUREDUCE_INLINE uint64_t rows_of(uint64_t window) const
    {
        return lesser(first_rows + window * rows_step, most_rows);
    }
};

/// Saturates. The magnitude comes apart from the sign so that -2^63 can be reached.
CUREDUCE_RARE void store_integer(void* port, uint64_t index, sample_type number, uint64_t size,
                                 bool negative)
{
    const auto saturated = [&](int bits) {
        const uint64_t kept = lesser<uint64_t>(size, (1ULL << (bits - 1)) - (negative ? 0 : 1));
        return int64_t(negative ? 0 - kept : kept);
    };
    const auto positive = [&](int bits) {
        return negative ? 0 : lesser<uint64_t>(size, (1ULL << bits) - 1);
    };
    if (number == sample_type::u8)
        static_cast<std::uint8_t*>(port)[index] = std::uint8_t(positive(8));
    else if (number == sample_type::u16)
        static_cast<std::uint16_t*>(port)[index] = std::uint16_t(positive(16));
    else if (number == sample_type::u32)
        static_cast<uint32_t*>(port)[index] = uint32_t(positive(32));
    else if (number == sample_type::s8)
        static_cast<std::int8_t*>(port)[index] = std::int8_t(saturated(8));
    else if (number == sample_type::s16)
        static_cast<std::int16_t*>(port)[index] = std::int16_t(saturated(16));
    else if (number == sample_type::s32)
        static_cast<int32_t*>(port)[index] = int32_t(saturated(32));
    else
        static_cast<int64_t*>(port)[index] = saturated(64);
}

CUREDUCE_RARE double decibels(double power) { return 10 * log10(power); }

/// One number of one result. `real`, `unscaled` and `level` cannot give an integer.
class result_value
{
public:
    CUREDUCE_INLINE result_value(const destination& to, void* port, uint64_t index)
        : d_to(to), d_port(port), d_index(index)
    {
    }

    CUREDUCE_INLINE void real(double value) const { store_float(value * d_to.factor); }

    CUREDUCE_INLINE void unscaled(double value) const { store_float(value); }

    /// As `real`, but in decibels where the user asked for them.
    CUREDUCE_INLINE void level(double power) const
    {
        const double scaled = power * d_to.factor;
        store_float(d_to.db ? decibels(scaled) : scaled);
    }

    CUREDUCE_INLINE void ratio(double numerator, uint64_t denominator) const
    {
        real(over(numerator, denominator));
    }

    CUREDUCE_INLINE void ratio(int128 numerator, uint64_t denominator) const
    {
        const double estimate = over(to_double(numerator), denominator) * d_to.factor;
        if (is_float())
            store_float(estimate);
        else
            store_integer(
                d_port, d_index, d_to.number,
                round_ratio(magnitude(numerator), denominator, d_to.scale, fabs(estimate)),
                numerator < 0);
    }

    CUREDUCE_INLINE void deviation(const exact_spread& spread) const
    {
        const double estimate = estimate_deviation(spread) * d_to.factor;
        if (is_float())
            store_float(estimate);
        else
            store_integer(d_port, d_index, d_to.number,
                          round_deviation(spread, d_to.scale, estimate), false);
    }

    CUREDUCE_INLINE void exact(const exact_quotient& x) const
    {
        const double value = over(to_double(x.high) * 0x1p64 + to_double(x.low), x.divisor);
        const double estimate = (x.is_root ? sqrt(value) : value) * d_to.factor;
        if (is_float())
            store_float(estimate);
        else
            store_integer(d_port, d_index, d_to.number, round_quotient(x, d_to.scale, estimate),
                          false);
    }

    CUREDUCE_INLINE void not_a_number() const
    {
        if (is_float())
            store_float(double(NAN));
        else
            store_integer(d_port, d_index, d_to.number, 0, false);
    }

private:
    CUREDUCE_INLINE static double over(double x, uint64_t denominator)
    {
        return denominator == 1 ? x : quotient(x, double(denominator));
    }

    CUREDUCE_INLINE bool is_float() const
    {
        return d_to.number == sample_type::f32 || d_to.number == sample_type::f64;
    }

    CUREDUCE_INLINE void store_float(double value) const
    {
        if (d_to.number == sample_type::f32)
            static_cast<float*>(d_port)[d_index] = float(value);
        else
            static_cast<double*>(d_port)[d_index] = value;
    }

    const destination& d_to;
    void* d_port;
    uint64_t d_index;
};

/// The values of one result, or of one bin of it.
class output
{
public:
    /// \param origin the position that the window's first row has in its states
    CUREDUCE_INLINE output(const destination& to, uint64_t index, uint64_t origin = 0)
        : d_to(to), d_index(index), d_origin(origin)
    {
    }

    CUREDUCE_INLINE bool wants(int port) const { return d_index >= d_to.from[port]; }
    CUREDUCE_INLINE const destination& format() const { return d_to; }
    CUREDUCE_INLINE bool in_decibels() const { return d_to.db; }

    CUREDUCE_INLINE result_value at(int port, int part = 0, int parts = 1) const
    {
        return {d_to, d_to.port[port], d_index * parts + part};
    }

    /// Always s64, and never scaled.
    CUREDUCE_INLINE void position(int port, uint64_t where) const
    {
        static_cast<int64_t*>(d_to.port[port])[d_index] = int64_t(where - d_origin);
    }

private:
    const destination& d_to;
    uint64_t d_index;
    uint64_t d_origin;
};

} // namespace gr::cureduce::kernels
