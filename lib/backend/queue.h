// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a backend offers to a pipeline.

#include "errors.h"
#include "kernels/kernel_set.h"

#include <functional>
#include <memory>

namespace gr::cureduce {

/// Where each input's samples are, in the memory of the backend that will read them.
using input_pointers = std::vector<const std::byte*>;

/// Lets kernels read numbers that are on the host.
class mirror
{
public:
    virtual ~mirror() = default;
    /// Gives their address for kernels. They must stay as they are until the next load.
    virtual const std::byte* load(const void* numbers) = 0;
};

/// The forward transform of frames of one size.
class fft
{
public:
    /// Writes `count` frames, from number `first` on.
    using filler = std::function<void(std::uint32_t first, std::uint32_t count, kernels::fc32* to)>;

    virtual ~fft() = default;
    /// Has `fill` write the frames, in pieces that suit the backend, and gives their spectra.
    virtual const kernels::fc32* transform(std::uint32_t count, const filler& fill) = 0;
};

/// Memory that a backend's kernels can use, aligned for any of them.
using backend_memory = std::shared_ptr<std::byte>;

/// Runs work in order, on the CPU or on a GPU. Every method may throw gpu_error.
class queue
{
public:
    virtual ~queue() = default;

    /// \param call what a GPU's failure is to name
    template <class Job>
    void run(const kernels::kernel<Job>& code, const Job& work,
             const char* call = "cudaLaunchKernel")
    {
        launch(
            call, [&] { code.cpu(work); },
            [&](CUstream_st* stream) { return code.cuda(work, stream); });
    }

    virtual bool on_gpu() const = 0;
    /// Uninitialised. It must not outlive the queue.
    virtual backend_memory allocate(std::size_t bytes) = 0;
    /// Between places that kernels can use, and that do not overlap.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

    /// Gets an operator ready, so that neither a delay nor a missing kernel surprises a stream.
    virtual void load(const kernels::kernel_set&) {}
    virtual std::unique_ptr<mirror> make_mirror(std::size_t bytes) = 0;
    virtual std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) = 0;
    /// What one stage should hand to the next at a time, if that is more than a tile.
    virtual std::size_t cached_bytes() const { return 0; }

private:
    virtual void launch(const char* call, const std::function<void()>& on_cpu,
                        const std::function<int(CUstream_st*)>& on_cuda) = 0;
};

} // namespace gr::cureduce
