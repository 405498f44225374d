// SPDX-License-Identifier: GPL-3.0-or-later

#include "engine.h"

#include "../arguments.h"

#include <cstring>

namespace gr::cureduce {

namespace {

window_change first_window(const recipe& what, std::uint64_t window, const options& opts)
{
    return {0, window, opts.taps ? make_taps(what, window, *opts.taps) : nullptr};
}

} // namespace

engine::engine(const recipe& what, std::uint64_t window, const options& opts,
               executor_factory make_gpu, logger warn)
    : d_what(what), d_taper(what.entry.has(with_fft) ? make_taper(what.bins, opts)
                                                     : std::vector<kernels::fc32>()),
      d_first(first_window(what, window, opts)), d_plan(what, opts, make_gpu != nullptr),
      d_reset_key(opts.reset_tag.empty() ? pmt::PMT_NIL : pmt::intern(opts.reset_tag)),
      d_may_fall_back(opts.backend == "auto"), d_make_gpu(std::move(make_gpu)),
      d_warn(std::move(warn)), d_shared(what, d_first), d_memory(what, d_plan),
      d_tags(what, opts, d_warn), d_batcher(what, d_plan, d_memory, d_tags, d_first), d_carry(what),
      d_folded(d_plan.results_bytes)
{
    try {
        make_executor();
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
    note_executor_status();
}

engine::~engine()
{
    if (d_executor)
        d_executor->detach();
}

void engine::start(const std::vector<ring>& rings, std::uint64_t first_item)
{
    d_shared.hand_requests_to(d_batcher);
    d_batcher.restart(first_item, d_stats.windows);
    d_tags.restart();
    d_carry.clear();
    d_flush_to = 0;
    d_idle = true;
    d_at_start = d_stats;

    std::uint64_t target = d_plan.largest_batch_samples();
    // A third of the ring stays free, so that the source never waits for a sleeping block.
    for (std::size_t i = 0; i < rings.size(); ++i)
        target = std::min(target, rings[i].bytes / size_of(d_what.input_types[i]) * 2 / 3);
    d_pacer.emplace(std::max<std::uint64_t>(target, 1),
                    d_plan.sample_rate * double(d_what.item_samples), d_plan.max_latency,
                    stream_clock::now(), d_batcher.position());

    try {
        if (!d_executor)
            make_executor();
        d_executor->attach(rings);
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
    if (const std::string warning = d_executor->status().warning; !warning.empty())
        d_warn(warning);
    note_executor_status();
}

void engine::stop()
{
    if (d_executor)
        d_executor->detach();
    d_queue = {};
    d_queued = 0;
    d_stats.dropped_items += d_stats.items - d_settled_items;
    d_settled_items = d_stats.items;
    const std::string transfer = d_stats.transfer; // still tells how the last run went
    note_executor_status();
    d_stats.transfer = transfer;
    report();
}

void engine::arrive(const std::vector<std::vector<tag_t>>& tags)
{
    for (const std::vector<tag_t>& of_input : tags)
        for (const tag_t& tag : of_input)
            if (tag.key == d_reset_key)
                d_batcher.reset_at(tag.offset);
    d_tags.arrive(tags);
}

progress engine::step(const input_view& in, const output_view& out, std::vector<tag_t>& tags)
{
    d_shared.hand_requests_to(d_batcher);
    d_pacer->look(stream_clock::now(), backlog(in) > 0, d_idle);

    progress made;
    do {
        fill(in, out.data.size());
        if (d_queued == 0)
            break;
        queued& front = d_queue[d_front];
        if (!front.retired)
            retire(front, in);
        give(front, out, made, tags);
        if (front.given < front.work.results)
            break;
        front = {};
        d_front = slot_of(1);
        --d_queued;
    } while (in.must_drain);

    made.consumed = first_needed_item() - in.start;
    d_stats.items += made.consumed;
    const bool settled = d_queued == 0 && backlog(in) == 0 && !d_batcher.reset_is_due(in.end);
    made.ended = settled && in.finished && !window_is_open();
    d_idle = settled;
    if (!settled && d_queued == 0 && made.consumed == 0 && made.produced == 0 && !is_urgent(in))
        made.sleep = d_pacer->remaining(stream_clock::now(), false);

    if (made.ended)
        warn_if_no_result();
    report();
    return made;
}

std::uint64_t engine::backlog(const input_view& in) const
{
    return in.end * d_what.item_samples - d_batcher.position();
}

bool engine::is_urgent(const input_view& in) const
{
    return !d_executor->on_gpu() || in.finished || in.must_drain || d_batcher.reset_is_due(in.end);
}

std::uint64_t engine::first_needed_item() const
{
    for (std::size_t place = 0; place < d_queued; ++place)
        if (const queued& next = d_queue[slot_of(place)]; !next.retired && next.work.start)
            return *next.work.start / d_what.item_samples;
    return d_batcher.position() / d_what.item_samples;
}

void engine::fill(const input_view& in, std::size_t connected)
{
    const std::uint64_t end = in.end * d_what.item_samples;
    if (d_flush_to <= d_batcher.position() && backlog(in) > 0 &&
        (is_urgent(in) || d_pacer->remaining(stream_clock::now(), d_queued > 0) == seconds(0))) {
        d_flush_to = end;
        d_may_keep = true;
        d_pacer->sent(end);
    }

    while (d_queued < d_executor->depth()) {
        const bool full = backlog(in) >= d_pacer->target();
        if (!full && !is_urgent(in) && d_batcher.position() >= d_flush_to)
            return;
        // Part of a tile holds no finished window, so while the stream flows it can wait in the
        // ring for the rest. It is copied only once nothing else could be sent.
        std::optional<batch> work = d_batcher.next(in, d_may_keep || full || in.must_drain);
        d_may_keep = false;
        if (!work) {
            d_flush_to = 0;
            return;
        }
        if (backlog(in) == 0)
            d_pacer->sent(end);
        const std::size_t slot = slot_of(d_queued++);
        d_queue[slot].layout = result_layout(d_what, work->results, connected);
        d_queue[slot].work = std::move(*work);
        surviving(in, [&] { submit(slot, in); });
    }
}

void engine::submit(std::size_t slot, const input_view& in)
{
    const queued& next = d_queue[slot];
    if (next.work.tiles.count == 0)
        return;
    d_batcher.locate(next.work, in, d_pointers);
    d_executor->submit(slot, next.work, d_pointers, next.layout);
}

template <class Action>
void engine::surviving(const input_view& in, Action action)
{
    try {
        action();
    } catch (const gpu_error& failure) {
        fall_back(failure);
        for (std::size_t place = 0; place < d_queued; ++place)
            if (!d_queue[slot_of(place)].retired)
                submit(slot_of(place), in);
    }
}

void engine::fall_back(const gpu_error& failure)
{
    if (d_executor)
        d_executor->detach();
    d_executor.reset();
    if (!d_may_fall_back)
        throw failure;
    d_warn(std::string("going on with the CPU, since the GPU failed: ") + failure.what());
    d_make_gpu = nullptr;
    make_executor();
    ++d_stats.fallbacks;
    note_executor_status();
}

void engine::retire(queued& front, const input_view& in)
{
    const batch& work = front.work;
    if (work.tiles.count > 0) {
        surviving(in, [&] { d_executor->wait(d_front); });
        ++d_stats.batches;
        d_stats.gpu_batches += d_executor->on_gpu();
        if (!work.start)
            d_batcher.release_kept_tile();
    }
    front.retired = true;
    front.results = work.as_states ? fold(front) : d_memory.answers[d_front].data();
    if (work.resets)
        d_carry.clear();
    d_stats.dropped_items += work.dropped_items;
    d_settled_items += work.dropped_items;
    if (work.results > 0) {
        d_shared.report_results(front.results, front.layout, work.results - 1);
        d_newest = work.newest;
    }
}

const std::byte* engine::fold(const queued& front)
{
    const kernels::tiling& tiles = front.work.tiles;
    const kernels::destination to = front.layout.destination(d_folded.data());
    const std::byte* states = d_memory.answers[d_front].data();
    std::uint64_t added = 0;
    const auto add_until = [&](std::uint64_t end) {
        for (; added < end; ++added)
            d_carry.add(states + added * d_what.row_state_bytes());
    };
    for (std::uint64_t r = 0; r < front.work.results; ++r) {
        add_until((r + 1) * tiles.per_window - tiles.first);
        d_carry.finish(tiles.origin + r * tiles.origin_step + tiles.window, to, r);
        if (!d_plan.cumulative)
            d_carry.clear();
    }
    add_until(tiles.count);
    return d_folded.data();
}

void engine::give(queued& front, const output_view& out, progress& made, std::vector<tag_t>& tags)
{
    std::uint64_t count = front.work.results - front.given;
    if (!out.data.empty())
        count = std::min(count, out.room - made.produced);
    for (std::size_t p = 0; p < out.data.size() && count > 0; ++p)
        std::memcpy(out.data[p] + made.produced * d_what.result_bytes(p),
                    front.results + front.layout.offset(p, front.given),
                    count * d_what.result_bytes(p));

    const std::size_t first_tag = tags.size();
    d_tags.release(d_stats.windows + count, tags);
    for (std::size_t i = first_tag; i < tags.size(); ++i)
        tags[i].offset = tags[i].offset - d_stats.windows + made.produced;

    front.given += count;
    made.produced += count;
    d_stats.windows += count;
    d_settled_items += count * front.work.result_items;
}

void engine::count_skipped_messages(std::uint64_t skipped)
{
    if (skipped == 0)
        return;
    d_stats.skipped_messages += skipped;
    report();
}

void engine::warn_if_no_result() const
{
    const std::uint64_t had = d_stats.items - d_at_start.items;
    if (had == 0 || d_stats.windows > d_at_start.windows)
        return;
    // An emitted tail needs one whole row, which only a spectrum's can lack.
    const std::uint64_t needed =
        d_plan.emit_tail ? kernels::divide_up(d_what.bins, d_what.item_samples) : window_items();
    d_warn("the stream ended with no result: it had " + shown(had) + " items, and a result needs " +
           shown(needed) + (had >= needed ? " with no reset among them" : "") +
           (d_plan.emit_tail ? "" : "; use a shorter window, or tail=\"emit\""));
}

void engine::make_executor()
{
    d_executor = d_make_gpu ? d_make_gpu(context()) : make_cpu_executor(context());
}

void engine::note_executor_status()
{
    const executor_status status = d_executor ? d_executor->status() : executor_status();
    d_stats.transfer = status.transfer;
    d_stats.pinned_bytes = status.pinned_bytes;
    d_stats.device_bytes = status.device_bytes;
    report();
}

void engine::report()
{
    d_stats.dropped_tags = d_tags.dropped();
    d_shared.report(d_stats, d_make_gpu != nullptr);
}

} // namespace gr::cureduce
