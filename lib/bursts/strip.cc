// SPDX-License-Identifier: GPL-3.0-or-later

#include "strip.h"

#include "lanes.h"
#include "noise_law.h"

namespace gr::cureduce::bursts {

namespace {

using kernels::strips::most_rows;

// The quietest eighth of a patch's rows shows its noise. That is so many deviations below the mean.
constexpr std::uint32_t quiet_share = 8;
constexpr double quiet_deviations = -1.15;

bool is_alive(float power) { return int(power > 0) & int(power < INFINITY); }

CUREDUCE_INLINE void average_quiet_rows(const float* cells, std::uint32_t rows,
                                        std::uint32_t frames, float* levels)
{
    float sums[most_rows];
    std::fill_n(sums, most_rows, INFINITY);
    std::uint32_t alive = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const float* own = cells + row * patch_bins;
        const float sum = sum_of(load(own) + load(own + lanes));
        sums[row] = is_alive(sum) ? sum : INFINITY;
        alive += is_alive(sum);
    }
    std::fill_n(levels, patch_bins, 0);
    if (alive == 0)
        return;

    const float typical = ranked(sums, (alive - 1) / quiet_share);
    const double powers = independent_powers(frames, patch_bins);
    const float low = typical * quantile_ratio(powers, -3, quiet_deviations);
    const float high = typical * quantile_ratio(powers, 3, quiet_deviations);
    eight totals[2] = {};
    float quiet = 0;
    for (std::size_t row = 0; row < rows; ++row)
        if (sums[row] >= low && sums[row] < high) {
            ++quiet;
            totals[0] += load(cells + row * patch_bins);
            totals[1] += load(cells + row * patch_bins + lanes);
        }
    // A mean of few rows is raised until it is no likelier than a whole strip's to be very low.
    const auto low_share = [&](double count) {
        return std::max(noise_quantile(independent_powers(count * frames, 1), -1.5), 0.3);
    };
    const auto scale = float(low_share(rows) / low_share(quiet) / quiet);
    store(levels, totals[0] * scale);
    store(levels + lanes, totals[1] * scale);
}

CUREDUCE_INLINE void read_strip(strip* to, const float* state, const resolution* grid)
{
    const kernels::strips::layout shape = grid->strip;
    float* __restrict levels = to->levels.data();
    const auto take = [&](const float* __restrict from, std::size_t first, std::size_t count) {
        for (std::size_t i = 0; i < count; i += lanes)
            store(levels + first + i, load(from + i) > 0 ? load(from + i) : INFINITY);
    };
    take(state, 0, shape.padded_bins());
    for_each_above(state + shape.flags(), shape.patches(), 0, [&](std::uint32_t patch) {
        const float* from = state + shape.cells_of(patch);
        to->changing.push_back(patch);
        to->cells.insert(to->cells.end(), from, from + std::size_t(to->rows) * patch_bins);
        float quiet[patch_bins];
        average_quiet_rows(from, to->rows, grid->frames, quiet);
        take(quiet, std::size_t(patch) * patch_bins, patch_bins);
    });
}

} // namespace

void strip::read(const float* state, const resolution& grid)
{
    levels.resize(grid.strip.padded_bins());
    changing.clear();
    cells.clear();
    dispatch<read_strip>(this, state, &grid);
}

} // namespace gr::cureduce::bursts
