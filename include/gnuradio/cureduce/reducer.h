// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/options.h>

#include <array>
#include <memory>

struct CUstream_st; // cudaStream_t points to this

namespace gr::cureduce {

/// A reduction over plain memory, with no flowgraph. It holds no GPU resource, and any number of
/// threads may share one.
///
///     reducer dot("dot_product", n, opts);
///     cudaMalloc(&scratch, dot.scratch_bytes());
///     dot.run({a, b}, {result}, 1, scratch, stream);
///
/// An input is `windows` windows back to back, each `window * vlen` samples, and an output is
/// `windows` results. Pointers are aligned to their sample's size. A null output is not computed.
class CUREDUCE_API reducer
{
public:
    using inputs = std::array<const void*, 2>;
    using outputs = std::array<void*, 4>;

    /// \param reduction any block's name but "spectrum". "min_every" and "max_every" take a window
    ///        of 1, so that `windows` counts their items, and may write over an input.
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts = {});

    const std::vector<port_info>& ports() const;

    /// Device memory that run() needs, aligned to 16 bytes. Short windows need none.
    std::size_t scratch_bytes(std::uint64_t windows = 1) const;

    /// Queues the reduction on a stream of the current device, and returns. All pointers are
    /// device memory. It allocates none, so a CUDA graph can capture it.
    /// \throws std::invalid_argument for a missing or misaligned pointer
    /// \throws std::runtime_error with the cause if CUDA refuses the launch
    void run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
             CUstream_st* stream = nullptr) const;

    /// The same reduction of host memory, on the calling thread.
    void run_on_host(const inputs& in, const outputs& out, std::uint64_t windows = 1) const;

private:
    struct plan;
    std::shared_ptr<const plan> d_plan;
};

} // namespace gr::cureduce
