// SPDX-License-Identifier: GPL-3.0-or-later

#include "arguments.h"
#include "carry.h"
#include "cuda/backend.h"

#include <gnuradio/cureduce/reducer.h>

#include <algorithm>

namespace gr::cureduce {

namespace {

options widened(const reduction_options& opts)
{
    options all;
    static_cast<reduction_options&>(all) = opts;
    return all;
}

const std::string& without_fft(const std::string& name)
{
    if (find_reduction(name).has(with_fft))
        refuse("reduction", name, "it is offered as a block only");
    return name;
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
    recipe what;
    kernels::tiling on_device;
    kernels::tiling on_host;

    plan(const std::string& name, std::uint64_t window, const reduction_options& opts)
        : what(without_fft(name), widened(opts))
    {
        const std::uint64_t rows = what.window_rows(window);
        const std::size_t bytes = what.widest_sample();
        on_device =
            kernels::cut_window(rows, what.bins, kernels::longest_resident_tile(bytes, what.bins));
        on_host = kernels::cut_window(rows, what.bins,
                                      kernels::longest_stream_tile(bytes, what.bins, false));
    }

    /// The device loads whole samples; the host needs only their parts aligned.
    kernels::job job_for(const inputs& in, const outputs& out, std::uint64_t windows,
                         bool device) const
    {
        kernels::job work = what.job_for(device ? on_device : on_host);
        work.tiles.count = windows * work.tiles.per_window;
        for (std::size_t i = 0; i < what.input_types.size(); ++i) {
            const sample_type type = what.input_types[i];
            require_aligned("input", i, in[i], size_of(device ? type : part_of(type)));
            (i == 0 ? work.a : work.b) = in[i];
        }
        for (std::size_t p = 0; p < what.ports.size(); ++p) {
            if (!out[p] && !what.entry.has(across_inputs))
                continue;
            require_aligned("output", p, out[p], size_of(part_of(what.ports[p].type)));
            work.to.port[p] = out[p];
            work.to.from[p] = 0;
        }
        return work;
    }
};

reducer::reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts)
    : d_plan(std::make_shared<plan>(reduction, window, opts))
{
}

const std::vector<port_info>& reducer::ports() const { return d_plan->what.ports; }

std::size_t reducer::scratch_bytes(std::uint64_t windows) const
{
    const std::uint64_t tiles = d_plan->on_device.per_window;
    return tiles == 1 ? 0 : windows * tiles * d_plan->what.row_state_bytes();
}

void reducer::run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
                  CUstream_st* stream) const
{
    if (windows == 0)
        return;
    kernels::job work = d_plan->job_for(in, out, windows, true);
    if (work.tiles.per_window > 1) {
        require_aligned("scratch", 0, scratch, 16);
        work.states = scratch;
    }
    cuda::reduce_windows(d_plan->what, work, stream);
}

void reducer::run_on_host(const inputs& in, const outputs& out, std::uint64_t windows) const
{
    if (windows == 0)
        return;
    const recipe& what = d_plan->what;
    const kernels::job whole = d_plan->job_for(in, out, windows, false);
    const kernels::tiling& tiles = whole.tiles;
    if (tiles.per_window == 1)
        return what.cpu().reduce(whole);

    carry total(what);
    const host_buffer states(what.row_state_bytes());
    kernels::job one = whole;
    one.states = states.data();
    for (std::uint64_t t = 0; t < tiles.count; ++t) {
        const std::uint64_t sample = tiles.locate(t).a_row * what.bins;
        one.tiles = tiles.slice(t, 1);
        one.a = static_cast<const std::byte*>(whole.a) + sample * size_of(what.in.a);
        if (what.in.b)
            one.b = static_cast<const std::byte*>(whole.b) + sample * size_of(*what.in.b);
        what.cpu().reduce(one);
        total.add(states.data());
        if (one.tiles.first + 1 == tiles.per_window) {
            total.finish(tiles.window, whole.to, t / tiles.per_window);
            total.clear();
        }
    }
}

} // namespace gr::cureduce
