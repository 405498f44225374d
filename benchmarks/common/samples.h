// SPDX-License-Identifier: GPL-3.0-or-later
// Random samples that are a known function of their position, so that any result can be checked.
#pragma once

#include <gnuradio/cureduce/sample_type.h>

#include <complex>
#include <cstdint>
#include <vector>

namespace bench {

using gr::cureduce::sample_type;

/// Prime, so that no two nearby windows are alike. A source that writes copies from a table this
/// short, which stays in its core's cache.
constexpr std::uint64_t longest_period = 32'749;

/// Every random float is a multiple of 2 to this power.
constexpr int float_exponent = -49;

/// One more than an integer type's greatest value; 1 for floats.
double full_scale(sample_type part);

/// Value `index` of a random sequence, from 0 to 1.
double random_share(std::uint64_t index, std::uint64_t seed);

/// Real value `index` of host memory, where I and Q are a value each.
double value_at(const void* data, sample_type type, std::uint64_t index);
std::complex<double> sample_at(const void* data, sample_type type, std::uint64_t index);

/// An endless stream: a table of random samples, repeated. Signed values lie in -0.5 to 1 of full
/// scale, so that no mean is zero and an output left at zero is wrong.
class pattern
{
public:
    pattern(sample_type of, std::uint64_t seed, std::uint64_t samples = longest_period);

    std::complex<double> operator[](std::uint64_t position) const;
    /// The same stream without its first samples.
    pattern from(std::uint64_t position) const;
    /// Where in the table a position of the stream lies.
    std::uint64_t offset(std::uint64_t position) const;
    /// Samples from a position until the ring starts again.
    std::uint64_t left_in_ring(std::uint64_t position) const;
    void write(void* out, std::uint64_t position, std::uint64_t count) const;

    sample_type type;
    std::size_t sample_bytes;
    std::uint64_t period;
    std::uint64_t ring = UINT64_MAX; ///< the stream starts again after this many samples

private:
    struct table {
        std::vector<char> bytes;
        std::vector<std::complex<double>> values;
    };

    const table* d_table;
    std::uint64_t d_start = 0;
};

/// One for each of a job's inputs.
using streams = std::vector<pattern>;

} // namespace bench
