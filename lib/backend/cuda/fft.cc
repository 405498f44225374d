// SPDX-License-Identifier: GPL-3.0-or-later

#include "queue.h"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <random>

namespace gr::cureduce::cuda {

namespace {

// Transforming fewer takes no less time than launching the kernel.
constexpr std::uint64_t least_plan_samples = 1 << 15;

// The little of cuFFT that is used is named here, so that building needs none of it.
constexpr int complex_to_complex = 0x29, forward = -1;

void* find_in_cufft(const char* symbol)
{
    // CUDA 12 and 13 come with cuFFT 11 and 12.
    static const auto& name =
        *new std::string("libcufft.so." + std::to_string(CUDART_VERSION / 1000 - 1));
    static void* const library = [] {
        for (const std::string& path : {name, CUREDUCE_CUDA_LIBRARY_DIR "/" + name})
            if (void* loaded = dlopen(path.c_str(), RTLD_NOW))
                return loaded;
        throw gpu_error("this block needs cuFFT, but " + name +
                        " cannot be loaded; install it, or add its folder to LD_LIBRARY_PATH");
    }();
    if (void* function = dlsym(library, symbol))
        return function;
    throw gpu_error(name + " has no " + symbol + "; install cuFFT again");
}

/// The arguments must have the function's own types. A plan is an int.
template <class... Arguments>
void call_cufft(const char* name, Arguments... arguments)
{
    const auto function = reinterpret_cast<int (*)(Arguments...)>(find_in_cufft(name));
    call(name, [&] {
        const int result = function(arguments...);
        return result == 0 ? 0 : cufft_statuses + result;
    });
}

/// Device memory for frames of one size, and cuFFT's forward transform of them in place.
///
/// A plan transforms a fixed number of frames, and cuFFT promises the same bits only from the same
/// plan. So a plan for fewer frames is used only if it matches the largest on noise, bit for bit.
class cufft_plans : public fft
{
public:
    cufft_plans(std::uint32_t size, std::uint32_t most_frames, cudaStream_t queue,
                std::uint64_t& device_bytes)
        : d_size(size), d_queue(queue)
    {
        std::size_t work_bytes = add_plan(most_frames);
        while (d_plans.back().frames > 1 &&
               std::uint64_t(d_plans.back().frames) * size > least_plan_samples)
            work_bytes =
                std::max(work_bytes, add_plan(kernels::divide_up(d_plans.back().frames, 2)));
        if (work_bytes > 0) {
            d_work_area = allocate(work_bytes, device_bytes);
            for (const plan& each : d_plans)
                call_cufft("cufftSetWorkArea", each.handle, d_work_area.get());
        }

        const std::size_t bytes = sizeof(kernels::fc32) * size * most_frames;
        d_frames = allocate(bytes, device_bytes);
        CUREDUCE_CUDA_CALL(cudaMemsetAsync(frames(), 0, bytes, queue));
        drop_plans_that_differ(); // this also loads cuFFT's kernels before any sample waits
        static std::once_flag started;
        std::call_once(started, stop_calls_at_exit);
    }

    kernels::fc32* frames() const { return reinterpret_cast<kernels::fc32*>(d_frames.get()); }

    /// May also transform some of the frames after them.
    const kernels::fc32* transform(std::uint32_t count, const filler& fill) override
    {
        fill(0, count, frames());
        execute(*std::find_if(d_plans.rbegin(), d_plans.rend(),
                              [&](const plan& each) { return each.frames >= count; }));
        return frames();
    }

private:
    struct plan {
        std::uint32_t frames;
        int handle;
        std::shared_ptr<void> owner;
    };

    /// Returns the work area that it needs.
    std::size_t add_plan(std::uint32_t frames)
    {
        const auto destroy = reinterpret_cast<int (*)(int)>(find_in_cufft("cufftDestroy"));
        int handle = 0;
        call_cufft("cufftCreate", &handle);
        d_plans.push_back(
            {frames, handle, {nullptr, [=](auto) { release([&] { destroy(handle); }); }}});
        std::size_t work_bytes = 0;
        call_cufft("cufftSetAutoAllocation", handle, 0);
        call_cufft("cufftMakePlan1d", handle, int(d_size), complex_to_complex, int(frames),
                   &work_bytes);
        call_cufft("cufftSetStream", handle, d_queue);
        return work_bytes;
    }

    void execute(const plan& chosen) const
    {
        call_cufft("cufftExecC2C", chosen.handle, frames(), frames(), forward);
    }

    void drop_plans_that_differ()
    {
        std::vector<float> noise(std::size_t(2) * d_size * d_plans.back().frames);
        std::minstd_rand random;
        std::generate(noise.begin(), noise.end(), [&] { return float(random()) - 0x1p30F; });
        const std::size_t bytes = noise.size() * sizeof(float);
        const auto answer_of = [&](const plan& tried) {
            std::vector<std::byte> answer(bytes);
            upload_now(frames(), noise.data(), bytes, d_queue);
            execute(tried);
            CUREDUCE_CUDA_CALL(
                cudaMemcpyAsync(answer.data(), frames(), bytes, cudaMemcpyDeviceToHost, d_queue));
            CUREDUCE_CUDA_CALL(cudaStreamSynchronize(d_queue));
            return answer;
        };
        const std::vector<std::byte> right = answer_of(d_plans.front());
        d_plans.erase(std::remove_if(d_plans.begin() + 1, d_plans.end(),
                                     [&](const plan& tried) { return answer_of(tried) != right; }),
                      d_plans.end());
    }

    const std::uint32_t d_size;
    cudaStream_t d_queue;
    device_memory d_frames;
    device_memory d_work_area;
    std::vector<plan> d_plans; ///< the largest first
};

} // namespace

std::unique_ptr<fft> cuda_queue::make_fft(std::uint32_t size, std::uint32_t most_frames)
{
    return std::make_unique<cufft_plans>(size, most_frames, d_stream, d_device_bytes);
}

} // namespace gr::cureduce::cuda
