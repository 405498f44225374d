// SPDX-License-Identifier: GPL-3.0-or-later
// Several measurements of one stream.
#include "flowgraph/graph.h"

namespace bench {
namespace {

/// `msps` and `gbps` are the stream's. `uploads` is how often each byte crossed the link, and
/// `input_mib` what the blocks hold on the device only while they run.
figures run_shared(const std::vector<job>& tasks)
{
    graph flow;
    const sources stream = make_sources(tasks.front());
    std::vector<gr::cureduce::block::sptr> ours;
    for (const job& task : tasks)
        if (const lane made = flow.add_job(task, stream); made.ours)
            ours.push_back(made.ours);
    const auto total = [&](std::uint64_t gr::cureduce::statistics::*count) {
        double sum = 0;
        for (const auto& block : ours)
            sum += static_cast<double>(block->stats().*count);
        return sum;
    };
    using stats = gr::cureduce::statistics;

    const double stopped = total(&stats::device_bytes);
    flow.start();
    const double msps = flow.steady_msps() / static_cast<double>(tasks.size());
    const double running = total(&stats::device_bytes);
    flow.finish();
    const auto bytes = static_cast<double>(tasks.front().sample_bytes());
    return {{"msps", msps},
            {"gbps", msps * bytes / 1e3},
            {"uploads", total(&stats::uploaded_bytes) / (bytes * stream.front()->newest().items)},
            {"device_mib", running / 0x1p20},
            {"input_mib", (running - stopped) / 0x1p20}};
}

} // namespace

void add_sharing(suite& cases, const std::string& backend)
{
    for (const std::size_t count : {1, 2, 4, 8})
        for (const std::string& who : contenders(backend))
            cases.push_back({"shared", "measurements " + std::to_string(count), who,
                             [=] { return run_shared(measurements(who, count)); }});
}

} // namespace bench
