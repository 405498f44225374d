// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "statistic.h"

#include <gnuradio/cureduce/keywords.h>

namespace gr::cureduce {

/// Two streams' dot product at every lag and Doppler row; kernels/lags/products.h has its steps.
struct lag_map {
    sample_type type;
    lag_range lags;
    std::optional<lag_range> clutter;
    std::uint32_t dopplers;
    bool normalize;
    std::uint64_t window = 0; ///< if it needs whole windows
    std::uint32_t segments = 1;

    /// Otherwise its sums are plain ones, and a window may be any number of tiles.
    bool needs_whole_windows() const { return dopplers > 0 || clutter; }

    /// Samples that a window reads before its start, and after its end.
    std::uint64_t before() const;
    std::uint64_t after() const;

    /// A row is one sample of each stream, after() later than the one of a that it multiplies.
    statistic peak_and_map() const;
};

} // namespace gr::cureduce
