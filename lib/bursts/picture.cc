// SPDX-License-Identifier: GPL-3.0-or-later

#include "picture.h"

#include "lanes.h"

namespace gr::cureduce::bursts {

namespace {

constexpr float greatest = 1e28F; // so that no sum overflows

/// Scales a row of a patch, and gives a register that holds its peak.
/// \param dead what stands in for an infinity or a NaN
CUREDUCE_INLINE eight scale_row(const float* from, const float* inverse, float inverse_gain,
                                float dead, float* to)
{
    eight scaled[2];
    for (std::size_t half = 0; half < 2; ++half) {
        const eight value = load(from + half * lanes);
        const eight product = value * load(inverse + half * lanes) * inverse_gain;
        scaled[half] = value < INFINITY ? lower(product, eight{} + greatest) : dead;
        store(to + half * lanes, scaled[half]);
    }
    return higher(scaled[0], scaled[1]);
}

CUREDUCE_INLINE void scale_levels(const float* from, const float* inverse, float inverse_gain,
                                  std::size_t patches, float* to, float* peaks)
{
    const auto scale = [&](std::size_t patch) {
        const std::size_t bin = patch * patch_bins;
        return scale_row(from + bin, inverse + bin, inverse_gain, 0, to + bin);
    };
    std::size_t patch = 0;
    for (; patch + lanes <= patches; patch += lanes) {
        eight each[lanes];
        CUREDUCE_UNROLL
        for (std::size_t i = 0; i < lanes; ++i)
            each[i] = scale(patch + i);
        store(peaks + patch, across_each(each, [](eight x, eight y) { return higher(x, y); }));
    }
    for (; patch < patches; ++patch)
        peaks[patch] = peak_of(scale(patch));
}

CUREDUCE_INLINE void scale_cells(const float* from, const float* inverse, float inverse_gain,
                                 std::size_t rows, float* to, float* peak)
{
    eight peaks{};
    for (std::size_t at = 0; at < rows * patch_bins; at += patch_bins)
        peaks =
            higher(peaks, scale_row(from + at, inverse, inverse_gain, picture::masked, to + at));
    *peak = peak_of(peaks);
}

/// Cells that are not masked, lane by lane.
struct lane_tally {
    eight sum;
    eight cells;

    CUREDUCE_INLINE void add(const float* from, eight weights)
    {
        const eight values = load(from);
        sum += higher(values, eight{}) * weights;
        cells += values >= 0 ? weights : 0;
    }
};

} // namespace

void picture::show(const strip_list& strips, const floor_estimate& floor)
{
    const std::size_t padded = d_grid.strip.padded_bins(), patches = d_grid.strip.patches();
    std::vector<float> inverse(padded);
    std::transform(floor.levels.begin(), floor.levels.end(), inverse.begin(),
                   [](float level) { return 1 / level; });
    for (std::size_t i = 0, bin = floor.first_dc_bin; i < floor.dc_levels.size(); ++i, ++bin)
        inverse[bin] = 1 / (floor.levels[bin] + floor.dc_levels[i]);

    d_floor = &floor;
    d_steady.resize(strips.size() * padded);
    d_peaks.resize(strips.size() * patches);
    d_places.assign(d_peaks.size(), no_cells);
    d_rows.clear();
    d_used_cells = 0;
    for (std::size_t n = 0; n < strips.size(); ++n) {
        const strip& from = *strips[n];
        d_rows.push_back({from.first_row, from.first_row + from.rows});
        const float inverse_gain = 1 / floor.gains[n];
        float* const peaks = &d_peaks[n * patches];
        dispatch<scale_levels>(from.levels.data(), inverse.data(), inverse_gain, patches,
                               steady_of(n), peaks);
        const float* cells = from.cells.data();
        for (const std::size_t patch : from.changing) {
            dispatch<scale_cells>(cells, &inverse[patch * patch_bins], inverse_gain, from.rows,
                                  add_cells(n, patch), peaks + patch);
            cells += std::size_t(from.rows) * patch_bins;
        }
        bridge_dc(n);
    }
    d_whole = {span{d_rows.front().from, d_rows.back().to}, span{0, d_grid.bins()}};
}

/// A DC offset's bins are scaled down, but must leave no hole in a signal that lies across them.
void picture::bridge_dc(std::size_t strip)
{
    const floor_estimate& floor = *d_floor;
    if (floor.dc_levels.empty())
        return;
    const std::size_t above = floor.first_dc_bin + floor.dc_levels.size();
    const std::size_t below = floor.first_dc_bin > 0 ? floor.first_dc_bin - 1 : above;
    const bool changes = cells_of(strip, below / patch_bins) || cells_of(strip, above / patch_bins);
    for (const std::size_t bin : {below, above})
        if (changes)
            spread_out(strip, bin / patch_bins);
    for (std::int64_t row = 0; row < (changes ? d_rows[strip].size() : 1); ++row) {
        const auto cell = [&](std::size_t bin) -> float& {
            return changes
                       ? spread_out(strip, bin / patch_bins)[row * patch_bins + bin % patch_bins]
                       : steady_of(strip)[bin];
        };
        const float beside = std::min(cell(below), cell(above));
        for (std::size_t bin = floor.first_dc_bin; bin < above; ++bin)
            cell(bin) = std::max(cell(bin), beside);
    }
}

std::size_t picture::strip_at(std::int64_t row) const
{
    const auto is_before = [&](const span& rows) { return rows.to <= row; };
    return std::partition_point(d_rows.begin(), d_rows.end(), is_before) - d_rows.begin();
}

float* picture::add_cells(std::size_t strip, std::size_t patch)
{
    const std::size_t place = d_used_cells;
    d_used_cells += d_rows[strip].size() * patch_bins;
    if (d_cells.size() < d_used_cells)
        d_cells.resize(d_used_cells);
    d_places[strip * d_grid.strip.patches() + patch] = std::int32_t(place);
    return &d_cells[place];
}

/// Gives a steady patch a cell for each row.
float* picture::spread_out(std::size_t strip, std::size_t patch)
{
    if (const float* cells = cells_of(strip, patch))
        return &d_cells[cells - d_cells.data()];
    float* const cells = add_cells(strip, patch);
    for (std::int64_t row = 0; row < d_rows[strip].size(); ++row)
        std::memcpy(cells + row * patch_bins, steady_of(strip) + patch * patch_bins,
                    patch_bins * sizeof(float));
    return cells;
}

/// Calls `visit(first bin, steady values, cells, rows)` for each register of bins that an area
/// reaches, in a strip's rows of it. One of the two pointers is null.
template <class Visit>
CUREDUCE_INLINE void picture::for_each_register(std::size_t strip, const area& cells, Visit visit)
{
    const span rows = cells[in_time].within(d_rows[strip]);
    const span& bins = cells[in_frequency];
    for (std::int64_t bin = bins.from - bins.from % lanes; bin < bins.to; bin += lanes) {
        const std::int32_t place = d_places[strip * d_grid.strip.patches() + bin / patch_bins];
        const std::size_t skipped =
            (rows.from - d_rows[strip].from) * patch_bins + bin % patch_bins;
        if (place == no_cells)
            visit(bin, steady_of(strip) + bin, nullptr, rows.size());
        else
            visit(bin, nullptr, &d_cells[place + skipped], rows.size());
    }
}

span picture::strips_of(const area& cells) const
{
    const span& rows = cells[in_time];
    return rows.size() > 0 && cells[in_frequency].size() > 0
               ? span{std::int64_t(strip_at(rows.from)), std::int64_t(strip_at(rows.to - 1) + 1)}
               : span{};
}

/// Lays a value for each of an area's bins into whole registers.
/// \returns where bin 0 would be, as an index of d_by_bin
std::int64_t picture::lay_out(const span& bins, const float* values, float usual, float outside)
{
    const std::int64_t before = bins.from % lanes;
    d_by_bin.assign(kernels::round_up(before + bins.size(), lanes), outside);
    if (values)
        std::copy_n(values, bins.size(), d_by_bin.begin() + before);
    else
        std::fill_n(d_by_bin.begin() + before, bins.size(), usual);
    return before - bins.from;
}

CUREDUCE_INLINE void picture::tally_rows(picture* self, const area* cells, const float* weights)
{
    const std::int64_t origin = self->lay_out((*cells)[in_frequency], weights, 1, 0);
    tally* to = self->d_profile.data();
    for (auto [strip, end] = self->strips_of(*cells); strip < end; ++strip) {
        lane_tally steady{}, each[kernels::strips::most_rows];
        bool changes = false;
        self->for_each_register(strip, *cells,
                                [&](auto bin, const float* same, const float* values, auto rows) {
                                    const eight own = load(&self->d_by_bin[origin + bin]);
                                    if (same)
                                        return steady.add(same, own);
                                    if (!std::exchange(changes, true))
                                        std::fill_n(each, rows, lane_tally{});
                                    for (std::int64_t row = 0; row < rows; ++row)
                                        each[row].add(values + row * patch_bins, own);
                                });
        const std::int64_t rows = (*cells)[in_time].overlap(self->d_rows[strip]);
        std::fill_n(to, rows, tally{sum_of(steady.sum), sum_of(steady.cells)});
        for (std::int64_t row = 0; row < rows && changes; ++row)
            to[row].add({sum_of(each[row].sum), sum_of(each[row].cells)});
        to += rows;
    }
}

CUREDUCE_INLINE void picture::tally_bins(picture* self, const area* cells)
{
    const span& bins = (*cells)[in_frequency];
    const std::int64_t origin = self->lay_out(bins, nullptr, 0, 0);
    std::vector<float>& sums = self->d_by_bin;
    std::vector<float>& counts = self->d_counts = sums;
    for (auto [strip, end] = self->strips_of(*cells); strip < end; ++strip)
        self->for_each_register(
            strip, *cells, [&](auto bin, const float* same, const float* values, auto rows) {
                lane_tally own{load(&sums[origin + bin]), load(&counts[origin + bin])};
                if (same)
                    own.add(same, eight{} + float(rows));
                for (std::int64_t row = 0; row < rows && values; ++row)
                    own.add(values + row * patch_bins, eight{} + 1);
                store(&sums[origin + bin], own.sum);
                store(&counts[origin + bin], own.cells);
            });
    for (std::int64_t bin = bins.from; bin < bins.to; ++bin)
        self->d_profile[bin - bins.from] = {sums[origin + bin], counts[origin + bin]};
}

const std::vector<tally>& picture::profile(axis along, const area& cells, const float* weights)
{
    d_profile.assign(cells[along].size(), {});
    if (along == in_time)
        dispatch<tally_rows>(this, &cells, weights);
    else
        dispatch<tally_bins>(this, &cells);
    return d_profile;
}

tally picture::total(const area& cells)
{
    tally all;
    for (const tally& bin : profile(in_frequency, cells))
        all.add(bin);
    return all;
}

CUREDUCE_INLINE void picture::mask_below(picture* self, const area* cells, const float* limits)
{
    const span& bins = (*cells)[in_frequency];
    const std::int64_t origin = self->lay_out(bins, limits, INFINITY, masked);
    for (auto [strip, end] = self->strips_of(*cells); strip < end; ++strip) {
        const span& rows = self->d_rows[strip];
        const bool is_partial = (*cells)[in_time].overlap(rows) < rows.size();
        for (std::int64_t patch = bins.from / patch_bins;
             is_partial && patch * patch_bins < bins.to; ++patch)
            self->spread_out(strip, patch);
        self->for_each_register(strip, *cells,
                                [&](auto bin, float* same, float* values, auto count) {
                                    const eight own = load(&self->d_by_bin[origin + bin]);
                                    for (std::int64_t row = 0; row < (same ? 1 : count); ++row) {
                                        float* const at = same ? same : values + row * patch_bins;
                                        store(at, load(at) <= own ? masked : load(at));
                                    }
                                });
    }
}

void picture::mask(const area& cells, const float* limits)
{
    dispatch<mask_below>(this, &cells, limits);
}

} // namespace gr::cureduce::bursts
