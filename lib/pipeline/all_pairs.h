// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "input_list.h"
#include "kernels/pairs.h"
#include "recipe.h"

namespace gr::cureduce {

/// The dot product of every pair of inputs, for each bin; kernels/pairs.h has its steps.
struct all_pairs {
    input_wiring inputs;
    std::uint32_t bins;
    kernels::pairs::form wanted;
    bool cumulative;

    std::uint64_t result_values() const;
    /// Makes it a recipe's last stage. The operator must be the sum of `inputs.type`, whose states
    /// these share, so that panes can be merged and slid over as any are.
    void conclude(recipe& reduction) const;
};

} // namespace gr::cureduce
