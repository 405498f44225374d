// SPDX-License-Identifier: GPL-3.0-or-later
// Flowgraphs that run as fast as they can.
#include "flowgraph/graph.h"

#include <gnuradio/blocks/copy.h>
#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/blocks/null_source.h>

#include <stdexcept>

namespace bench {
namespace {

constexpr std::uint64_t spectrum_frames = 256;

feed silent_with(std::size_t buffer_bytes) { return {feed::kind::silent, 0, 1, buffer_bytes}; }

figures run_ours(const job& task)
{
    graph flow;
    flow.add_ours(task, make_sources(task));
    return flow.throughput();
}

figures run_stock(const job& task, std::size_t buffer_bytes)
{
    graph flow(buffer_bytes);
    const std::size_t vlen = task.reduction == "spectrum" ? fft_size : 1;
    flow.add_stock(task, make_sources(task, silent_with(buffer_bytes), vlen));
    return flow.throughput();
}

/// `gbps` is ours, and `alone_gbps` the same source's into a null_sink through the same buffer.
figures run_behind_writer(const job& task)
{
    feed how{feed::kind::writing};
    figures result;
    {
        graph flow;
        const sources inputs = make_sources(task, how);
        flow.add_ours(task, inputs);
        result = flow.throughput();
        how.buffer_bytes = inputs.front()->ring_bytes();
    }
    const auto writer = make_sources(task, how).front();
    graph flow;
    flow.add(gr::blocks::null_sink::make(task.sample_bytes()), {{writer}});
    flow.start();
    const double rate = flow.steady_rate({[&] { return writer->newest(); }});
    flow.finish();
    if (writer->ring_bytes() != how.buffer_bytes)
        throw std::runtime_error("GNU Radio gave the source another buffer size");
    result["alone_gbps"] = rate * task.sample_bytes() / 1e9;
    return result;
}

/// Nothing of the benchmark's is in this flowgraph, so the block's own counts give the rate.
figures run_between_null_blocks(const job& task)
{
    const auto ours = gr::cureduce::block::make(task.reduction, task.window, task.opts);
    graph flow;
    flow.add(ours, {{gr::blocks::null_source::make(task.sample_bytes())}});
    flow.add(gr::blocks::null_sink::make(task.sample_bytes()), {{ours}});
    flow.start();
    flow.wait_until([&] { return ours->stats().windows > 0 || !ours->error().empty(); });
    if (!ours->error().empty())
        throw std::runtime_error(ours->error());
    const double rate = flow.steady_rate({[&] { return mark{now(), ours->stats().items}; }});
    flow.finish();
    require_same_backend(task, *ours);
    require_close(ours->last().value(), {0, 0}, "the sum of zeros");
    return {{"msps", rate / 1e6}, {"gbps", rate * task.sample_bytes() / 1e9}};
}

/// The source's buffer feeds a stock block, so our block cannot ask for it to be larger.
figures run_behind_stock_block(const job& task, std::size_t source_buffer_bytes)
{
    graph flow;
    const sources inputs = make_sources(task, silent_with(source_buffer_bytes));
    flow.add_ours(task, inputs,
                  {flow.add(gr::blocks::copy::make(task.sample_bytes()), wires_of(inputs))});
    return flow.throughput();
}

/// The rate is that of all eight together.
figures run_eight(const job& task, bool one_source)
{
    graph flow;
    const sources shared = make_sources(task);
    for (int i = 0; i < 8; ++i)
        flow.add_ours(task, one_source ? shared : make_sources(task));
    return flow.throughput();
}

void add_ours(suite& cases, const char* section, const job& task, const std::string& name)
{
    cases.push_back({section, name, task.opts.backend, [task] { return run_ours(task); }});
}

void add_stock(suite& cases, const char* section, const job& task, bool large_buffers_too)
{
    cases.push_back({section, task.label(), "stock", [task] { return run_stock(task, 0); }});
    if (large_buffers_too)
        cases.push_back({section, task.label(), "stock_8MiB",
                         [task] { return run_stock(task, large_buffer); }});
}

void add_link(suite& cases, const std::string& backend)
{
    for (const std::string dtype : {"fc32", "sc16"}) {
        for (const char* reduction : {"sum", "mean", "stddev", "mean_stddev", "dot_product",
                                      "relative_error", "power", "min_max", "clip_count", "evm"}) {
            const job task = on_backend(backend, reduction, dtype);
            add_ours(cases, "link", task, task.label());
            add_stock(cases, "link", task, dtype == "fc32");
        }
        job matched = on_backend(backend, "dot_product", dtype);
        give_taps(matched);
        add_ours(cases, "link", matched, "taps " + dtype);
        job coherence = on_backend(backend, "dot_product", dtype);
        coherence.opts.normalize = true;
        add_ours(cases, "link", coherence, "normalize " + dtype);
    }
    for (const char* reduction : {"min_every", "max_every"}) {
        const job task = on_backend(backend, reduction, "f32");
        add_ours(cases, "link", task, task.label());
    }
    add_stock(cases, "link", on_backend(backend, "max_every", "f32"), true);
}

void add_paths(suite& cases, const std::string& backend)
{
    const job sum = on_backend(backend, "sum", "fc32");
    job staged = sum;
    staged.opts.transfer = "staged";
    const auto add = [&](const char* name, const std::function<figures()>& measure) {
        cases.push_back({"paths", name, backend, measure});
    };
    add("null_source",
        [backend] { return run_between_null_blocks(on_backend(backend, "sum", "f32")); });
    add("staged", [staged] { return run_ours(staged); });
    add("behind_stock_block", [sum] { return run_behind_stock_block(sum, 0); });
    add("behind_stock_block_8MiB", [sum] { return run_behind_stock_block(sum, large_buffer); });
    add("eight_blocks_eight_sources", [sum] { return run_eight(sum, false); });
    add("eight_blocks_one_source", [sum] { return run_eight(sum, true); });
}

} // namespace

void add_throughput(suite& cases, const std::string& backend)
{
    add_link(cases, backend);
    for (const job& task :
         {on_backend(backend, "sum", "fc32"), on_backend(backend, "mean_stddev", "sc16")})
        cases.push_back(
            {"writer", task.label(), backend, [task] { return run_behind_writer(task); }});
    add_paths(cases, backend);
    for (const char* dtype : {"fc32", "sc16", "sc8"}) {
        const job task = on_backend(backend, "spectrum", dtype, spectrum_frames);
        add_ours(cases, "spectrum", task, task.label());
    }
    add_stock(cases, "spectrum", on_backend(backend, "spectrum", "fc32", spectrum_frames), true);
}

void add_cpu_throughput(suite& cases)
{
    for (const job& task :
         {on_backend("cpu", "sum", "f32"), on_backend("cpu", "sum", "fc32"),
          on_backend("cpu", "dot_product", "f32"), on_backend("cpu", "dot_product", "fc32"),
          on_backend("cpu", "spectrum", "fc32", spectrum_frames)}) {
        add_ours(cases, "host", task, task.label());
        add_stock(cases, "host", task, true);
    }
}

} // namespace bench
