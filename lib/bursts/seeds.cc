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

} // namespace

void seed_finder::start()
{
    d_candidates = {}; // the last search may have been interrupted
    d_allowance = floor_bias + 2 * d_picture.floor().uncertainty;
    d_weakest = least_level + 3 * d_picture.floor().uncertainty;
    for (std::uint32_t strip = 0; strip < d_picture.strips(); ++strip)
        for (std::uint32_t patch = 0; patch < d_grid.strip.patches(); ++patch)
            if (const float peak = d_picture.first_peak_of(strip, patch); peak > d_weakest)
                d_candidates.push({peak, strip, patch});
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

/// Tries runs of 1, 2, 4 and more rows within the strip, and then of as many strips. A masked cell
/// counts as noise.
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
            store(sums + at, load(cells + at) < 0 ? 1 : load(cells + at));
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
    for (std::size_t strips = 1;
         strips <= place.strip + 1 && run.size() * d_grid.frames < most_frames; strips *= 2) {
        const span more{d_picture.rows_of(place.strip + 1 - strips).from, run.from};
        const std::vector<tally>& each = d_picture.profile(in_frequency, {more, bins});
        for (std::size_t i = 0; i < each.size(); ++i)
            sums[i] += each[i].sum + (float(more.size()) - each[i].cells);
        run.from = more.from;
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
