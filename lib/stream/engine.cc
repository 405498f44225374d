// SPDX-License-Identifier: GPL-3.0-or-later

#include "engine.h"

#include "kernels/cpu/threads.h"
#include "lib/base/refusal.h"

namespace gr::cureduce {

engine::engine(const recipe& reduction, const arguments& given, executor_factory make_gpu,
               logger warn)
    : d_recipe(reduction), d_settings(reduction, given, make_gpu != nullptr),
      d_reset_key(d_settings.reset_tag.empty() ? pmt::PMT_NIL : pmt::intern(d_settings.reset_tag)),
      d_warn(std::move(warn)), d_shared(reduction), d_tags(reduction, d_settings, d_warn),
      d_machine(d_settings, d_tags, std::move(make_gpu), d_warn),
      d_samples_a_second(d_settings.sample_rate * double(reduction.item_samples))
{
    if (tracker* tracking = d_machine.tracking())
        tracking->sends_pieces = true;
    report();
}

void engine::start(const std::vector<ring>& rings, std::uint64_t first_item,
                   const std::vector<ring>& outputs)
{
    take_requests();
    d_machine.start(rings, outputs, first_item, d_stats.windows);
    d_tags.restart();
    d_flush_to = 0;
    d_idle = true;
    d_at_start = d_stats;

    std::uint64_t target = d_settings.largest_batch_samples();
    // A third of the ring stays free, so that the source never waits for a sleeping block.
    for (std::size_t i = 0; i < rings.size(); ++i)
        target = std::min(target, rings[i].bytes / size_of(d_recipe.input_types[i]) * 2 / 3);
    d_pacer.emplace(std::max<std::uint64_t>(target, 1), d_samples_a_second, d_settings.max_latency,
                    stream_clock::now(), d_batcher.position());
    report();
}

void engine::stop()
{
    d_shared.copy_direct_results();
    d_machine.stop();
    d_stats.dropped_items += d_stats.items - d_counted_items;
    d_counted_items = d_stats.items;
    report();
}

void engine::drop_unread(std::uint64_t items)
{
    d_stats.items += items;
    d_stats.dropped_items += items;
    d_counted_items += items;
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
    take_requests();
    const stream_clock::time_point began = stream_clock::now();
    d_pacer->look(began, backlog(in) > 0, d_idle);

    progress made;
    try {
        const kernels::cpu::thread_limit limit(d_machine.threads(d_governor.threads()));
        advance(in, out, made, tags);
    } catch (const stop_requested&) { // NOLINT(bugprone-empty-catch): stop() counts the rest
    }
    if (!d_machine.on_gpu())
        d_governor.worked(began, stream_clock::now());

    made.consumed = d_machine.first_needed_item() - in.start;
    d_stats.items += made.consumed;
    const bool is_idle = d_machine.queued() == 0 && backlog(in) == 0 &&
                         !d_batcher.reset_is_due(in.end) && !d_batcher.has_work_left();
    made.ended = is_idle && in.finished && !window_is_open();
    d_idle = is_idle;
    if (!is_idle && d_machine.queued() == 0 && made.consumed == 0 && made.produced == 0 &&
        !is_urgent(in))
        made.sleep = d_pacer->remaining(stream_clock::now(), false);

    if (made.ended)
        warn_if_no_result();
    report();
    return made;
}

void engine::advance(const input_view& in, const output_view& out, progress& made,
                     std::vector<tag_t>& tags)
{
    do {
        fill(in, out, made.produced);
        if (d_machine.queued() == 0)
            break;
        if (!d_machine.front().is_done) {
            d_machine.wait(in);
            take_results(d_machine.front());
        }
        give(out, made, tags);
    } while (d_machine.pop() && in.must_drain);
}

void engine::take_requests()
{
    d_shared.hand_requests_to(d_batcher);
    for (const rate_change& next : d_shared.take_rates()) {
        d_tags.change_rate(next);
        d_samples_a_second = next.rate * double(d_recipe.item_samples);
        if (d_pacer)
            d_pacer->expect(d_samples_a_second);
    }
}

void engine::fill(const input_view& in, const output_view& out, std::uint64_t produced)
{
    const std::uint64_t end = in.end * d_recipe.item_samples;
    if (d_flush_to <= d_batcher.position() && backlog(in) > 0 &&
        (is_urgent(in) ||
         d_pacer->remaining(stream_clock::now(), d_machine.queued() > 0) == seconds(0))) {
        d_flush_to = end;
        d_may_keep = true;
        d_pacer->sent(end);
    }

    while (d_machine.has_room()) {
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
        const bool is_paced = backlog(in) < work->samples &&
                              (d_samples_a_second > 0 || 2 * work->samples < d_pacer->target());
        const bool detects = d_is_listening && d_recipe.detect && work->setup.threshold;
        if (d_recipe.detect && !detects)
            work->setup.threshold.reset();
        work->omits_map = d_recipe.map_port && d_machine.on_gpu() && !d_shared.map_is_read();
        d_machine.push(std::move(*work), in, out, produced,
                       detects ? d_recipe.ports.size() : out.data.size(), is_paced);
    }
}

void engine::take_results(const queued_batch& done)
{
    const batch& work = done.work;
    if (d_recipe.detect && work.setup.threshold)
        find_detections(done);
    if (tracker* tracking = d_machine.tracking())
        take_boxes(*tracking);
    if (work.results == 0) // a tracker may have read a tail that gives none
        d_counted_items += work.first_result_items;
    d_stats.dropped_items += work.dropped_items;
    d_counted_items += work.dropped_items;
    if (work.results > 0) {
        d_shared.report_results(done.results, work.results - 1, done.direct_outputs.size());
        d_newest = work.newest;
    }
}

void engine::find_detections(const queued_batch& done)
{
    const batch& work = done.work;
    searched_results results{{},
                             d_recipe.format.number,
                             work.results,
                             work.first_item,
                             d_recipe.cumulative ? 0 : work.rows.grid.hop,
                             *work.setup.threshold};
    for (std::size_t p = 0; p < done.results.size(); ++p)
        results.ports[d_recipe.operator_ports[p]] = done.results[p];
    std::vector<detection> found;
    d_recipe.detect(results, found);
    for (detection& each : found) {
        const std::optional<timestamp> time = d_tags.time_of(each.item);
        d_detections.push_back({std::move(each), time});
    }
}

void engine::take_boxes(tracker& tracking)
{
    d_stats.skipped_detections += std::exchange(tracking.forced_out, 0);
    for (const box_piece& each : std::exchange(tracking.found, {})) {
        timed_detection& sent = d_detections.emplace_back();
        sent.item = each.offset;
        sent.values = {{"offset", each.offset},      {"count", each.count},   {"low", each.low},
                       {"high", each.high},          {"snr_db", each.snr_db}, {"power", each.power},
                       {"continues", each.continues}};
        sent.time = d_tags.time_of(sent.item);
        if (const tuning radio = d_tags.tuning_at(sent.item); radio.rate > 0) {
            sent.values.emplace_back("low_hz", radio.centre + radio.rate * each.low);
            sent.values.emplace_back("high_hz", radio.centre + radio.rate * each.high);
        }
    }
}

void engine::give(const output_view& out, progress& made, std::vector<tag_t>& tags)
{
    const batch& work = d_machine.front().work;
    const bool is_first = d_machine.front().given == 0;
    const std::uint64_t count = d_machine.give(out, made.produced);
    const std::size_t first_tag = tags.size();
    d_tags.release(d_stats.windows + count, tags);
    for (std::size_t i = first_tag; i < tags.size(); ++i)
        tags[i].offset = tags[i].offset - d_stats.windows + made.produced;

    d_counted_items += count * work.result_items;
    if (is_first && count > 0)
        d_counted_items += work.first_result_items - work.result_items;
    made.produced += count;
    d_stats.windows += count;
}

void engine::count_skipped(std::uint64_t statistics::*counter, std::uint64_t skipped)
{
    d_stats.*counter += skipped;
    if (skipped > 0)
        report();
}

void engine::warn_if_no_result() const
{
    const std::uint64_t had = d_stats.items - d_at_start.items;
    if (had == 0 || d_stats.windows > d_at_start.windows)
        return;
    const window_grid grid = d_recipe.grid_of(d_shared.window());
    const std::uint64_t needed = d_recipe.items_for(d_recipe.fewest_rows(grid));
    const std::string cure = d_recipe.reads_tail() ? ""
                             : grid.overlaps()     ? "; use a shorter window, or partial=True"
                                                   : "; use a shorter window, or tail=\"emit\"";
    d_warn("the stream ended with no result: it had " + shown(had) + " items, and a result needs " +
           shown(needed) + (had >= needed ? " with no reset among them" : "") + cure);
}

} // namespace gr::cureduce
