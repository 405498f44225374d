// SPDX-License-Identifier: GPL-3.0-or-later

#include "input_link.h"

#include <cstring>

namespace gr::cureduce::cuda {

input_link::input_link(int device, const ring& upstream, route wanted, const host_buffer& kept_tile,
                       std::size_t batch_bytes, std::string& warning)
    : d_route(wanted == route::in_place && !upstream.double_mapped ? route::staged : wanted),
      d_batch_bytes(batch_bytes),
      d_ring(device_ring::join(device, upstream, kept_tile.size(), batch_bytes))
{
    if (d_route == route::in_place) {
        try {
            // Both mappings as one range, so that a batch may run across the wrap.
            d_pin.emplace(upstream.base, 2 * upstream.bytes, upstream.owner);
            d_pinned_bytes = upstream.bytes;
        } catch (const gpu_error& failure) {
            warning = "copying input through staging memory, which is slower, since the upstream "
                      "buffer cannot be pinned: " +
                      std::string(failure.what());
            d_route = route::staged;
        }
    }
    if (d_route == route::in_place) {
        const auto to_device = [](const void* host) {
            return device_address(host) - static_cast<const std::byte*>(host);
        };
        d_ring_to_device = to_device(upstream.base);
        d_tile_to_device = to_device(kept_tile.data());
    } else if (d_route == route::staged) {
        d_staging = host_buffer(slots * batch_bytes);
        d_pin.emplace(d_staging.data(), d_staging.size());
        d_pinned_bytes = d_staging.size();
    }
}

const std::byte* input_link::fetch(std::size_t slot, const input_span& span, load others,
                                   cudaStream_t stream, std::uint64_t& uploaded)
{
    const bool in_place = d_route == route::in_place;
    const auto from = [&](std::size_t offset, std::size_t bytes) -> const std::byte* {
        if (d_route != route::staged || !span.in_ring)
            return span.data + offset;
        std::byte* staged = d_staging.data() + slot * d_batch_bytes + offset;
        std::memcpy(staged, span.data + offset, bytes);
        return staged;
    };
    if (is_shared()) {
        // Readers end their batches at different places, and would cut uploads into short pieces.
        // Half a batch gave eight of them 89% of an H100's link, and a whole one 85%.
        const std::size_t read_ahead =
            in_place ? std::min(span.bytes_behind, d_batch_bytes / 2) : 0;
        return d_ring->fetch(span, read_ahead, from, stream, uploaded);
    }

    uploaded += span.bytes;
    // The kernel reads the host's memory, which saves a fifth of a paced stream's processor time.
    if (in_place && others == load::light)
        return span.data + (span.in_ring ? d_ring_to_device : d_tile_to_device);
    return d_ring->fetch_alone(slot, span, from, stream, others != load::busy);
}

} // namespace gr::cureduce::cuda
