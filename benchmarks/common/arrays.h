// SPDX-License-Identifier: GPL-3.0-or-later
// Spectrometers and correlators, and their answers from the definitions.
#pragma once

#include "common/job.h"

#include <functional>

namespace bench {

/// All pairs of so many inputs.
job covariance_of(const std::string& dtype, int inputs, std::uint64_t window, bool interleaved);

/// Sample `position` of one of a job's streams.
using stream_reader = std::function<sample(int stream, std::uint64_t position)>;

/// V[i, j] in one bin, over a window that starts at `first_item`. A spectrum's mean is V[0, 0].
/// Its slack is a share of the terms' magnitudes: what single precision leaves, with room to spare.
answer direct_entry(const job& task, const stream_reader& x, std::uint64_t first_item,
                    std::size_t bin, int i, int j);

/// Throws unless some entries of a result's matrices, or some bins of its spectrum, are right.
void require_entries(const job& task, const stream_reader& x, std::uint64_t result,
                     const sample_view& got);

} // namespace bench
