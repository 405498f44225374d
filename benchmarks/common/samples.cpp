// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/samples.h"

#include "tests/cpp/samples.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace bench {
namespace {

using gr::cureduce::test::with_part_type;

bool is_unsigned(sample_type type) { return name_of(type).front() == 'u'; }

} // namespace

double full_scale(sample_type part)
{
    return is_float(part) ? 1 : std::ldexp(is_unsigned(part) ? 1 : 0.5, 8 * int(size_of(part)));
}

double random_share(std::uint64_t index, std::uint64_t seed)
{
    std::uint64_t bits = (index + ((seed + 1) << 40)) * 0x9e3779b97f4a7c15U; // SplitMix64
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return static_cast<double>((bits ^ (bits >> 31)) >> 16) * 0x1p-48;
}

double value_at(const void* data, sample_type type, std::uint64_t index)
{
    return with_part_type(type, [=](auto zero) {
        return static_cast<double>(static_cast<const decltype(zero)*>(data)[index]);
    });
}

std::complex<double> sample_at(const void* data, sample_type type, std::uint64_t index)
{
    if (!is_complex(type))
        return value_at(data, type, index);
    return {value_at(data, type, 2 * index), value_at(data, type, 2 * index + 1)};
}

pattern::pattern(sample_type of, std::uint64_t seed, std::uint64_t samples)
    : type(of), sample_bytes(size_of(of)), period(samples)
{
    static std::map<std::pair<sample_type, std::uint64_t>, table> tables;
    table& made = tables[{type, seed}];
    d_table = &made;
    if (!made.bytes.empty())
        return;
    made.bytes.resize(longest_period * sample_bytes);
    const double scale = full_scale(part_of(type)), least = is_unsigned(type) ? 0 : -0.5;
    with_part_type(type, [&](auto value) {
        for (std::size_t i = 0; i < made.bytes.size() / sizeof value; ++i) {
            value = decltype(value)(((1 - least) * random_share(i, seed) + least) * scale);
            std::memcpy(&made.bytes[i * sizeof value], &value, sizeof value);
        }
    });
    for (std::uint64_t i = 0; i < longest_period; ++i)
        made.values.push_back(sample_at(made.bytes.data(), type, i));
}

std::complex<double> pattern::operator[](std::uint64_t position) const
{
    return d_table->values[offset(position)];
}

pattern pattern::from(std::uint64_t position) const
{
    pattern later = *this;
    later.d_start += position;
    return later;
}

std::uint64_t pattern::offset(std::uint64_t position) const
{
    return (d_start + position) % ring % period;
}

std::uint64_t pattern::left_in_ring(std::uint64_t position) const
{
    return ring - (d_start + position) % ring;
}

void pattern::write(void* out, std::uint64_t position, std::uint64_t count) const
{
    for (std::uint64_t done = 0; done < count;) {
        const std::uint64_t first = offset(position + done);
        const std::uint64_t run =
            std::min({count - done, period - first, left_in_ring(position + done)});
        std::memcpy(static_cast<char*>(out) + done * sample_bytes,
                    &d_table->bytes[first * sample_bytes], run * sample_bytes);
        done += run;
    }
}

} // namespace bench
