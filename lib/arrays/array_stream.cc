// SPDX-License-Identifier: GPL-3.0-or-later

#include "array_stream.h"

#include "kernels/cpu/threads.h"
#include "kernels/fold.h"
#include "kernels/interruption.h"
#include "lib/backend/cuda/cuda.h"

namespace gr::cureduce {

array_stream::impl::impl(const array_reduction& reduction, bool prefers_gpu)
    : request(reduction.d_request),
      starts_on_gpu(request->wants_gpu ||
                    (prefers_gpu && request->given.text("backend") == "auto" &&
                     auto_backend(int(request->given.integer("device"))).backend == "cuda")),
      settings(request->reduction, request->given, starts_on_gpu),
      windows(settings, nobody, starts_on_gpu ? gpu_for(request->given, true) : nullptr,
              [](const std::string&) {})
{
    unread.data.resize(request->reduction.input_types.size());
    unwritten.data.resize(request->reduction.outputs.size());
    reset();
}

void array_stream::impl::reset()
{
    first_item = unread.end;
    given = 0;
    if (is_started) {
        windows.cutter().restart(first_item, 0);
    } else {
        // Each has a base of its own, so that no two share a copy on the GPU.
        std::vector<ring> rings;
        rings.reserve(unread.data.size());
        for (const std::byte*& input : unread.data)
            rings.push_back({&input, std::size_t(kernels::endless), false, nullptr});
        windows.start(rings, {}, first_item, 0);
    }
    is_started = true;
    has_ended = false;
}

std::uint64_t array_stream::impl::feed(const std::vector<const void*>& in, std::uint64_t items,
                                       bool is_last, const std::vector<void*>& out,
                                       std::uint64_t room)
{
    request->require_ports(in.size(), out.size());
    for (std::size_t i = 0; i < in.size(); ++i)
        unread.data[i] = static_cast<const std::byte*>(in[i]);
    for (std::size_t p = 0; p < out.size(); ++p)
        unwritten.data[p] = static_cast<std::byte*>(out[p]);
    unread.start = unread.end;
    unread.end += items;
    has_ended = unread.finished = is_last;
    unwritten.room = unwritten.free = room;

    const kernels::cpu::thread_limit limit(windows.threads(request->reduction.threads));
    std::uint64_t produced = 0;
    try {
        if (windows.on_gpu()) // the caller may be another thread each time
            cuda::use_device(int(request->given.integer("device")));
        for (;; windows.pop()) {
            kernels::interruptible::check();
            while (windows.has_room()) {
                std::optional<batch> work = windows.cutter().next(unread, true);
                if (!work)
                    break;
                work->omits_map = true;
                windows.push(std::move(*work), unread, unwritten, produced, out.size(), false);
            }
            if (windows.queued() == 0)
                break;
            windows.wait(unread);
            produced += windows.give(unwritten, produced);
        }
    } catch (...) { // batches in flight must not outlive the caller's memory
        windows.stop();
        is_started = false;
        has_ended = true;
        throw;
    }
    given += produced;
    return produced;
}

array_stream::array_stream(const array_reduction& reduction, bool prefers_gpu)
    : d_impl(std::make_unique<impl>(reduction, prefers_gpu))
{
}

array_stream::~array_stream() = default;

std::uint64_t array_stream::room_for(std::uint64_t items) const
{
    return d_impl->request->results_in(d_impl->unread.end - d_impl->first_item + items) -
           d_impl->given;
}

std::uint64_t array_stream::push(const std::vector<const void*>& in, std::uint64_t items,
                                 const std::vector<void*>& out,
                                 const std::function<void()>& between)
{
    if (d_impl->has_ended)
        throw std::invalid_argument(
            "the stream has ended, with flush() or a failed push(); reset() starts another");
    const kernels::interruptible stoppable(between);
    return d_impl->feed(in, items, false, out, room_for(items));
}

std::uint64_t array_stream::flush(const std::vector<void*>& out,
                                  const std::function<void()>& between)
{
    if (d_impl->has_ended)
        return 0;
    const kernels::interruptible stoppable(between);
    const std::vector<const void*> nothing(d_impl->unread.data.size());
    return d_impl->feed(nothing, 0, true, out, room_for(0));
}

found_boxes array_stream::take_boxes()
{
    tracker* const tracking = d_impl->windows.tracking();
    found_boxes taken = tracking ? take_from(*tracking) : found_boxes();
    for (box& each : taken.boxes)
        each.offset -= std::int64_t(d_impl->first_item);
    return taken;
}

bool array_stream::on_gpu() const { return d_impl->windows.on_gpu(); }

std::uint64_t array_stream::gpu_batches() const { return d_impl->windows.stats().gpu_batches; }

void array_stream::reset()
{
    d_impl->reset();
    take_boxes();
}

} // namespace gr::cureduce
