// SPDX-License-Identifier: GPL-3.0-or-later

#include "spectrum.h"

#include "kernels/unpack.h"

#include <dlfcn.h>

#include <mutex>

namespace gr::cureduce::cuda {

namespace {

// 16 MiB of spectra stay in a large card's L2 between the three kernels.
constexpr std::uint32_t plan_samples = 1 << 21;

/// The little of cuFFT that is used, declared here so that building needs none of it. A plan is an
/// int, and each function returns a cufftResult.
struct cufft_library {
    static constexpr int success = 0, alloc_failed = 2, complex_to_complex = 0x29, forward = -1;

    int (*plan_1d)(int* plan, int size, int type, int batch);
    int (*get_size)(int plan, std::size_t* work_bytes);
    int (*set_stream)(int plan, cudaStream_t queue);
    int (*execute)(int plan, void* in, void* out, int direction);
    int (*destroy)(int plan);
};

cufft_library load_cufft()
{
    // CUDA 11, 12 and 13 come with cuFFT 10, 11 and 12.
    const std::string name = "libcufft.so." + std::to_string(CUDART_VERSION / 1000 - 1);
    void* library = dlopen(name.c_str(), RTLD_NOW);
    if (!library)
        library = dlopen((CUREDUCE_CUDA_LIBRARY_DIR "/" + name).c_str(), RTLD_NOW);
    if (!library)
        throw gpu_error("spectrum needs cuFFT, but " + name +
                        " cannot be loaded; install it, or add its folder to LD_LIBRARY_PATH");
    cufft_library found{};
    const auto find = [&](auto& function, const char* symbol) {
        function = reinterpret_cast<std::decay_t<decltype(function)>>(dlsym(library, symbol));
        if (!function)
            throw gpu_error(name + " has no " + symbol + "; install cuFFT again");
    };
    find(found.plan_1d, "cufftPlan1d");
    find(found.get_size, "cufftGetSize");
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

/// The nearest cudaError_t, so that cuFFT's failures take the same path as the runtime's.
cudaError_t cufft_status(int status)
{
    if (status == cufft_library::success)
        return cudaSuccess;
    if (status == cufft_library::alloc_failed)
        return cudaErrorMemoryAllocation;
    const cudaError_t underlying = cudaGetLastError();
    return underlying != cudaSuccess ? underlying : cudaErrorUnknown;
}

} // namespace

void spectrum_stage::plan_deleter::operator()(int* plan) const
{
    release([&] { cufft().destroy(*plan); });
    delete plan;
}

spectrum_stage::spectrum_stage(const executor_context& context, cudaStream_t queue,
                               std::uint64_t& device_bytes)
    : d_what(context.what), d_queue(queue),
      d_frames(std::max(context.plan.longest_tile, plan_samples / d_what.bins))
{
    const cufft_library& fft = cufft();
    const std::size_t frame_bytes = d_what.bins * sizeof(kernels::fc32);
    d_taper = allocate(frame_bytes, device_bytes);
    d_spectra = allocate(frame_bytes * d_frames, device_bytes);
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_taper.get(), context.taper.data(), frame_bytes,
                                       cudaMemcpyHostToDevice, queue));
    CUREDUCE_CUDA_CALL(cudaMemsetAsync(d_spectra.get(), 0, frame_bytes * d_frames, queue));

    int plan = 0;
    CUREDUCE_CUDA_CALL(
        cufft_status(fft.plan_1d(&plan, d_what.bins, cufft_library::complex_to_complex, d_frames)));
    d_plan.reset(new int(plan));
    std::size_t work_bytes = 0;
    CUREDUCE_CUDA_CALL(cufft_status(fft.get_size(plan, &work_bytes)));
    device_bytes += work_bytes;
    CUREDUCE_CUDA_CALL(cufft_status(fft.set_stream(plan, queue)));

    // A first run loads cuFFT's kernels now, not while the stream waits.
    auto* spectra = reinterpret_cast<kernels::fc32*>(d_spectra.get());
    CUREDUCE_CUDA_CALL(cufft_status(fft.execute(plan, spectra, spectra, cufft_library::forward)));
    static std::once_flag started;
    std::call_once(started, stop_calls_at_exit);
}

void spectrum_stage::reduce(const kernels::job& job)
{
    auto* spectra = reinterpret_cast<kernels::fc32*>(d_spectra.get());
    for_each_frame_run(job, d_frames, [&](kernels::job part, std::uint64_t first_row) {
        const kernels::unpack_job frames{static_cast<const std::byte*>(job.a) +
                                             first_row * d_what.bins * size_of(d_what.in.a),
                                         d_what.in.a,
                                         reinterpret_cast<const kernels::fc32*>(d_taper.get()),
                                         spectra,
                                         d_what.bins,
                                         std::uint32_t(part.tiles.rows())};
        CUREDUCE_CUDA_CALL(kernels::unpack_on_cuda(frames, d_queue));
        CUREDUCE_CUDA_CALL(
            cufft_status(cufft().execute(*d_plan, spectra, spectra, cufft_library::forward)));
        part.a = spectra;
        CUREDUCE_CUDA_CALL(d_what.cuda().reduce(part, d_queue));
    });
}

} // namespace gr::cureduce::cuda
