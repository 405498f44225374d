// SPDX-License-Identifier: GPL-3.0-or-later

#include "device_ring.h"

#include <map>
#include <tuple>

namespace gr::cureduce::cuda {

std::shared_ptr<device_ring> device_ring::join(int device, const ring& upstream,
                                               std::size_t tile_bytes, std::size_t batch_bytes)
{
    // Never destroyed, since blocks may outlive static destructors.
    static auto& mutex = *new std::mutex;
    static auto& rings =
        *new std::map<std::tuple<int, const void*, std::uint64_t>, std::weak_ptr<device_ring>>;
    const std::lock_guard<std::mutex> guard(mutex);
    for (auto entry = rings.begin(); entry != rings.end();)
        entry = entry->second.expired() ? rings.erase(entry) : std::next(entry);

    std::weak_ptr<device_ring>& known = rings[{device, upstream.base, upstream.origin}];
    std::shared_ptr<device_ring> joined = known.lock();
    if (!joined) {
        joined = std::make_shared<device_ring>();
        joined->d_upload_stream = upload_stream();
        for (upload& each : joined->d_recent)
            each.done = make_event(cudaEventDefault);
    }
    joined->add_reader(upstream.bytes, tile_bytes, batch_bytes);
    known = joined;
    return joined;
}

void device_ring::add_reader(std::size_t host_bytes, std::size_t tile_bytes,
                             std::size_t batch_bytes)
{
    if (d_uploads > 0)
        throw std::logic_error("a block joined a stream that was already flowing to the GPU");
    // As the host's buffer is whole pages, both ends of a copy are then aligned alike.
    const std::size_t page = page_bytes();
    const std::size_t size = std::max(d_size, kernels::round_up(host_bytes + tile_bytes, page));
    const std::size_t longest_batch = std::min(batch_bytes, std::max(host_bytes, tile_bytes));
    const std::size_t overhang = std::max(d_overhang, kernels::round_up(longest_batch, page));
    const bool shared = d_memory != nullptr;
    if (const std::size_t bytes = shared ? size + overhang : slots * overhang;
        bytes > d_device_bytes) {
        std::uint64_t counted = 0;
        d_memory = allocate(bytes, counted); // if this fails, the others keep what they have
        d_device_bytes = counted;
    }
    d_size = size;
    d_overhang = overhang;
    d_is_shared = shared;
}

/// Uploads finish in order, so the oldest event also serves for any upload before it.
cudaEvent_t device_ring::event_after(const byte_range& bytes) const
{
    const std::uint64_t oldest = d_uploads - std::min<std::uint64_t>(d_uploads, d_recent.size());
    std::uint64_t which = d_uploads - 1;
    while (which > oldest &&
           !boost::icl::intersects(d_recent[which % d_recent.size()].bytes, bytes))
        --which;
    return d_recent[which % d_recent.size()].done.get();
}

void device_ring::mark(const byte_range& bytes)
{
    upload& newest = d_recent[d_uploads % d_recent.size()];
    CUREDUCE_CUDA_CALL(cudaEventRecord(newest.done.get(), d_upload_stream.get()));
    newest.bytes = bytes;
    ++d_uploads;
}

/// Only a whole success is noted, so that after a failure another reader uploads for itself.
std::uint64_t device_ring::upload_gaps(const input_span& span, std::size_t read_ahead,
                                       const source& from)
{
    const std::uint64_t end = span.position + span.bytes + read_ahead;
    const byte_ranges gaps = byte_ranges({span.position, end}) - d_present;
    for (const byte_range& gap : gaps) {
        const std::size_t bytes = gap.upper() - gap.lower();
        const std::byte* data = from(gap.lower() - span.position, bytes);
        for (std::size_t done = 0, piece = 0; done < bytes; done += piece) {
            const std::size_t offset = (gap.lower() + done) % d_size;
            piece = std::min(bytes - done, d_size - offset);
            CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_memory.get() + offset, data + done, piece,
                                               cudaMemcpyHostToDevice, d_upload_stream.get()));
        }
    }
    mark(boost::icl::hull(gaps));
    d_present += gaps;
    if (end > d_size)
        d_present -= byte_range(0, end - d_size);
    return boost::icl::length(gaps);
}

/// Takes all that is there, since the next reader's batch may end later.
void device_ring::repeat_start(std::uint64_t lap_start)
{
    const std::uint64_t end = std::min(d_present.find(lap_start)->upper(), lap_start + d_overhang);
    const std::uint64_t done = std::max(d_repeated_to, lap_start) - lap_start;
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_memory.get() + d_size + done, d_memory.get() + done,
                                       end - lap_start - done, cudaMemcpyDeviceToDevice,
                                       d_upload_stream.get()));
    mark({lap_start, end});
    d_repeated_to = end;
}

const std::byte* device_ring::fetch(const input_span& span, std::size_t read_ahead,
                                    const source& from, cudaStream_t stream,
                                    std::uint64_t& uploaded)
{
    const byte_range needed(span.position, span.position + span.bytes);
    const std::size_t offset = span.position % d_size;
    std::unique_lock<std::mutex> guard(d_mutex);
    if (!boost::icl::contains(d_present, needed))
        uploaded += upload_gaps(span, read_ahead, from);
    if (offset + span.bytes > d_size && needed.upper() > d_repeated_to)
        repeat_start(span.position - offset + d_size);
    cudaEvent_t arrived = event_after(needed);
    guard.unlock();
    CUREDUCE_CUDA_CALL(cudaStreamWaitEvent(stream, arrived, 0));
    return d_memory.get() + offset;
}

const std::byte* device_ring::fetch_alone(std::size_t slot, const input_span& span,
                                          const source& from, cudaStream_t stream, bool at_once)
{
    at_once = at_once && d_upload_stream.use_count() == 1;
    std::byte* to = d_memory.get() + slot * d_overhang;
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(to, from(0, span.bytes), span.bytes, cudaMemcpyHostToDevice,
                                       at_once ? stream : d_upload_stream.get()));
    if (!at_once) {
        const byte_range sent(span.position, span.position + span.bytes);
        mark(sent);
        CUREDUCE_CUDA_CALL(cudaStreamWaitEvent(stream, event_after(sent), 0));
    }
    return to;
}

} // namespace gr::cureduce::cuda
