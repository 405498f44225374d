// SPDX-License-Identifier: GPL-3.0-or-later
// The heavy blocks as users feed them: from a source that writes, and through a stock block.
#include "common/search.h"
#include "flowgraph/graph.h"

#include <gnuradio/blocks/copy.h>

namespace bench {
namespace {

figures run_fed(const job& task, bool has_stock_block)
{
    const bool is_ours = !is_stock(task.opts.backend);
    feed how{feed::kind::writing};
    how.buffer_bytes = has_stock_block ? large_buffer : 0;
    graph flow;
    // The stock FFT is at its best behind a source of whole frames.
    const std::size_t vlen = !is_ours && task.has_fft() ? fft_size : 1;
    const std::size_t item_bytes = vlen * size_of(task.type(0));
    const sources inputs = make_sources(task, how, vlen);
    std::vector<wire> wires = wires_of(inputs);
    for (std::size_t i = 0; has_stock_block && i < wires.size(); ++i) {
        const auto copy = gr::blocks::copy::make(item_bytes);
        if (!is_ours)
            copy->set_min_output_buffer(0, static_cast<long>(large_buffer / item_bytes));
        wires[i] = flow.add(copy, {wires[i]});
    }
    flow.add_job(task, inputs, wires);
    return flow.mean_throughput(is_ours ? 0.4 : task.opts.templates ? 2 : 1);
}

} // namespace

void add_fed(suite& cases, const std::string& backend)
{
    std::vector<std::pair<std::string, job>> jobs{
        {"spectrum", job("spectrum", "fc32", spectrum_frames)}, {"fx", fx_correlator()}};
    for (const bank& filters : banks)
        if (filters.name == "64x1024")
            jobs.emplace_back("correlate", filters.as_job());
    for (auto& [name, task] : jobs)
        for (const bool has_stock_block : {false, true})
            for (const std::string& who : {backend, std::string(stock_large)}) {
                task.opts.backend = who;
                cases.push_back({"fed",
                                 name + (has_stock_block ? " behind_stock_block" : " writer"), who,
                                 [=, task = task] { return run_fed(task, has_stock_block); }});
            }
}

} // namespace bench
