// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/gpu.h"

#include <algorithm>
#include <stdexcept>

namespace bench {

void check_cuda(cudaError_t status, const char* call)
{
    if (status != cudaSuccess)
        throw std::runtime_error(std::string(cudaGetErrorString(status)) + " in " + call);
}

cuda_memory device_memory(std::size_t bytes)
{
    void* memory = nullptr;
    if (bytes > 0)
        BENCH_CUDA(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
}

cuda_memory pinned_memory(std::size_t bytes)
{
    void* memory = nullptr;
    BENCH_CUDA(cudaMallocHost(&memory, bytes));
    return {memory, cudaFreeHost};
}

workspace& workspace::get()
{
    // Never destroyed: the CUDA runtime may be gone by the time that statics are.
    static auto* const only = new workspace;
    return *only;
}

workspace::workspace()
{
    std::size_t available = 0;
    std::size_t total = 0;
    BENCH_CUDA(cudaMemGetInfo(&available, &total));
    while (d_bytes > available / 5) // four buffers, and room for scratch
        d_bytes /= 2;
    for (int i = 0; i < 2; ++i) {
        d_inputs.push_back(device_memory(d_bytes));
        d_outputs.push_back(device_memory(d_bytes));
    }
    BENCH_CUDA(cudaStreamCreate(&d_stream));
    for (cudaEvent_t& event : d_events)
        BENCH_CUDA(cudaEventCreate(&event));
}

const void* workspace::input(int index, const pattern& samples) const
{
    auto* data = static_cast<char*>(d_inputs.at(index).get());
    std::vector<char> period(samples.period * samples.sample_bytes);
    samples.write(period.data(), 0, samples.period);
    BENCH_CUDA(
        cudaMemcpyAsync(data, period.data(), period.size(), cudaMemcpyHostToDevice, d_stream));
    for (std::size_t filled = period.size(); filled < d_bytes; filled *= 2)
        BENCH_CUDA(cudaMemcpyAsync(data + filled, data, std::min(filled, d_bytes - filled),
                                   cudaMemcpyDeviceToDevice, d_stream));
    BENCH_CUDA(cudaStreamSynchronize(d_stream));
    return data;
}

double workspace::seconds(const std::function<void()>& launch) const
{
    const double began = now();
    launch();
    BENCH_CUDA(cudaStreamSynchronize(d_stream));
    // Something very slow needs few repeats, and must not use up the run's time.
    const std::size_t events = now() - began > 0.05 ? 4 : d_events.size();

    // Each event follows a launch, so the GPU never waits for the host between two of them.
    for (std::size_t i = 0; i < events; ++i) {
        launch();
        BENCH_CUDA(cudaEventRecord(d_events[i], d_stream));
    }
    BENCH_CUDA(cudaStreamSynchronize(d_stream));
    BENCH_CUDA(cudaGetLastError());
    std::vector<double> times;
    for (std::size_t i = 1; i < events; ++i) {
        float milliseconds = 0;
        BENCH_CUDA(cudaEventElapsedTime(&milliseconds, d_events[i - 1], d_events[i]));
        times.push_back(milliseconds * 1e-3);
    }
    return median(times);
}

void workspace::fetch(void* host, const void* device, std::size_t size) const
{
    BENCH_CUDA(cudaMemcpyAsync(host, device, size, cudaMemcpyDeviceToHost, d_stream));
    BENCH_CUDA(cudaStreamSynchronize(d_stream));
}

} // namespace bench
