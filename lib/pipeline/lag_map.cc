// SPDX-License-Identifier: GPL-3.0-or-later

#include "lag_map.h"

#include "kernels/interruption.h"
#include "kernels/lags/clutter.h"
#include "kernels/lags/energies.h"
#include "kernels/lags/peak.h"
#include "lag_frames.h"

namespace gr::cureduce {

namespace {

namespace steps = kernels::lags;
using kernels::divide_up;
using kernels::fc32;
using kernels::tiling;

// A tile's sums, which grow with the lags, should be small beside its samples.
constexpr std::uint64_t shortest_tile = 1 << 16, longest_tile = 1 << 22, tile_lags = 8;
// The segments' sums that one tile holds for the Doppler FFT. More lags take several turns.
constexpr std::uint32_t most_segment_sums = 1 << 22;

steps::map_shape shape_of(const lag_map& map)
{
    return {{std::uint32_t(map.lags.count()), map.dopplers},
            map.lags.low,
            map.segments,
            map.normalize,
            is_complex(map.type)};
}

std::uint32_t tile_of(const lag_map& map)
{
    return map.needs_whole_windows()
               ? map.window
               : std::clamp(2 * kernels::floor_power_of_two(tile_lags * map.lags.count() - 1),
                            shortest_tile, longest_tile);
}

void finish(queue& backend, const steps::map_shape& shape, const kernels::ended_windows& ended)
{
    backend.run(steps::map_job{shape, ended});
    backend.run(steps::peak_job{shape, ended});
}

steps::operand moved(steps::operand in, std::int64_t samples)
{
    in.first += samples * std::int64_t(size_of(in.type));
    return in;
}

/// Rows of fc32 in a stage's own memory, as an operand.
steps::operand rows_at(const fc32* first, std::uint64_t count, std::uint32_t length,
                       std::uint32_t pitch, const steps::measure* measures)
{
    tiling rows;
    rows.window = rows.tile = length;
    rows.count = count;
    rows.gap = pitch - length;
    return {reinterpret_cast<const std::byte*>(first), sample_type::fc32, rows, measures};
}

/// The energies of one input's tiles.
class meter
{
public:
    /// \param more samples after each tile that count with it
    meter(queue& backend, std::uint64_t tiles, std::uint32_t tile, std::uint32_t more)
        : d_backend(backend), d_more(more),
          d_chunks(backend, tiles * divide_up(tile + more, steps::chunk_samples)),
          d_measures(backend, tiles)
    {
    }

    steps::chunked_operand chunks_of(const steps::operand& in) const
    {
        const steps::chunked_operand chunked{in, d_more, d_chunks.get()};
        d_backend.run(steps::chunks_job{chunked});
        return chunked;
    }

    steps::chunked_operand measured(const steps::operand& in) const
    {
        steps::chunked_operand chunked = chunks_of(in);
        d_backend.run(steps::measures_job{chunked, d_measures.get()});
        chunked.measures = d_measures.get();
        return chunked;
    }

private:
    queue& d_backend;
    std::uint32_t d_more;
    backend_array<double> d_chunks;
    backend_array<steps::measure> d_measures;
};

/// Takes from b its least-squares fit by a, in each window.
class canceller
{
public:
    canceller(queue& backend, const lag_map& map, std::uint64_t tiles)
        : d_backend(backend), d_first_lag(map.lags.low), d_last_tap(map.clutter->high),
          d_taps(map.clutter->count()), d_read(map.window + map.lags.count() - 1),
          d_meter(backend, tiles, map.window, d_taps - 1),
          d_equations(backend, map.window, d_taps, d_taps),
          d_filter(backend, d_taps, d_read, d_read),
          d_first_row(backend, tiles * d_equations.values_for(d_taps)),
          d_right(backend, tiles * d_equations.values_for(d_taps)),
          d_generators(backend, tiles * steps::generator::values_a_tap * d_taps),
          d_weights(backend, tiles * d_taps), d_left(backend, tiles * d_filter.values_for(d_read))
    {
        backend.load_teams<steps::fit_job, steps::subtract_job>();
    }

    /// About what a tile needs.
    static std::size_t bytes_for(const lag_map& map)
    {
        return 2 * sizeof(fc32) * (map.window + map.lags.count()) +
               sizeof(steps::complex) * steps::generator::values_a_tap * map.clutter->count();
    }

    /// \param b starts at the first lag, and so does what is left of it
    steps::operand run(const steps::operand& a, const steps::operand& b) const
    {
        const steps::operand u = d_meter.measured(moved(a, -d_last_tap));
        d_backend.run(
            steps::fit_job{u, d_equations.run(u, u, 1, d_taps, d_first_row.get()),
                           d_equations.run(moved(b, -d_first_lag), u, 1, d_taps, d_right.get()),
                           d_generators.get(), d_weights.get()});
        // Filtering is correlating with the weights, at as many lags as there are samples.
        const std::uint64_t tiles = a.tiles.count;
        const steps::products fit =
            d_filter.run(rows_at(d_weights.get(), tiles, d_taps, d_taps, nullptr),
                         moved(u, d_first_lag), 1, d_read, d_left.get());
        d_backend.run(steps::subtract_job{b, fit});
        return rows_at(fit.values, tiles, a.tiles.tile, fit.pitch, b.measures);
    }

private:
    queue& d_backend;
    const std::int64_t d_first_lag;
    const std::int64_t d_last_tap;
    const std::uint32_t d_taps;
    const std::uint32_t d_read; ///< samples of b
    const meter d_meter;
    const lag_frames d_equations;
    const lag_frames d_filter;
    const backend_array<fc32> d_first_row;
    const backend_array<fc32> d_right;
    const backend_array<steps::complex> d_generators;
    const backend_array<fc32> d_weights;
    const backend_array<fc32> d_left;
};

/// Gives tiles' sums or, if each tile is a whole window, its results.
class mapper
{
public:
    mapper(const lag_map& map, const stage_context& context)
        : d_map(map), d_shape(shape_of(map)), d_backend(context.backend), d_tile(tile_of(map)),
          d_frames(d_backend, d_tile / map.segments, d_shape.lags, most_lags()),
          d_lags(d_shape.lags <= most_lags() ? d_shape.lags
                                             : most_lags() / d_frames.width() * d_frames.width()),
          d_is_fused(d_backend.on_gpu() && steps::is_gpu_frame_size(map.segments)),
          d_tiles(tiles_at_once(context)), d_a(d_backend, d_tiles, d_tile, 0),
          d_b(d_backend, d_tiles, d_tile, d_shape.lags - 1),
          d_products(d_backend, d_tiles * map.segments * d_frames.values_for(d_lags))
    {
        d_backend
            .load_teams<steps::chunks_job, steps::measures_job, steps::energies_job,
                        steps::cells_job, steps::columns_job, steps::map_job, steps::peak_job>();
        if (map.needs_whole_windows())
            d_sums = {d_backend, d_tiles * d_shape.doubles()};
        if (map.clutter)
            d_canceller.emplace(d_backend, map, d_tiles);
        if (d_is_fused) {
            steps::cells_job nothing{}; // it loads the kernel
            nothing.in.segments = map.segments;
            d_backend.run(steps::fuse_cells, nothing);
        } else if (map.dopplers > 0) {
            d_doppler = d_backend.make_fft(map.segments, d_tiles * d_lags);
        }
    }

    void run(const pass& whole) const
    {
        const kernels::job& work = whole.job;
        for (std::uint64_t first = 0; first < work.tiles.count; first += d_tiles) {
            const tiling some =
                work.tiles.slice(first, std::min(d_tiles, work.tiles.count - first));
            const auto start = std::int64_t(work.tiles.locate(first).a_row - d_map.after());
            double* const sums = d_sums.get() ? d_sums.get()
                                              : static_cast<double*>(work.states) +
                                                    work.first_value + first * d_shape.doubles();
            add_up(moved({whole.inputs[0], d_map.type, some, nullptr}, start),
                   moved({whole.inputs[1], d_map.type, some, nullptr}, start + d_map.lags.low),
                   sums);
            if (d_sums.get())
                finish(d_backend, d_shape,
                       {sums, some.count, work.to, work.first_value + first, 0, 0, 0});
        }
    }

private:
    std::uint32_t most_lags() const { return std::max(most_segment_sums / d_map.segments, 1U); }

    std::uint64_t tiles_at_once(const stage_context& context) const
    {
        const std::size_t columns = d_is_fused ? 0 : d_lags;
        const std::size_t each =
            sizeof(fc32) * d_map.segments * (d_frames.values_for(d_lags) + columns) +
            sizeof(double) * (d_shape.doubles() + 2 * d_tile / steps::chunk_samples + 64) +
            (d_map.clutter ? canceller::bytes_for(d_map) : 0);
        // One of a GPU's cores fits a window's clutter and finds its peak, so it needs many
        // windows.
        const std::size_t room =
            context.piece_bytes * (d_backend.on_gpu() && d_map.needs_whole_windows() ? 2 : 1);
        const std::uint64_t most =
            d_map.needs_whole_windows() ? divide_up(context.most_rows, d_tile) : kernels::never;
        return std::clamp<std::uint64_t>(room / each, 1, most);
    }

    void add_up(const steps::operand& first, const steps::operand& second, double* sums) const
    {
        const steps::operand a = d_a.measured(first);
        steps::chunked_operand b = d_b.measured(second);
        if (d_canceller)
            b = d_b.chunks_of(d_canceller->run(a, b));
        d_backend.run(steps::energies_job{b, sums + d_shape.b_energies(), d_shape.doubles()});

        const std::uint64_t tiles = a.tiles.count;
        for (std::uint32_t lag = 0; lag < d_shape.lags; lag += d_lags) {
            kernels::interruptible::check();
            const steps::products made =
                d_frames.run(a, moved(b, lag), d_map.segments, std::min(d_lags, d_shape.lags - lag),
                             d_products.get());
            steps::cells_job cells{made,  nullptr, a.measures, b.measures,
                                   tiles, lag,     d_shape,    sums};
            if (d_is_fused) {
                d_backend.run(steps::fuse_cells, cells);
                continue;
            }
            const auto fill = [&](std::uint32_t column, std::uint32_t count, fc32* to) {
                d_backend.run(steps::columns_job{made, column, count, to});
            };
            if (d_doppler)
                cells.spectra = d_doppler->transform(tiles * made.lags, fill);
            d_backend.run(cells);
        }
    }

    const lag_map d_map;
    const steps::map_shape d_shape;
    queue& d_backend;
    const std::uint32_t d_tile;
    const lag_frames d_frames;
    const std::uint32_t d_lags;  ///< that it takes at once
    const bool d_is_fused;       ///< one kernel goes from products to cells
    const std::uint64_t d_tiles; ///< that it takes at once
    const meter d_a;
    const meter d_b;
    const backend_array<fc32> d_products;
    backend_array<double> d_sums; ///< of whole windows
    std::optional<canceller> d_canceller;
    std::unique_ptr<fft> d_doppler;
};

} // namespace

std::uint64_t lag_map::before() const
{
    return std::max<std::int64_t>(-lags.low, 0) +
           std::max<std::int64_t>(clutter ? clutter->high : 0, 0);
}

std::uint64_t lag_map::after() const
{
    // The fit reads lag 0, whether or not the map does.
    const std::int64_t last = std::max<std::int64_t>(lags.high, 0);
    return last + std::max<std::int64_t>(clutter ? -clutter->low : 0, 0);
}

statistic lag_map::peak_and_map() const
{
    statistic made;
    made.reduce = [map = *this](const stage_context& context) {
        return stage{[made = std::make_shared<mapper>(map, context)](pass& in) { made->run(in); }};
    };
    made.longest_tile = {tile_of(*this)};
    if (needs_whole_windows())
        return made;
    made.code = &kernels::family("totals")[std::size_t(kernels::total_word::real)];
    made.states = shape_of(*this).doubles();
    made.merges_in_turn = true;
    made.finish = [shape = shape_of(*this)](queue& backend, const kernels::ended_windows& ended) {
        finish(backend, shape, ended);
    };
    return made;
}

} // namespace gr::cureduce
