// SPDX-License-Identifier: GPL-3.0-or-later
// The benchmark's own kernels. All run on the workspace's stream.
#pragma once

#include "common/samples.h"

namespace bench {

void fill_random(void* data, sample_type part, std::uint64_t values, std::uint64_t seed);

/// The totals of `count` pairs, `stride` samples apart from sample `first`.
totals device_totals(sample_view a, sample_view b, std::uint64_t first, std::uint64_t stride,
                     std::uint64_t count);

/// Whether any of the real values is NaN.
bool has_nan(sample_view data, std::uint64_t values);

/// Whether every value of `out` is the greater (or the lesser) of those in `a` and `b`.
bool is_extreme_of(sample_view out, sample_view a, sample_view b, std::uint64_t values,
                   bool greater);

/// Queues a kernel that only reads. Each thread makes `rounds` rounds of four 16-byte loads.
void read_only(const void* data, std::size_t bytes, unsigned rounds);

} // namespace bench
