// SPDX-License-Identifier: GPL-3.0-or-later
// Sliding histograms and matrices of host memory, through a reducer.
#include "common/arrays.h"
#include "flowgraph/no_flowgraph.h"

#include <gnuradio/cureduce/reducer.h>

namespace bench {
namespace {

constexpr std::uint64_t items = 1 << 20;
constexpr double timed_seconds = 0.1;

figures run_on_host(const job& task)
{
    const gr::cureduce::reducer ours(task.reduction, task.window, task.opts);
    const pattern samples(task.type(0), 0);
    std::vector<char> in(items * task.sample_bytes());
    samples.write(in.data(), 0, in.size() / samples.sample_bytes);
    const std::uint64_t windows = ours.windows_in(items);
    const gr::cureduce::port_info& port = ours.ports().front();
    const std::size_t result_bytes = port.vlen * size_of(port.type);
    std::vector<char> out(windows * result_bytes);

    std::vector<double> times;
    for (const double end = now() + timed_seconds; now() < end;) {
        const double began = now();
        ours.run_on_host({in.data()}, {out.data()}, windows);
        times.push_back(now() - began);
    }
    require_result(task, {samples}, windows - 1, &out[(windows - 1) * result_bytes], port.type);
    return {{"milliseconds", 1e3 * median(times)}};
}

} // namespace

void add_sliding_totals(suite& cases)
{
    for (const job& task : sliding_totals())
        cases.push_back({"host_sliding_totals", task.label() + " " + std::to_string(task.window),
                         "cpu", [task] { return run_on_host(task); }});
}

} // namespace bench
