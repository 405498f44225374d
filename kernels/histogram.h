// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A histogram for each column of some rows:
//
//   count   each tile gives a 64-bit count for each column and bin
//   finish  their totals become counts and quantiles

#include "kernel.h"
#include "output.h"
#include "samples.h"
#include "tiling.h"

namespace gr::cureduce::kernels::histogram {

constexpr uint32_t most_quantiles = 128;

using counted_parts = sample_list<u8, s8, u16, s16, u32, s32, f32, f64>;

/// A row is `columns` samples of `parts` values. Its counts go by column, and then by bin.
struct layout {
    sample_type part;
    uint32_t parts;
    uint32_t columns;
    uint32_t bins;
    double low;
    double width;  ///< of all the bins
    double origin; ///< the edge to measure from, as a stored value: zero, if that is an edge
    double origin_bin;

    CUREDUCE_INLINE uint32_t words() const { return columns * bins; }

    /// `bins` for a NaN. Multiplying before dividing keeps a value that is on an edge there.
    template <class Part>
    CUREDUCE_INLINE uint32_t bin_of(Part stored) const
    {
        const double x = stored, distance = x - origin, steps = quotient(distance * bins, width);
        double place = floor(steps);
        // Subtracting can round a float up onto the edge above it.
        if constexpr (std::is_floating_point_v<Part>)
            place -= ((place == steps) & (distance + origin > x)) ? 1.0 : 0.0;
        place = lesser(greater(place + origin_bin, 0.0), bins - 1.0);
        return uint32_t(
            int32_t(std::is_floating_point_v<Part> && is_nan(x) ? double(bins) : place));
    }
};

/// The longest tile. None has 2^31 values.
uint32_t longest_tile(const layout& rows);

struct count_job : layout {
    const void* in;
    tiling tiles;
    int64_t* partials;
};

struct finish_job : layout, ended_windows {
    sample_type quantile_type;
    uint32_t quantiles;
    double shares[most_quantiles];

    CUREDUCE_INLINE uint64_t entries() const { return count * columns * (bins + quantiles); }
};

/// Writes one of a column's counts, or one of its quantiles.
CUREDUCE_INLINE void finish_entry(const finish_job& work, uint64_t column, uint32_t entry)
{
    const int64_t* counts = static_cast<const int64_t*>(work.totals) + column * work.bins;
    const uint64_t first_value = work.first_value + column * work.bins;
    if (entry < work.bins) {
        if (const output out(work.to, first_value + entry); out.wants(0))
            out.at(0).ratio(int128(counts[entry]), 1);
        return;
    }
    if (!output(work.to, first_value).wants(1))
        return;
    int64_t all = 0, running = 0;
    for (uint32_t bin = 0; bin < work.bins; ++bin)
        all += counts[bin];
    // Dividing gets 7 of 100 to 0.07, which 0.07 * 100 would put out of reach.
    uint32_t bin = 0;
    for (; bin + 1 < work.bins; ++bin)
        if (running += counts[bin];
            running > 0 && quotient(double(running), double(all)) >= work.shares[entry - work.bins])
            break;
    const double centre = all == 0 ? double(NAN) : work.low + (bin + 0.5) * work.width / work.bins;
    const uint64_t at = first_value / work.bins * work.quantiles + entry - work.bins;
    if (work.quantile_type == sample_type::f32)
        static_cast<float*>(work.to.port[1])[at] = float(centre);
    else
        static_cast<double*>(work.to.port[1])[at] = centre;
}

CUREDUCE_KERNEL(count, count_job);
CUREDUCE_KERNEL(finish, finish_job);

} // namespace gr::cureduce::kernels::histogram
