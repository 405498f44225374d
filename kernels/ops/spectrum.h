// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

#include <cstring>

namespace gr::cureduce::kernels {

/// Of 2^exponent times a float from 0.707 to 1.414, where the series of atanh is short. It is
/// within 2e-6 dB before it is rounded, takes a tenth of log10's time, and vectorises.
CUREDUCE_INLINE float rough_decibels(int32_t exponent, uint32_t rest_bits)
{
    float rest;
    memcpy(&rest, &rest_bits, sizeof rest);
    const float s = (rest - 1) / (rest + 1), t = s * s;
    const float series = (8.68588964F + t * 2.89529655F) + t * t * (1.73717793F + t * 1.2408414F);
    // 10 log10(2) comes in two parts, so that the larger product is exact.
    return float(exponent) * 3.01025390625F + (float(exponent) * 4.6050390e-5F + s * series);
}

/// Only for a normal, positive power.
CUREDUCE_INLINE float rough_decibels(float power)
{
    uint32_t bits;
    memcpy(&bits, &power, sizeof bits);
    const int32_t exponent = int32_t(bits - 0x3f3504f3) >> 23;
    return rough_decibels(exponent, bits - (uint32_t(exponent) << 23U));
}

CUREDUCE_INLINE float rough_decibels(double power)
{
    uint64_t bits;
    memcpy(&bits, &power, sizeof bits);
    const auto high = uint32_t(bits >> 32U);
    const int32_t exponent = int32_t(high - 0x3fe6a09e) >> 20;
    const float level =
        rough_decibels(exponent, uint32_t(bits >> 29U) - (uint32_t(exponent + 1023 - 127) << 23U));
    return high == 0 ? -INFINITY : high < 0x7ff00000 ? level : high == 0x7ff00000 ? INFINITY : NAN;
}

/// The mean, greatest and least |X|^2 of each bin of an FFT's output, and perhaps their kurtosis.
template <bool Kurtosis>
struct spectrum_op : operator_base {
    using a_type = fc32;
    static constexpr bool any_number = true;
    static constexpr bool never_slides = true;
    enum { total, greatest, least, squares, ports };
    using lane = vec<double, Kurtosis ? 4 : 3>;
    using partial = lane;
    using state = lane;

    template <class Lane = lane, class X, class At>
    CUREDUCE_INLINE static Lane start(const X&, At)
    {
        Lane run{};
        run[least] += HUGE_VAL;
        return run;
    }

    CUREDUCE_INLINE static state identity() { return start(0, 0); }
    CUREDUCE_INLINE static state seal(const lane& run, uint32_t, uint64_t) { return run; }

    template <class Lane>
    CUREDUCE_INLINE static Lane merge(Lane x, const Lane& y)
    {
        x[total] += y[total];
        x[greatest] = greater(x[greatest], y[greatest]);
        x[least] = lesser(x[least], y[least]);
        if constexpr (Kurtosis)
            x[squares] += y[squares];
        return x;
    }

    template <class Lane, class X, class At>
    CUREDUCE_INLINE static void step(Lane& run, const X& x, nothing, At, const no_parameters&)
    {
        using number = typename Lane::word;
        const number power = multiply_add(number(x[0]), number(x[0]), number(x[1]) * number(x[1]));
        Lane one{{power, power, power}};
        if constexpr (Kurtosis)
            one[squares] = power * power;
        run = merge(run, one);
    }

    CUREDUCE_INLINE static void write(double power, int port, const output& out)
    {
        if (out.in_decibels() && out.format().number == sample_type::f32)
            out.at(port).unscaled(rough_decibels(power * out.format().factor));
        else
            out.at(port).level(power);
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count, const no_parameters&,
                                       const output& out)
    {
        if (out.wants(total))
            write(s[total] / double(count), total, out);
        // Comparisons skip a NaN, but the total remembers it.
        CUREDUCE_UNROLL
        for (int port = greatest; port <= least; ++port)
            if (out.wants(port))
                write(is_nan(s[total]) ? s[total] : s[port], port, out);
        if constexpr (Kurtosis)
            if (out.wants(squares))
                out.at(squares).unscaled(kurtosis(s, double(count)));
    }

    /// Silence is as steady as a carrier.
    CUREDUCE_INLINE static double kurtosis(const state& s, double frames)
    {
        const double spread = s[total] == 0 ? 0 : frames * s[squares] / (s[total] * s[total]) - 1;
        return frames < 2 ? double(NAN) : (frames + 1) / (frames - 1) * greater(spread, 0.0);
    }
};

using spectrum_operators = operator_list<spectrum_op<false>>;

} // namespace gr::cureduce::kernels
