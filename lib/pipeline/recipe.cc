// SPDX-License-Identifier: GPL-3.0-or-later

#include "recipe.h"

#include "lib/base/refusal.h"

#include <algorithm>

namespace gr::cureduce {

void call_once(queue& backend, const kernels::kernel_set& code, const pass& tiles)
{
    kernels::job work = tiles.job;
    work.a = tiles.inputs[0];
    work.b = tiles.inputs.size() > 1 ? tiles.inputs[1] : nullptr;
    backend.run(code.reduce(), work);
}

void call_for_each_input(queue& backend, const kernels::kernel_set& code, const pass& tiles)
{
    kernels::job work = tiles.job;
    for (std::size_t i = 1; i < tiles.inputs.size(); ++i) {
        work.a = i == 1 ? static_cast<const void*>(tiles.inputs[0]) : work.to.port[0];
        work.b = tiles.inputs[i];
        backend.run(code.reduce(), work);
    }
}

std::uint64_t recipe::window_rows(std::uint64_t window) const
{
    if (is_elementwise() && window != 1)
        refuse("window", window, name + " is not windowed, so it must be 1");
    if (window < 1 || window > most_rows / step_rows)
        refuse("window", std::int64_t(window),
               "it must be from 1 to " + shown(most_rows / step_rows) +
                   ", since a result covers at most 2^40 samples" +
                   (step_rows > 1
                        ? " and per_bin=False takes vlen=" + shown(step_rows) + " of each item"
                        : ""));
    if (check_window)
        check_window(window, window * step_rows);
    return window * step_rows;
}

std::size_t recipe::widest_sample() const
{
    return std::max(size_of(code->cpu.a_type), code->cpu.b_type ? size_of(*code->cpu.b_type) : 0);
}

std::uint32_t recipe::longest_stream_tile(bool on_gpu) const
{
    if (is_elementwise())
        return 1;
    return kernels::longest_stream_tile(widest_sample(), std::max(bins, row_samples), on_gpu);
}

kernels::job recipe::make_job(const kernels::tiling& tiles) const
{
    kernels::job work;
    work.tiles = tiles;
    work.parameters = &parameters;
    work.to = format;
    return work;
}

} // namespace gr::cureduce
