// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/machine.h"
#include "pacer.h"
#include "shared_state.h"
#include "thread_governor.h"

#include <utility>

namespace gr::cureduce {

struct progress {
    std::uint64_t consumed = 0; ///< items of each input
    std::uint64_t produced = 0; ///< items of each connected output
    seconds sleep{0};           ///< how long to leave the waiting input alone
    bool ended = false;
};

/// An interruptible's check throws this to make a step return what it has made so far. The engine
/// must then be stopped.
struct stop_requested {
};

struct timed_detection : detection {
    std::optional<timestamp> time;
};

/// A block without the scheduler: a machine, with pacing, tags and counts around it. Input is
/// consumed only once its batch has been reduced. One thread drives it; other threads use shared().
class engine
{
public:
    /// \param make_gpu null to run on the CPU
    /// \throws gpu_error if the GPU's executor cannot be made
    engine(const recipe& reduction, const arguments& given, executor_factory make_gpu, logger warn);

    shared_state& shared() { return d_shared; }
    const shared_state& shared() const { return d_shared; }
    const stream_settings& settings() const { return d_settings; }

    void start(const std::vector<ring>& rings, std::uint64_t first_item,
               const std::vector<ring>& outputs = {});
    /// Drops and counts whatever has been read but not given out.
    void stop();
    /// Counts input that a stopped stream will never be given.
    void drop_unread(std::uint64_t items);

    /// Takes the tags of the items that have arrived since the last step, a list for each input.
    void arrive(const std::vector<std::vector<tag_t>>& tags);
    /// Appends the tags of what it produces to `tags`, with offsets from the first item produced.
    /// \throws gpu_error if the GPU fails and the CPU may not take over
    progress step(const input_view& in, const output_view& out, std::vector<tag_t>& tags);

    /// It has work that needs no more input.
    bool busy() const
    {
        return d_machine.queued() > 0 || d_machine.cutter().has_work_left() ||
               d_shared.has_requests();
    }
    /// A reset or the end of the stream would give it work.
    bool window_is_open() const { return d_machine.cutter().window_is_open(); }
    std::uint64_t window_items() const { return d_machine.cutter().window_items(); }
    /// The newest result, if there has been one since the last call.
    std::optional<result_label> take_newest() { return std::exchange(d_newest, std::nullopt); }
    /// Detections are looked for only while someone listens, and must then be cleared.
    void listen_for_detections(bool listening) { d_is_listening = listening; }
    std::vector<timed_detection>& detections() { return d_detections; }
    void count_skipped(std::uint64_t statistics::*counter, std::uint64_t skipped);

private:
    void take_requests();
    std::uint64_t backlog(const input_view& in) const
    {
        return in.end * d_recipe.item_samples - d_batcher.position();
    }

    /// Nothing is gained by waiting for more input.
    bool is_urgent(const input_view& in) const
    {
        return !d_machine.on_gpu() || in.finished || in.must_drain ||
               d_batcher.reset_is_due(in.end) || d_batcher.has_work_left();
    }

    void advance(const input_view& in, const output_view& out, progress& made,
                 std::vector<tag_t>& tags);
    void fill(const input_view& in, const output_view& out, std::uint64_t produced);
    void take_results(const queued_batch& done);
    void find_detections(const queued_batch& done);
    void take_boxes(tracker& tracking);
    void give(const output_view& out, progress& made, std::vector<tag_t>& tags);
    void warn_if_no_result() const;
    void report()
    {
        d_stats.dropped_tags = d_tags.dropped();
        d_shared.report(d_machine.stats(), d_machine.on_gpu());
    }

    const recipe& d_recipe;
    const stream_settings d_settings;
    const pmt::pmt_t d_reset_key;
    logger d_warn;

    shared_state d_shared;
    tag_router d_tags;
    machine d_machine;
    batcher& d_batcher = d_machine.cutter();
    double d_samples_a_second; ///< that the user expects, or 0
    std::optional<pacer> d_pacer;
    thread_governor d_governor{d_recipe.threads};

    std::uint64_t d_flush_to = 0; ///< samples before this are overdue
    bool d_may_keep = false;
    bool d_idle = true;
    bool d_is_listening = false;
    std::vector<timed_detection> d_detections;

    statistics& d_stats = d_machine.stats();
    std::uint64_t d_counted_items = 0; ///< in a result that was given, or counted as dropped
    std::optional<result_label> d_newest;
    statistics d_at_start;
};

} // namespace gr::cureduce
