// SPDX-License-Identifier: GPL-3.0-or-later

#include "queue.h"

#include "cuda.h"
#include "fft.h"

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

} // namespace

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

void cuda_queue::launch(const std::function<void()>&,
                        const std::function<int(CUstream_st*)>& on_cuda)
{
    call("cudaLaunchKernel", [&] { return on_cuda(d_stream); });
}

std::unique_ptr<queue> make_queue(CUstream_st* stream)
{
    return std::make_unique<cuda_queue>(stream);
}

} // namespace gr::cureduce::cuda
