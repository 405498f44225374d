// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "detections.h"
#include "history.h"
#include "lib/pipeline/pane_slider.h"
#include "lib/pipeline/pipeline.h"
#include "pacer.h"
#include "shared_state.h"

#include <utility>

namespace gr::cureduce {

/// Makes executors on the `device` that was given.
/// \throws std::runtime_error with the cause if that GPU is not usable
executor_factory gpu_for(const arguments& given, bool always_stage);

/// The room in the connected output ports.
struct output_view {
    std::vector<std::byte*> data;
    std::uint64_t room = 0; ///< items; ignored if nothing is connected
    /// Items from `data` on that no reader needs. The scheduler offers at most half a buffer.
    std::uint64_t free = 0;
};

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

/// A block without the scheduler: input → batcher → executor and pipeline → carry → output.
///
/// Input is consumed only once its batch has been reduced, and all that lasts between batches is
/// on the host. So if the GPU fails, the CPU redoes the batches in flight and nothing is lost.
/// One thread drives it; other threads use shared().
class engine
{
public:
    /// \param make_gpu null to run on the CPU
    /// \throws gpu_error if the GPU's executor cannot be made
    engine(const recipe& reduction, const arguments& given, executor_factory make_gpu, logger warn);
    ~engine();

    shared_state& shared() { return d_shared; }
    const shared_state& shared() const { return d_shared; }
    const stream_plan& plan() const { return d_plan; }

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
        return d_queued > 0 || d_batcher.has_work_left() || d_shared.has_requests();
    }
    /// A reset or the end of the stream would give it work.
    bool window_is_open() const { return d_batcher.window_is_open(); }
    std::uint64_t window_items() const { return d_batcher.window_items(); }
    /// The newest result, if there has been one since the last call.
    std::optional<result_label> take_newest() { return std::exchange(d_newest, std::nullopt); }
    /// Detections are looked for only while someone listens, and must then be cleared.
    void listen_for_detections(bool listening) { d_is_listening = listening; }
    std::vector<detection>& detections() { return d_detections; }
    void count_skipped(std::uint64_t statistics::*counter, std::uint64_t skipped);

private:
    class runner;

    struct queued {
        batch work;
        result_layout layout;
        bool detects = false;
        std::vector<landing> landings;
        result_pointers results{};
        std::byte* checkpoint = nullptr;
        bool retired = false;
        std::uint64_t given = 0;
    };

    std::size_t slot_of(std::size_t place) const { return (d_front + place) % slots; }
    executor_context context() const;
    kernels::job job_in(std::size_t slot, std::byte* answer) const;
    void take_requests();
    std::uint64_t backlog(const input_view& in) const;
    /// Nothing is gained by waiting for more input.
    bool is_urgent(const input_view& in) const;
    std::uint64_t first_needed_item() const;

    void advance(const input_view& in, const output_view& out, progress& made,
                 std::vector<tag_t>& tags);
    void fill(const input_view& in, const output_view& out, std::uint64_t produced);
    void plan_landings(const output_view& out, std::uint64_t produced);
    pass pass_in(std::size_t slot, const input_pointers& in, std::byte* answer) const;
    /// Keeps what the CPU would need to go on after a batch that the GPU has done.
    void prepare_takeover(const queued& front, const input_view& in);
    void submit(std::size_t slot, const input_view& in);
    void retire(queued& front, const input_view& in);
    const std::byte* fold(const queued& front);
    void give(queued& front, const output_view& out, progress& made, std::vector<tag_t>& tags);
    /// False if the GPU failed in it, so that the CPU has been given the batches in flight.
    template <class Action>
    bool with_cpu_takeover(const input_view& in, Action action);
    void fall_back(const gpu_error& failure);
    void warn_if_no_result() const;
    void make_executor();
    void report();

    const recipe& d_recipe;
    const stream_plan d_plan;
    const pmt::pmt_t d_reset_key;
    executor_factory d_make_gpu; ///< null once on the CPU
    logger d_warn;

    shared_state d_shared;
    workspace d_memory;
    tag_router d_tags;
    batcher d_batcher;
    const std::unique_ptr<queue> d_host;
    const std::shared_ptr<history> d_history; ///< the CPU's, which follows the GPU's
    const std::byte* d_checkpoint = nullptr;  ///< the newest of a batch that is done
    std::uint64_t d_checkpoints = 0;
    carry d_carry;
    pane_slider d_panes;
    host_buffer d_folded;
    double d_samples_a_second; ///< that the user expects, or 0
    std::shared_ptr<executor> d_executor;
    std::optional<pacer> d_pacer;

    std::array<queued, slots> d_queue;
    std::size_t d_front = 0;
    std::size_t d_queued = 0;
    submission d_submission;
    std::uint64_t d_flush_to = 0; ///< samples before this are overdue
    bool d_may_keep = false;
    bool d_idle = true;
    bool d_may_land = false;
    bool d_is_listening = false;
    std::vector<detection> d_detections;

    statistics d_stats;
    std::uint64_t d_settled_items = 0; ///< in a result that was given, or counted as dropped
    std::optional<result_label> d_newest;
    statistics d_at_start;
};

} // namespace gr::cureduce
