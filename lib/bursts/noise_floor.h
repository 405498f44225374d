// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "strip.h"

namespace gr::cureduce::bursts {

/// The noise in each cell of some strips, as a level for each bin times a gain for each strip.
struct floor_estimate {
    std::vector<float> levels;
    std::vector<float> gains;
    float uncertainty = 0; ///< the relative deviation of a level
    /// What a DC offset may add to the levels from `first_dc_bin` on. Empty if there is none.
    std::vector<float> dc_levels;
    std::uint32_t first_dc_bin = 0;
};

/// Keeps an estimate up to date as the strips of a history come and go.
class noise_floor
{
public:
    explicit noise_floor(const resolution& grid) : d_grid(grid) {}

    void learn(const strip_list& strips);
    /// Quicker: it keeps the levels, if it has any.
    void learn_gains(const strip_list& strips);
    void forget() { d_background.clear(); }
    /// It is not if the strips held only silence and NaN.
    bool is_known() const { return !d_background.empty(); }
    const floor_estimate& estimate() const { return d_estimate; }

private:
    std::vector<float> measure(const strip_list& strips);
    bool learn_background(const strip_list& strips);
    void average_lowest(const strip_list& strips, const std::vector<float>& scales);
    void find_dc();

    const resolution d_grid;
    /// Each bin when it is quietest, so with steady signals but no bursts.
    std::vector<float> d_background;
    /// The levels of the last strips before a row, for as long as the background stays.
    std::vector<float> d_measured;
    std::int64_t d_measured_to = 0;
    floor_estimate d_estimate;
};

} // namespace gr::cureduce::bursts
