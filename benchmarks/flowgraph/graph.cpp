// SPDX-License-Identifier: GPL-3.0-or-later
#include "flowgraph/graph.h"

#include <algorithm>
#include <climits>
#include <set>
#include <stdexcept>

namespace bench {
namespace {

constexpr double interval_seconds = 0.07;
constexpr int timed_intervals = 3;
constexpr double patience_seconds = 15;

/// Throws unless the block ran to the end, on the backend that the job asked for.
void require_same_backend(const job& task, const gr::cureduce::block& ours)
{
    if (!ours.error().empty())
        throw std::runtime_error(ours.error());
    const auto stats = ours.stats();
    if ((stats.gpu_batches > 0) == (task.opts.backend == "cpu") || stats.fallbacks > 0)
        throw std::runtime_error("the other backend did the work");
}

} // namespace

bool is_stock(const std::string& who) { return who == stock_default || who == stock_large; }

std::vector<std::string> contenders(const std::string& backend)
{
    if (backend == "cpu")
        return {backend, stock_large};
    return {backend, "cpu", stock_large};
}

std::vector<job> measurements(const std::string& who, std::size_t count)
{
    std::vector<job> all{on_backend(who, "spectrum", "fc32", spectrum_frames)};
    for (const char* name :
         {"power", "mean_stddev", "min_max", "clip_count", "sum", "mean", "stddev"})
        if (all.size() < count)
            all.push_back(on_backend(who, name, "fc32"));
    return all;
}

job on_backend(const std::string& backend, const std::string& reduction, const std::string& dtype,
               std::uint64_t window)
{
    job task(reduction, dtype, window);
    task.opts.backend = backend;
    task.opts.conjugate = reduction == "dot_product" && gr::cureduce::is_complex(task.type(0));
    return task;
}

sources make_sources(const job& task, feed how, std::size_t vlen)
{
    if (task.opts.backend == stock_large)
        how.buffer_bytes = large_buffer;
    sources made;
    for (int input = 0; input < task.inputs(); ++input)
        made.push_back(gnuradio::make_block_sptr<source>(task.type(input), vlen, input, how));
    return made;
}

std::vector<wire> wires_of(const sources& inputs)
{
    std::vector<wire> wires;
    for (const auto& input : inputs)
        wires.push_back({input});
    return wires;
}

std::uint64_t lane::samples_per_result() const
{
    if (task.opts.templates && !ours)
        return 1;
    return task.hop() * task.row_items();
}

graph::graph() : d_top(gr::make_top_block("bench")) {}

graph::~graph()
{
    d_top->stop();
    d_top->wait();
}

wire graph::add(const gr::block_sptr& block, const std::vector<wire>& inputs)
{
    for (std::size_t port = 0; port < inputs.size(); ++port)
        d_top->connect(inputs[port].block, inputs[port].port, block, static_cast<int>(port));
    return {block};
}

wire graph::stock(const gr::block_sptr& block, const std::vector<wire>& inputs)
{
    if (d_stock_buffer_bytes > 0) {
        const std::size_t item_bytes = block->output_signature()->sizeof_stream_item(0);
        const auto items = static_cast<long>(d_stock_buffer_bytes / item_bytes);
        block->set_min_output_buffer(0, items);
        // A forecast is an int, and a large decimator's would overflow for half of this buffer.
        if (const double most = INT_MAX * block->relative_rate(); most < 0.5 * items)
            block->set_max_noutput_items(static_cast<int>(most));
    }
    return add(block, inputs);
}

lane graph::add_lane(lane made, const std::vector<wire>& outputs)
{
    for (const wire& output : outputs) {
        made.probes.push_back(gnuradio::make_block_sptr<probe>(
            output.block->output_signature()->sizeof_stream_item(output.port)));
        add(made.probes.back(), {output});
    }
    d_lanes.push_back(made);
    return made;
}

lane graph::add_job(const job& task, const sources& inputs, const std::vector<wire>& through)
{
    const std::vector<wire> wires = through.empty() ? wires_of(inputs) : through;
    return is_stock(task.opts.backend) ? add_stock(task, inputs, wires)
                                       : add_ours(task, inputs, wires);
}

lane graph::add_ours(const job& task, const sources& inputs, const std::vector<wire>& wires)
{
    const bool spectrum = task.reduction == "spectrum";
    const auto block = gr::cureduce::block::make(task.reduction, task.window, task.opts,
                                                 task.has_fft() ? fft_size : 0);
    add(block, wires);
    std::vector<wire> outputs;
    std::vector<sample_type> types;
    for (std::size_t port = 0; port < (spectrum ? 1 : block->ports().size()); ++port) {
        outputs.push_back({block, static_cast<int>(port)});
        types.push_back(block->ports()[port].type);
    }
    return add_lane({task, inputs, block, types, {}}, outputs);
}

lane graph::add_stock(const job& task, const sources& inputs, const std::vector<wire>& wires)
{
    d_stock_buffer_bytes = task.opts.backend == stock_large ? large_buffer : 0;
    const std::vector<wire> outputs = stock_chain(*this, task, wires);
    std::vector<sample_type> types;
    for (const wire& output : outputs) {
        const bool complex =
            task.is_matrix() ||
            output.block->output_signature()->sizeof_stream_item(0) == sizeof(gr_complex);
        types.push_back(complex ? sample_type::fc32 : sample_type::f32);
    }
    return add_lane({task, inputs, nullptr, types, {}}, outputs);
}

void graph::wait_until(const std::function<bool()>& ready) const
{
    for (const double limit = now() + patience_seconds;; sleep_until(now() + 0.002)) {
        for (const lane& each : d_lanes)
            if (each.ours && !each.ours->error().empty())
                throw std::runtime_error(each.ours->error());
        if (ready())
            return;
        if (now() > limit)
            throw std::runtime_error("the flowgraph stalled");
    }
}

void graph::start()
{
    d_top->start();
    for (const lane& each : d_lanes)
        for (const auto& output : each.probes)
            wait_until([&] { return output->newest().items > 0; });
}

double graph::steady_rate(const std::vector<std::function<mark()>>& counts) const
{
    // A mark is made as items pass, so whole batches between two marks give an exact rate. Blocks
    // that share a link take turns unevenly, so their items are added up over one span of time.
    const auto total = [&] {
        if (counts.size() == 1)
            return counts.front()();
        mark all{now(), 0};
        for (const auto& count : counts)
            all.items += count().items;
        return all;
    };
    for (const auto& count : counts)
        wait_until([&] { return count().items > 0; });
    mark previous{};
    std::vector<double> rates;
    for (int interval = 0; interval <= timed_intervals; ++interval) {
        sleep_until(now() + interval_seconds);
        wait_until([&] { return total().items > previous.items; });
        const mark latest = total();
        if (interval > 0)
            rates.push_back((latest.items - previous.items) / (latest.time - previous.time));
        previous = latest;
    }
    return median(rates);
}

double graph::steady_msps() const
{
    std::vector<std::function<mark()>> counts;
    counts.reserve(d_lanes.size());
    for (const lane& each : d_lanes)
        counts.emplace_back([&each] {
            const mark results = each.probes.front()->newest();
            return mark{results.time, results.items * each.samples_per_result()};
        });
    return steady_rate(counts) / 1e6;
}

double graph::cpu_percent(double seconds) const
{
    std::set<const endpoint*> endpoints; // lanes may share a source
    for (const lane& each : d_lanes) {
        for (const auto& input : each.inputs)
            endpoints.insert(input.get());
        for (const auto& output : each.probes)
            endpoints.insert(output.get());
    }
    // By subtraction, so that the CUDA driver's threads count as the block's. The process's clock
    // comes last because reading a running thread's clock brings it up to date.
    const auto used = [&] {
        double others = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
        for (const endpoint* each : endpoints)
            others += each->thread_cpu_seconds();
        return cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - others;
    };
    const double began = now();
    const double before = used();
    sleep_until(began + seconds);
    return std::max(0.0, 100 * (used() - before) / (now() - began));
}

void graph::finish()
{
    d_top->stop();
    d_top->wait();
    for (const lane& each : d_lanes) {
        if (each.ours)
            require_same_backend(each.task, *each.ours);
        verify(each);
    }
}

figures graph::throughput()
{
    start();
    const lane& first = d_lanes.at(0);
    const double msps = steady_msps();
    figures result{{"msps", msps}, {"gbps", msps * first.task.sample_bytes() / 1e3}};
    if (first.ours)
        result["staged"] = first.ours->stats().transfer == "staged" ? 1 : 0;
    finish();
    result["ring_mib"] = first.inputs.front()->ring_bytes() / 0x1p20;
    return result;
}

figures graph::mean_throughput(double seconds)
{
    const auto samples = [&] {
        double total = 0, outputs = 0;
        for (const lane& each : d_lanes)
            for (const auto& output : each.probes) {
                total += double(output->newest().items * each.samples_per_result());
                ++outputs;
            }
        return total / outputs;
    };
    start();
    sleep_until(now() + seconds / 4);
    const double before = samples(), began = now();
    const double cores = cpu_percent(seconds) / 100;
    const double msps = (samples() - before) / (now() - began) / 1e6;
    const lane& first = d_lanes.at(0);
    figures result{{"msps", msps},
                   {"gbps", msps * double(first.task.sample_bytes()) / 1e3},
                   {"msps_a_core", msps / cores}};
    if (first.ours) {
        const auto stats = first.ours->stats();
        result["memory_mib"] = double(stats.pinned_bytes + stats.device_bytes) / 0x1p20;
    }
    finish();
    return result;
}

} // namespace bench
