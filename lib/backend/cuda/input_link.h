// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device_ring.h"

#include <cstring>
#include <optional>

namespace gr::cureduce::cuda {

/// How one input of a running block reaches the GPU.
class input_link
{
public:
    enum class path : std::uint8_t {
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
    /// \param kept_tile pinned by the caller, unless the path is `unpinned`
    input_link(int device, const ring& upstream, path wanted, const host_buffer& kept_tile,
               std::size_t batch_bytes, std::string& warning)
        : d_path(wanted == path::in_place && !upstream.double_mapped ? path::staged : wanted),
          d_batch_bytes(batch_bytes),
          d_ring(device_ring::join(device, upstream, kept_tile.size(), batch_bytes))
    {
        if (d_path == path::in_place) {
            try {
                // Both mappings as one range, so that a batch may run across the wrap.
                d_pin.emplace(upstream.base, 2 * upstream.bytes, upstream.owner);
                d_pinned_bytes = upstream.bytes;
            } catch (const gpu_error& failure) {
                warning =
                    "copying input through staging memory, which is slower, since the upstream "
                    "buffer cannot be pinned: " +
                    std::string(failure.what());
                d_path = path::staged;
            }
        }
        if (d_path == path::in_place) {
            const auto to_device = [](const void* host) {
                return device_address(host) - static_cast<const std::byte*>(host);
            };
            d_ring_to_device = to_device(upstream.base);
            d_tile_to_device = to_device(kept_tile.data());
        } else if (d_path == path::staged) {
            d_staging = host_buffer(slots * batch_bytes);
            d_pin.emplace(d_staging.data(), d_staging.size());
            d_pinned_bytes = d_staging.size();
        }
    }

    ~input_link() { d_ring->finish_uploads(); }

    /// Gives the span's address for kernels on `stream`, and adds what it sends to `uploaded`.
    const std::byte* fetch(std::size_t slot, const input_span& span, load others,
                           cudaStream_t stream, std::uint64_t& uploaded)
    {
        const bool in_place = d_path == path::in_place;
        const auto from = [&](std::size_t offset, std::size_t bytes) -> const std::byte* {
            if (d_path != path::staged || !span.in_ring)
                return span.data + offset;
            std::byte* staged = d_staging.data() + slot * d_batch_bytes + offset;
            std::memcpy(staged, span.data + offset, bytes);
            return staged;
        };
        if (is_shared()) {
            // Readers end their batches at different places, and would cut uploads into short
            // pieces. Half a batch gave eight of them 89% of an H100's link, and a whole one 85%.
            const std::size_t read_ahead =
                in_place ? std::min(span.bytes_behind, d_batch_bytes / 2) : 0;
            return d_ring->fetch(span, read_ahead, from, stream, uploaded);
        }

        uploaded += span.bytes;
        // The kernel reads the host's memory, which saves a fifth of a paced stream's processor
        // time.
        if (in_place && others == load::light)
            return span.data + (span.in_ring ? d_ring_to_device : d_tile_to_device);
        return d_ring->fetch_alone(slot, span, from, stream, others != load::busy);
    }

    path taken() const { return d_path; }
    bool is_shared() const { return d_ring->is_shared(); }
    std::uint64_t pinned_bytes() const { return d_pinned_bytes; }
    /// Its share of what all the buffer's readers hold.
    std::uint64_t device_bytes() const { return d_ring->device_bytes() / d_ring.use_count(); }

private:
    path d_path;
    const std::size_t d_batch_bytes;
    std::shared_ptr<device_ring> d_ring;
    host_buffer d_staging; ///< a batch for each slot
    std::optional<pin> d_pin;
    std::uint64_t d_pinned_bytes = 0;
    // From the host's addresses of pinned memory to the GPU's.
    std::ptrdiff_t d_ring_to_device = 0;
    std::ptrdiff_t d_tile_to_device = 0;
};

} // namespace gr::cureduce::cuda
