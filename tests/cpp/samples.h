// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/sample_type.h>

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace gr::cureduce::test {

/// Calls `visit` with a zero of the C++ type that stores one part of a sample.
template <class Visit>
auto with_part_type(sample_type type, Visit visit)
{
    switch (type == sample_type::cu8 ? sample_type::u8 : part_of(type)) {
    case sample_type::u8:
        return visit(std::uint8_t{});
    case sample_type::s8:
        return visit(std::int8_t{});
    case sample_type::u16:
        return visit(std::uint16_t{});
    case sample_type::s16:
        return visit(std::int16_t{});
    case sample_type::u32:
        return visit(std::uint32_t{});
    case sample_type::s32:
        return visit(std::int32_t{});
    case sample_type::s64:
        return visit(std::int64_t{});
    case sample_type::f32:
        return visit(float{});
    case sample_type::f64:
        return visit(double{});
    default:
        throw std::logic_error("no real part type for " + name_of(type));
    }
}

/// SplitMix64: the standard engines would take a fifth of the suite's time.
class random_bits
{
public:
    explicit random_bits(std::uint64_t seed) : d_state(seed) {}

    std::uint64_t operator()()
    {
        std::uint64_t bits = d_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27U) * 0x94d049bb133111eb;
        return bits ^ bits >> 31U;
    }

private:
    std::uint64_t d_state;
};

using byte_vector = std::vector<std::byte>;
using whole = __int128_t;

/// Kinds of data, each hard for a different shortcut.
enum class pattern : std::uint8_t {
    full_range,    ///< every integer; floats of full precision over nine decades
    small,         ///< seven values: rounding ties, equal extremes and exact zeros
    rails,         ///< only the two ends of the range
    lowest,        ///< a constant, whose products overflow narrow partial sums soonest
    highest,       ///< likewise
    large_offset,  ///< noise in the last bits of a large value
    outlier_first, ///< a window's first sample is far from the rest
    near_copy,     ///< the second input is within one unit in the last place of the first
    huge,          ///< floats at the top of the allowed range
    tiny,          ///< floats at the bottom, subnormal ones for f32
};

inline constexpr std::array all_patterns{
    pattern::full_range, pattern::small,        pattern::rails,         pattern::lowest,
    pattern::highest,    pattern::large_offset, pattern::outlier_first, pattern::near_copy,
    pattern::huge,       pattern::tiny};

/// One input. Each real value is exactly `units[i] * 2^exponent`, so that the oracle needs only
/// integers.
struct samples {
    /// Marks a NaN in `units`.
    static constexpr whole not_a_number = whole{1} << 126;

    sample_type type = sample_type::f32;
    int exponent = 0;
    std::vector<whole> units; ///< I and Q interleaved

    std::size_t parts() const { return is_complex(type) ? 2 : 1; }
    double value(std::size_t index) const;
    /// As a stream carries them.
    byte_vector bytes() const;
};

/// \param period samples in a window, for the patterns that know where one starts
/// \param first the other input, if this is the second
samples generate(sample_type type, pattern kind, std::size_t count, std::size_t period,
                 random_bits& random, const samples* first = nullptr);

std::vector<std::complex<double>> values_of(const samples& input);

/// The least and greatest value of an integer type's part, as stored.
std::pair<whole, whole> range_of(sample_type type);

/// One real value from a stream's bytes. A long double holds any of them exactly.
long double load(sample_type type, const byte_vector& bytes, std::size_t index);

} // namespace gr::cureduce::test
