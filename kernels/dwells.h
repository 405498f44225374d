// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The last steps of a search that averages the scores of several windows, its dwells. They stand in
// for correlate.h's `scan` and `gather`.

#include "correlate.h"
#include "team.h"

namespace gr::cureduce::kernels::correlate {

/// The best mean score in each strip of a window's positions, for each offset and template.
struct dwell_job {
    static constexpr uint32_t lanes = 128;

    bank_job bank;      ///< its frames start with the first dwell
    const fc32* values; ///< each row's conj(c)
    uint32_t window;
    uint32_t dwells;
    uint32_t all_templates;
    uint64_t origin; ///< what a match calls position 0
    match* found;    ///< by offset, strip and then template

    CUREDUCE_INLINE uint32_t strips() const { return uint32_t(divide_up(window, strip_points)); }
    uint64_t items() const { return uint64_t(bank.offsets) * bank.templates * strips(); }
    double nanoseconds() const { return double(lesser(window, strip_points)) * dwells; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        const auto strip = uint32_t(item % strips()), filter = uint32_t(item / strips());
        const uint32_t offset = bank.first_offset + filter / bank.templates;
        const uint32_t which = bank.first_template + filter % bank.templates;
        const uint32_t first = strip * strip_points, count = lesser(strip_points, window - first);
        const uint32_t step = bank.span.step;

        constexpr uint32_t each = strip_points / Team::lanes;
        double totals[each] = {};
        for (uint32_t dwell = 0; dwell < dwells; ++dwell)
            // A strip may go on into the next frame.
            for (uint32_t from = 0, to = 0; from < count; from = to) {
                const uint32_t start = dwell * window + first, frame = (start + from) / step;
                to = lesser((frame + 1) * step - start, count);
                const fc32* c = values_of(frame, filter) + (int64_t(start) - frame * step);
                const double unit = unit_of(frame, which);
                for (uint32_t i = 0; i < each; ++i)
                    if (const uint32_t at = i * Team::lanes + team.lane(); at >= from && at < to)
                        totals[i] += unit * ((c[at][0] * c[at][0] + c[at][1] * c[at][1]) *
                                             bank.weights[start + at]);
            }

        match best = match_op::identity();
        for (uint32_t i = 0; i < each; ++i)
            if (const uint32_t at = i * Team::lanes + team.lane();
                at < count && !(totals[i] <= best.score) && !is_nan(best.score))
                best = {totals[i], first + at, {}, offset, 0};
        best = merged_in(team, best, [](auto x, auto y) { return match_op::merge(x, y); });
        if (team.lane() > 0)
            return;
        const auto position = uint32_t(best.position);
        found[(size_t(offset) * strips() + strip) * all_templates + which] = {
            best.score / dwells, origin + position,
            values_of(position / step, filter)[position % step], offset, position % step};
    }

    CUREDUCE_INLINE double unit_of(uint32_t frame, uint32_t which) const
    {
        if (!bank.energies)
            return 1;
        const double gain = bank.gains[frame];
        return bank.energies[which] / (gain * gain);
    }

    CUREDUCE_INLINE const fc32* values_of(uint32_t frame, uint32_t filter) const
    {
        return values + (size_t(frame) * bank.offsets * bank.templates + filter) * bank.span.size;
    }
};

/// A GPU's whole search from the mixed spectra on, if each frame holds whole windows. Here `values`
/// are those spectra, and `found` gets one match for each offset and template.
CUREDUCE_GPU_KERNEL(fuse_dwells, dwell_job);
/// As `probe`, for that one kernel.
CUREDUCE_GPU_KERNEL(probe_dwells, probe_job);

/// Each template's best of those.
struct best_dwell_job {
    static constexpr uint32_t lanes = 128;

    const match* found;
    uint32_t each;
    uint32_t templates;
    const float* weights; ///< of the first dwell's positions
    uint64_t origin;
    match* matches;

    uint64_t items() const { return templates; }
    double nanoseconds() const { return 10.0 * each; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t which, Team team) const
    {
        match best = match_op::identity();
        for (size_t i = team.lane(); i < each; i += Team::lanes)
            best = match_op::merge(best, found[i * templates + which]);
        best = merged_in(team, best, [](auto x, auto y) { return match_op::merge(x, y); });
        if (team.lane() > 0)
            return;
        if (weights[best.position - origin] == 0) // silence has no phase but its FFT's rounding
            best.value = {}, best.into_frame = 0;
        matches[which] = best;
    }
};

} // namespace gr::cureduce::kernels::correlate
