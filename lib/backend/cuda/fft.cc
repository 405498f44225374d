// SPDX-License-Identifier: GPL-3.0-or-later

#include "fft.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <random>

namespace gr::cureduce::cuda {

namespace {

// Transforming fewer takes no less time than launching the kernel.
constexpr std::uint64_t least_plan_samples = 1 << 15;

/// The little of cuFFT that is used, declared here so that building needs none of it. A plan is an
/// int, and each function returns a cufftResult.
struct cufft_library {
    static constexpr int complex_to_complex = 0x29, forward = -1;

    int (*create)(int* plan);
    int (*set_auto_allocation)(int plan, int on);
    int (*make_plan_1d)(int plan, int size, int type, int batch, std::size_t* work_bytes);
    int (*set_work_area)(int plan, void* area);
    int (*set_stream)(int plan, cudaStream_t queue);
    int (*execute)(int plan, void* in, void* out, int direction);
    int (*destroy)(int plan);
};

cufft_library load_cufft()
{
    // CUDA 12 and 13 come with cuFFT 11 and 12.
    const std::string name = "libcufft.so." + std::to_string(CUDART_VERSION / 1000 - 1);
    void* library = dlopen(name.c_str(), RTLD_NOW);
    if (!library)
        library = dlopen((CUREDUCE_CUDA_LIBRARY_DIR "/" + name).c_str(), RTLD_NOW);
    if (!library)
        throw gpu_error("this block needs cuFFT, but " + name +
                        " cannot be loaded; install it, or add its folder to LD_LIBRARY_PATH");
    cufft_library found{};
    const auto find = [&](auto& function, const char* symbol) {
        function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(library, symbol));
        if (!function)
            throw gpu_error(name + " has no " + symbol + "; install cuFFT again");
    };
    find(found.create, "cufftCreate");
    find(found.set_auto_allocation, "cufftSetAutoAllocation");
    find(found.make_plan_1d, "cufftMakePlan1d");
    find(found.set_work_area, "cufftSetWorkArea");
    find(found.set_stream, "cufftSetStream");
    find(found.execute, "cufftExecC2C");
    find(found.destroy, "cufftDestroy");
    return found;
}

const cufft_library& cufft()
{
    static const cufft_library library = load_cufft();
    return library;
}

template <class Function, class... Arguments>
void call_cufft(const char* name, Function function, Arguments... arguments)
{
    call(name, [&] {
        const int result = function(arguments...);
        return result == 0 ? 0 : cufft_statuses + result;
    });
}

} // namespace

void cufft_plans::plan_deleter::operator()(int* handle) const
{
    release([&] { cufft().destroy(*handle); });
    delete handle;
}

cufft_plans::cufft_plans(std::uint32_t size, std::uint32_t most_frames, cudaStream_t queue,
                         std::uint64_t& device_bytes)
    : d_size(size), d_queue(queue)
{
    std::size_t work_bytes = add_plan(most_frames);
    while (d_plans.back().frames > 1 &&
           std::uint64_t(d_plans.back().frames) * size > least_plan_samples)
        work_bytes = std::max(work_bytes, add_plan(kernels::divide_up(d_plans.back().frames, 2)));
    if (work_bytes > 0) {
        d_work_area = allocate(work_bytes, device_bytes);
        for (const plan& each : d_plans)
            call_cufft("cufftSetWorkArea", cufft().set_work_area, *each.handle, d_work_area.get());
    }

    const std::size_t bytes = sizeof(kernels::fc32) * size * most_frames;
    d_frames = allocate(bytes, device_bytes);
    CUREDUCE_CUDA_CALL(cudaMemsetAsync(frames(), 0, bytes, queue));
    drop_plans_that_differ(); // which also loads cuFFT's kernels now, not while the stream waits
    static std::once_flag started;
    std::call_once(started, stop_calls_at_exit);
}

std::size_t cufft_plans::add_plan(std::uint32_t frames)
{
    int handle = 0;
    call_cufft("cufftCreate", cufft().create, &handle);
    d_plans.push_back({frames, std::unique_ptr<int, plan_deleter>(new int(handle))});
    std::size_t work_bytes = 0;
    call_cufft("cufftSetAutoAllocation", cufft().set_auto_allocation, handle, 0);
    call_cufft("cufftMakePlan1d", cufft().make_plan_1d, handle, int(d_size),
               cufft_library::complex_to_complex, int(frames), &work_bytes);
    call_cufft("cufftSetStream", cufft().set_stream, handle, d_queue);
    return work_bytes;
}

void cufft_plans::drop_plans_that_differ()
{
    std::vector<float> noise(std::size_t(2) * d_size * d_plans.back().frames);
    std::minstd_rand random;
    std::generate(noise.begin(), noise.end(), [&] { return float(random()) - 0x1p30F; });
    const std::size_t bytes = noise.size() * sizeof(float);
    const auto answer_of = [&](const plan& tried) {
        std::vector<std::byte> answer(bytes);
        CUREDUCE_CUDA_CALL(
            cudaMemcpyAsync(frames(), noise.data(), bytes, cudaMemcpyHostToDevice, d_queue));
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

void cufft_plans::execute(const plan& chosen) const
{
    call_cufft("cufftExecC2C", cufft().execute, *chosen.handle, frames(), frames(),
               cufft_library::forward);
}

const kernels::fc32* cufft_plans::transform(std::uint32_t count, const filler& fill)
{
    fill(0, count, frames());
    execute(*std::find_if(d_plans.rbegin(), d_plans.rend(),
                          [&](const plan& each) { return each.frames >= count; }));
    return frames();
}

} // namespace gr::cureduce::cuda
