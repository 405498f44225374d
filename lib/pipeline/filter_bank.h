// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "recipe.h"

namespace gr::cureduce {

/// A bank of matched filters; kernels/correlate.h has its steps.
struct filter_bank {
    std::uint32_t templates;
    std::uint32_t length;
    std::vector<double> frequencies;
    bool normalize;
    double full_scale = 1; ///< divides the samples

    /// Points in an FFT. Both backends share it, so that one can take over from the other.
    std::uint32_t frame_size() const;
    framing frames() const;
    std::size_t checkpoint_bytes() const;

    /// The templates' spectra, and then their energies.
    /// \param values row after row; finite, and with no row all zeros
    constants table_of(const tap_list& values) const;

    /// The recipe's operator must be the mean power of its input.
    std::unique_ptr<sweeper> operator()(const recipe& reduction,
                                        const stage_context& context) const;
};

} // namespace gr::cureduce
