// SPDX-License-Identifier: GPL-3.0-or-later

#include "machine.h"

#include "lib/backend/cuda/cuda.h"
#include "runner.h"

#include <cstring>

namespace gr::cureduce {

executor_factory gpu_for(const arguments& given, bool always_stage)
{
    const auto device = int(given.integer("device"));
    if (const backend_choice choice = auto_backend(device); choice.backend != "cuda")
        throw std::runtime_error("backend=\"cuda\" has no usable GPU: " + choice.reason);
    return cuda::executors(device, always_stage);
}

machine::machine(const stream_settings& settings, window_observer& observer,
                 executor_factory make_gpu, logger warn)
    : d_settings(settings), d_recipe(settings.choices.reduction), d_make_gpu(std::move(make_gpu)),
      d_warn(std::move(warn)), d_batcher(settings, d_memory, observer),
      d_host_carry(d_recipe, d_host),
      d_tracker(d_recipe.is_tracked() ? d_recipe.computed.make_tracker() : nullptr)
{
    for (const sample_type type : d_recipe.input_types)
        d_memory.kept_tile.emplace_back(settings.tile_samples * size_of(type));
    for (host_buffer& buffer : d_memory.answers)
        buffer = host_buffer(settings.results_bytes);
    d_host_carry.reserve_history(settings.history_samples, settings.largest_batch_samples());
    try {
        make_executor();
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
}

void machine::start(const std::vector<ring>& inputs, const std::vector<ring>& outputs,
                    std::uint64_t item, std::uint64_t result)
{
    d_batcher.restart(item, result);
    try {
        if (!d_executor)
            make_executor();
        std::string warning = d_executor->attach(inputs);
        d_may_write_direct = d_settings.has_bulky_results && warning.empty() &&
                             d_executor->attach_outputs(outputs, warning);
        if (!warning.empty())
            d_warn(warning);
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
}

void machine::stop()
{
    if (d_executor)
        d_executor->detach();
    d_slots = {};
    d_queued = 0;
}

std::uint64_t machine::first_needed_item() const
{
    for (std::size_t place = 0; place < d_queued; ++place)
        if (const queued_batch& next = d_slots[slot_of(place)]; !next.is_done && !next.work.is_kept)
            return next.work.start / d_recipe.item_samples;
    return d_batcher.position() / d_recipe.item_samples;
}

void machine::push(batch work, const input_view& in, const output_view& out, std::uint64_t produced,
                   std::size_t ports, bool is_paced)
{
    const std::size_t slot = slot_of(d_queued);
    queued_batch& next = d_slots[slot];
    next.layout = result_layout(d_recipe, work, ports);
    next.work = std::move(work);
    if (d_may_write_direct && next.layout.bytes() >= stream_settings::least_direct_bytes)
        place_in_output(next, out, produced);
    ++d_queued;
    try {
        submit(slot, in, is_paced);
    } catch (const gpu_error& failure) {
        take_over(failure, in);
    }
}

void machine::place_in_output(queued_batch& next, const output_view& out,
                              std::uint64_t produced) const
{
    std::uint64_t ahead = produced;
    for (std::size_t place = 0; place < d_queued; ++place)
        ahead += d_slots[slot_of(place)].work.results - d_slots[slot_of(place)].given;
    const std::uint64_t results = next.work.results;
    for (std::size_t p = 0; p < out.data.size() && ahead + results <= out.free; ++p)
        next.direct_outputs.push_back({std::size_t(next.layout.offset(p, 0)),
                                       results * d_recipe.result_bytes(p),
                                       out.data[p] + ahead * d_recipe.result_bytes(p)});
}

void machine::submit(std::size_t slot, const input_view& in, bool is_paced)
{
    const queued_batch& next = d_slots[slot];
    if (!next.work.needs_executor())
        return;
    d_batcher.locate(next.work, in, d_submission);
    d_submission.direct_outputs = next.direct_outputs;
    d_submission.answer_bytes = d_tracker ? 0 : next.layout.bytes();
    d_submission.is_paced = is_paced;
    d_executor->submit(slot, d_submission);
}

void machine::wait(const input_view& in)
{
    queued_batch& oldest = d_slots[d_front];
    const batch& work = oldest.work;
    if (work.needs_executor()) {
        try {
            d_executor->wait(d_front);
        } catch (const gpu_error& failure) {
            take_over(failure, in);
            return wait(in);
        }
        ++d_stats.batches;
        d_stats.gpu_batches += on_gpu();
        if (on_gpu() && d_settings.may_fall_back) {
            d_host_carry.restore(oldest.changes);
            d_batcher.locate(work, in, d_submission);
            if (work.history) // the host has these samples already
                d_host_carry.follow_history(*work.history, d_submission.inputs);
        }
        if (work.is_kept)
            d_batcher.release_kept_tile();
    }
    if (d_tracker)
        track(oldest);
    oldest.is_done = true;
    oldest.results = oldest.layout.pointers(d_memory.answers[d_front].data());
    for (std::size_t p = 0; p < oldest.direct_outputs.size(); ++p)
        oldest.results[p] = oldest.direct_outputs[p].to;
}

void machine::track(const queued_batch& done)
{
    const batch& work = done.work;
    if (std::exchange(d_tracked_run, work.rows.run) != work.rows.run)
        d_tracker->begin(work.first_item);
    if (d_tracker->threshold != work.setup.threshold)
        d_tracker->catch_up();
    d_tracker->threshold = work.setup.threshold;
    kernels::job tiles = d_recipe.make_job(work.tiles);
    tiles.states = done.tile_states;
    tiles.to = done.layout.destination(d_memory.answers[d_front].data(), work.setup.gain);
    d_tracker->add(tiles);
    if (d_queued == 1) // the next batch may be long in coming
        d_tracker->catch_up();
    if (work.ends_run)
        d_tracker->end();
    if (work.ends_run && work.results > 0)
        d_tracker->give(tiles.to, 0);
}

std::uint64_t machine::give(const output_view& out, std::uint64_t produced)
{
    queued_batch& oldest = d_slots[d_front];
    std::uint64_t count = oldest.work.results - oldest.given;
    if (!out.data.empty())
        count = std::min(count, out.room - produced);
    for (std::size_t p = 0; p < out.data.size() && count > 0 && oldest.direct_outputs.empty(); ++p)
        std::memcpy(out.data[p] + produced * d_recipe.result_bytes(p),
                    oldest.results[p] + oldest.given * d_recipe.result_bytes(p),
                    count * d_recipe.result_bytes(p));
    oldest.given += count;
    return count;
}

bool machine::pop()
{
    if (front().given < front().work.results)
        return false;
    d_slots[d_front] = {};
    d_front = slot_of(1);
    --d_queued;
    return true;
}

void machine::make_executor()
{
    std::vector<std::size_t> batch_bytes;
    for (const sample_type type : d_recipe.input_types)
        batch_bytes.push_back(d_settings.largest_batch_samples() * size_of(type));
    const auto runner_on = [this](queue& backend) {
        const auto made = std::make_shared<runner>(d_settings, d_slots, backend,
                                                   on_gpu() ? nullptr : &d_host_carry);
        return [made](auto slot, const auto& in, auto* answer) { made->run(slot, in, answer); };
    };
    const executor_context context{d_memory, batch_bytes, runner_on};
    d_executor = on_gpu() ? d_make_gpu(context) : cpu::make_executor(context);
}

void machine::fall_back(const gpu_error& failure)
{
    statistics& now = stats();
    if (d_executor)
        d_executor->detach();
    d_executor.reset();
    now.transfer = "none";
    now.pinned_bytes = now.device_bytes = 0;
    if (!d_settings.may_fall_back)
        throw failure;
    d_warn(std::string("going on with the CPU, since the GPU failed: ") + failure.what());
    d_make_gpu = nullptr;
    make_executor();
    ++d_stats.fallbacks;
}

void machine::take_over(const gpu_error& failure, const input_view& in)
{
    fall_back(failure);
    for (std::size_t place = 0; place < d_queued; ++place)
        if (!d_slots[slot_of(place)].is_done)
            submit(slot_of(place), in, false);
}

} // namespace gr::cureduce
