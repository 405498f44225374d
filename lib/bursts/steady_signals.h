// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <vector>

namespace gr::cureduce::bursts {

/// Cuts carriers and other steady signals out of a spectrum, and leaves the receiver's passband.
/// \param uncertainty the relative deviation of each bin; it gives that of the result
float remove_steady_signals(std::vector<float>& spectrum, float uncertainty);

} // namespace gr::cureduce::bursts
