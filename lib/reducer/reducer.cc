// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/cpu/threads.h"
#include "kernels/interruption.h"
#include "lib/backend/cpu/cpu.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/catalog/catalog.h"
#include "whole_input.h"

#include <gnuradio/cureduce/reducer.h>

#include <mutex>

namespace gr::cureduce {

namespace {

/// Adds up what a run on a GPU would allocate, and does nothing.
class measuring_queue : public queue
{
public:
    /// It stands for any memory, and is never read.
    static std::byte* nowhere()
    {
        return reinterpret_cast<std::byte*>(1ULL << 46U); // NOLINT(performance-no-int-to-ptr)
    }

    bool on_gpu() const override { return true; }
    backend_memory allocate(std::size_t more) override
    {
        bytes += kernels::round_up(more, 16);
        return {backend_memory(), nowhere()};
    }
    void copy(void*, const void*, std::size_t) override {}
    /// Only a reduction that holds its own memory has one.
    std::unique_ptr<fft> make_fft(std::uint32_t, std::uint32_t) override { return nullptr; }

    std::size_t bytes = 0;
};

/// Ports that are left out are null.
template <class Pointers>
whole_input::outputs every_port(const Pointers& given)
{
    whole_input::outputs all{};
    if (given.size() > all.size())
        refuse("out", shown(given.size()) + " pointers", "no reduction has so many ports");
    std::copy(given.begin(), given.end(), all.begin());
    return all;
}

} // namespace

/// What the planner has chosen for one reducer.
struct reducer::impl {
    const recipe reduction;
    const std::uint64_t tail_rows; ///< above 0, the last result of a run covers only these
    const whole_input input{reduction, tail_rows};
    const window_grid& grid = input.grid;
    const planner on_device{reduction, {true, true}};
    const route taken = on_device.route_of(grid);
    const kernels::tiling usual_tiles = on_device.tiles_of(grid);
    const planner::spreading spread = on_device.spread_of(grid);

    // A reduction that holds memory keeps it, and its FFT plans, on each device that has run it.
    mutable std::mutex mutex;
    mutable std::map<int, std::shared_ptr<cuda::side_queue>> residents;

    impl(recipe chosen, std::uint64_t tail) : reduction(std::move(chosen)), tail_rows(tail)
    {
        if (reduction.is_tracked())
            refuse("reduction", reduction.name,
                   "a reducer's results have a fixed size; use array_reduction::boxes_on_device");
    }

    /// Short tiles need scratch memory, which the caller of a window of one tile may not give.
    const kernels::tiling& device_tiles(std::uint64_t windows, const void* scratch) const
    {
        return windows <= spread.most_windows && scratch ? spread.tiles : usual_tiles;
    }

    /// It is one operator on whole windows, so it needs no pipeline.
    bool is_bare(const kernels::tiling& tiles, std::uint64_t windows) const
    {
        return reduction.stages.empty() && !reduction.holds_memory && !reduction.cumulative &&
               taken == route::windows && tail_rows == 0 && reduction.input_types.size() <= 2 &&
               (tiles.per_window == 1 || windows * tiles.per_window <= on_device.most_tiles);
    }

    /// Building a pipeline would add a tenth to the time of a small job.
    void run_bare(const kernels::tiling& tiles, const inputs& in, const whole_input::outputs& out,
                  std::uint64_t windows, void* scratch, CUstream_st* stream) const
    {
        const kernels::kernel_set& code = *reduction.computed.code;
        kernels::job work = input.make_job(tiles, out);
        work.tiles.count = windows * tiles.per_window;
        work.a = input.first_sample(0, in[0], true);
        work.b = reduction.input_types.size() > 1 ? input.first_sample(1, in[1], true) : nullptr;
        if (tiles.per_window > 1) {
            require_aligned("scratch", 0, scratch, 16);
            work.states = scratch;
        }
        const auto launch = [&](auto* kernel, const auto& job) {
            const auto call = [&] { return kernel(job, stream); };
            cuda::launch(std::cref(call)); // a copy of it would be allocated
        };
        launch(code.reduce.cuda, work);
        if (work.states) {
            kernels::fold_job folded(work);
            folded.in_lanes = on_device.folds_in_lanes();
            launch(code.fold.cuda, folded);
        }
    }

    std::size_t scratch_bytes(const kernels::tiling& tiles, std::uint64_t windows) const
    {
        if (windows == 0 || reduction.holds_memory)
            return 0;
        if (is_bare(tiles, windows))
            return tiles.per_window > 1
                       ? windows * tiles.per_window * reduction.computed.tile_bytes()
                       : 0;
        measuring_queue measure;
        std::byte* const any = measuring_queue::nowhere();
        const pointer_list in(reduction.input_types.size(), any);
        lone_pipeline made(on_device, measure);
        input.run(made.steps, input.make_pass(taken, tiles, in, {any, any, any, any}, true),
                  windows);
        return measure.bytes;
    }

    void run_resident(const pass& whole, std::uint64_t windows, CUstream_st* stream) const
    {
        const std::lock_guard<std::mutex> guard(mutex);
        std::shared_ptr<cuda::side_queue>& side = residents[cuda::current_device()];
        if (!side)
            side = cuda::make_side_queue();
        side->run_within(stream, [&](queue& backend) {
            if (!side->resident)
                side->resident = std::make_shared<lone_pipeline>(on_device, backend);
            input.run(static_cast<lone_pipeline*>(side->resident.get())->steps, whole, windows);
        });
    }
};

reducer::reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts)
    : reducer(make_recipe({find_reduction(reduction), keywords_of(opts, window)}), 0)
{
}

reducer::reducer(const recipe& chosen, std::uint64_t tail_rows)
    : d_impl(std::make_shared<impl>(chosen, tail_rows))
{
}

std::shared_ptr<const reducer::impl> reducer::make_impl(const std::string& reduction,
                                                        std::uint64_t window, const options& opts,
                                                        std::uint64_t fft_size)
{
    keywords given = keywords_of<reduction_options>(opts, window);
    for (const auto& [name, value] : keywords_of(opts, window))
        if (const option_info* row = find_reduction(reduction).find(name); row && !row->block_only)
            given[name] = value;
    given["fft_size"] = std::int64_t(fft_size);
    return std::make_shared<impl>(make_recipe({find_reduction(reduction), given}), 0);
}

const std::vector<port_info>& reducer::ports() const { return d_impl->reduction.outputs; }

bool reducer::holds_memory() const { return d_impl->reduction.holds_memory; }

std::uint64_t reducer::items_for(std::uint64_t windows) const
{
    const recipe& reduction = d_impl->reduction;
    if (windows == 0)
        return 0;
    const std::uint64_t rows = d_impl->tail_rows > 0
                                   ? d_impl->grid.first_row_of(windows - 1) + d_impl->tail_rows
                                   : d_impl->grid.end_of(windows - 1);
    return reduction.samples_for(rows) / reduction.item_samples;
}

std::uint64_t reducer::windows_in(std::uint64_t items) const
{
    return d_impl->grid.ended_by(d_impl->reduction.rows_in(items)) + (d_impl->tail_rows > 0);
}

std::size_t reducer::scratch_bytes(std::uint64_t windows) const
{
    // Enough for any fewer windows too.
    const planner::spreading& spread = d_impl->spread;
    return std::max(d_impl->scratch_bytes(d_impl->usual_tiles, windows),
                    d_impl->scratch_bytes(spread.tiles, std::min(windows, spread.most_windows)));
}

void reducer::run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
{
    const kernels::tiling& tiles = d_impl->device_tiles(windows, scratch);
    if (windows > 0 && d_impl->is_bare(tiles, windows))
        d_impl->run_bare(tiles, in, every_port(out), windows, scratch, stream);
    else
        run(pointer_list(in.begin(), in.end()), out, windows, scratch, stream);
}

void reducer::run_on_host(const inputs& in, const outputs& out, std::uint64_t windows) const
{
    run_on_host(pointer_list(in.begin(), in.end()), out, windows);
}

void reducer::run_list(const pointer_list& in, const output_list& out, std::uint64_t windows,
                       void* scratch, CUstream_st* stream,
                       const std::function<void()>& between) const
{
    if (windows == 0)
        return;
    const kernels::tiling& tiles = d_impl->device_tiles(windows, scratch);
    if (d_impl->is_bare(tiles, windows) && in.size() == d_impl->reduction.input_types.size())
        return d_impl->run_bare(tiles, {in.front(), in.back()}, every_port(out), windows, scratch,
                                stream);
    pass whole = d_impl->input.make_pass(d_impl->taken, tiles, in, every_port(out), true);
    if (d_impl->reduction.holds_memory) {
        const kernels::interruptible stoppable(between);
        return d_impl->run_resident(whole, windows, stream);
    }
    const std::unique_ptr<queue> backend = cuda::make_queue(stream, scratch);
    lone_pipeline made(d_impl->on_device, *backend);
    d_impl->input.run(made.steps, std::move(whole), windows);
}

void reducer::run_list_on_host(const pointer_list& in, const output_list& out,
                               std::uint64_t windows) const
{
    if (windows == 0)
        return;
    const planner choices(d_impl->reduction, {false, true});
    pass whole = d_impl->input.make_pass(
        choices.route_of(d_impl->grid), choices.tiles_of(d_impl->grid), in, every_port(out), false);
    const kernels::cpu::thread_limit limit(d_impl->reduction.threads);
    cpu::cpu_queue backend;
    lone_pipeline made(choices, backend);
    d_impl->input.run(made.steps, std::move(whole), windows);
}

} // namespace gr::cureduce
