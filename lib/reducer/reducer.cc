// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/backend/cpu/cpu.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/base/refusal.h"
#include "lib/catalog/catalog.h"
#include "lib/pipeline/carry.h"
#include "lib/pipeline/pipeline.h"
#include "lib/pipeline/slider.h"

#include <gnuradio/cureduce/reducer.h>

#include <atomic>
#include <mutex>

namespace gr::cureduce {

namespace {

// Up to this many overlapping windows each read a row for themselves, mostly from the cache.
constexpr std::uint64_t most_readings = 4;
// Results times templates that a framed reduction works on at once.
constexpr std::uint64_t most_matches = 1 << 20;

recipe recipe_for(const std::string& name, std::uint64_t window, const reduction_options& opts)
{
    const catalog_entry& entry = find_reduction(name);
    for (const option_info& each : entry.options)
        if (each.example != 0 && each.block_only)
            refuse("reduction", name, "it is offered as a block only");
    return make_recipe(arguments(entry, keywords_of(opts, window)));
}

void require_aligned(const char* argument, std::size_t which, const void* address,
                     std::size_t bytes)
{
    if (!address || reinterpret_cast<std::uintptr_t>(address) % bytes != 0)
        refuse(argument + ("[" + shown(which) + "]"), address,
               "it must point to memory aligned to " + shown(bytes) + " bytes");
}

} // namespace

struct reducer::plan {
    recipe reduction;
    window_grid grid;
    kernels::tiling on_device;
    kernels::tiling on_host;

    // A framed reduction keeps its tables and FFT plans on each device that has run it.
    mutable std::mutex mutex;
    mutable std::map<int, std::shared_ptr<cuda::side_queue>> residents;
    mutable std::atomic<std::uint64_t> runs{0};

    explicit plan(recipe chosen)
        : reduction(std::move(chosen)), grid(reduction.grid_of(reduction.first.window)),
          on_device(cut(kernels::longest_resident_tile(reduction.widest_sample(), reduction.bins))),
          on_host(cut(reduction.longest_stream_tile(false)))
    {
    }

    kernels::tiling cut(std::uint32_t longest_tile) const
    {
        kernels::tiling tiles = kernels::cut_window(grid.length, reduction.bins, longest_tile);
        tiles.gap = std::int64_t(grid.hop - grid.length);
        return tiles;
    }

    bool sweeps() const
    {
        return reduction.is_framed() ||
               (grid.overlaps() && (grid.partial || grid.length > most_readings * grid.hop));
    }

    sweep_limits limits(std::uint64_t windows) const
    {
        if (!sweeps())
            return {};
        if (reduction.is_framed())
            return {recipe::most_rows, std::max<std::uint64_t>(most_matches / reduction.bins, 1)};
        return {windows * grid.hop, windows, grid.length};
    }

    /// The device loads whole samples; the host needs only their parts aligned.
    pass make_pass(const inputs& in, const outputs& out, std::uint64_t windows, bool device) const
    {
        pass whole{{}, reduction.make_job(device ? on_device : on_host), reduction.first.table};
        whole.job.tiles.count = windows * whole.job.tiles.per_window;
        const std::uint64_t skipped = reduction.lag_rows + grid.first_row_of(0);
        for (std::size_t i = 0; i < reduction.input_types.size(); ++i) {
            const sample_type type = reduction.input_types[i];
            require_aligned("input", i, in[i], size_of(device ? type : part_of(type)));
            whole.inputs.push_back(static_cast<const std::byte*>(in[i]) +
                                   skipped * reduction.row_samples * size_of(type));
        }
        if (const std::uint64_t end = grid.end_of(windows - 1); sweeps())
            whole.rows = sweep{++runs, grid, 0, end, end + reduction.frames.lookahead};
        for (std::size_t p = 0; p < reduction.ports.size(); ++p) {
            if (!out[p] && !reduction.is_elementwise())
                continue;
            require_aligned("output", p, out[p], size_of(part_of(reduction.ports[p].type)));
            whole.job.to.port[p] = out[p];
            whole.job.to.from[p] = 0;
        }
        return whole;
    }

    void run_resident(const pass& whole, CUstream_st* stream) const
    {
        const std::lock_guard<std::mutex> guard(mutex);
        std::shared_ptr<cuda::side_queue>& side = residents[cuda::current_device()];
        if (!side)
            side = cuda::make_side_queue();
        if (!side->resident)
            side->resident = std::make_shared<pipeline>(reduction, side->get(), 1, limits(0));
        side->run_within(stream, [&] { static_cast<pipeline*>(side->resident.get())->run(whole); });
    }
};

reducer::reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts)
    : d_plan(std::make_shared<plan>(recipe_for(reduction, window, opts)))
{
}

const std::vector<port_info>& reducer::ports() const { return d_plan->reduction.ports; }

std::uint64_t reducer::items_for(std::uint64_t windows) const
{
    const recipe& reduction = d_plan->reduction;
    return windows == 0
               ? 0
               : (d_plan->grid.end_of(windows - 1) + reduction.extra_rows()) / reduction.step_rows;
}

std::uint64_t reducer::windows_in(std::uint64_t items) const
{
    const recipe& reduction = d_plan->reduction;
    const std::uint64_t rows = items * reduction.step_rows;
    return d_plan->grid.ended_by(rows - std::min(rows, reduction.extra_rows()));
}

std::size_t reducer::scratch_bytes(std::uint64_t windows) const
{
    const recipe& reduction = d_plan->reduction;
    if (reduction.is_framed())
        return 0;
    if (d_plan->sweeps())
        return slider::device_bytes(*reduction.code, reduction.bins, d_plan->grid.length,
                                    d_plan->limits(windows).rows);
    const std::uint64_t tiles = d_plan->on_device.per_window;
    return tiles == 1 ? 0 : windows * tiles * reduction.row_state_bytes();
}

void reducer::run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
{
    if (windows == 0)
        return;
    const recipe& reduction = d_plan->reduction;
    pass whole = d_plan->make_pass(in, out, windows, true);
    if (reduction.is_framed())
        return d_plan->run_resident(whole, stream);
    if (scratch_bytes(windows) > 0) {
        require_aligned("scratch", 0, scratch, 16);
        whole.job.states = whole.rows ? nullptr : scratch;
    }
    const std::unique_ptr<queue> backend = cuda::make_queue(stream, scratch);
    pipeline(reduction, *backend, whole.job.tiles.tile, d_plan->limits(windows)).run(whole);
    if (whole.job.states)
        backend->run({nullptr, reduction.code->cuda.combine}, whole.job);
}

void reducer::run_on_host(const inputs& in, const outputs& out, std::uint64_t windows) const
{
    if (windows == 0)
        return;
    const recipe& reduction = d_plan->reduction;
    const pass whole = d_plan->make_pass(in, out, windows, false);
    const kernels::tiling& tiles = whole.job.tiles;
    const std::unique_ptr<queue> backend = cpu::make_queue();
    pipeline steps(reduction, *backend, tiles.tile, d_plan->limits(windows));
    if (whole.rows || tiles.per_window == 1)
        return steps.run(whole);

    carry total(reduction);
    const host_buffer states(reduction.row_state_bytes());
    for (std::uint64_t t = 0; t < tiles.count; ++t) {
        pass one = slice(reduction, whole, t, 1);
        one.job.states = states.data();
        one.job.first_value = 0;
        steps.run(one);
        total.fold(one.job, (t + 1) % tiles.per_window == 0, t / tiles.per_window, false);
    }
}

} // namespace gr::cureduce
