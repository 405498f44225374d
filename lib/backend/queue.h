// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a backend offers to a pipeline.

#include "kernels/kernel_set.h"
#include "kernels/team.h"

#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

namespace gr::cureduce {

/// A GPU call failed. The message has the cause and the cure.
struct gpu_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// CUDA is being unloaded as the process exits.
struct process_exiting : std::runtime_error {
    process_exiting() : std::runtime_error("the process is exiting") {}
};

/// Where each input's samples are, in the memory of the backend that will read them.
using input_pointers = std::vector<const std::byte*>;

/// The forward transform of frames of one size.
class fft
{
public:
    /// Writes `count` frames, from number `first` on. Several threads may call it at once.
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

    template <class Job>
    void run(const kernels::kernel<Job>& code, const Job& work)
    {
        if (!on_gpu())
            return code.cpu(work);
        launch([&](CUstream_st* stream) { return code.cuda(work, stream); });
    }

    /// A job of kernels/team.h.
    template <class Job>
    void run(const Job& work)
    {
        run(kernels::in_teams<Job>, work);
    }

    virtual bool on_gpu() const = 0;
    /// Uninitialised. It must not outlive the queue.
    virtual backend_memory allocate(std::size_t bytes) = 0;
    /// Host memory that copy() reaches without waiting. It may outlive the queue.
    virtual backend_memory allocate_on_host(std::size_t bytes) { return allocate(bytes); }
    /// Host memory that kernels write in place, so that only what they write crosses the link. It
    /// must not outlive the queue.
    virtual backend_memory allocate_mapped(std::size_t bytes) { return allocate(bytes); }
    /// Between places that kernels can use, and that do not overlap.
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

    /// Gets an operator ready, so that neither a delay nor a missing kernel surprises a stream.
    virtual void load(const kernels::kernel_set&) {}
    template <class... Jobs>
    void load_teams()
    {
        (run(Jobs{}), ...);
    }
    /// Where kernels can read some numbers of the host's, which must then stay as they are. A GPU
    /// keeps them in `copy`, and allocates that if it is null.
    virtual const void* upload(const void* numbers, std::size_t, backend_memory& /* copy */)
    {
        return numbers;
    }
    virtual std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) = 0;
    /// What one stage should hand to the next at a time, if that is more than a tile.
    virtual std::size_t cached_bytes() const { return 0; }

private:
    virtual void launch(const std::function<int(CUstream_st*)>&) {}
};

/// Uninitialised values in a backend's memory.
template <class T>
class backend_array
{
public:
    backend_array() = default;
    backend_array(queue& backend, std::size_t count) : d_memory(backend.allocate(count * sizeof(T)))
    {
    }

    T* get() const { return reinterpret_cast<T*>(d_memory.get()); }

private:
    backend_memory d_memory;
};

/// A backend's memory that grows when it has to, and then loses its contents.
class growing_memory
{
public:
    std::byte* reserve(queue& backend, std::size_t bytes)
    {
        if (bytes > d_bytes) {
            const std::size_t wanted = std::max(bytes, 2 * std::exchange(d_bytes, 0));
            d_memory.reset();
            d_memory = backend.allocate(wanted);
            d_bytes = wanted;
        }
        return d_memory.get();
    }

private:
    backend_memory d_memory;
    std::size_t d_bytes = 0;
};

} // namespace gr::cureduce
