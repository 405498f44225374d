// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "backend.h"

namespace gr::cureduce::test {

struct block_results {
    std::vector<port_info> ports;
    std::vector<byte_vector> bytes; ///< of each port
};

/// What a block gives for whole inputs. A build with no GNU Radio asks array_reduction, which
/// promises the same bits.
block_results run_as_block(const std::string& name, std::uint64_t window, const options& opts,
                           const std::vector<raw_input>& inputs, std::uint64_t fft_size = 0);

} // namespace gr::cureduce::test
