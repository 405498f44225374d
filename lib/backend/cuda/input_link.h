// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device_ring.h"

#include <optional>

namespace gr::cureduce::cuda {

/// How one input of a running block reaches the GPU.
class input_link
{
public:
    enum class route : std::uint8_t {
        in_place, ///< the upstream buffer is pinned
        staged,   ///< through the block's own pinned memory
        unpinned, ///< through the driver's
    };

    /// What else the block has for the GPU.
    enum class load : std::uint8_t {
        light, ///< nothing, and its source is slow: fewer calls matter more than speed
        idle,  ///< nothing just now
        busy,
    };

    /// Falls back from `in_place` to `staged`, and then sets `warning`.
    /// \param kept_tile pinned by the caller, unless the route is `unpinned`
    input_link(int device, const ring& upstream, route wanted, const host_buffer& kept_tile,
               std::size_t batch_bytes, std::string& warning);
    ~input_link() { d_ring->finish_uploads(); }

    /// Gives the span's address for kernels on `stream`, and adds what it sends to `uploaded`.
    const std::byte* fetch(std::size_t slot, const input_span& span, load others,
                           cudaStream_t stream, std::uint64_t& uploaded);

    route taken() const { return d_route; }
    bool is_shared() const { return d_ring->is_shared(); }
    std::uint64_t pinned_bytes() const { return d_pinned_bytes; }
    /// Its share of what all the buffer's readers hold.
    std::uint64_t device_bytes() const { return d_ring->device_bytes() / d_ring.use_count(); }

private:
    route d_route;
    const std::size_t d_batch_bytes;
    std::shared_ptr<device_ring> d_ring;
    host_buffer d_staging; ///< a batch for each slot
    std::optional<pin> d_pin;
    std::uint64_t d_pinned_bytes = 0;
    std::ptrdiff_t d_ring_to_device =
        0; ///< from the host's addresses of pinned memory to the GPU's
    std::ptrdiff_t d_tile_to_device = 0;
};

} // namespace gr::cureduce::cuda
