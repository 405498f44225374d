// SPDX-License-Identifier: GPL-3.0-or-later
// How fast this machine can move bytes at all.
#include "device/own_kernels.h"
#include "device/trial.h"

#include <algorithm>

namespace bench {
namespace {

/// The best of several launch shapes, since the best one differs between cards.
figures device_read()
{
    workspace& space = workspace::get();
    const void* data = space.input(0, noise(sample_type::f32));
    for (const double end = now() + 0.2; now() < end;) // lets an idle card's clocks rise
        space.seconds([&] { read_only(data, space.bytes(), 1); });
    double best = 0;
    for (const unsigned rounds : {1U, 4U, 16U}) {
        const double seconds = space.seconds([&] { read_only(data, space.bytes(), rounds); });
        best = std::max(best, space.bytes() / seconds / 1e9);
    }
    return {{"gbps", best}};
}

figures host_to_device()
{
    workspace& space = workspace::get();
    const std::size_t bytes = std::min(space.bytes(), std::size_t{64} << 20);
    const cuda_memory host = pinned_memory(bytes);
    space.fetch(host.get(), space.input(0, noise(sample_type::f32)), bytes);
    const double copy = space.seconds([&] {
        BENCH_CUDA(cudaMemcpyAsync(space.output(0), host.get(), bytes, cudaMemcpyHostToDevice,
                                   space.stream()));
    });
    void* mapped = nullptr;
    BENCH_CUDA(cudaHostGetDevicePointer(&mapped, host.get(), 0));
    const double direct = space.seconds([&] { read_only(mapped, bytes, 1); });
    return {{"gbps", bytes / copy / 1e9}, {"kernel_gbps", bytes / direct / 1e9}};
}

} // namespace

void add_ceilings(suite& cases)
{
    cudaDeviceProp card{};
    BENCH_CUDA(cudaGetDeviceProperties(&card, 0));
    cases.push_back({"ceilings", "read", card.name, device_read});
    cases.push_back({"ceilings", "link", card.name, host_to_device});
}

} // namespace bench
