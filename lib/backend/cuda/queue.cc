// SPDX-License-Identifier: GPL-3.0-or-later

#include "queue.h"

#include "cuda.h"
#include "lib/base/refusal.h"

#include <map>

namespace gr::cureduce::cuda {

namespace {

/// Hands out the caller's memory, and never takes any back.
class scratch_queue : public cuda_queue
{
public:
    scratch_queue(cudaStream_t stream, void* scratch)
        : cuda_queue(stream), d_next(static_cast<std::byte*>(scratch))
    {
    }

    backend_memory allocate(std::size_t bytes) override
    {
        require_aligned("scratch", 0, d_next, 16);
        return {backend_memory(), std::exchange(d_next, d_next + kernels::round_up(bytes, 16))};
    }

private:
    std::byte* d_next;
};

class forking_queue : public side_queue
{
public:
    ~forking_queue() override { resident.reset(); }

    void run_within(CUstream_st* caller, const std::function<void(queue&)>& work) override
    {
        follow(caller, d_stream.get());
        try {
            work(d_queue);
        } catch (...) { // the caller must not free what the queued part still writes
            follow(d_stream.get(), caller);
            throw;
        }
        follow(d_stream.get(), caller);
    }

private:
    void follow(cudaStream_t leader, cudaStream_t follower) const
    {
        CUREDUCE_CUDA_CALL(cudaEventRecord(d_event.get(), leader));
        CUREDUCE_CUDA_CALL(cudaStreamWaitEvent(follower, d_event.get(), 0));
    }

    const stream d_stream = make_stream();
    const event d_event = make_event(cudaEventDefault);
    cuda_queue d_queue{d_stream.get()};
};

} // namespace

std::unique_ptr<queue> make_queue(CUstream_st* stream, void* scratch)
{
    return std::make_unique<scratch_queue>(stream, scratch);
}

void launch(const std::function<int()>& kernel) { call("cudaLaunchKernel", kernel); }

int current_device()
{
    int device = 0;
    CUREDUCE_CUDA_CALL(cudaGetDevice(&device));
    return device;
}

void use_device(int device) { CUREDUCE_CUDA_CALL(cudaSetDevice(device)); }

std::shared_ptr<void> allocate_on(int device, std::size_t bytes)
{
    use_device(device);
    std::uint64_t counted = 0;
    return allocate(std::max<std::size_t>(bytes, 1), counted);
}

void wait_for(CUstream_st* stream) { CUREDUCE_CUDA_CALL(cudaStreamSynchronize(stream)); }

std::shared_ptr<CUstream_st> upload_stream()
{
    static auto& mutex = *new std::mutex;
    static auto& streams = *new std::map<int, std::weak_ptr<CUstream_st>>;
    const int device = current_device();
    const std::lock_guard<std::mutex> guard(mutex);
    std::shared_ptr<CUstream_st> shared = streams[device].lock();
    if (!shared)
        streams[device] = shared = make_stream();
    return shared;
}

void upload_now(void* to, const void* from, std::size_t bytes, cudaStream_t reader)
{
    const auto shared = upload_stream();
    CUREDUCE_CUDA_CALL(cudaStreamSynchronize(reader));
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, shared.get()));
    CUREDUCE_CUDA_CALL(cudaStreamSynchronize(shared.get()));
}

std::shared_ptr<side_queue> make_side_queue()
{
    return {new forking_queue, deleted_on_device{current_device()}};
}

} // namespace gr::cureduce::cuda
