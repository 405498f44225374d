// SPDX-License-Identifier: GPL-3.0-or-later
// Flowgraphs that run as fast as they can.
#include "flowgraph/graph.h"

#include <gnuradio/blocks/copy.h>
#include <gnuradio/blocks/null_sink.h>

#include <set>
#include <stdexcept>

namespace bench {
namespace {

feed silent_with(std::size_t buffer_bytes) { return {feed::kind::silent, 0, 1, buffer_bytes}; }

figures run_alone(const job& task)
{
    // The stock FFT is at its best behind a source of whole frames.
    const bool frames = is_stock(task.opts.backend) && task.label() == "spectrum fc32";
    graph flow;
    flow.add_job(task, make_sources(task, {}, frames ? fft_size : 1));
    return flow.throughput();
}

/// `gbps` is the job's, and `alone_gbps` the same source's into a null_sink through the same
/// buffer.
figures run_behind_writer(const job& task)
{
    feed how{feed::kind::writing};
    figures result;
    {
        graph flow;
        const sources inputs = make_sources(task, how);
        flow.add_job(task, inputs);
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

/// The source's buffer feeds a stock block, so our block cannot ask for it to be larger.
figures run_behind_stock_block(const job& task, std::size_t source_buffer_bytes)
{
    graph flow;
    sources inputs{
        gnuradio::make_block_sptr<source>(task.type(0), 1, 0, silent_with(source_buffer_bytes))};
    const auto copy = gr::blocks::copy::make(task.sample_bytes());
    if (task.opts.backend == stock_large)
        copy->set_min_output_buffer(0, static_cast<long>(large_buffer / task.sample_bytes()));
    flow.add_job(task, inputs, {flow.add(copy, wires_of(inputs))});
    return flow.throughput();
}

/// GNU Radio reads the setting as it loads, so scripts/bench gives this a process of its own.
figures run_with_raised_buffers(const job& task)
{
    figures result = run_behind_stock_block(task, 0);
    if (result.at("ring_mib") < 1)
        throw std::runtime_error("GR_CONF_DEFAULT_BUFFER_SIZE is not raised");
    return result;
}

/// The rate is that of all eight together.
figures run_eight(const job& task)
{
    graph flow;
    for (int i = 0; i < 8; ++i)
        flow.add_job(task, make_sources(task));
    return flow.throughput();
}

/// A row: the job on each contender, and on whoever else is named.
void add_row(suite& cases, const char* section, const std::string& name, job task,
             const std::function<figures(const job&)>& run = run_alone, const char* also = nullptr)
{
    std::vector<std::string> everyone = contenders(task.opts.backend);
    if (also)
        everyone.emplace_back(also);
    for (const std::string& who : everyone) {
        task.opts.backend = who;
        if (!is_stock(who) || has_stock_chain(task))
            cases.push_back({section, name, who, [=] { return run(task); }});
    }
}

/// Default buffers hold a stock chain back alike on every type, so one type shows it.
void add_plain_row(suite& cases, const char* section, const job& task)
{
    add_row(cases, section, task.label(), task, run_alone,
            task.opts.dtype == "fc32" ? stock_default : nullptr);
}

/// Each reduction of the catalog that needs no size but a window, on the radio types that it takes.
void add_link(suite& cases, const std::string& backend)
{
    std::set<std::string> seen;
    for (const std::string dtype : {"fc32", "sc16", "f32"}) {
        for (const gr::cureduce::variant& each : gr::cureduce::variants()) {
            if (name_of(each.dtype) != dtype || takes(each.block, "fft_size") ||
                takes(each.block, "templates") || takes(each.block, "triangle") ||
                takes(each.block, "lags") ||
                (dtype == "f32" && seen.count(each.block + " fc32") > 0))
                continue;
            if (seen.insert(each.block + " " + dtype).second)
                add_plain_row(cases, "link", on_backend(backend, each.block, dtype));
        }
    }
    for (const std::string dtype : {"fc32", "sc16"}) {
        job matched = on_backend(backend, "dot_product", dtype);
        give_taps(matched);
        add_row(cases, "link", "taps " + dtype, matched);
    }
}

void add_paths(suite& cases, const std::string& backend)
{
    const job sum = on_backend(backend, "sum", "fc32");
    job staged = sum;
    staged.opts.transfer = "staged";
    add_row(cases, "paths", "staged", staged);
    add_row(cases, "paths", "behind_stock_block", sum,
            [](const job& task) { return run_behind_stock_block(task, 0); });
    add_row(cases, "paths", "behind_stock_block_8MiB", sum,
            [](const job& task) { return run_behind_stock_block(task, large_buffer); });
    add_row(cases, "raised", "behind_stock_block_default_raised", sum, run_with_raised_buffers);
    add_row(cases, "paths", "eight_blocks_eight_sources", sum, run_eight);
}

} // namespace

void add_throughput(suite& cases, const std::string& backend)
{
    add_link(cases, backend);
    add_row(cases, "writer", "sum fc32", on_backend(backend, "sum", "fc32"), run_behind_writer);
    add_paths(cases, backend);
    for (const char* dtype : {"fc32", "sc16", "sc8"})
        add_plain_row(cases, "spectrum", on_backend(backend, "spectrum", dtype, spectrum_frames));
}

void add_cpu_throughput(suite& cases)
{
    for (const job& task :
         {on_backend("cpu", "sum", "f32"), on_backend("cpu", "sum", "fc32"),
          on_backend("cpu", "dot_product", "f32"), on_backend("cpu", "dot_product", "fc32"),
          on_backend("cpu", "spectrum", "fc32", spectrum_frames)})
        add_plain_row(cases, "host", task);
    for (const char* reduction : {"sum", "power"})
        for (const char* dtype : {"f32", "fc32", "sc16"})
            for (const std::uint64_t window : {1, 2, 3, 4, 8, 16}) {
                const job task = on_backend("cpu", reduction, dtype, window);
                add_row(cases, "host_short", task.label() + " " + std::to_string(window), task);
            }
}

} // namespace bench
