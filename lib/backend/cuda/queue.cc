// SPDX-License-Identifier: GPL-3.0-or-later

#include "queue.h"

#include "cuda.h"
#include "fft.h"

#include <utility>

namespace gr::cureduce::cuda {

namespace {

class device_copy : public mirror
{
public:
    device_copy(std::size_t bytes, cudaStream_t stream, std::uint64_t& device_bytes)
        : d_bytes(bytes), d_stream(stream), d_copy(allocate(bytes, device_bytes))
    {
    }

    /// Such numbers change seldom and are not pinned, so this simply waits for the copy.
    const std::byte* load(const void* numbers) override
    {
        CUREDUCE_CUDA_CALL(
            cudaMemcpyAsync(d_copy.get(), numbers, d_bytes, cudaMemcpyHostToDevice, d_stream));
        CUREDUCE_CUDA_CALL(cudaStreamSynchronize(d_stream));
        return d_copy.get();
    }

private:
    std::size_t d_bytes;
    cudaStream_t d_stream;
    device_memory d_copy;
};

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
        return {backend_memory(), std::exchange(d_next, d_next + kernels::round_up(bytes, 16))};
    }

private:
    std::byte* d_next;
};

class forking_queue : public side_queue
{
public:
    ~forking_queue() override { resident.reset(); }

    queue& get() override { return d_queue; }

    void run_within(CUstream_st* caller, const std::function<void()>& work) override
    {
        follow(caller, d_stream.get());
        try {
            work();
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

backend_memory cuda_queue::allocate(std::size_t bytes)
{
    return {cuda::allocate(bytes, d_device_bytes).release(), [this, bytes](std::byte* address) {
                device_memory::deleter_type()(address);
                d_device_bytes -= bytes;
            }};
}

void cuda_queue::copy(void* to, const void* from, std::size_t bytes)
{
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, d_stream));
}

void cuda_queue::load(const kernels::kernel_set& set)
{
    call("cudaFuncGetAttributes", [&] { return set.cuda.load(); });
}

std::unique_ptr<mirror> cuda_queue::make_mirror(std::size_t bytes)
{
    return std::make_unique<device_copy>(bytes, d_stream, d_device_bytes);
}

std::unique_ptr<fft> cuda_queue::make_fft(std::uint32_t size, std::uint32_t most_frames)
{
    return std::make_unique<cufft_plans>(size, most_frames, d_stream, d_device_bytes);
}

void cuda_queue::launch(const char* text, const std::function<void()>&,
                        const std::function<int(CUstream_st*)>& on_cuda)
{
    call(text, [&] { return on_cuda(d_stream); });
}

std::unique_ptr<queue> make_queue(CUstream_st* stream, void* scratch)
{
    return std::make_unique<scratch_queue>(stream, scratch);
}

void launch(launcher kernel, const kernels::job& work, CUstream_st* stream)
{
    call("cudaLaunchKernel", [&] { return kernel(work, stream); });
}

int current_device()
{
    int device = 0;
    CUREDUCE_CUDA_CALL(cudaGetDevice(&device));
    return device;
}

std::shared_ptr<side_queue> make_side_queue()
{
    return {new forking_queue, deleted_on_device{current_device()}};
}

} // namespace gr::cureduce::cuda
