// SPDX-License-Identifier: GPL-3.0-or-later

#include "spill.h"

#include "noise_law.h"

namespace gr::cureduce::bursts {

namespace {

// Spill that is below this, over the floor, cannot make a seed.
constexpr float harmless = 0.15F;
// A signal that starts at once puts this share of its power, over the square of the distance, into
// each bin of one frame: 8 / (3 · 4π²) with Hann's taper. Its first samples may be stronger than
// its mean.
constexpr float splatter_share = 0.0675F, splatter_margin = 4;
constexpr float pulse_share = 0.01F;
// Sidelobes fall by at least this much at twice the distance, and peak at so many times their mean.
constexpr float least_fall = 0.6F, lobe_margin = 3;

/// Masks what noise and `spill(bins beyond the edge)` could explain, on both sides of a band.
template <class Spill>
void mask_beside(picture& cells, const span& rows, const span& band, const resolution& grid,
                 Spill spill)
{
    const auto peak = float(noise_quantile(independent_powers(grid.frames, 1), 5.5));
    const std::int64_t bins = grid.bins();
    std::vector<float> limits;
    for (float beyond = 1; beyond < float(bins) && spill(beyond) > harmless; ++beyond)
        limits.push_back(peak * (1 + spill(beyond)));

    const auto reach = std::int64_t(limits.size());
    for (const std::int64_t first : {band.to, band.from - reach}) {
        // The spectrum of complex samples wraps round.
        for (std::int64_t turn = grid.is_one_sided() ? 0 : -bins;
             turn <= (grid.is_one_sided() ? 0 : bins); turn += bins)
            if (const span part = span{first + turn, first + turn + reach}.within({0, bins});
                part.size() > 0)
                cells.mask({rows.within(cells.whole()[in_time]), part},
                           &limits[part.from - first - turn]);
        std::reverse(limits.begin(), limits.end());
    }
}

/// What lies above the floor at such distances from a band's edges, on both sides and all the time.
float excess_beside(picture& cells, const area& signal, const span& beyond)
{
    const span &rows = signal[in_time], &band = signal[in_frequency];
    const std::int64_t parts = std::clamp<std::int64_t>(rows.size() / 4, 1, 4);
    float least = INFINITY;
    for (const span& side : {span{band.from - beyond.to, band.from - beyond.from},
                             span{band.to + beyond.from, band.to + beyond.to}})
        for (std::int64_t part = 0; part < parts && least > harmless; ++part) {
            const tally zone = cells.total({span{rows.from + rows.size() * part / parts,
                                                 rows.from + rows.size() * (part + 1) / parts},
                                            side.within(cells.whole()[in_frequency])});
            least = zone.cells > 0 ? std::min(least, zone.mean() - 1) : least;
        }
    return least < INFINITY ? least : 0;
}

void mask_sidelobes(picture& cells, const area& signal, std::int64_t leak, const resolution& grid)
{
    const span &rows = signal[in_time], &band = signal[in_frequency];
    const span near{leak, leak + std::max<std::int64_t>(band.size() / 4, 4)};
    const float excess = excess_beside(cells, signal, near);
    const double powers =
        independent_powers(double(rows.size()) * grid.frames, double(near.size()));
    if (excess < std::max(harmless, float(2 / std::sqrt(powers))))
        return;
    const std::int64_t half = band.size() / 2;
    if (excess_beside(cells, signal, {half + 2 * near.from, half + 2 * near.to}) >
        least_fall * excess)
        return;
    const float middle = float(half) + float(near.from + near.to) / 2;
    mask_beside(cells, rows, band, grid, [&](float beyond) {
        const float closeness = middle / (float(half) + beyond);
        return lobe_margin * excess * closeness * closeness;
    });
}

} // namespace

std::int64_t leaked_bins(float level)
{
    return std::clamp(std::lround(std::pow(level / 5, 0.2F)), 1L, 64L);
}

void mask_with_spill(picture& cells, const area& signal, float level, const resolution& grid)
{
    const area& whole = cells.whole();
    const span &rows = signal[in_time], &band = signal[in_frequency];
    const std::int64_t leak = leaked_bins(level);
    cells.mask(
        {rows.widened(1).within(whole[in_time]), band.widened(leak).within(whole[in_frequency])});

    const auto width = float(band.size());
    // A pulse that is shorter than a row may be as short as its width allows, and is all ends.
    const float share =
        std::max(splatter_share / float(grid.frames), rows.size() <= 2 ? pulse_share * width : 0);
    const float strength = splatter_margin * share * (level - 1) * width;
    const auto splatter = [&](float beyond) { return strength / (beyond * (beyond + width)); };
    if (rows.from > whole[in_time].from)
        mask_beside(cells, {rows.from - 1, rows.from + 2}, band, grid, splatter);
    if (rows.to < whole[in_time].to)
        mask_beside(cells, {rows.to - 2, rows.to + 1}, band, grid, splatter);
    mask_sidelobes(cells, signal, leak, grid);
}

} // namespace gr::cureduce::bursts
