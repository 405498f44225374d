// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/cpu/threads.h"
#include "kernels/interruption.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/reducer/whole_input.h"
#include "request.h"

namespace gr::cureduce {

namespace {

// The host's room for states. Pinning takes long, and the tracker reads them no faster for more.
constexpr std::size_t states_bytes = 16 << 20;

struct device_part : lone_pipeline {
    device_part(const planner& choices, queue& backend, std::uint64_t tiles)
        : lone_pipeline(choices, backend, tiles * choices.longest_tile),
          states(backend.allocate_mapped(tiles * choices.reduction.computed.tile_bytes()))
    {
    }

    backend_memory states;
};

} // namespace

found_boxes array_reduction::boxes_on_device(const void* in, std::uint64_t items,
                                             CUstream_st* stream,
                                             const std::function<void()>& between) const
{
    const recipe& reduction = d_request->reduction;
    if (!finds_boxes())
        refuse("reduction", reduction.name, "it finds no boxes");
    results_in(items); // refuses too few
    const kernels::interruptible stoppable(between);
    const kernels::cpu::thread_limit limit(reduction.threads);
    const planner choices(reduction, {true, true});
    const kernels::tiling tiles = choices.tiles_of(d_request->grid);
    const pass whole = whole_input{reduction, 0}.make_pass(route::windows, tiles, {in}, {}, true);
    const std::uint64_t rows = reduction.rows_in(items);
    const std::uint64_t most = std::clamp<std::uint64_t>(
        states_bytes / reduction.computed.tile_bytes(), 1, kernels::divide_up(rows, tiles.tile));

    const std::unique_ptr<tracker> tracking = reduction.computed.make_tracker();
    tracking->threshold = reduction.first.threshold;
    tracking->begin(0);
    const std::shared_ptr<cuda::side_queue> side = cuda::make_side_queue();
    for (std::uint64_t row = 0; row < rows;) {
        // A piece lies within one window, and the last window ends early.
        pass piece = whole;
        kernels::tiling& own = piece.job.tiles;
        own.window = std::min(tiles.window, rows - row / tiles.window * tiles.window);
        own.per_window = kernels::divide_up(own.window, own.tile);
        own.first = row % tiles.window / own.tile;
        own.count = std::min(most, own.per_window - own.first);
        skip_rows(reduction, piece, row);
        side->run_within(stream, [&](queue& backend) {
            if (!side->resident)
                side->resident = std::make_shared<device_part>(choices, backend, most);
            auto& made = *static_cast<device_part*>(side->resident.get());
            piece.job.states = made.states.get();
            made.steps.run(piece);
        });
        cuda::wait_for(stream);
        tracking->add(piece.job);
        row += own.rows();
    }
    tracking->end();
    return take_from(*tracking);
}

} // namespace gr::cureduce
