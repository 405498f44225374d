// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/sample_type.h>

#include <array>
#include <cstddef>
#include <random>
#include <vector>

namespace gr::cureduce::test {

using random_bits = std::mt19937_64;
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

/// The least and greatest value of an integer type's part, as stored.
std::pair<whole, whole> range_of(sample_type type);

/// One real value from a stream's bytes. A long double holds any of them exactly.
long double load(sample_type type, const byte_vector& bytes, std::size_t index);

} // namespace gr::cureduce::test
