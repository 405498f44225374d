// SPDX-License-Identifier: GPL-3.0-or-later

#include "gains.h"

#include "lanes.h"
#include "noise_law.h"

namespace gr::cureduce::bursts {

namespace {

// The band is cut into parts, and the quietest fifth of those shows the noise.
constexpr std::uint32_t most_parts = 32, quiet_share = 5;

// The fastest drift, in decibels: for each strip, or for each 2^20 samples if that is more.
constexpr double drift_a_strip = 0.25, drift_a_million = 2;
constexpr float least_jump = 1.15F;
// The end of a dip that is shorter than this share of a history is no jump. Clipping makes such
// dips.
constexpr std::size_t dip_share = 3;

CUREDUCE_INLINE void measure_level(const strip* rows, const float* inverse_shape,
                                   const resolution* grid, float* level)
{
    const std::size_t width = kernels::divide_up(grid->bins() / lanes, most_parts) * lanes;
    const std::size_t count = grid->bins() / width;
    float parts[most_parts];
    std::fill_n(parts, most_parts, INFINITY);
    const float* const levels = rows->levels.data();
    for (std::size_t first = 0; first < count; first += lanes) {
        eight sums[lanes] = {};
        for (std::size_t bin = first * width; bin < (first + 1) * width; bin += lanes) {
            CUREDUCE_UNROLL
            for (std::size_t i = 0; i < lanes; ++i)
                if (first + i < count)
                    sums[i] +=
                        load(levels + bin + i * width) * load(inverse_shape + bin + i * width);
        }
        const eight each = across_each(sums, [](eight x, eight y) { return x + y; });
        store(parts + first, each > 0 ? each : INFINITY);
    }
    const double powers = independent_powers(double(rows->rows) * grid->frames, double(width));
    const float limit = ranked(parts, count / quiet_share) * 1.03F * quantile_ratio(powers, 3, -1);
    eight sums{}, quiet{};
    for (std::size_t part = 0; part < most_parts; part += lanes) {
        const eight own = load(parts + part);
        sums += own <= limit ? own : 0;
        quiet += own <= limit ? eight{} + 1 : 0;
    }
    *level = sum_of(sums) / sum_of(quiet) / float(width);
}

} // namespace

float level_over(const strip& rows, const std::vector<float>& inverse_shape, const resolution& grid)
{
    float level = 0;
    dispatch<measure_level>(&rows, inverse_shape.data(), &grid, &level);
    return level;
}

std::vector<float> gains_from(const std::vector<float>& levels, const resolution& grid,
                              bool starts_run)
{
    std::vector<std::size_t> alive;
    std::vector<float> sorted;
    for (std::size_t i = 0; i < levels.size(); ++i)
        if (levels[i] < INFINITY)
            alive.push_back(i), sorted.push_back(levels[i]);
    const auto usual = sorted.begin() + std::ptrdiff_t(sorted.size() / dip_share);
    std::nth_element(sorted.begin(), usual, sorted.end());

    // The highest gain that a drift could have reached.
    const double millions = grid.row_samples() * grid.strip.rows / (1 << 20);
    const auto drift =
        float(std::pow(10, std::max(drift_a_strip, drift_a_million * millions) / 10));
    std::vector<float> highest(levels.size());
    for (std::size_t i = 0; i < levels.size(); ++i)
        highest[i] =
            std::min(std::max(levels[i], *usual), i > 0 ? highest[i - 1] * drift : INFINITY);
    // A fall is a change of gain, unless the run may have started within a burst.
    for (std::size_t i = levels.size() - 1; i > 0 && starts_run; --i)
        highest[i - 1] = std::min(highest[i - 1], highest[i] * drift);

    // The others lie on a line between these.
    std::vector<std::size_t> believed;
    std::copy_if(alive.begin(), alive.end(), std::back_inserter(believed),
                 [&](std::size_t i) { return levels[i] <= highest[i] * least_jump; });
    std::vector<float> gains(levels.size());
    for (std::size_t i = 0, next = 0; i < levels.size(); ++i) {
        next += next < believed.size() && believed[next] < i;
        const std::size_t after = believed[std::min(next, believed.size() - 1)];
        const std::size_t before = after <= i || next == 0 ? after : believed[next - 1];
        const float share = after > before ? float(i - before) / float(after - before) : 0;
        gains[i] = levels[before] + share * (levels[after] - levels[before]);
    }
    return gains;
}

} // namespace gr::cureduce::bursts
