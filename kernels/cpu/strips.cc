// SPDX-License-Identifier: GPL-3.0-or-later

#include "../strips.h"
#include "dispatch.h"

#include <algorithm>

namespace gr::cureduce::kernels::strips {

namespace {

// Bins that are taken at once, and stay in L1.
constexpr uint32_t span = 128, groups = span / group_bins, patches = span / patch_bins;

/// Tests each run of rows, and leaves `sums` spoilt.
template <uint32_t Rows, uint32_t Columns>
CUREDUCE_INLINE void find_steady(float (&sums)[Rows][Columns], uint32_t rows,
                                 const steady_range* ranges, int (&steady)[Columns])
{
    std::fill_n(steady, Columns, 1);
    for (; rows > 1; rows /= 2, ++ranges)
        for (uint32_t i = 0; i < rows / 2; ++i)
            for (uint32_t c = 0; c < Columns; ++c) {
                const float first = sums[2 * i][c], second = sums[2 * i + 1][c];
                steady[c] &= int(ranges->holds(first)) & int(ranges->holds(second));
                sums[i][c] = first + second;
            }
}

template <uint32_t Count>
CUREDUCE_INLINE void add_fours(const float* __restrict x, float* __restrict sums)
{
    for (size_t i = 0; i < Count; ++i)
        sums[i] = (x[4 * i] + x[4 * i + 1]) + (x[4 * i + 2] + x[4 * i + 3]);
}

CUREDUCE_INLINE void pack_span(const pack_job& work, const float* __restrict cells, uint32_t rows,
                               uint32_t first_bin, float* __restrict state)
{
    const layout& shape = work.shape;
    const size_t bins = lesser(shape.bins - first_bin, span);
    float means[span] = {}, reciprocals[span], ratios[span];
    for (size_t row = 0; row < rows; ++row)
        for (size_t i = 0; i < bins; ++i)
            means[i] += cells[row * shape.bins + i];
    for (size_t i = 0; i < span; ++i) {
        means[i] /= float(rows);
        reciprocals[i] = 1 / means[i];
        ratios[i] = 1;
    }

    const auto padded_rows = uint32_t(floor_power_of_two(2 * rows - 1));
    float of_bin[most_rows >> first_bin_length][span] = {};
    float of_group[most_rows][groups], of_patch[most_rows][patches];
    for (size_t row = 0; row < padded_rows; ++row) {
        if (row == rows)
            std::fill_n(ratios, span, 1);
        for (size_t i = 0; i < (row < rows ? bins : 0); ++i)
            ratios[i] = over_mean(cells[row * shape.bins + i], means[i], reciprocals[i]);
        for (size_t i = 0; i < span; ++i)
            of_bin[row >> first_bin_length][i] += ratios[i];
        add_fours<groups>(ratios, of_group[row]);
    }
    for (size_t row = 0; row < padded_rows; ++row)
        add_fours<patches>(of_group[row], of_patch[row]);
    int steady_bins[span], steady_groups[groups], steady_patches[patches];
    find_steady(of_bin, padded_rows >> first_bin_length, work.of_bin + first_bin_length,
                steady_bins);
    find_steady(of_group, padded_rows, work.of_group, steady_groups);
    find_steady(of_patch, padded_rows, work.of_patch, steady_patches);

    std::copy_n(means, round_up(bins, patch_bins), state + first_bin);
    for (size_t bin = 0; bin < bins; bin += patch_bins) {
        int steady = steady_patches[bin / patch_bins];
        for (size_t i = 0; i < patch_bins; ++i)
            steady &= steady_bins[bin + i];
        for (size_t i = 0; i < patch_bins / group_bins; ++i)
            steady &= steady_groups[bin / group_bins + i];
        const bool changes = steady == 0;
        const uint32_t patch = (first_bin + bin) / patch_bins;
        state[shape.flags() + patch] = changes;
        for (size_t row = 0; changes && row < rows; ++row)
            for (size_t i = 0; i < patch_bins; ++i)
                state[shape.cells_of(patch) + row * patch_bins + i] =
                    bin + i < bins ? cells[row * shape.bins + bin + i] : 0;
    }
}

CUREDUCE_INLINE void pack_strips(const pack_job* shared, uint64_t index, uint64_t end)
{
    const pack_job work = *shared; // a copy that no store can alias
    for (; index < end; ++index) {
        const tile_extent strip = work.tiles.locate(index);
        for (uint32_t bin = 0; bin < work.shape.bins; bin += span)
            pack_span(work, work.cells + strip.a_row * work.shape.bins + bin, strip.rows, bin,
                      work.states + index * work.shape.floats());
    }
}

} // namespace

void pack_on_cpu(const pack_job& work)
{
    cpu::dispatch_shared<pack_strips>(work, work.tiles.count,
                                      0.5 * work.shape.rows * work.shape.bins);
}

} // namespace gr::cureduce::kernels::strips
