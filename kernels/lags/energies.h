// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Nothing here is subtracted, so silence beside a strong signal has no energy at all.

#include "../correlate.h"
#include "../team.h"
#include "products.h"

namespace gr::cureduce::kernels::lags {

constexpr uint32_t chunk_samples = 1024;

/// A lane's share of the energy of some samples. Several sums keep a CPU's adders busy.
template <class Team, class T>
CUREDUCE_INLINE double energy_in(const T* samples, uint32_t from, uint32_t to, Team team)
{
    constexpr uint32_t ways = 4;
    double sums[ways] = {};
    size_t at = from + team.lane();
    for (; at + (ways - 1) * Team::lanes < to; at += ways * Team::lanes)
        for (size_t way = 0; way < ways; ++way)
            sums[way] += power_of(widened(samples[at + way * Team::lanes]));
    for (; at < to; at += Team::lanes)
        sums[0] += power_of(widened(samples[at]));
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

/// An input's tiles, each with so many samples more, and the energy of each chunk of those.
struct chunked_operand : operand {
    uint32_t more;
    double* chunks;

    CUREDUCE_INLINE uint32_t chunks_in_tile() const
    {
        return uint32_t(divide_up(tiles.tile + more, chunk_samples));
    }
};

struct chunks_job {
    static constexpr uint32_t lanes = 32;

    chunked_operand in;

    uint64_t items() const { return in.tiles.count * in.chunks_in_tile(); }
    static double nanoseconds() { return chunk_samples / 2.0; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        const uint64_t tile = item / in.chunks_in_tile();
        const auto from = uint32_t(item % in.chunks_in_tile() * chunk_samples);
        const uint32_t to = lesser(from + chunk_samples, in.rows_of(tile) + in.more);
        double energy = 0;
        in.with_tile(tile, [&](auto* samples) { energy = energy_in(samples, from, to, team); });
        energy = merged_in(team, energy, [](double x, double y) { return x + y; });
        if (team.lane() == 0)
            in.chunks[item] = energy;
    }
};

struct measures_job {
    static constexpr uint32_t lanes = 64;

    chunked_operand in;
    measure* measures;

    uint64_t items() const { return in.tiles.count; }
    double nanoseconds() const { return 20.0 + in.chunks_in_tile(); }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t tile, Team team) const
    {
        double energy = 0;
        for (uint32_t chunk = team.lane(); chunk < in.chunks_in_tile(); chunk += Team::lanes)
            energy += in.chunks[tile * in.chunks_in_tile() + chunk];
        energy = merged_in(team, energy, [](double x, double y) { return x + y; });
        const double mean_power = energy < HUGE_VAL ? energy / (in.rows_of(tile) + in.more) : 0;
        if (team.lane() == 0)
            measures[tile] = {energy, correlate::gain_for(mean_power)};
    }
};

/// The energy of as many samples of b as a tile has rows, from each lag on.
struct energies_job {
    static constexpr uint32_t lanes = 64;

    chunked_operand b; ///< its `more` is the last lag
    double* energies;
    size_t pitch; ///< from one tile's to the next's

    CUREDUCE_INLINE uint32_t runs() const { return b.more / chunk_samples + 1; }
    uint64_t items() const { return b.tiles.count * runs(); }
    double nanoseconds() const { return 4.0 * chunk_samples + b.chunks_in_tile(); }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        const uint64_t tile = item / runs();
        const uint32_t rows = b.rows_of(tile), first = uint32_t(item % runs()) * chunk_samples;
        const uint32_t end = lesser(first + chunk_samples, b.more + 1);
        b.with_tile(tile, [&](auto* samples) {
            for (uint32_t from = first; from < end; from += rows)
                write(samples, tile, rows, from, lesser(from + rows, end), team);
        });
    }

private:
    struct shares {
        double head;
        double core;
        double tail;
    };

    /// These lags all read a core of samples. Each also reads some before it, and some after.
    template <class T, class Team>
    CUREDUCE_INLINE void write(const T* samples, uint64_t tile, uint32_t rows, uint32_t from,
                               uint32_t to, Team team) const
    {
        const uint32_t core_end = from + rows;
        const auto whole_from = lesser(uint32_t(round_up(to, chunk_samples)), core_end);
        const uint32_t whole_to = greater(core_end / chunk_samples * chunk_samples, whole_from);
        shares mine{0, energy_in(samples, to, whole_from, team), 0};
        mine.core += energy_in(samples, whole_to, core_end, team);
        for (uint32_t at = whole_from + team.lane() * chunk_samples; at < whole_to;
             at += Team::lanes * chunk_samples)
            mine.core += b.chunks[tile * b.chunks_in_tile() + at / chunk_samples];

        // A lane takes a run of the lags, and keeps their heads in place of their energies.
        const auto each = uint32_t(divide_up(to - from, Team::lanes));
        const uint32_t begin = lesser(from + team.lane() * each, to);
        const uint32_t end = lesser(begin + each, to);
        const auto newest = [&](uint32_t lag) {
            return lag > from ? power_of(widened(samples[lag + rows - 1])) : 0;
        };
        double* const out = energies + tile * pitch;
        for (uint32_t lag = end; lag-- > begin;) {
            out[lag] = mine.head += power_of(widened(samples[lag]));
            mine.tail += newest(lag);
        }
        const shares* all = team.gather(mine);
        double rest = 0;
        for (uint32_t lane = 0; lane < Team::lanes; ++lane)
            rest += all[lane].core + (lane > team.lane()   ? all[lane].head
                                      : lane < team.lane() ? all[lane].tail
                                                           : 0);
        for (uint32_t lag = begin; lag < end; ++lag)
            out[lag] += rest += newest(lag);
    }
};

} // namespace gr::cureduce::kernels::lags
