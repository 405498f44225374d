// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "resources.h"

#include <boost/icl/interval_set.hpp>

#include <atomic>
#include <mutex>

namespace gr::cureduce::cuda {

/// The device's copy of one upstream buffer, which all the buffer's readers share. Whoever first
/// needs a byte uploads it, and the others wait for that upload on their own streams.
///
/// Byte n of the stream lies at n modulo the ring's size, which is the host buffer's and a tile.
/// The writer cannot get more than the host buffer ahead of any reader, and a reader needs at most
/// a kept tile of what it has consumed. So nothing is overwritten while it is needed, with no
/// guard.
class device_ring
{
public:
    /// Gives the address from which bytes of a span, at an offset in it, can be copied.
    using source = std::function<const std::byte*(std::size_t offset, std::size_t bytes)>;

    /// Every reader must join before any fetches. The ring lasts until the last lets go of it.
    static std::shared_ptr<device_ring> join(int device, const ring& upstream,
                                             std::size_t tile_bytes, std::size_t batch_bytes);

    /// Makes `stream` wait until the span is on the device in one piece, and gives its address.
    /// An upload runs up to `read_ahead` bytes past the span, and its size is added to `uploaded`.
    const std::byte* fetch(const input_span& span, std::size_t read_ahead, const source& from,
                           cudaStream_t stream, std::uint64_t& uploaded);

    /// The same where only one reader has joined, which needs no ring but a place for each slot.
    /// With `at_once`, and no other ring on the device, the copy is on `stream` itself.
    const std::byte* fetch_alone(std::size_t slot, const input_span& span, const source& from,
                                 cudaStream_t stream, bool at_once);

    /// Several readers have joined, though some may have left.
    bool is_shared() const { return d_is_shared; }
    /// Returns once no upload that has been started reads host memory.
    void finish_uploads() const noexcept
    {
        release([&] { cudaStreamSynchronize(d_upload_stream.get()); });
    }

    std::size_t device_bytes() const { return d_device_bytes; }

private:
    using byte_range = boost::icl::right_open_interval<std::uint64_t>;
    using byte_ranges = boost::icl::interval_set<std::uint64_t, std::less, byte_range>;

    struct upload {
        byte_range bytes;
        event done;
    };

    void add_reader(std::size_t host_bytes, std::size_t tile_bytes, std::size_t batch_bytes);
    void mark(const byte_range& bytes);
    std::uint64_t upload_gaps(const input_span& span, std::size_t read_ahead, const source& from);
    /// Copies the start of the ring to its overhang.
    void repeat_start(std::uint64_t lap_start);
    cudaEvent_t event_after(const byte_range& bytes) const;

    std::shared_ptr<CUstream_st> d_upload_stream;
    device_memory d_memory;
    std::atomic<std::size_t> d_device_bytes{0}; ///< one block reports it while the next joins
    std::atomic<bool> d_is_shared{false};
    std::size_t d_size = 0;
    std::size_t d_overhang = 0; ///< the longest batch; after the end, for one that runs across it

    std::mutex d_mutex;
    byte_ranges d_present; ///< or on their way; a reader's dropped tail leaves a gap
    std::array<upload, 16> d_recent;
    std::uint64_t d_uploads = 0;
    std::uint64_t d_repeated_to = 0; ///< the stream position up to which the overhang is filled
};

} // namespace gr::cureduce::cuda
