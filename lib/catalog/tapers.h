// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>
#include <vector>

namespace gr::cureduce {

/// A taper of gnuradio.fft.window. Each rounds where GNU Radio's does, to give the same weights.
struct named_taper {
    const char* name;
    const char* label;
    int number; ///< its window::win_type
    std::function<float(int n, int size)> weight;
};

const std::vector<named_taper>& named_tapers();

} // namespace gr::cureduce
