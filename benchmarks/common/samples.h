// SPDX-License-Identifier: GPL-3.0-or-later
// Random samples, and plain sums over them from which every answer follows. This shares no
// arithmetic with the code under test, and runs on the host and on the device.
#pragma once

#include <gnuradio/cureduce/sample_type.h>

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench {

using gr::cureduce::sample_type;

/// Calls `action` with a zero of the C++ type of a real sample type.
template <class Action>
BENCH_ANYWHERE auto with_type(sample_type part, Action action)
{
    switch (part) {
    case sample_type::u8: // NOLINT(bugprone-branch-clone): the branches differ in type
        return action(std::uint8_t{});
    case sample_type::s8:
        return action(std::int8_t{});
    case sample_type::u16:
        return action(std::uint16_t{});
    case sample_type::s16:
        return action(std::int16_t{});
    case sample_type::u32:
        return action(std::uint32_t{});
    case sample_type::s32:
        return action(std::int32_t{});
    case sample_type::s64:
        return action(std::int64_t{});
    case sample_type::f32:
        return action(float{});
    default:
        return action(double{});
    }
}

BENCH_ANYWHERE inline bool is_unsigned(sample_type part)
{
    return part == sample_type::u8 || part == sample_type::u16 || part == sample_type::u32;
}

/// One more than an integer type's greatest value; 1 for floats.
BENCH_ANYWHERE inline double full_scale(sample_type part)
{
    if (part == sample_type::f32 || part == sample_type::f64)
        return 1;
    const std::size_t bits = 8 * with_type(part, [](auto zero) { return sizeof(zero); });
    return static_cast<double>(std::uint64_t{1} << (is_unsigned(part) ? bits : bits - 1));
}

/// Writes value `index` of a random sequence. Signed values lie in -0.5 to 1 of full scale, so that
/// no mean is zero and an output left at zero is wrong.
BENCH_ANYWHERE inline void store_random(void* data, sample_type part, std::uint64_t index,
                                        std::uint64_t seed)
{
    std::uint64_t bits = (index + ((seed + 1) << 40)) * 0x9e3779b97f4a7c15U; // SplitMix64
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    const double unit = static_cast<double>((bits ^ (bits >> 31)) >> 16) * 0x1p-48;
    const double value = (is_unsigned(part) ? unit : 1.5 * unit - 0.5) * full_scale(part);
    with_type(part, [=](auto zero) {
        static_cast<decltype(zero)*>(data)[index] = static_cast<decltype(zero)>(value);
    });
}

/// The thresholds given to clip_count, as shares of full scale.
constexpr double clip_low = -0.25;
constexpr double clip_high = 0.75;

struct sample {
    double re;
    double im;
};

/// Samples of any type in host or device memory.
struct sample_view {
    const void* data;
    sample_type part;
    bool complex;

    BENCH_ANYWHERE double value(std::uint64_t index) const
    {
        const void* values = data;
        return with_type(part, [=](auto zero) {
            return static_cast<double>(static_cast<const decltype(zero)*>(values)[index]);
        });
    }

    BENCH_ANYWHERE sample operator[](std::uint64_t index) const
    {
        return complex ? sample{value(2 * index), value(2 * index + 1)} : sample{value(index), 0};
    }
};

inline sample_view view_of(const void* data, sample_type type)
{
    return {data, gr::cureduce::part_of(type), gr::cureduce::is_complex(type)};
}

/// Sums over pairs of samples a and b. `totals{}` is empty.
struct totals {
    enum term : std::uint8_t {
        count,
        a_re,
        a_im,
        b_re,
        a_power,
        b_power,
        re_re,
        im_im,
        re_im,
        im_re,
        error_power,
        relative_error,
        clipped,
        a_size,
        error_size,
        opposed,
        terms
    };
    /// The least are kept as the greatest of their negatives.
    enum peak : std::uint8_t { high, low, high_size, low_size, error, relative, peaks };
    double sum[terms];
    double most[peaks];

    BENCH_ANYWHERE void merge(const totals& other)
    {
        if (other.sum[count] == 0)
            return;
        for (int i = 0; i < peaks; ++i)
            most[i] = sum[count] == 0 || other.most[i] > most[i] ? other.most[i] : most[i];
        for (int i = 0; i < terms; ++i)
            sum[i] += other.sum[i];
    }

    BENCH_ANYWHERE void add(sample a, sample b, double scale_of_a)
    {
        const double of_a = a.re * a.re + a.im * a.im;
        const double of_b = b.re * b.re + b.im * b.im;
        const double of_error = (a.re - b.re) * (a.re - b.re) + (a.im - b.im) * (a.im - b.im);
        const double larger = of_a > of_b ? of_a : of_b;
        const double low = clip_low * scale_of_a;
        const double high = clip_high * scale_of_a;
        const int clips = int{a.re <= low || a.re >= high} + int{a.im <= low || a.im >= high};
        const double size = ::sqrt(of_a), apart = ::sqrt(of_error);
        const double share = larger > 0 ? ::sqrt(of_error / larger) : 0;
        merge({{1, a.re, a.im, b.re, of_a, of_b, a.re * b.re, a.im * b.im, a.re * b.im, a.im * b.re,
                of_error, share, static_cast<double>(clips), size, apart,
                a.re * b.re < 0 ? 1.0 : 0.0},
               {a.re, -a.re, size, -size, apart, share}});
    }
};

} // namespace bench
