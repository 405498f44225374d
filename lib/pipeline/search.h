// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "statistic.h"

#include <gnuradio/cureduce/keywords.h>

namespace gr::cureduce {

/// A bank of matched filters; kernels/correlate.h has its steps.
struct template_bank {
    std::uint32_t templates;
    std::uint32_t length;
    std::vector<double> frequencies;
    sample_type type;
    bool normalize;
    bool cumulative;       ///< positions count from the reset, and not from a window's start
    double full_scale = 1; ///< divides the samples
    std::uint32_t dwells = 1;
    std::uint32_t window = 0; ///< positions in a dwell, if there are several

    /// Points in an FFT. Both backends share it, so that one can take over from the other.
    std::uint32_t frame_size() const;
    std::uint32_t frame_step() const;
    /// To the machine, all the dwells of a result are one frame.
    framing frames() const { return {dwells > 1 ? dwells * window : frame_step(), length - 1}; }

    /// The templates' spectra, and then their energies.
    /// \param values row after row; finite, and with no row all zeros
    constants table_of(const tap_list& values) const;

    /// Each template's best match.
    statistic best_matches() const;
};

} // namespace gr::cureduce
