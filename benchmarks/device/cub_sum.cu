// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/trial.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace bench {

/// Computed offsets, so that CUB has no table of them to read.
struct window_start {
    int window;
    __host__ __device__ int operator()(int index) const { return index * window; }
};

namespace {

/// `sum(scratch, bytes)` only sets `bytes` if `scratch` is null, as in CUB.
template <class Sum>
figures time_with_scratch(const trial& run, Sum sum)
{
    std::size_t bytes = 0;
    sum(nullptr, bytes);
    const cuda_memory scratch = device_memory(bytes + 1);
    const double seconds = run.space.seconds([&] { sum(scratch.get(), bytes); });
    run.verify({sample_type::f32}, peer_error);
    return run.rates(seconds, {sample_type::f32});
}

} // namespace

figures run_cub_sum(const job& task)
{
    const trial run(task);
    const auto starts = thrust::make_transform_iterator(
        thrust::counting_iterator<int>(0), window_start{static_cast<int>(task.window)});
    return time_with_scratch(run, [&](void* scratch, std::size_t& bytes) {
        BENCH_CUDA(cub::DeviceSegmentedReduce::Sum(
            scratch, bytes, static_cast<const float*>(run.in[0]),
            static_cast<float*>(run.space.output(0)), static_cast<int>(run.windows), starts,
            starts + 1, run.space.stream()));
    });
}

figures run_cub_reduce(const job& task)
{
    const trial run(task);
    return time_with_scratch(run, [&](void* scratch, std::size_t& bytes) {
        for (std::uint64_t w = 0; w < run.windows; ++w)
            BENCH_CUDA(cub::DeviceReduce::Sum(
                scratch, bytes, static_cast<const float*>(run.in[0]) + w * task.window,
                static_cast<float*>(run.space.output(0)) + w, static_cast<int>(task.window),
                run.space.stream()));
    });
}

} // namespace bench
