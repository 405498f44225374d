// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/interruption.h"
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
// With more long tiles than this, a GPU is busy without their being cut shorter.
constexpr std::uint64_t most_spread_tiles = 64;

recipe recipe_for(const std::string& name, const keywords& given)
{
    const catalog_entry& entry = find_reduction(name);
    if (entry.find("fft_size") && given.count("fft_size") == 0)
        refuse("reduction", name, "it needs a cureduce::options, and then fft_size");
    return make_recipe(arguments(entry, given));
}

void require_aligned(const char* argument, std::size_t which, const void* address,
                     std::size_t bytes)
{
    if (!address || (reinterpret_cast<std::uintptr_t>(address) & (bytes - 1)) != 0)
        refuse(argument + ("[" + shown(which) + "]"), address,
               "it must point to memory aligned to " + shown(bytes) + " bytes");
}

} // namespace

struct reducer::plan {
    recipe reduction;
    window_grid grid;
    kernels::tiling on_device;
    kernels::tiling on_host;
    kernels::tiling spread; ///< takes the place of `on_device` for up to `most_spread` windows
    std::uint64_t most_spread = 0;

    // A reduction that holds memory keeps it, and its FFT plans, on each device that has run it.
    mutable std::mutex mutex;
    mutable std::map<int, std::shared_ptr<cuda::side_queue>> residents;
    mutable std::atomic<std::uint64_t> runs{0};

    explicit plan(recipe chosen)
        : reduction(std::move(chosen)), grid(reduction.grid_of(reduction.first.window)),
          on_device(cut(reduction.longest_resident_tile())),
          on_host(cut(reduction.longest_stream_tile(false)))
    {
        const kernels::cpu_kernels* op = reduction.holds_memory ? nullptr : &reduction.code->cpu;
        if (!op || reduction.bins > 1 || grid.overlaps())
            return;
        const std::uint32_t tile = kernels::spread_tile(
            grid.length, size_of(op->a_type) + (op->b_type ? size_of(*op->b_type) : 0));
        if (tile == 0 || (!op->never_rounds && kernels::is_costly(op->state_bytes)))
            return;
        spread = cut(tile);
        // A result that rounds must not depend on how many others come with it.
        most_spread = op->never_rounds ? most_spread_tiles / on_device.per_window : kernels::never;
    }

    /// Short tiles need scratch memory, which the caller of a window of one tile may not give.
    const kernels::tiling& device_tiles(std::uint64_t windows, const void* scratch) const
    {
        return windows <= most_spread && scratch ? spread : on_device;
    }

    std::size_t state_bytes(const kernels::tiling& tiles, std::uint64_t windows) const
    {
        return has_states(tiles) ? windows * tiles.per_window * reduction.row_state_bytes() : 0;
    }

    kernels::tiling cut(std::uint32_t longest_tile) const
    {
        kernels::tiling tiles = kernels::cut_window(grid.length, reduction.bins, longest_tile);
        tiles.gap = std::int64_t(grid.hop - grid.length);
        return tiles;
    }

    bool sweeps() const
    {
        return reduction.is_framed() || (grid.overlaps() && !reduction.accumulates &&
                                         (grid.partial || grid.length > most_readings * grid.hop));
    }

    sweep_limits limits(std::uint64_t windows) const
    {
        if (!sweeps())
            return {};
        if (reduction.is_framed())
            return {recipe::most_rows, std::max<std::uint64_t>(most_matches / reduction.bins, 1)};
        return {windows * grid.hop, windows, grid.length};
    }

    /// A long window's tiles give states, for a second pass to merge.
    bool has_states(const kernels::tiling& tiles) const
    {
        return tiles.per_window > 1 && !sweeps() && !reduction.accumulates;
    }

    /// It is one operator on whole windows, so it needs no pipeline.
    bool is_bare() const
    {
        return reduction.stages.empty() && !reduction.holds_memory && !grid.overlaps() &&
               reduction.input_types.size() <= 2;
    }

    /// The device loads whole samples; the host needs only their parts aligned.
    const std::byte* first_sample(std::size_t input, const void* address, bool device) const
    {
        const sample_type type = reduction.input_types[input];
        require_aligned("input", input, address, size_of(device ? type : part_of(type)));
        const std::uint64_t skipped =
            reduction.lag_samples + grid.first_row_of(0) * reduction.row_samples;
        return static_cast<const std::byte*>(address) + skipped * size_of(type);
    }

    kernels::job make_job(const kernels::tiling& tiles, const outputs& out,
                          std::uint64_t windows) const
    {
        kernels::job work = reduction.make_job(tiles);
        work.tiles.count = windows * tiles.per_window;
        for (std::size_t p = 0; p < reduction.outputs.size(); ++p) {
            if (!out[p] && !reduction.is_elementwise())
                continue;
            require_aligned("output", p, out[p], size_of(part_of(reduction.ports[p].type)));
            work.to.port[reduction.operator_ports[p]] = out[p];
            work.to.from[reduction.operator_ports[p]] = 0;
        }
        return work;
    }

    pass make_pass(const kernels::tiling& tiles, const pointer_list& in, const outputs& out,
                   std::uint64_t windows) const
    {
        if (in.size() < reduction.input_types.size() ||
            in.size() > std::max<std::size_t>(reduction.input_types.size(), 2))
            refuse("in", shown(in.size()) + " pointers",
                   "it reads " + shown(reduction.input_types.size()) + " inputs");
        pass whole{{}, {}, reduction.first.table};
        for (std::size_t i = 0; i < reduction.input_types.size(); ++i)
            whole.inputs.push_back(first_sample(i, in[i], &tiles != &on_host));
        whole.job = make_job(tiles, out, windows);
        whole.job.opening = in[0];
        if (const std::uint64_t end = grid.end_of(windows - 1); sweeps())
            whole.rows = sweep{++runs, grid, 0, end, end + reduction.frames.lookahead};
        return whole;
    }

    /// Building a pipeline would add a tenth to the time of a small job.
    void run_bare(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
    {
        kernels::job work = make_job(device_tiles(windows, scratch), out, windows);
        work.a = first_sample(0, in[0], true);
        work.b = reduction.input_types.size() > 1 ? first_sample(1, in[1], true) : nullptr;
        if (has_states(work.tiles)) {
            require_aligned("scratch", 0, scratch, 16);
            work.states = scratch;
        }
        cuda::launch(reduction.code->cuda.reduce, work, stream);
        if (work.states)
            cuda::launch(reduction.code->cuda.combine, work, stream);
    }

    /// Without a sweep, each partial window is one of another length.
    void run_in(pipeline& steps, pass whole) const
    {
        if (whole.rows || !grid.partial || !grid.overlaps())
            return steps.run(std::move(whole));
        const kernels::tiling full = whole.job.tiles;
        const std::uint64_t windows = full.count / full.per_window;
        std::uint64_t done = 0;
        for (; done < windows && grid.start_of(done) < 0; ++done) {
            whole.job.tiles = kernels::cut_window(grid.end_of(done), full.bins,
                                                  reduction.longest_resident_tile());
            whole.job.tiles.count = whole.job.tiles.per_window;
            steps.run(whole);
            whole.job.first_value += reduction.result_values();
        }
        for (const std::byte*& input : whole.inputs)
            input +=
                grid.first_row_of(done) * reduction.row_samples * size_of(reduction.input_types[0]);
        whole.job.tiles = full.slice(0, (windows - done) * full.per_window);
        steps.run(std::move(whole));
    }

    void run_on_device(pipeline& steps, queue& backend, const pass& whole) const
    {
        run_in(steps, whole);
        if (whole.job.states)
            backend.run({nullptr, reduction.code->cuda.combine}, whole.job);
    }

    void run_resident(const pass& whole, CUstream_st* stream) const
    {
        const std::lock_guard<std::mutex> guard(mutex);
        std::shared_ptr<cuda::side_queue>& side = residents[cuda::current_device()];
        if (!side)
            side = cuda::make_side_queue();
        if (!side->resident)
            side->resident = std::make_shared<pipeline>(
                reduction, side->get(), workload{on_device.tile, limits(0), nullptr, true});
        side->run_within(stream, [&] {
            run_on_device(*static_cast<pipeline*>(side->resident.get()), side->get(), whole);
        });
    }
};

reducer::reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts)
    : d_plan(std::make_shared<plan>(recipe_for(reduction, keywords_of(opts, window))))
{
}

reducer::reducer(const recipe& chosen) : d_plan(std::make_shared<plan>(chosen)) {}

std::shared_ptr<const reducer::plan> reducer::make_plan(const std::string& reduction,
                                                        std::uint64_t window, const options& opts,
                                                        std::uint64_t fft_size)
{
    keywords given = keywords_of<reduction_options>(opts, window);
    for (const auto& [name, value] : keywords_of(opts, window))
        if (const option_info* row = find_reduction(reduction).find(name); row && !row->block_only)
            given[name] = value;
    given["fft_size"] = std::int64_t(fft_size);
    return std::make_shared<plan>(recipe_for(reduction, given));
}

const std::vector<port_info>& reducer::ports() const { return d_plan->reduction.outputs; }

bool reducer::holds_memory() const { return d_plan->reduction.holds_memory; }

std::uint64_t reducer::items_for(std::uint64_t windows) const
{
    const recipe& reduction = d_plan->reduction;
    return windows == 0
               ? 0
               : reduction.samples_for(d_plan->grid.end_of(windows - 1)) / reduction.item_samples;
}

std::uint64_t reducer::windows_in(std::uint64_t items) const
{
    return d_plan->grid.ended_by(d_plan->reduction.rows_in(items));
}

std::size_t reducer::scratch_bytes(std::uint64_t windows) const
{
    const recipe& reduction = d_plan->reduction;
    if (reduction.is_framed())
        return 0;
    if (d_plan->sweeps())
        return slider::device_bytes(*reduction.code, reduction.bins, d_plan->grid.length,
                                    d_plan->limits(windows).rows);
    // Enough for any fewer windows too.
    return std::max(d_plan->state_bytes(d_plan->on_device, windows),
                    d_plan->state_bytes(d_plan->spread, std::min(windows, d_plan->most_spread)));
}

void reducer::run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
{
    if (windows > 0 && d_plan->is_bare())
        d_plan->run_bare(in, out, windows, scratch, stream);
    else
        run_list(pointer_list(in.begin(), in.end()), out, windows, scratch, stream);
}

void reducer::run_on_host(const inputs& in, const outputs& out, std::uint64_t windows) const
{
    run_list_on_host(pointer_list(in.begin(), in.end()), out, windows);
}

void reducer::run_list(const pointer_list& in, const outputs& out, std::uint64_t windows,
                       void* scratch, CUstream_st* stream,
                       const std::function<void()>& between) const
{
    if (windows == 0)
        return;
    if (d_plan->is_bare() && in.size() == d_plan->reduction.input_types.size())
        return d_plan->run_bare({in.front(), in.back()}, out, windows, scratch, stream);
    pass whole = d_plan->make_pass(d_plan->device_tiles(windows, scratch), in, out, windows);
    if (whole.rows ? scratch_bytes(windows) > 0 : d_plan->has_states(whole.job.tiles)) {
        require_aligned("scratch", 0, scratch, 16);
        whole.job.states = whole.rows ? nullptr : scratch;
    }
    if (d_plan->reduction.holds_memory) {
        const kernels::interruptible stoppable(between);
        kernels::interruptible::check();
        return d_plan->run_resident(whole, stream);
    }
    const std::unique_ptr<queue> backend = cuda::make_queue(stream, scratch);
    pipeline steps(d_plan->reduction, *backend, {whole.job.tiles.tile, d_plan->limits(windows)});
    d_plan->run_on_device(steps, *backend, whole);
}

void reducer::run_list_on_host(const pointer_list& in, const outputs& out,
                               std::uint64_t windows) const
{
    if (windows == 0)
        return;
    const recipe& reduction = d_plan->reduction;
    const pass whole = d_plan->make_pass(d_plan->on_host, in, out, windows);
    const kernels::tiling& tiles = whole.job.tiles;
    const std::unique_ptr<queue> backend = cpu::make_queue();
    pipeline steps(reduction, *backend, {tiles.tile, d_plan->limits(windows)});
    if (!d_plan->has_states(tiles))
        return d_plan->run_in(steps, whole);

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
