// SPDX-License-Identifier: GPL-3.0-or-later

#include "slider.h"

namespace gr::cureduce {

namespace {

/// An input some rows on, or back.
const void* moved(const void* rows, std::int64_t count, std::size_t row_bytes)
{
    return rows ? static_cast<const std::byte*>(rows) + count * std::int64_t(row_bytes) : nullptr;
}

} // namespace

void move_inputs(kernels::job& work, const kernels::kernel_set& code, std::int64_t rows)
{
    work.a = moved(work.a, rows, size_of(code.a_type) * work.tiles.bins);
    work.b = moved(work.b, rows, size_of(code.b_type.value_or(code.a_type)) * work.tiles.bins);
}

slider::slider(queue& backend, const kernels::kernel_set& code, std::uint32_t bins)
    : d_backend(backend), d_code(code), d_bins(bins),
      d_shape(kernels::shape_of_slide(bins, code.state_bytes, backend.on_gpu() && code.slide.cuda))
{
}

void slider::reset(std::uint64_t window, std::uint64_t rows)
{
    const std::size_t row_bytes = d_code.state_bytes * d_bins;
    for (std::size_t depth = 0; window > d_shape.longest_direct; ++depth) {
        window = window / d_shape.longest_chunk - 1;
        rows = rows / d_shape.longest_chunk + 2;
        if (depth == d_levels.size())
            d_levels.push_back({{d_backend, row_bytes}, {d_backend, row_bytes}});
        d_levels[depth].totals.reset(window, rows);
        d_levels[depth].cores.reset(0, rows);
    }
}

void slider::run(kernels::slide_job work, std::size_t depth)
{
    if (work.count == 0)
        return;
    if (work.window > d_shape.longest_direct) {
        // The windows that start in a chunk all hold the whole chunks from the next one on.
        const std::int64_t chunk = d_shape.longest_chunk;
        kernels::slide_job above = work;
        above.from_states = true;
        above.first = kernels::divide_down(work.first, chunk) + 1;
        above.count = kernels::divide_down(work.start_of(work.count - 1), chunk) + 2 - above.first;
        above.window = work.window / chunk - 1;
        above.hop = 1;
        above.first_value = 0;

        level& held = d_levels.at(depth);
        const std::uint64_t begin = above.begin(), end = std::max(above.end(), above.begin());
        const std::uint64_t from = std::max(begin, held.totals.end());
        add_totals(work, from, end, held.totals.extend(begin, from, end));
        above.a = held.totals.at(begin);
        work.cores = above.states = held.cores.extend(0, 0, above.count);
        run(above, depth + 1);
    }
    d_backend.run(d_code.slide, work);
}

void slider::add_totals(const kernels::slide_job& below, std::uint64_t from, std::uint64_t to,
                        std::byte* totals)
{
    if (from == to)
        return;
    const std::uint32_t chunk = d_shape.longest_chunk;
    kernels::slide_job work = below;
    work.states = totals;
    work.first_value = 0;
    work.first = std::int64_t(from * chunk);
    if (work.from_states) {
        work.a = moved(work.a, work.first - below.begin(), d_code.state_bytes * d_bins);
        work.window = work.hop = chunk;
        work.count = to - from;
        return d_backend.run(d_code.slide, work);
    }
    move_inputs(work, d_code, work.first - below.begin());
    work.tiles = kernels::cut_window(chunk, d_bins, chunk);
    work.tiles.count = to - from;
    work.tiles.origin = work.first;
    work.tiles.origin_step = chunk;
    d_backend.run<kernels::job>(d_code.reduce, work);
}

kernels::slide_job windows_ending_in(const row_span& rows, const kernels::job& work)
{
    kernels::slide_job windows{work};
    const std::uint64_t before = rows.grid.ended_by(rows.from);
    windows.first = rows.grid.start_of(before);
    windows.count = rows.grid.ended_by(rows.to) - before;
    windows.window = rows.grid.length;
    windows.hop = rows.grid.hop;
    return windows;
}

} // namespace gr::cureduce
