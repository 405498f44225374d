// SPDX-License-Identifier: GPL-3.0-or-later

#include "steady_signals.h"

#include "lanes.h"

#include <algorithm>
#include <cmath>

namespace gr::cureduce::bursts {

namespace {

using spectrum_of = std::vector<float>;

constexpr float most_uncertainty = 0.05F;
// A passband is taken to have no peak narrower than the first share of the band, and no shelf with
// steep sides narrower than the second.
constexpr std::size_t peak_share = 32, shelf_share = 3;
// A notch this narrow, as at DC, does not cut the passband into shelves.
constexpr std::size_t notch_share = 128;
// A shelf stands so much above its surroundings. Within a side's share of the band it rises by
// nearly as much, and by such a part of its decibels.
constexpr float shelf_height = 2, side_height = 1.7F, side_part = 0.4F, height_of_any_shape = 10;
constexpr std::size_t side_share = 64;

/// It reads ahead of what it writes, and up to a register beyond `count`.
template <class Combine>
CUREDUCE_INLINE void combine_with_later(float* values, std::size_t count, std::size_t later,
                                        Combine combine)
{
    for (std::size_t i = 0; i < count; i += lanes)
        store(values + i, combine(load(values + i), load(values + i + later)));
}

constexpr auto lowest = [](eight x, eight y) { return lower(x, y); };
constexpr auto highest = [](eight x, eight y) { return higher(x, y); };

/// Combines each run of `width` values, so the result is shorter by one less than that.
template <class Combine>
spectrum_of slid(spectrum_of values, std::size_t width, Combine combine)
{
    std::size_t count = values.size();
    values.resize(count + lanes);
    for (std::size_t done = 1, more = 0; done < width; done += more) {
        more = std::min(done, width - done);
        dispatch<combine_with_later<Combine>>(values.data(), count -= more, more, combine);
    }
    values.resize(count);
    return values;
}

/// Levels every peak that is narrower than `width`. Slopes and valleys stay as they are.
spectrum_of opened(const spectrum_of& values, std::size_t width)
{
    spectrum_of lows = slid(values, width, lowest);
    lows.insert(lows.begin(), width - 1, 0);
    lows.insert(lows.end(), width - 1, 0);
    return slid(std::move(lows), width, highest);
}

/// Fills every notch that is narrower than `width`.
spectrum_of closed(const spectrum_of& values, std::size_t width)
{
    spectrum_of highs = slid(values, width, highest);
    highs.insert(highs.begin(), width - 1, highs.front());
    highs.insert(highs.end(), width - 1, highs.back());
    return slid(std::move(highs), width, lowest);
}

/// Averages over `width` bins, which is a power of two.
spectrum_of smoothed(spectrum_of values, std::size_t width)
{
    const spectrum_of first(values.rend() - std::ptrdiff_t(width / 2), values.rend());
    const spectrum_of last(values.rbegin(), values.rbegin() + std::ptrdiff_t(width / 2 - 1));
    values.insert(values.begin(), first.begin(), first.end());
    values.insert(values.end(), last.begin(), last.end());
    return slid(std::move(values), width, [](eight x, eight y) { return x / 2 + y / 2; });
}

void remove_shelves(spectrum_of& levels)
{
    const auto bins = std::ptrdiff_t(levels.size());
    const spectrum_of base =
        opened(closed(levels, levels.size() / notch_share + 3), levels.size() / shelf_share);
    const auto within = [&](std::ptrdiff_t bin) {
        return std::clamp<std::ptrdiff_t>(bin, 0, bins - 1);
    };
    const auto height = [&](std::ptrdiff_t bin) { return levels[within(bin)] / base[within(bin)]; };
    const auto side = std::ptrdiff_t(std::max<std::size_t>(levels.size() / side_share, 3));
    const auto foot_of = [&](std::ptrdiff_t bin, int outwards) {
        while (bin == within(bin) && height(bin) > 1.05F &&
               levels[bin] > 1.05F * levels[within(bin + outwards * (side / 4 + 1))])
            bin += outwards;
        return bin;
    };
    for (std::ptrdiff_t from = 0; from < bins; ++from) {
        if (!(levels[from] > shelf_height * base[from]))
            continue;
        std::ptrdiff_t to = from;
        float top = 0, rise = 0;
        for (; to < bins && height(to) > shelf_height; ++to) {
            top = std::max(top, height(to));
            rise = std::max(rise, height(to) / std::min(height(to - side), height(to + side)));
        }
        const bool is_steep = rise > std::max(side_height, std::pow(top, side_part));
        if (is_steep || (top > height_of_any_shape && from > 0 && to < bins)) {
            const std::ptrdiff_t left = foot_of(from - 1, -1), right = foot_of(to, 1);
            float level = levels[left < 0 ? within(right) : left];
            const float last = right < bins ? levels[right] : level;
            const float slope = std::pow(last / level, 1 / float(right - left));
            for (std::ptrdiff_t bin = left + 1; bin < right; ++bin)
                levels[bin] = std::min(levels[bin], level *= slope);
        }
        from = to;
    }
}

} // namespace

float remove_steady_signals(spectrum_of& spectrum, float uncertainty)
{
    std::size_t width = 1;
    const auto once_smoothed = [&] { return uncertainty / std::sqrt(float(width + 1) / 2); };
    while (once_smoothed() > most_uncertainty && 16 * width <= spectrum.size())
        width *= 2;
    if (width > 1)
        spectrum = smoothed(std::move(spectrum), width);
    uncertainty = once_smoothed();

    const std::size_t peak_bins = std::max(spectrum.size() / peak_share, width + 3);
    spectrum = opened(closed(spectrum, 3), peak_bins);
    // That follows the noise's lowest values.
    const float lift = 1 + 0.35F * std::log2(float(peak_bins) / float(width + 2)) * uncertainty;
    for (float& level : spectrum)
        level *= lift;
    remove_shelves(spectrum);
    return uncertainty;
}

} // namespace gr::cureduce::bursts
