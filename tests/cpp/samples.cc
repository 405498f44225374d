// SPDX-License-Identifier: GPL-3.0-or-later
#include "samples.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace gr::cureduce::test {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "an s64 must fit a long double");

constexpr int float_spread = 30; // binary orders of magnitude among full-range floats

/// What a pattern draws from: a type's integers, or a float's significands.
struct alphabet {
    whole low;
    whole high;
    bool floating;

    whole middle() const { return (low + high + 1) / 2; }
    whole any(random_bits& random) const
    {
        // Every range here holds a power of two of values.
        const whole drawn = low + (whole{random()} & (high - low));
        return floating ? drawn * (whole{1} << (random() % (float_spread + 1))) : drawn;
    }
};

int precision_of(sample_type type) { return part_of(type) == sample_type::f32 ? 24 : 53; }

alphabet alphabet_of(sample_type type)
{
    if (is_float(type)) {
        const whole limit = whole{1} << precision_of(type);
        return {-limit, limit - 1, true};
    }
    const auto [low, high] = range_of(type);
    return {low, high, false};
}

int float_exponent(sample_type type, pattern kind)
{
    const bool single = part_of(type) == sample_type::f32;
    switch (kind) {
    case pattern::small:
        return -1; // reaches the rails of +-1, and passes them
    case pattern::huge:
        return (single ? 127 : 497) - precision_of(type) - float_spread;
    case pattern::tiny:
        return single ? -149 : -498;
    default:
        return -precision_of(type) - 3;
    }
}

whole draw(const alphabet& from, pattern kind, bool starts_window, random_bits& random)
{
    const whole noise = random() % 7;
    switch (kind) {
    case pattern::small:
        return from.middle() + noise - 3;
    case pattern::rails:
        return noise % 2 == 0 ? from.low : from.high;
    case pattern::lowest:
        return from.low;
    case pattern::highest:
        return from.high;
    case pattern::large_offset:
    case pattern::near_copy:
        return from.high - 1 - noise * (kind == pattern::near_copy ? from.high / 16 : 1);
    case pattern::outlier_first:
        return starts_window ? from.low : from.middle() + from.high / 1024 + noise;
    default:
        return from.any(random);
    }
}

} // namespace

std::vector<std::complex<double>> values_of(const samples& input)
{
    std::vector<std::complex<double>> values(input.units.size() / input.parts());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = {input.value(i * input.parts()),
                     input.parts() == 2 ? input.value(2 * i + 1) : 0};
    }
    return values;
}

std::pair<whole, whole> range_of(sample_type type)
{
    return with_part_type(type, [](auto zero) -> std::pair<whole, whole> {
        using limits = std::numeric_limits<decltype(zero)>;
        if constexpr (limits::is_integer) {
            return {limits::min(), limits::max()};
        } else {
            throw std::logic_error("a float has no integer range");
        }
    });
}

long double load(sample_type type, const byte_vector& bytes, std::size_t index)
{
    return with_part_type(type, [&](auto part) -> long double {
        std::memcpy(&part, &bytes.at(index * sizeof part), sizeof part);
        return part;
    });
}

double samples::value(std::size_t index) const
{
    if (units[index] == not_a_number) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return std::ldexp(static_cast<double>(units[index]), exponent);
}

byte_vector samples::bytes() const
{
    return with_part_type(type, [&](auto part) {
        using stored = decltype(part);
        byte_vector result(units.size() * sizeof part);
        for (std::size_t i = 0; i < units.size(); ++i) {
            if constexpr (std::is_floating_point_v<stored>) {
                part = static_cast<stored>(value(i));
            } else {
                part =
                    static_cast<stored>(type == sample_type::cu8 ? (units[i] + 255) / 2 : units[i]);
            }
            std::memcpy(&result[i * sizeof part], &part, sizeof part);
        }
        return result;
    });
}

samples generate(sample_type type, pattern kind, std::size_t count, std::size_t period,
                 random_bits& random, const samples* first)
{
    const alphabet from = alphabet_of(type);
    const bool offset_binary = type == sample_type::cu8; // byte - 127.5 is (2 byte - 255) / 2
    samples result{type, from.floating ? float_exponent(type, kind) : offset_binary ? -1 : 0, {}};
    const std::size_t parts = result.parts();
    result.units.resize(count * parts);

    if (kind == pattern::near_copy && first != nullptr && first->type == type) {
        std::transform(first->units.begin(), first->units.end(), result.units.begin(),
                       [&](whole unit) { return unit + (random() % 2) * (offset_binary ? 2 : 1); });
        return result;
    }
    for (std::size_t i = 0; i < result.units.size(); ++i) {
        const whole drawn = draw(from, kind, i % (period * parts) < parts, random);
        result.units[i] = offset_binary ? 2 * drawn - 255 : drawn;
    }
    return result;
}

} // namespace gr::cureduce::test
