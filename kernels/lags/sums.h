// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../team.h"
#include "products.h"

namespace gr::cureduce::kernels::lags {

/// Values that a team takes, where each is worked out on its own.
constexpr uint32_t run_values = 1024;

/// Calls `visit(row, column)` for an item's share of a table that has so many columns.
template <class Team, class Visit>
CUREDUCE_INLINE void for_each_in_run(uint64_t item, uint32_t columns, Team team, Visit visit)
{
    const uint64_t runs = divide_up(columns, run_values), row = item / runs;
    const auto first = uint32_t(item % runs * run_values);
    for (uint32_t column = first + team.lane(); column < lesser(first + run_values, columns);
         column += Team::lanes)
        visit(row, column);
}

/// The doubles that a tile or a window comes to: each cell's two parts, row by row, then b's energy
/// at each lag, then a's energy, and last that of all the samples of b that were read.
struct sums_layout {
    uint32_t lags = 0;
    uint32_t dopplers = 0; ///< rows on each side of the middle one

    CUREDUCE_INLINE uint32_t rows() const { return 2 * dopplers + 1; }
    CUREDUCE_INLINE uint32_t cells() const { return rows() * lags; }
    CUREDUCE_INLINE size_t b_energies() const { return size_t(2) * cells(); }
    CUREDUCE_INLINE size_t a_energy() const { return b_energies() + lags; }
    CUREDUCE_INLINE size_t read_energy() const { return a_energy() + 1; }
    CUREDUCE_INLINE size_t doubles() const { return a_energy() + 2; }
};

/// Writes frames for the Doppler FFT. Each is one lag of one tile, with a point for each segment.
struct columns_job {
    static constexpr uint32_t lanes = 256;

    products in;
    uint32_t first;
    uint32_t count;
    fc32* frames;

    uint64_t items() const { return count * divide_up(in.segments, run_values); }
    double nanoseconds() const { return 2.0 * lesser(in.segments, run_values) * in.parts; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        for_each_in_run(item, in.segments, team, [&](uint64_t frame, uint32_t segment) {
            const auto column = uint32_t(first + frame);
            frames[frame * in.segments + segment] =
                narrowed(in.sum_of(column / in.lags, segment, column % in.lags));
        });
    }
};

/// Writes the cells of some lags, and the tiles' own energies.
struct cells_job {
    static constexpr uint32_t lanes = 256;

    products in;
    const fc32* spectra; ///< of the columns; null if there is one segment
    const measure* a;
    const measure* b;
    uint64_t tiles;
    uint32_t first_lag;
    sums_layout layout;
    double* sums;

    uint64_t items() const { return tiles * layout.rows() * divide_up(in.lags, run_values); }
    double nanoseconds() const { return 2.0 * lesser(in.lags, run_values) * in.parts; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        const uint64_t line = item / divide_up(in.lags, run_values), tile = line / layout.rows();
        const auto row = uint32_t(line % layout.rows());
        const uint32_t bin = (row + in.segments - layout.dopplers) % in.segments;
        const double unit = unit_of(tile);
        for_each_in_run(item, in.lags, team, [&](uint64_t, uint32_t lag) {
            const complex c = spectra ? widened(spectra[(tile * in.lags + lag) * in.segments + bin])
                                      : in.sum_of(tile, 0, lag);
            write(tile, row, lag, c * unit);
        });
    }

    CUREDUCE_INLINE double unit_of(uint64_t tile) const
    {
        return 1 / (double(a[tile].gain) * b[tile].gain);
    }

    CUREDUCE_INLINE void write(uint64_t tile, uint32_t row, uint32_t lag, complex sum) const
    {
        double* const out = sums + tile * layout.doubles();
        const size_t cell = row * layout.lags + first_lag + lag;
        out[2 * cell] = sum.re;
        out[2 * cell + 1] = sum.im;
        if (cell == 0) {
            out[layout.a_energy()] = a[tile].energy;
            out[layout.read_energy()] = b[tile].energy;
        }
    }
};

/// The columns, their FFT and the cells in one pass, if the segments are a GPU's frame.
CUREDUCE_GPU_KERNEL(fuse_cells, cells_job);

} // namespace gr::cureduce::kernels::lags
