// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "noise_floor.h"

#include <array>

namespace gr::cureduce::bursts {

/// Rows or bins, from the first up to but not including the second.
struct span {
    std::int64_t from = 0;
    std::int64_t to = 0;

    std::int64_t size() const { return to - from; }
    /// How much they have in common; or, below 0, how far apart they are.
    std::int64_t overlap(const span& other) const
    {
        return std::min(to, other.to) - std::max(from, other.from);
    }
    span widened(std::int64_t margin) const { return {from - margin, to + margin}; }
    span within(const span& limits) const
    {
        return {std::clamp(from, limits.from, limits.to), std::clamp(to, limits.from, limits.to)};
    }
    span joined(const span& other) const
    {
        return {std::min(from, other.from), std::max(to, other.to)};
    }
    bool operator==(const span& other) const { return from == other.from && to == other.to; }
};

enum axis : std::uint8_t { in_time, in_frequency };
using area = std::array<span, 2>;

/// The cells of a row or a bin that are not masked.
struct tally {
    float sum = 0;
    float cells = 0;

    float mean() const { return cells > 0 ? sum / cells : 1; }
    void add(const tally& more) { sum += more.sum, cells += more.cells; }
};

/// The newest part of the spectrogram over its floor, so that noise is about 1 everywhere. A steady
/// patch has one value for each bin, and costs no more than a row. Cells that a box has explained
/// are masked.
class picture
{
public:
    static constexpr float masked = -1;

    explicit picture(const resolution& grid) : d_grid(grid) {}

    /// Shows the strips over a floor, which must last while it is looked at. Rows keep their
    /// numbers in the run.
    void show(const strip_list& strips, const floor_estimate& floor);

    const area& whole() const { return d_whole; }
    span rows_of(std::size_t strip) const { return d_rows[strip]; }
    /// A patch's cells row by row, or null if it is steady.
    const float* cells_of(std::size_t strip, std::size_t patch) const
    {
        const std::int32_t place = d_places[strip * d_grid.strip.patches() + patch];
        return place == no_cells ? nullptr : &d_cells[place];
    }
    /// A steady patch's value for each bin.
    const float* levels_of(std::size_t strip, std::size_t patch) const
    {
        return &d_steady[strip * d_grid.strip.padded_bins() + patch * patch_bins];
    }
    /// Each patch's greatest value before anything was masked, strip by strip.
    const std::vector<float>& first_peaks() const { return d_peaks; }

    /// One tally for each row or each bin of an area. It holds until the next call.
    /// \param weights if not null, what a cell of each of the area's bins counts; for rows only
    const std::vector<tally>& profile(axis along, const area& cells,
                                      const float* weights = nullptr);
    tally total(const area& cells);
    const floor_estimate& floor() const { return *d_floor; }
    float gain_at(std::int64_t row) const { return d_floor->gains[strip_at(row)]; }

    /// Masks an area, or only its cells that are no greater than a limit for each of its bins.
    void mask(const area& cells, const float* limits = nullptr);

private:
    static constexpr std::int32_t no_cells = -1; ///< the place of a steady patch

    std::size_t strip_at(std::int64_t row) const;
    float* steady_of(std::size_t strip) { return &d_steady[strip * d_grid.strip.padded_bins()]; }
    span strips_of(const area& cells) const;
    float* add_cells(std::size_t strip, std::size_t patch);
    float* spread_out(std::size_t strip, std::size_t patch);
    void bridge_dc(std::size_t strip);

    template <class Visit>
    void for_each_register(std::size_t strip, const area& cells, Visit visit);
    std::int64_t lay_out(const span& bins, const float* values, float usual, float outside);
    static void tally_rows(picture* self, const area* cells, const float* weights);
    static void tally_bins(picture* self, const area* cells);
    static void mask_below(picture* self, const area* cells, const float* limits);

    const resolution d_grid;
    area d_whole;
    std::vector<span> d_rows; ///< of each strip
    const floor_estimate* d_floor = nullptr;
    std::vector<float> d_steady;
    std::vector<std::int32_t> d_places;
    std::vector<float> d_peaks;
    std::vector<float> d_cells;
    std::size_t d_used_cells = 0;

    // Room to work in.
    std::vector<tally> d_profile;
    std::vector<float> d_by_bin;
    std::vector<float> d_counts;
};

} // namespace gr::cureduce::bursts
