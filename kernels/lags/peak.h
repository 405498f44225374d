// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../correlate.h"
#include "between.h"
#include "sums.h"

namespace gr::cureduce::kernels::lags {

enum port : std::uint8_t { peak_port, lag_port, doppler_port, phase_port, map_port };

/// What a user has asked for.
struct map_shape : sums_layout {
    int64_t first_lag = 0;
    uint32_t segments = 1;
    bool normalize = true;
    bool is_complex = true;
};

/// One window's map, worked out from its sums.
class window_map
{
public:
    CUREDUCE_INLINE window_map(const map_shape& shape, const ended_windows& ended, uint64_t window)
        : d_shape(shape),
          d_sums(static_cast<const double*>(ended.totals) + window * shape.doubles()),
          d_factor(ended.to.factor)
    {
    }

    /// What a lag's sums are multiplied by. As in a search, a lag with next to none of the energy
    /// that was read counts as having more, so that the FFT's rounding cannot pass for a match.
    CUREDUCE_INLINE double unit_of(uint32_t lag) const
    {
        const double a = d_sums[d_shape.a_energy()], b = d_sums[d_shape.b_energies() + lag];
        const double read = d_sums[d_shape.read_energy()];
        if (!(a + b + read < HUGE_VAL))
            return NAN;
        if (a == 0 || b == 0)
            return 0;
        return d_shape.normalize ? 1 / sqrt(a * greater(b, correlate::least_power_share * read))
                                 : d_factor;
    }

    CUREDUCE_INLINE complex sum_of(uint32_t row, uint32_t lag) const
    {
        const size_t cell = row * d_shape.lags + lag;
        return {d_sums[2 * cell], d_sums[2 * cell + 1]};
    }

    CUREDUCE_INLINE complex at(uint32_t row, uint32_t lag) const
    {
        return sum_of(row, lag) * unit_of(lag);
    }

private:
    const map_shape& d_shape;
    const double* d_sums;
    double d_factor;
};

struct map_job {
    static constexpr uint32_t lanes = 256;

    map_shape shape;
    ended_windows ended;

    /// Of the newest, whose maps are wanted.
    CUREDUCE_INLINE uint64_t windows() const
    {
        const uint64_t end = ended.first_value + ended.count;
        return lesser(end - lesser(ended.to.from[map_port], end), ended.count);
    }
    uint64_t items() const { return windows() * divide_up(shape.cells(), run_values); }
    double nanoseconds() const { return 10.0 * lesser(shape.cells(), run_values); }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t item, Team team) const
    {
        for_each_in_run(item, shape.cells(), team, [&](uint64_t which, uint32_t cell) {
            const uint64_t window = ended.count - windows() + which;
            const complex value =
                window_map(shape, ended, window).at(cell / shape.lags, cell % shape.lags);
            const output out(ended.to, (ended.first_value + window) * shape.cells() + cell);
            if (out.in_decibels())
                return out.at(map_port).unscaled(decibels(power_of(value)));
            out.at(map_port, 0, 2).unscaled(value.re);
            out.at(map_port, 1, 2).unscaled(value.im);
        });
    }
};

struct peak_job {
    static constexpr uint32_t lanes = 1024; // one team reads a whole map

    map_shape shape;
    ended_windows ended;

    uint64_t items() const { return ended.count; }
    double nanoseconds() const { return 2000 + 2.0 * shape.cells(); }

    template <class Team>
    CUREDUCE_INLINE void operator()(uint64_t window, Team team) const
    {
        const window_map map(shape, ended, window);
        // Lanes that the lags leave idle share the rows.
        const uint32_t across = lesser(shape.lags, uint32_t(Team::lanes));
        const uint32_t down = Team::lanes / across;
        greatest best{-1, 0};
        const uint32_t row = team.lane() / across;
        for (uint32_t lag = team.lane() % across; lag < shape.lags && row < shape.rows();
             lag += across)
            best = better(best, greatest_at(map, lag, row, down));
        best = merged_in(team, best, [](auto x, auto y) { return better(x, y); });
        if (team.lane() == 0)
            write(map, best, output(ended.to, ended.first_value + window));
    }

private:
    struct greatest {
        double power;
        uint32_t cell;
    };

    /// A NaN, then the greater power, then the earlier cell.
    CUREDUCE_INLINE static greatest better(greatest x, greatest y)
    {
        return is_nan(x.power) || x.power > y.power || (x.power == y.power && x.cell < y.cell) ? x
                                                                                               : y;
    }

    /// Of every `down`-th row from `row` on. A lag's cells are all NaN or none. With no branches,
    /// several loads are in flight.
    CUREDUCE_INLINE greatest greatest_at(const window_map& map, uint32_t lag, uint32_t row,
                                         uint32_t down) const
    {
        const double unit = map.unit_of(lag);
        double most = power_of(map.sum_of(row, lag) * unit);
        uint32_t best_row = row;
        for (row += down; row < shape.rows(); row += down) {
            const double power = power_of(map.sum_of(row, lag) * unit);
            best_row = power > most ? row : best_row;
            most = power > most ? power : most;
        }
        return {most, best_row * shape.lags + lag};
    }

    CUREDUCE_INLINE void write(const window_map& map, greatest best, const output& out) const
    {
        const int row = int(best.cell / shape.lags), lag = int(best.cell % shape.lags);
        const auto give = [&](port which, auto value) {
            if (out.wants(which))
                out.at(which).unscaled(is_nan(best.power) ? best.power : value());
        };
        give(peak_port, [&] { return shape.normalize ? lesser(best.power, 1.0) : best.power; });
        give(phase_port, [&] { return best.power > 0 ? angle_of(map.at(row, lag)) : 0; });
        give(lag_port, [&] {
            return double(shape.first_lag + lag) +
                   between_lags([&](int j) { return map.at(row, lag + j); }, lag,
                                int(shape.lags) - 1 - lag, shape.is_complex);
        });
        give(doppler_port, [&] {
            return row - int(shape.dopplers) +
                   between_rows([&](int j) { return map.at(row + j, lag); }, row,
                                int(shape.rows()) - 1 - row, shape.segments);
        });
    }
};

} // namespace gr::cureduce::kernels::lags
