// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "batcher.h"
#include "lib/backend/cpu/cpu.h"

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

/// Reduces input that comes in pieces from host memory: batcher → executor → pipeline → results.
///
/// After each of a GPU's batches, the host's carry is brought up to date. If the GPU fails, the CPU
/// goes on from that carry and redoes the batches in flight, so nothing is lost. Any method may
/// then throw gpu_error, if the CPU may not take over.
class machine
{
public:
    /// The first two outlive it.
    /// \param make_gpu null to run on the CPU
    machine(const stream_settings& settings, window_observer& observer, executor_factory make_gpu,
            logger warn);
    ~machine() { stop(); }

    batcher& cutter() { return d_batcher; }
    const batcher& cutter() const { return d_batcher; }
    /// Null unless the recipe has one.
    tracker* tracking() { return d_tracker.get(); }
    bool on_gpu() const { return d_make_gpu != nullptr; }
    /// The thread_limit for its work. Beside a GPU, only a tracker has enough to share.
    /// \param on_cpu what the caller would allow with no GPU
    std::uint32_t threads(std::uint32_t on_cpu) const
    {
        return !on_gpu() ? on_cpu : d_tracker ? d_recipe.threads : 1;
    }
    /// It keeps the figures of batches, transfers and memory, and the caller may keep the rest.
    statistics& stats()
    {
        if (d_executor)
            d_executor->report(d_stats);
        return d_stats;
    }

    /// Starts on a new stream at `item`, whose first result has the index `result`.
    void start(const std::vector<ring>& inputs, const std::vector<ring>& outputs,
               std::uint64_t item, std::uint64_t result);
    /// Forgets the batches in flight.
    void stop();

    std::size_t queued() const { return d_queued; }
    bool has_room() const { return d_queued < d_executor->depth(); }
    /// No earlier input is read again.
    std::uint64_t first_needed_item() const;

    /// Starts a batch, which cutter() gave, in a slot that must be free.
    /// \param produced results that are in `out` already
    /// \param ports how many to work out in full; of the rest it gives only the newest result
    /// \param is_paced the source sets the pace, and little input is waiting
    void push(batch work, const input_view& in, const output_view& out, std::uint64_t produced,
              std::size_t ports, bool is_paced);
    /// The oldest batch.
    const queued_batch& front() const { return d_slots[d_front]; }
    /// Returns when that has its results.
    void wait(const input_view& in);
    /// Moves as many of those to `out` as fit after `produced`, and says how many.
    std::uint64_t give(const output_view& out, std::uint64_t produced);
    /// Frees its slot, unless it has results left to give.
    bool pop();

private:
    std::size_t slot_of(std::size_t place) const { return (d_front + place) % slots; }
    void place_in_output(queued_batch& next, const output_view& out, std::uint64_t produced) const;
    void submit(std::size_t slot, const input_view& in, bool is_paced);
    void track(const queued_batch& done);
    void make_executor();
    void fall_back(const gpu_error& failure);
    void take_over(const gpu_error& failure, const input_view& in);

    const stream_settings& d_settings;
    const recipe& d_recipe;
    executor_factory d_make_gpu; ///< null once on the CPU
    logger d_warn;

    workspace d_memory;
    batcher d_batcher;
    cpu::cpu_queue d_host;
    carry d_host_carry;
    const std::unique_ptr<tracker> d_tracker;
    std::uint64_t d_tracked_run = kernels::never;
    batch_slots d_slots;
    std::shared_ptr<executor> d_executor;
    std::size_t d_front = 0;
    std::size_t d_queued = 0;
    submission d_submission;
    bool d_may_write_direct = false;
    statistics d_stats;
};

} // namespace gr::cureduce
