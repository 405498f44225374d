// SPDX-License-Identifier: GPL-3.0-or-later
// Jobs whose results are arrays. The oracle has no spectra or matrices, so those get direct sums.
#pragma once

#include "common/answers.h"

namespace bench {

/// All pairs of so many inputs.
job covariance_of(const std::string& dtype, int inputs, std::uint64_t window, bool interleaved);

/// Histograms and matrices with one hop, in windows of one hop and of very many.
std::vector<job> sliding_totals();

/// Throws unless `got` is V[i, j] in one bin, over a window that starts at `first_item`. A
/// spectrum's mean is V[0, 0].
void require_entry(const job& task, const streams& x, std::uint64_t first_item, std::size_t bin,
                   int i, int j, std::complex<double> got, double extra_relative_error = 0);

/// Throws unless a result of the first port is right. Of matrices and spectra it checks a few
/// values.
void require_result(const job& task, const streams& x, std::uint64_t result, const void* got,
                    sample_type type);

} // namespace bench
