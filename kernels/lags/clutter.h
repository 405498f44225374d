// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The least-squares fit of b[n] by the sum of w[j] * u[n + j], where u is a at the clutter's
// greatest lag. Its equations are R w = p, with
//
//     R[i, j] = sum of conj(u[n + i]) * u[n + j]        p[i] = sum of conj(u[n + i]) * b[n]
//
// R would be Toeplitz but for the samples at a window's two ends, and leaving those out cancels
// only some 30 dB in a short window. With them, R less R moved one place down its diagonal has rank
// four. So Schur's algorithm solves it exactly, in a step for each tap and with no matrix stored.

#include "sums.h"

namespace gr::cureduce::kernels::lags {

/// The share of a's energy that is added to R's diagonal. It covers the rounding of R's first row,
/// and leaves at worst a quarter as much of the clutter's power.
constexpr double least_loading = 1e-6;

/// The four columns that generate R and its inverse's factor. Two add to R, and two take from it.
struct generator_row {
    complex added[2];
    complex taken[2];
    complex right; ///< of p in the upper half, and of w in the lower
};

/// Its rows are stored column by column, so that neighbouring lanes read neighbouring values.
class generator
{
public:
    /// It has twice the taps in rows.
    static constexpr size_t values_a_tap = 2 * sizeof(generator_row) / sizeof(complex);

    CUREDUCE_INLINE generator(complex* room, uint32_t taps) : d_room(room), d_taps(taps) {}

    CUREDUCE_INLINE generator_row row(uint32_t i, uint32_t step) const
    {
        return {{at(0, moved(i, step)), at(1, i)}, {at(2, i), at(3, i)}, at(4, i)};
    }

    CUREDUCE_INLINE void set(uint32_t i, uint32_t step, const generator_row& row) const
    {
        at(0, moved(i, step)) = row.added[0];
        at(1, i) = row.added[1];
        at(2, i) = row.taken[0];
        at(3, i) = row.taken[1];
        at(4, i) = row.right;
    }

    CUREDUCE_INLINE complex weight(uint32_t tap) const { return at(4, d_taps + tap); }

private:
    /// Each step moves the first column of both halves down a row. It stays where it is stored.
    CUREDUCE_INLINE uint32_t moved(uint32_t row, uint32_t step) const
    {
        return row < d_taps ? row - step : row + d_taps - 1 - step;
    }

    CUREDUCE_INLINE complex& at(uint32_t column, uint32_t row) const
    {
        return d_room[column * 2 * d_taps + row];
    }

    complex* d_room;
    uint32_t d_taps;
};

/// Turns a generator's rows so that the pivot's has only its first column.
class rotation
{
public:
    /// Every step waits for this, so none of its three roots depends on another.
    CUREDUCE_INLINE explicit rotation(const generator_row& pivot)
    {
        const double added = power_of(pivot.added[0]) + power_of(pivot.added[1]);
        const double taken = power_of(pivot.taken[0]) + power_of(pivot.taken[1]);
        d_pivot_power = added - taken;
        d_over_pivot = inverse_root(d_pivot_power);
        const double over_added = set(d_added, pivot.added, added);
        d_sine = taken * set(d_taken, pivot.taken, taken) * over_added;
        d_cosine = d_pivot_power * d_over_pivot * over_added;
        d_secant = added * over_added * d_over_pivot;
    }

    CUREDUCE_INLINE double pivot_power() const { return d_pivot_power; }
    CUREDUCE_INLINE double over_pivot() const { return d_over_pivot; }

    CUREDUCE_INLINE void apply(generator_row& row) const
    {
        turn(row.added, d_added);
        turn(row.taken, d_taken);
        // The second line uses the first one's result, which keeps a hyperbolic rotation stable.
        row.added[0] = (row.added[0] - row.taken[0] * d_sine) * d_secant;
        row.taken[0] = row.taken[0] * d_cosine - row.added[0] * d_sine;
    }

private:
    /// Gives the factor that makes the pair a unit.
    CUREDUCE_INLINE static double set(complex* unit, const complex* pair, double power)
    {
        const double scale = power > 0 ? inverse_root(power) : 0;
        unit[0] = power > 0 ? pair[0] * scale : complex{1, 0};
        unit[1] = pair[1] * scale;
        return scale;
    }

    CUREDUCE_INLINE static void turn(complex* pair, const complex* unit)
    {
        const complex first = pair[0] * conjugate(unit[0]) + pair[1] * conjugate(unit[1]);
        pair[1] = pair[1] * unit[0] - pair[0] * unit[1];
        pair[0] = first;
    }

    complex d_added[2];
    complex d_taken[2];
    double d_pivot_power;
    double d_over_pivot;
    double d_sine;
    double d_cosine;
    double d_secant;
};

/// Gives conj(w) for each tile, for samples that have their gains.
struct fit_job {
    static constexpr uint32_t lanes = 288; // 512 taps are 513 rows, which 256 take in three turns

    operand u;
    products first_row;  ///< of R
    products right;      ///< conj(p)
    complex* generators; ///< of each tile
    fc32* weights;

    CUREDUCE_INLINE uint32_t taps() const { return first_row.lags; }
    uint64_t items() const { return u.tiles.count; }
    double nanoseconds() const { return 20.0 * taps() * taps(); }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t tile, Team team) const
    {
        const generator own(generators + tile * taps() * generator::values_a_tap, taps());
        const double energy = energy_of(tile);
        // A reference of a few tones leaves R so nearly singular that it may need more.
        bool is_solved = false;
        for (double share = least_loading; share < 1 && energy > 0 && !is_solved; share *= 10) {
            start(tile, own, share * energy, team);
            is_solved = solve(own, share * energy, team);
        }
        const complex otherwise{energy == 0 ? 0 : double(NAN), 0};
        for (uint32_t j = team.lane(); j < taps(); j += Team::lanes)
            weights[tile * taps() + j] = narrowed(is_solved ? conjugate(own.weight(j)) : otherwise);
    }

private:
    CUREDUCE_INLINE complex sample(uint64_t tile, uint32_t at) const
    {
        complex x{};
        u.with_tile(tile, [&](auto* samples) { x = widened(samples[at]); });
        return x * u.gain_of(tile);
    }

    /// Of all that the fit reads.
    CUREDUCE_INLINE double energy_of(uint64_t tile) const
    {
        return u.measures[tile].energy * u.gain_of(tile) * u.gain_of(tile);
    }

    template <class Team>
    CUREDUCE_INLINE void start(uint64_t tile, const generator& own, double loading, Team team) const
    {
        const double root = sqrt(fabs(first_row.sum_of(tile, 0, 0).re) + loading);
        team.wait();
        for (uint32_t i = team.lane(); i < taps(); i += Team::lanes) {
            const complex p = conjugate(right.sum_of(tile, 0, i));
            if (i == 0) {
                own.set(0, 0, {{{root, 0}, {}}, {}, p});
                own.set(taps(), 0, {{{1 / root, 0}, {}}, {{1 / root, 0}, {}}, {}});
                continue;
            }
            const complex column = conjugate(first_row.sum_of(tile, 0, i)) * (1 / root);
            own.set(i, 0,
                    {{column, conjugate(sample(tile, u.rows_of(tile) + i - 1))},
                     {column, conjugate(sample(tile, i - 1))},
                     p});
            own.set(taps() + i, taps(), {}); // its first column waits above row 0's
        }
    }

    /// Step k gives column k of R's Cholesky factor in the upper half, from row k on, and that of
    /// its inverse in the lower half, up to row k.
    template <class Team>
    CUREDUCE_INLINE bool solve(const generator& own, double loading, Team team) const
    {
        for (uint32_t step = 0; step < taps(); ++step) {
            team.wait();
            const generator_row pivot = own.row(step, step);
            const rotation turn(pivot);
            if (!(turn.pivot_power() > loading / 2))
                return false;
            const complex share = pivot.right * turn.over_pivot();
            team.wait();
            for (uint32_t i = step + team.lane(); i <= taps() + step; i += Team::lanes) {
                generator_row row = own.row(i, step);
                turn.apply(row);
                row.right = row.right + share * row.added[0] * (i < taps() ? -1 : 1);
                own.set(i, step, row);
            }
        }
        team.wait();
        return true;
    }
};

/// Replaces the fit with what it leaves of b.
struct subtract_job {
    static constexpr uint32_t lanes = 256;

    operand b;
    products fit; ///< a row for each tile

    uint64_t items() const { return b.tiles.count * divide_up(fit.lags, run_values); }
    static double nanoseconds() { return run_values / 2.0; }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        const uint64_t tile = item / divide_up(fit.lags, run_values);
        const float unit = 1 / b.gain_of(tile);
        fc32* const out = fit.values + tile * fit.pitch;
        b.with_tile(tile, [&](auto* samples) {
            for_each_in_run(item, fit.lags, team, [&](uint64_t, size_t at) {
                const fc32 x = amplified(samples[at], 1);
                out[at].raw[0] = x[0] - out[at][0] * unit;
                out[at].raw[1] = x[1] - out[at][1] * unit;
            });
        });
    }
};

} // namespace gr::cureduce::kernels::lags
