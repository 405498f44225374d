// SPDX-License-Identifier: GPL-3.0-or-later
// The memory of one running block, by its own count and by the system's.
#include "flowgraph/graph.h"

#ifdef BENCH_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include <fstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr double mebibyte = 0x1p20;

/// By the driver's count, which takes in every process on the card.
double device_mib_in_use([[maybe_unused]] const job& task)
{
    std::size_t available = 0;
    std::size_t total = 0;
#ifdef BENCH_HAS_CUDA
    if (task.opts.backend == "cuda")
        if (const cudaError_t status = cudaMemGetInfo(&available, &total); status != cudaSuccess)
            throw std::runtime_error(cudaGetErrorString(status));
#endif
    return (total - available) / mebibyte;
}

/// The proportional set size, which counts a ring's two mappings once. 0 where it is not known.
double resident_mib()
{
    std::ifstream usage("/proc/self/smaps_rollup");
    double kibibytes = 0;
    for (std::string word; usage >> word;)
        if (word == "Pss:")
            usage >> kibibytes;
    return kibibytes / 1024;
}

figures run_memory(const job& task)
{
    const sources inputs = make_sources(task);
    const double device_before = device_mib_in_use(task);
    const double resident_before = resident_mib();
    graph flow;
    const lane made = flow.add_job(task, inputs);
    flow.start(); // returns after a whole window
    sleep_until(now() + 0.05);
    const auto stats = made.ours->stats();
    figures result{{"pinned_mib", stats.pinned_bytes / mebibyte},
                   {"device_mib", stats.device_bytes / mebibyte},
                   {"driver_mib", device_mib_in_use(task) - device_before},
                   {"resident_mib", resident_mib() - resident_before}};
    flow.finish();
    return result;
}

} // namespace

void add_memory(suite& cases, const std::string& backend)
{
    // One input and two. Narrow types get through the longest window in about a second.
    for (const auto& [reduction, dtype] : {std::pair{"sum", "f32"}, {"dot_product", "sc8"}}) {
        for (const std::uint64_t window : {1'000ULL, 10'000'000ULL, 10'000'000'000ULL}) {
            const job task = on_backend(backend, reduction, dtype, window);
            cases.push_back({"memory", task.label() + " " + std::to_string(window), backend,
                             [task] { return run_memory(task); }});
        }
    }
}

} // namespace bench
