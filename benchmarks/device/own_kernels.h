// SPDX-License-Identifier: GPL-3.0-or-later
// The benchmark's own kernels. All run on the workspace's stream.
#pragma once

#include "common/samples.h"

namespace bench {

/// Whether any of the samples is NaN.
bool has_nan(const void* data, sample_type type, std::uint64_t samples);

/// Queues a kernel that only reads. Each thread makes `rounds` rounds of four 16-byte loads.
void read_only(const void* data, std::size_t bytes, unsigned rounds);

} // namespace bench
