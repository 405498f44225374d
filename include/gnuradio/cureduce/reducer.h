// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/options.h>

#include <array>
#include <memory>

struct CUstream_st; // cudaStream_t points to this

namespace gr::cureduce {

struct recipe;

/// A reduction over plain memory, with no flowgraph. Any number of threads may share one.
///
///     reducer dot("dot_product", n, opts);
///     cudaMalloc(&scratch, dot.scratch_bytes());
///     dot.run({a, b}, {result}, 1, scratch, stream);
///
/// An input is items_for(windows) items of `vlen` samples, and an output is `windows` results.
/// Pointers are aligned to their sample's size. A null output is not computed.
///
/// "histogram", "covariance", the correlators and the spectra hold GPU memory. The first run() on
/// a device allocates that, a larger run may add to it, and runs on one device take turns.
class CUREDUCE_API reducer
{
public:
    using inputs = std::array<const void*, 2>;
    using outputs = std::array<void*, 4>;

    /// \param reduction any block's name. "min_every" and "max_every" take a window of 1, so that
    ///        `windows` counts their items, and may write over an input.
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    reducer(const std::string& reduction, std::uint64_t window, const reduction_options& opts = {});

    /// From a block's arguments, which `inputs`, `taper`, a density's `sample_rate` and `fft_size`
    /// need. The options that only a block has are ignored.
    template <class Options, std::enable_if_t<std::is_same_v<Options, options>, int> = 0>
    reducer(const std::string& reduction, std::uint64_t window, const Options& opts,
            std::uint64_t fft_size = 0)
        : d_impl(make_impl(reduction, window, opts, fft_size))
    {
    }

    const std::vector<port_info>& ports() const;

    bool holds_memory() const;

    /// The items that so many results read: `windows * window`, but for hops, lags or frames.
    std::uint64_t items_for(std::uint64_t windows) const;
    /// The results that so many items give.
    std::uint64_t windows_in(std::uint64_t items) const;

    /// Device memory that run() needs, aligned to 16 bytes. Short windows need none.
    std::size_t scratch_bytes(std::uint64_t windows = 1) const;

    /// Queues the reduction on a stream of the current device, and returns. All pointers are
    /// device memory. Unless it holds memory it allocates none, so a CUDA graph can capture it.
    /// \throws std::invalid_argument for a missing or misaligned pointer
    /// \throws std::runtime_error with the cause if CUDA refuses the launch
    void run(const inputs& in, const outputs& out, std::uint64_t windows, void* scratch,
             CUstream_st* stream = nullptr) const;

    /// The same reduction of host memory, on up to `threads` threads. It returns when that is done.
    void run_on_host(const inputs& in, const outputs& out, std::uint64_t windows = 1) const;

    /// Both, for any number of inputs. One that holds memory may take many launches, and calls
    /// `between` every so often, which may throw to stop it.
    template <class Sample>
    void run(const std::vector<Sample*>& in, const outputs& out, std::uint64_t windows,
             void* scratch, CUstream_st* stream = nullptr,
             const std::function<void()>& between = {}) const
    {
        run_list(pointer_list(in.begin(), in.end()), output_list(out.begin(), out.end()), windows,
                 scratch, stream, between);
    }
    template <class Sample>
    void run_on_host(const std::vector<Sample*>& in, const outputs& out,
                     std::uint64_t windows = 1) const
    {
        run_list_on_host(pointer_list(in.begin(), in.end()), output_list(out.begin(), out.end()),
                         windows);
    }

    /// Both again, for any number of outputs too. "cross_correlate" has five.
    template <class Sample, class Value>
    void run(const std::vector<Sample*>& in, const std::vector<Value*>& out, std::uint64_t windows,
             void* scratch, CUstream_st* stream = nullptr,
             const std::function<void()>& between = {}) const
    {
        run_list(pointer_list(in.begin(), in.end()), output_list(out.begin(), out.end()), windows,
                 scratch, stream, between);
    }
    template <class Sample, class Value>
    void run_on_host(const std::vector<Sample*>& in, const std::vector<Value*>& out,
                     std::uint64_t windows = 1) const
    {
        run_list_on_host(pointer_list(in.begin(), in.end()), output_list(out.begin(), out.end()),
                         windows);
    }

private:
    friend class array_reduction;
    struct impl;
    using pointer_list = std::vector<const void*>;
    using output_list = std::vector<void*>;

    reducer(const recipe& chosen, std::uint64_t tail_rows);
    static std::shared_ptr<const impl> make_impl(const std::string& reduction, std::uint64_t window,
                                                 const options& opts, std::uint64_t fft_size);
    void run_list(const pointer_list& in, const output_list& out, std::uint64_t windows,
                  void* scratch, CUstream_st* stream,
                  const std::function<void()>& between = {}) const;
    void run_list_on_host(const pointer_list& in, const output_list& out,
                          std::uint64_t windows) const;

    std::shared_ptr<const impl> d_impl;
};

} // namespace gr::cureduce
