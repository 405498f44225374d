// SPDX-License-Identifier: GPL-3.0-or-later
// Banks of matched filters, on samples that are already on the GPU.
#include "common/search.h"
#include "device/trial.h"

#include <gnuradio/cureduce/reducer.h>

namespace bench {
namespace {

// Samples times filters in one run: some tens of milliseconds.
constexpr std::uint64_t run_cost = std::uint64_t{1} << 32;

figures run_bank(const bank& filters)
{
    const job task = filters.as_job();
    workspace& space = workspace::get();
    const gr::cureduce::reducer ours(task.reduction, task.window, task.opts);
    const pattern x = noise(sample_type::fc32);
    const void* in = space.input(0, x);
    const std::uint64_t windows = ours.windows_in(
        std::min(space.bytes() / x.sample_bytes, run_cost / filters.templates / filters.offsets));
    const std::size_t values = windows * filters.templates;
    auto* indices = static_cast<std::int64_t*>(space.output(0));
    auto* peaks = static_cast<float*>(space.output(1));
    BENCH_CUDA(cudaMemsetAsync(indices, 0xff, values * sizeof *indices, space.stream()));
    const double seconds = space.seconds([&] {
        ours.run({in}, {peaks, indices, peaks + values, peaks + 2 * values}, windows, nullptr,
                 space.stream());
    });

    for (const std::size_t value : {std::size_t{0}, values / 3, values - 1}) {
        const auto fetched = [&](const auto* port) {
            std::decay_t<decltype(*port)> got{};
            space.fetch(&got, port + value, sizeof got);
            return got;
        };
        require_peak(task, value % filters.templates,
                     x.from(value / filters.templates * task.window), fetched(peaks),
                     fetched(indices), fetched(peaks + values));
    }
    const double rate = double(windows * task.window) / seconds;
    return {{"msps", rate / 1e6}, {"gbps", rate * x.sample_bytes / 1e9}};
}

} // namespace

void add_search(suite& cases)
{
    for (const bank& filters : banks)
        cases.push_back({"search_device", "correlate " + filters.name, "cuda",
                         [filters] { return run_bank(filters); }});
}

} // namespace bench
