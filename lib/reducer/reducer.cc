// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/backend/cpu/cpu.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/base/refusal.h"
#include "lib/catalog/catalog.h"
#include "lib/pipeline/carry.h"
#include "lib/pipeline/pipeline.h"

#include <gnuradio/cureduce/reducer.h>

namespace gr::cureduce {

namespace {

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
    kernels::tiling on_device;
    kernels::tiling on_host;

    explicit plan(recipe chosen) : reduction(std::move(chosen))
    {
        const std::uint64_t rows = reduction.window_rows(reduction.first.window);
        const std::uint32_t bins = reduction.bins;
        on_device = kernels::cut_window(
            rows, bins, kernels::longest_resident_tile(reduction.widest_sample(), bins));
        on_host = kernels::cut_window(rows, bins, reduction.longest_stream_tile(false));
    }

    /// The device loads whole samples; the host needs only their parts aligned.
    pass make_pass(const inputs& in, const outputs& out, std::uint64_t windows, bool device) const
    {
        pass whole{{}, reduction.make_job(device ? on_device : on_host), reduction.first.table};
        whole.job.tiles.count = windows * whole.job.tiles.per_window;
        for (std::size_t i = 0; i < reduction.input_types.size(); ++i) {
            const sample_type type = reduction.input_types[i];
            require_aligned("input", i, in[i], size_of(device ? type : part_of(type)));
            whole.inputs.push_back(static_cast<const std::byte*>(in[i]));
        }
        for (std::size_t p = 0; p < reduction.ports.size(); ++p) {
            if (!out[p] && !reduction.is_elementwise())
                continue;
            require_aligned("output", p, out[p], size_of(part_of(reduction.ports[p].type)));
            whole.job.to.port[p] = out[p];
            whole.job.to.from[p] = 0;
        }
        return whole;
    }
};

reducer::reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts)
    : d_plan(std::make_shared<plan>(recipe_for(reduction, window, opts)))
{
}

const std::vector<port_info>& reducer::ports() const { return d_plan->reduction.ports; }

std::size_t reducer::scratch_bytes(std::uint64_t windows) const
{
    const std::uint64_t tiles = d_plan->on_device.per_window;
    return tiles == 1 ? 0 : windows * tiles * d_plan->reduction.row_state_bytes();
}

void reducer::run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
{
    if (windows == 0)
        return;
    const recipe& reduction = d_plan->reduction;
    pass whole = d_plan->make_pass(in, out, windows, true);
    if (whole.job.tiles.per_window > 1) {
        require_aligned("scratch", 0, scratch, 16);
        whole.job.states = scratch;
    }
    const std::unique_ptr<queue> backend = cuda::make_queue(stream);
    pipeline(reduction, *backend, whole.job.tiles.tile).run(whole);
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
    pipeline steps(reduction, *backend, tiles.tile);
    if (tiles.per_window == 1)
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
