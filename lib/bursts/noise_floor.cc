// SPDX-License-Identifier: GPL-3.0-or-later

#include "noise_floor.h"

#include "gains.h"
#include "lanes.h"
#include "noise_law.h"
#include "steady_signals.h"

#include <cfloat>

namespace gr::cureduce::bursts {

namespace {

// Of the strongest steady bin. Below it lies only the rounding of a signal that has no noise.
constexpr float dynamic_range = 1e-12F;
// A DC offset lifts its bin by the first factor at least, and may wander up to the second.
constexpr float least_dc = 1.15F, dc_margin = 3;
constexpr std::uint32_t most_dc_reach = 3;
// With so many strips, a bin's lowest level is passed over, since it may be a stray.
constexpr std::size_t fewest_for_second = 8;

struct scaled_strips {
    std::vector<const float*> levels;
    const std::vector<float>& scales;
    bool skips_lowest;
    float reaches[2]; ///< above the lowest level, and then above the first mean
};

/// Starts from each bin's lowest level, and takes in those that noise could have given beside it.
CUREDUCE_INLINE void average_lowest_of(const scaled_strips* strips, float* means, std::size_t bins)
{
    using eight_counts = decltype(eight{} < eight{});
    const std::size_t count = strips->levels.size();
    std::vector<float> room(count * patch_bins); // one patch of each strip, scaled
    float* const scaled = room.data();
    const float* const* const levels = strips->levels.data();
    const float* const scales = strips->scales.data();
    const eight none = eight{} + INFINITY;
    for (std::size_t bin = 0; bin < bins; bin += patch_bins) {
        eight lowest[2] = {none, none}, second[2] = {none, none};
        for (std::size_t i = 0; i < count; ++i) {
            const float* const own = levels[i] + bin;
            const float scale = scales[i];
            for (std::size_t half = 0; half < 2; ++half) {
                const eight level = load(own + half * lanes) * scale;
                store(scaled + i * patch_bins + half * lanes, level);
                second[half] = lower(second[half], higher(lowest[half], level));
                lowest[half] = lower(lowest[half], level);
            }
        }
        eight mean[2];
        for (int half = 0; half < 2; ++half)
            mean[half] = strips->skips_lowest ? second[half] : lowest[half];
        for (const float reach : strips->reaches) {
            const eight limits[2] = {mean[0] * reach, mean[1] * reach};
            eight sums[2] = {};
            eight_counts counts[2] = {};
            for (const float* own = scaled; own < scaled + count * patch_bins; own += patch_bins)
                for (std::size_t half = 0; half < 2; ++half) {
                    const eight level = load(own + half * lanes);
                    sums[half] += level < limits[half] ? level : 0;
                    counts[half] -= level < limits[half]; // true is -1
                }
            for (int half = 0; half < 2; ++half)
                mean[half] =
                    sums[half] / higher(__builtin_convertvector(counts[half], eight), eight{} + 1);
        }
        store(means + bin, mean[0]);
        store(means + bin + lanes, mean[1]);
    }
}

CUREDUCE_INLINE void limit_range(float* levels, std::size_t bins)
{
    eight peaks{};
    for (std::size_t bin = 0; bin < bins; bin += lanes)
        peaks = higher(peaks, load(levels + bin));
    const eight least = eight{} + std::max(peak_of(peaks) * dynamic_range, FLT_MIN);
    for (std::size_t bin = 0; bin < bins; bin += lanes)
        store(levels + bin, higher(load(levels + bin), least));
}

/// A run's last strip may be too short.
bool is_trusted(const strip& one, const strip_list& all) { return 2 * one.rows >= all[0]->rows; }

} // namespace

void noise_floor::average_lowest(const strip_list& strips, const std::vector<float>& scales)
{
    const std::size_t rank = strips.size() >= fewest_for_second ? 2 : 1;
    const double powers = independent_powers(double(strips[0]->rows) * d_grid.frames, 1);
    const double lowest = -std::max(std::sqrt(2 * std::log(strips.size() / rank)) - 0.5, 0.0);
    scaled_strips all{
        {}, scales, rank == 2, {quantile_ratio(powers, 2.5, lowest), quantile_ratio(powers, 3, 0)}};
    for (const strip* each : strips)
        all.levels.push_back(each->levels.data());
    d_background.resize(d_grid.strip.padded_bins());
    dispatch<average_lowest_of>(&all, d_background.data(), d_background.size());
    dispatch<limit_range>(d_background.data(), d_background.size());
    d_background.resize(d_grid.bins());
    d_measured_to = 0;
    d_estimate.uncertainty = float(1 / std::sqrt(powers * double(strips.size())));
}

/// Each strip's level over the last background. It is empty if none has one.
std::vector<float> noise_floor::measure(const strip_list& strips)
{
    std::vector<float> inverse(d_grid.bins());
    std::transform(d_background.begin(), d_background.end(), inverse.begin(),
                   [](float level) { return 1 / level; });
    const auto is_measured = [&](const strip* each) { return each->first_row < d_measured_to; };
    d_measured.erase(d_measured.begin(),
                     d_measured.end() - std::count_if(strips.begin(), strips.end(), is_measured));
    while (d_measured.size() < strips.size())
        d_measured.push_back(level_over(*strips[d_measured.size()], inverse, d_grid));
    d_measured_to = strips.back()->first_row + strips.back()->rows;

    std::vector<float> measured = d_measured;
    for (std::size_t i = 0; i < strips.size(); ++i)
        if (!is_trusted(*strips[i], strips))
            measured[i] = INFINITY;
    const float least = *std::min_element(measured.begin(), measured.end());
    return least > 0 && least < INFINITY ? measured : std::vector<float>();
}

/// Measures the gains against the last background, and then the background without the gains.
bool noise_floor::learn_background(const strip_list& strips)
{
    std::vector<float> measured = measure(strips);
    if (measured.empty())
        return false;
    const float least = *std::min_element(measured.begin(), measured.end());
    for (float& level : measured) // so that neither factor creeps out of range
        level /= least;
    d_estimate.gains = gains_from(measured, d_grid, strips[0]->first_row == 0);

    strip_list alive;
    std::vector<float> scales;
    for (std::size_t i = 0; i < strips.size(); ++i)
        if (measured[i] < INFINITY) {
            alive.push_back(strips[i]);
            scales.push_back(1 / std::min(measured[i], d_estimate.gains[i]));
        }
    average_lowest(alive, scales);
    return true;
}

void noise_floor::learn(const strip_list& strips)
{
    if (!is_known() || !learn_background(strips)) {
        strip_list all;
        for (const strip* each : strips)
            if (is_trusted(*each, strips))
                all.push_back(each);
        average_lowest(all, std::vector<float>(all.size(), 1));
        // That first guess has the gains in it, so it takes two more.
        if (!learn_background(strips) || !learn_background(strips))
            return forget();
    }
    d_estimate.levels = d_background;
    d_estimate.uncertainty = remove_steady_signals(d_estimate.levels, d_estimate.uncertainty);
    find_dc();
}

void noise_floor::learn_gains(const strip_list& strips)
{
    const std::vector<float> measured = is_known() ? measure(strips) : std::vector<float>();
    if (measured.empty())
        return learn(strips);
    d_estimate.gains = gains_from(measured, d_grid, strips[0]->first_row == 0);
}

void noise_floor::find_dc()
{
    const std::vector<float>& levels = d_estimate.levels;
    const auto stands_out = [&](std::uint32_t bin) {
        return d_background[bin] > levels[bin] * (least_dc + 2 * d_estimate.uncertainty);
    };
    const std::uint32_t centre = d_grid.dc_bin();
    d_estimate.dc_levels.clear();
    if (!stands_out(centre))
        return;
    // The taper spreads it over the next bins, and its own noise perhaps over a few more.
    const auto falls = [&](std::uint32_t bin, std::uint32_t inner) {
        return stands_out(bin) && d_background[bin] < d_background[inner];
    };
    std::uint32_t reach = 1;
    while (reach < most_dc_reach && falls(centre + reach + 1, centre + reach) &&
           (centre == 0 || falls(centre - reach - 1, centre - reach)))
        ++reach;
    d_estimate.first_dc_bin = centre - std::min(centre, reach);
    for (std::uint32_t bin = d_estimate.first_dc_bin; bin <= centre + reach; ++bin)
        d_estimate.dc_levels.push_back(dc_margin * std::max(d_background[bin] - levels[bin], 0.0F));
}

} // namespace gr::cureduce::bursts
