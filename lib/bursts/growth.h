// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "picture.h"

namespace gr::cureduce::bursts {

/// The likeliest rectangle around a seed. It holds what stands clear of the noise, but not the
/// skirts that lie far below its own mean.
/// \param weakest the least level over the floor that counts as a signal
area grow(picture& cells, const area& seed, std::uint32_t frames_in_row, float weakest);

/// Where a signal starts and ends between the rows or bins of its area. An outer line that it only
/// partly fills is weaker than the rest by as much.
std::array<double, 2> exact_edges(picture& cells, const area& signal, axis along);

} // namespace gr::cureduce::bursts
