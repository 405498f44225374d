// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "truth.h"

#include <gnuradio/cureduce/options.h>

namespace gr::cureduce::test {

/// For each port, its real values in stream order.
using port_truths = std::vector<std::vector<truth>>;

/// Works every result out from the manual's formulas, sharing no arithmetic with the library.
/// `opts.out`, `opts.scale` and `opts.db` are left to truth::allowed.
port_truths oracle(const std::string& block, std::uint64_t window, const reduction_options& opts,
                   const std::vector<samples>& inputs);

} // namespace gr::cureduce::test
