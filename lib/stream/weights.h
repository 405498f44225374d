// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The numbers that a user gives to multiply samples by: taps and tapers.

#include "../recipe.h"

#include <memory>

namespace gr::cureduce {

/// One window of the second operand, laid out as the first is.
using tap_table = std::shared_ptr<const std::vector<double>>;

/// \throws std::invalid_argument unless there is a tap for each item, of the recipe's type
tap_table make_taps(const recipe& what, std::uint64_t window, const tap_list& taps);

/// The taper, divided by its sum and turned so that the FFT puts DC in the centre.
/// \throws std::invalid_argument for an unknown name or unusable numbers
std::vector<kernels::fc32> make_taper(std::uint32_t fft_size, const options& opts);

} // namespace gr::cureduce
