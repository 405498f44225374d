// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/reducer.h>
#include <gnuradio/cureduce/results.h>

namespace gr::cureduce {

struct joined_streams;

/// What `detect` has found, in the order in which it did. No box is in pieces.
struct found_boxes {
    std::vector<box> boxes;
    std::uint64_t forced_out = 0; ///< those that came in too great a flood to be kept
};

/// A block's reduction of whole arrays, chosen by keywords, with no flowgraph. Python's
/// `cureduce.reduce` is made of it. It is immutable, so threads may share one.
class CUREDUCE_API array_reduction
{
public:
    /// \param items if `given` has no window, one result covers this many
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    array_reduction(const std::string& reduction, const keywords& given, std::uint64_t items = 0);

    /// Checks each keyword by itself, for a caller that does not know its input's type yet.
    static void check_keywords(const std::string& reduction, const keywords& given);

    const std::vector<sample_type>& input_types() const;
    /// Samples in an item of each input.
    std::uint64_t item_samples() const;
    const std::vector<port_info>& ports() const;
    /// It has tables, FFT plans or a GPU's buffers, so an array_runner makes its later runs
    /// quicker.
    bool is_slow_to_start() const;
    /// The results that so many items give, an emitted tail included.
    /// \throws std::invalid_argument if there are none
    std::uint64_t results_in(std::uint64_t items) const;

    /// Gives the block's own results for host memory, and uses a GPU only if `backend` is
    /// "cuda". It calls `between` every so often, which may throw to stop it.
    /// \throws std::runtime_error with the cause if that GPU fails
    void run(const std::vector<const void*>& in, std::uint64_t items, const std::vector<void*>& out,
             const std::function<void()>& between = {}) const;

    /// The same reduction, for device memory.
    /// \throws std::invalid_argument with an emitted tail, whose length the other form gives
    reducer on_device() const;
    /// For inputs of so many items. Their emitted tail, if they have one, is each run's last
    /// result.
    reducer on_device(std::uint64_t items) const;

    /// It finds boxes. Those of host memory come from an array_stream, and run() refuses it.
    bool finds_boxes() const;
    /// Those of one input on the current device. It waits for `stream`.
    found_boxes boxes_on_device(const void* in, std::uint64_t items, CUstream_st* stream,
                                const std::function<void()>& between = {}) const;

    /// How streams of so many items each can be reduced as one, unless they would affect each
    /// other.
    std::optional<joined_streams> join(std::uint64_t items) const;

private:
    friend class array_runner;
    friend class array_stream;
    struct request;
    std::shared_ptr<const request> d_request;
};

/// Streams that lie end to end as one, so that a single launch reduces them all.
struct joined_streams {
    array_reduction whole;
    std::uint64_t items_each; ///< each stream must be cut, or padded with anything, to this length
    /// Each stream's own results are the first of so many. The rest run into the next stream.
    std::uint64_t results_each;
    bool has_same_bits; ///< as each stream gives alone
};

/// Runs a reduction on host memory, and keeps its plans and memory for the next run. Threads may
/// share one.
class CUREDUCE_API array_runner
{
public:
    explicit array_runner(const array_reduction& reduction);

    /// As array_reduction::run, for separate streams of `items` each. They lie one after another in
    /// each input, and their results in each output.
    void run(const std::vector<const void*>& in, std::uint64_t streams, std::uint64_t items,
             const std::vector<void*>& out, const std::function<void()>& between = {}) const;

private:
    struct impl;
    std::shared_ptr<impl> d_impl;
};

/// A block with no flowgraph. However its input is cut into pieces, it gives the bits that
/// array_reduction::run gives for the whole. One thread may use it at a time.
class CUREDUCE_API array_stream
{
public:
    /// \param prefers_gpu makes `backend` "auto" mean what it does for a block, and not the CPU
    /// \throws std::runtime_error if `backend` is "cuda" and no GPU is usable
    explicit array_stream(const array_reduction& reduction, bool prefers_gpu = false);
    ~array_stream();

    /// The results for which a push of so many items needs room. A flush needs that of 0 items.
    std::uint64_t room_for(std::uint64_t items) const;

    /// Takes the next items, writes the results that they finish, and says how many those are. If
    /// `between` or the GPU throws, the stream has ended.
    /// \throws std::invalid_argument if it has ended
    std::uint64_t push(const std::vector<const void*>& in, std::uint64_t items,
                       const std::vector<void*>& out, const std::function<void()>& between = {});
    /// Ends the stream as `tail` says, and likewise gives its last results.
    std::uint64_t flush(const std::vector<void*>& out, const std::function<void()>& between = {});
    /// The boxes that have ended since the last call, if it finds any.
    found_boxes take_boxes();
    bool on_gpu() const;
    std::uint64_t gpu_batches() const;
    /// Forgets all that it has taken, and begins a new stream.
    void reset();

private:
    friend class array_runner;
    struct impl;
    std::unique_ptr<impl> d_impl;
};

/// GPU memory, for callers that have no CUDA of their own.
class CUREDUCE_API device_buffer
{
public:
    /// It leaves that device current.
    /// \throws std::runtime_error with the cause
    device_buffer(int device, std::size_t bytes);

    int device() const { return d_device; }
    void* data() const { return d_memory.get(); }
    /// Waits for the device's default stream, and then copies its bytes to `host` unless that is
    /// null.
    void finish(void* host = nullptr) const;

private:
    int d_device;
    std::size_t d_bytes;
    std::shared_ptr<void> d_memory;
};

} // namespace gr::cureduce
