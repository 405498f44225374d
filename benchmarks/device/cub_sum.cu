// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/trial.h"

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace bench {

/// Computed offsets, so that CUB has no table of them to read.
struct window_start {
    int window;
    __host__ __device__ int operator()(int index) const { return index * window; }
};

figures run_cub_sum(const job& task)
{
    const trial run(task);
    const auto starts = thrust::make_transform_iterator(
        thrust::counting_iterator<int>(0), window_start{static_cast<int>(task.window)});
    std::size_t scratch_bytes = 0;
    const auto sum = [&](void* scratch) {
        BENCH_CUDA(cub::DeviceSegmentedReduce::Sum(
            scratch, scratch_bytes, static_cast<const float*>(run.in[0]),
            static_cast<float*>(run.space.output(0)), static_cast<int>(run.windows), starts,
            starts + 1, run.space.stream()));
    };
    sum(nullptr); // only sets scratch_bytes
    const cuda_memory scratch = device_memory(scratch_bytes + 1);
    const double seconds = run.space.seconds([&] { sum(scratch.get()); });
    run.verify({sample_type::f32}, peer_error);
    return run.rates(seconds, {sample_type::f32});
}

} // namespace bench
