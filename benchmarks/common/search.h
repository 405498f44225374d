// SPDX-License-Identifier: GPL-3.0-or-later
// Banks of matched filters. The oracle has none, so their scores are direct sums.
#pragma once

#include "common/answers.h"

namespace bench {

struct bank {
    std::string name;
    std::size_t templates;
    std::size_t length;
    std::size_t offsets; ///< 250 Hz apart at 4 MS/s, as in a GPS search
    std::uint64_t window;

    /// With random templates.
    job as_job() const;
};

/// benchmarks/peers.py has those of 1,024 taps too.
inline const bank banks[] = {{"1x1024", 1, 1024, 1, 8192},
                             {"16x1024", 16, 1024, 1, 8192},
                             {"64x1024", 64, 1024, 1, 8192},
                             {"64x16384", 64, 16384, 1, 8192},
                             {"gps", 32, 4000, 97, 4000}};

/// |c|^2 of one template at one position, over the norms if `normalize`.
double direct_score(const job& task, std::size_t which, double frequency, const pattern& x,
                    std::uint64_t position, bool normalize);

/// Throws unless one template's peak is the score at its index and frequency, and beats a sample
/// of the others. `x` counts from the window's start.
void require_peak(const job& task, std::size_t which, const pattern& x, float peak,
                  std::int64_t index, float frequency);

} // namespace bench
