// SPDX-License-Identifier: GPL-3.0-or-later
// A dot product of device memory on a CUDA stream, with no flowgraph: nppsDotProd_16s64s.

#include <gnuradio/cureduce/reducer.h>

#include <cuda_runtime_api.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

std::shared_ptr<void> device_memory(std::size_t bytes)
{
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
}

} // namespace

int main()
try {
    const std::vector<std::int16_t> samples(1'000'000, 32767);
    const std::size_t bytes = samples.size() * sizeof(samples[0]);
    std::int64_t energy = 0;

    gr::cureduce::reduction_options options;
    options.dtype = "s16";
    options.out = "s64";
    const gr::cureduce::reducer dot("dot_product", samples.size(), options);

    const auto input = device_memory(bytes);
    const auto output = device_memory(sizeof(energy));
    const auto scratch = device_memory(dot.scratch_bytes());
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream));

    check(cudaMemcpyAsync(input.get(), samples.data(), bytes, cudaMemcpyHostToDevice, stream));
    dot.run({input.get(), input.get()}, {output.get()}, 1, scratch.get(), stream);
    check(cudaMemcpyAsync(&energy, output.get(), sizeof(energy), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    check(cudaStreamDestroy(stream));

    std::cout << "energy: " << energy << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
