// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A job on each side of every size at which a stream takes another path. Whoever adds such a size
// adds its jobs to thresholds.cc, and the fault tests and the same-bits tests then cross it.

#include <gnuradio/cureduce/options.h>

#include <ostream>

namespace gr::cureduce::test {

/// A reduction of f32 streams.
struct job {
    const char* name;
    std::uint64_t window;
    std::function<void(options&)> adjust;
    std::uint64_t fft_size = 0;
    double tolerance = 0;  ///< relative, between the backends
    float least_level = 0; ///< that it is relative to, for results that may cancel
};

struct threshold_job : job {
    std::string side;    ///< which threshold, and which side of it
    std::size_t samples; ///< of each input
};

inline void PrintTo(const threshold_job& work, std::ostream* text) { *text << work.side; }

std::vector<threshold_job> threshold_jobs();

} // namespace gr::cureduce::test
