// SPDX-License-Identifier: GPL-3.0-or-later

#include "seeds.h"

#include "lanes.h"
#include "noise_law.h"

namespace gr::cureduce::bursts {

namespace {

using kernels::strips::most_rows;

// There is at most about one test a sample, and so many deviations come once in 10^12.
constexpr double deviations = 7;
constexpr float least_level = 1.3F, floor_bias = 1.02F;
// Beyond this, even two bins of noise stay under the least level.
constexpr std::int64_t most_frames = 512;

/// A masked cell counts as noise.
CUREDUCE_INLINE eight unmasked(const float* cells) { return load(cells) < 0 ? 1 : load(cells); }

/// Adds each of a patch's bins, over its strip's rows.
CUREDUCE_INLINE void add_bins(const picture& shown, std::size_t strip, std::size_t patch,
                              float* sums)
{
    const float* const cells = shown.cells_of(strip, patch);
    const std::int64_t rows = shown.rows_of(strip).size();
    for (std::size_t bin = 0; bin < patch_bins; bin += lanes) {
        eight sum = load(sums + bin);
        if (!cells)
            sum += unmasked(shown.levels_of(strip, patch) + bin) * float(rows);
        for (std::int64_t row = 0; row < rows && cells; ++row)
            sum += unmasked(cells + row * patch_bins + bin);
        store(sums + bin, sum);
    }
}

} // namespace

void seed_finder::start()
{
    d_candidates = {}; // the last search may have been interrupted
    d_allowance = floor_bias + 2 * d_picture.floor().uncertainty;
    d_weakest = least_level + 3 * d_picture.floor().uncertainty;
    const std::vector<float>& peaks = d_picture.first_peaks();
    const std::uint32_t patches = d_grid.strip.patches();
    for_each_above(peaks.data(), peaks.size(), d_weakest, [&](std::uint32_t at) {
        d_candidates.push({peaks[at], at / patches, at % patches});
    });
}

std::optional<area> seed_finder::next()
{
    while (!d_candidates.empty()) {
        candidate place = d_candidates.top();
        d_candidates.pop();
        const seed best = best_in(place);
        if (best.level == 0)
            continue;
        const bool is_first = d_candidates.empty() || best.level >= d_candidates.top().level;
        place.level = best.level;
        d_candidates.push(place); // it may hold more
        if (is_first)
            return best.cells;
    }
    return std::nullopt;
}

float seed_finder::threshold(std::int64_t rows, std::size_t width_number)
{
    while (std::int64_t(d_quantiles.size()) < rows) {
        auto& widths = d_quantiles.emplace_back();
        const double frames = double(d_quantiles.size()) * d_grid.frames;
        for (std::size_t i = 0; i < widths.size(); ++i)
            widths[i] = float(noise_quantile(independent_powers(frames, 2 << i), deviations));
    }
    return std::max(d_quantiles[rows - 1][width_number] * d_allowance, d_weakest);
}

/// \param sums of each of a patch's bins, over one run of rows after another
CUREDUCE_INLINE void seed_finder::try_widths(const float* sums, std::size_t runs,
                                             const area& first_run, seed& best)
{
    float wider[2][most_rows * patch_bins / 2];
    const std::int64_t rows = first_run[in_time].size();
    for (std::size_t number = 0, width = 2; width <= patch_bins; ++number, width *= 2) {
        const std::size_t across = patch_bins / width, count = runs * across;
        const auto cells = float(rows * width);
        const float limit = std::max(threshold(rows, number), best.level) * cells;
        float* __restrict own = wider[number % 2];
        int is_reached = 0;
        for (std::size_t i = 0; i < count; ++i) {
            own[i] = sums[2 * i] + sums[2 * i + 1];
            is_reached |= int(own[i] > limit);
        }
        sums = own;
        if (!is_reached)
            continue;
        const std::size_t at = std::max_element(own, own + count) - own;
        const auto row = std::int64_t(first_run[in_time].from + at / across * rows);
        const auto bin = std::int64_t(first_run[in_frequency].from + at % across * width);
        best = {own[at] / cells,
                {span{row, row + rows},
                 span{bin, bin + std::int64_t(width)}.within(first_run[in_frequency])}};
    }
}

/// Tries runs of 1, 2, 4 and more rows within the strip, and then of as many strips.
CUREDUCE_INLINE void seed_finder::search(const candidate& place, seed& best)
{
    const span rows = d_picture.rows_of(place.strip);
    const std::int64_t first_bin = std::int64_t(place.patch) * patch_bins;
    const span bins =
        span{first_bin, first_bin + patch_bins}.within(d_picture.whole()[in_frequency]);

    float sums[most_rows * patch_bins];
    if (const float* cells = d_picture.cells_of(place.strip, place.patch)) {
        eight peaks{};
        for (std::int64_t at = 0; at < rows.size() * patch_bins; at += lanes) {
            store(sums + at, unmasked(cells + at));
            peaks = higher(peaks, load(cells + at));
        }
        if (peak_of(peaks) <= d_weakest)
            return;
        for (std::int64_t length = 1; length < rows.size(); length *= 2) {
            const std::size_t runs = rows.size() / length;
            try_widths(sums, runs, {span{rows.from, rows.from + length}, bins}, best);
            for (std::size_t run = 0; run < runs / 2; ++run)
                for (std::size_t i = 0; i < patch_bins; ++i)
                    sums[run * patch_bins + i] =
                        sums[2 * run * patch_bins + i] + sums[(2 * run + 1) * patch_bins + i];
        }
    } else if (const float* levels = d_picture.levels_of(place.strip, place.patch);
               peak_of(higher(load(levels), load(levels + lanes))) <= d_weakest) {
        return;
    }

    std::fill_n(sums, patch_bins, 0);
    span run{rows.to, rows.to};
    for (std::size_t strips = 1, added = 0;
         strips <= place.strip + 1 && run.size() * d_grid.frames < most_frames; strips *= 2) {
        for (; added < strips; ++added)
            add_bins(d_picture, place.strip - added, place.patch, sums);
        run.from = d_picture.rows_of(place.strip + 1 - strips).from;
        try_widths(sums, 1, {run, bins}, best);
    }
}

seed_finder::seed seed_finder::best_in(const candidate& place)
{
    seed best;
    dispatch<search_for>(this, &place, &best);
    return best;
}

} // namespace gr::cureduce::bursts
