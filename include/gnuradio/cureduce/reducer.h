// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/options.h>

#include <array>
#include <memory>

struct CUstream_st; // cudaStream_t points to this

namespace gr::cureduce {

/// A reduction over plain memory, with no flowgraph. Any number of threads may share one.
///
///     reducer dot("dot_product", n, opts);
///     cudaMalloc(&scratch, dot.scratch_bytes());
///     dot.run({a, b}, {result}, 1, scratch, stream);
///
/// An input is items_for(windows) items of `vlen` samples, and an output is `windows` results.
/// Pointers are aligned to their sample's size. A null output is not computed.
///
/// Only "correlate" holds GPU memory. Its first run() on a device allocates that, and its runs on
/// one device take turns.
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

    /// The items that so many results read: `windows * window`, but for `hop`, `lag` or templates.
    std::uint64_t items_for(std::uint64_t windows) const;
    /// The results that so many items give.
    std::uint64_t windows_in(std::uint64_t items) const;

    /// Device memory that run() needs, aligned to 16 bytes. Short windows need none.
    std::size_t scratch_bytes(std::uint64_t windows = 1) const;

    /// Queues the reduction on a stream of the current device, and returns. All pointers are
    /// device memory. But for "correlate", it allocates none, so a CUDA graph can capture it.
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
