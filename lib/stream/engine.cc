// SPDX-License-Identifier: GPL-3.0-or-later

#include "engine.h"

#include "lib/backend/cpu/cpu.h"
#include "lib/backend/cuda/cuda.h"
#include "lib/base/refusal.h"

#include <cstring>

namespace gr::cureduce {

namespace {

workspace make_workspace(const recipe& reduction, const stream_plan& plan)
{
    workspace memory;
    for (sample_type type : reduction.input_types)
        memory.kept_tile.emplace_back(plan.tile_samples * size_of(type));
    for (host_buffer& buffer : memory.answers)
        buffer = host_buffer(plan.slot_bytes);
    while (plan.checkpoint_bytes > 0 && memory.checkpoints.size() < slots + 1)
        memory.checkpoints.emplace_back(plan.checkpoint_bytes);
    return memory;
}

} // namespace

executor_factory gpu_for(const arguments& given, bool always_stage)
{
    const auto device = int(given.integer("device"));
    if (const backend_choice choice = auto_backend(device); choice.backend != "cuda")
        throw std::runtime_error("backend=\"cuda\" has no usable GPU: " + choice.reason);
    return cuda::executors(device, always_stage);
}

class engine::runner : public batch_runner
{
public:
    runner(const engine& owner, queue& backend)
        : d_owner(owner),
          d_past(owner.d_make_gpu ? std::make_shared<history>(owner.d_recipe, owner.d_plan, backend)
                                  : owner.d_history)
    {
        backend.load(*owner.d_recipe.code);
        const workload expected{owner.d_plan.longest_tile, owner.d_plan.sweeps,
                                owner.d_make_gpu ? nullptr : owner.d_checkpoint};
        const bool has_threads = owner.d_recipe.compute_bound && !backend.on_gpu();
        while (d_pipelines.size() < (has_threads ? slots : 1))
            d_pipelines.emplace_back(owner.d_recipe, backend, expected);
    }

    void begin(std::size_t slot, const input_pointers& in, std::byte* answer) override
    {
        const batch& work = d_owner.d_queue[slot].work;
        d_passes[slot] = d_owner.pass_in(slot, in, answer);
        if (work.history && !work.sweeps())
            d_past->join(work, d_passes[slot]);
    }

    void finish(std::size_t slot) override
    {
        const batch& work = d_owner.d_queue[slot].work;
        pipeline& steps = d_pipelines[slot % d_pipelines.size()];
        if (work.sweeps())
            d_past->sweep(steps, work, std::move(d_passes[slot]));
        else if (work.tiles.count > 0 || work.results > 0)
            steps.run(std::move(d_passes[slot]));
    }

private:
    const engine& d_owner;
    const std::shared_ptr<history> d_past;
    std::deque<pipeline> d_pipelines;
    std::array<pass, slots> d_passes;
};

engine::engine(const recipe& reduction, const arguments& given, executor_factory make_gpu,
               logger warn)
    : d_recipe(reduction), d_plan(reduction, given, make_gpu != nullptr),
      d_reset_key(d_plan.reset_tag.empty() ? pmt::PMT_NIL : pmt::intern(d_plan.reset_tag)),
      d_make_gpu(std::move(make_gpu)), d_warn(std::move(warn)), d_shared(reduction),
      d_memory(make_workspace(reduction, d_plan)), d_tags(reduction, d_plan, d_warn),
      d_batcher(reduction, d_plan, d_memory, d_tags), d_host(cpu::make_queue()),
      d_history(std::make_shared<history>(reduction, d_plan, *d_host)), d_carry(reduction),
      d_panes(reduction, *d_host, d_plan.batch_states), d_folded(d_plan.results_bytes),
      d_samples_a_second(d_plan.sample_rate * double(reduction.item_samples))
{
    try {
        make_executor();
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
    report();
}

engine::~engine()
{
    if (d_executor)
        d_executor->detach();
}

void engine::start(const std::vector<ring>& rings, std::uint64_t first_item,
                   const std::vector<ring>& outputs)
{
    take_requests();
    d_batcher.restart(first_item, d_stats.windows);
    d_tags.restart();
    d_carry.clear();
    d_flush_to = 0;
    d_idle = true;
    d_at_start = d_stats;

    std::uint64_t target = d_plan.largest_batch_samples();
    // A third of the ring stays free, so that the source never waits for a sleeping block.
    for (std::size_t i = 0; i < rings.size(); ++i)
        target = std::min(target, rings[i].bytes / size_of(d_recipe.input_types[i]) * 2 / 3);
    d_pacer.emplace(std::max<std::uint64_t>(target, 1), d_samples_a_second, d_plan.max_latency,
                    stream_clock::now(), d_batcher.position());

    try {
        if (!d_executor)
            make_executor();
        std::string warning = d_executor->attach(rings);
        d_may_land = d_plan.has_bulky_results && warning.empty() &&
                     d_executor->attach_outputs(outputs, warning);
        if (!warning.empty())
            d_warn(warning);
    } catch (const gpu_error& failure) {
        fall_back(failure);
    }
    report();
}

void engine::stop()
{
    d_shared.copy_landed_results();
    if (d_executor)
        d_executor->detach();
    d_queue = {};
    d_queued = 0;
    d_stats.dropped_items += d_stats.items - d_settled_items;
    d_settled_items = d_stats.items;
    report();
}

void engine::drop_unread(std::uint64_t items)
{
    d_stats.items += items;
    d_stats.dropped_items += items;
    d_settled_items += items;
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
    d_pacer->look(stream_clock::now(), backlog(in) > 0, d_idle);

    progress made;
    try {
        advance(in, out, made, tags);
    } catch (const stop_requested&) { // NOLINT(bugprone-empty-catch): stop() counts the rest
    }

    made.consumed = first_needed_item() - in.start;
    d_stats.items += made.consumed;
    const bool settled = d_queued == 0 && backlog(in) == 0 && !d_batcher.reset_is_due(in.end) &&
                         !d_batcher.has_work_left();
    made.ended = settled && in.finished && !window_is_open();
    d_idle = settled;
    if (!settled && d_queued == 0 && made.consumed == 0 && made.produced == 0 && !is_urgent(in))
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

std::uint64_t engine::backlog(const input_view& in) const
{
    return in.end * d_recipe.item_samples - d_batcher.position();
}

bool engine::is_urgent(const input_view& in) const
{
    return !d_executor->on_gpu() || in.finished || in.must_drain ||
           d_batcher.reset_is_due(in.end) || d_batcher.has_work_left();
}

std::uint64_t engine::first_needed_item() const
{
    for (std::size_t place = 0; place < d_queued; ++place)
        if (const queued& next = d_queue[slot_of(place)]; !next.retired && !next.work.is_kept)
            return next.work.start / d_recipe.item_samples;
    return d_batcher.position() / d_recipe.item_samples;
}

void engine::fill(const input_view& in, const output_view& out, std::uint64_t produced)
{
    const std::uint64_t end = in.end * d_recipe.item_samples;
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
        queued& next = d_queue[slot];
        next.detects = d_is_listening && work->setup.threshold;
        next.layout = result_layout(d_recipe, work->results,
                                    next.detects ? d_recipe.ports.size() : out.data.size());
        next.work = std::move(*work);
        if (const auto& all = d_memory.checkpoints; !all.empty() && next.work.leaves_state())
            next.checkpoint = all[d_checkpoints++ % all.size()].data();
        plan_landings(out, produced);
        with_cpu_takeover(in, [&] { submit(slot, in); });
    }
}

void engine::plan_landings(const output_view& out, std::uint64_t produced)
{
    queued& next = d_queue[slot_of(d_queued - 1)];
    if (!d_may_land || next.work.as_states || next.layout.bytes() < stream_plan::least_landed_bytes)
        return;
    std::uint64_t ahead = produced;
    for (std::size_t place = 0; place + 1 < d_queued; ++place)
        ahead += d_queue[slot_of(place)].work.results - d_queue[slot_of(place)].given;
    const std::uint64_t results = next.work.results;
    for (std::size_t p = 0; p < out.data.size() && ahead + results <= out.free; ++p)
        next.landings.push_back({std::size_t(next.layout.offset(p, 0)),
                                 results * d_recipe.result_bytes(p),
                                 out.data[p] + ahead * d_recipe.result_bytes(p)});
}

void engine::submit(std::size_t slot, const input_view& in)
{
    const queued& next = d_queue[slot];
    if (!next.work.needs_executor())
        return;
    d_batcher.locate(next.work, in, d_submission);
    d_submission.landings = next.landings;
    d_submission.answer_bytes = next.work.as_states
                                    ? next.work.tiles.count * d_recipe.row_state_bytes()
                                    : next.layout.bytes();
    const std::uint64_t samples = d_submission.samples;
    d_submission.unhurried =
        backlog(in) < samples && (d_samples_a_second > 0 || 2 * samples < d_pacer->target());
    d_executor->submit(slot, d_submission);
    d_stats.uploaded_bytes += d_executor->take_uploaded_bytes();
}

executor_context engine::context() const
{
    std::vector<std::size_t> batch_bytes;
    for (sample_type type : d_recipe.input_types)
        batch_bytes.push_back(d_plan.largest_batch_samples() * size_of(type));
    const auto make_runner = [this](queue& backend) {
        return std::make_unique<runner>(*this, backend);
    };
    return {d_memory, batch_bytes, d_recipe.compute_bound, make_runner};
}

pass engine::pass_in(std::size_t slot, const input_pointers& in, std::byte* answer) const
{
    const queued& next = d_queue[slot];
    pass whole{in, job_in(slot, answer), next.work.setup.table};
    if (next.work.sweeps())
        whole.rows = next.work.rows;
    whole.checkpoint = d_make_gpu ? next.checkpoint : nullptr;
    for (std::size_t p = 0; p < next.landings.size() && !d_make_gpu; ++p)
        whole.job.to.port[d_recipe.operator_ports[p]] = next.landings[p].to;
    return whole;
}

kernels::job engine::job_in(std::size_t slot, std::byte* answer) const
{
    const queued& next = d_queue[slot];
    kernels::job job = d_recipe.make_job(next.work.tiles);
    if (next.work.setup.parameters)
        job.parameters = next.work.setup.parameters.get();
    if (next.work.as_states)
        job.states = answer;
    else
        job.to = next.layout.destination(answer, next.work.setup.gain);
    return job;
}

template <class Action>
bool engine::with_cpu_takeover(const input_view& in, Action action)
{
    try {
        action();
        return true;
    } catch (const gpu_error& failure) {
        fall_back(failure);
        for (std::size_t place = 0; place < d_queued; ++place)
            if (!d_queue[slot_of(place)].retired)
                submit(slot_of(place), in);
        return false;
    }
}

void engine::fall_back(const gpu_error& failure)
{
    if (d_executor)
        d_executor->detach();
    d_executor.reset();
    if (!d_plan.may_fall_back)
        throw failure;
    d_warn(std::string("going on with the CPU, since the GPU failed: ") + failure.what());
    d_make_gpu = nullptr;
    make_executor();
    ++d_stats.fallbacks;
    report();
}

void engine::retire(queued& front, const input_view& in)
{
    const batch& work = front.work;
    if (work.needs_executor()) {
        if (!with_cpu_takeover(in, [&] { d_executor->wait(d_front); }))
            d_executor->wait(d_front); // the CPU's threads may still be at work on it
        ++d_stats.batches;
        d_stats.gpu_batches += d_executor->on_gpu();
        if (d_executor->on_gpu() && d_plan.may_fall_back)
            prepare_takeover(front, in);
        if (work.is_kept)
            d_batcher.release_kept_tile();
    }
    front.retired = true;
    front.results =
        front.layout.pointers(work.as_states ? fold(front) : d_memory.answers[d_front].data());
    for (std::size_t p = 0; p < front.landings.size(); ++p)
        front.results[p] = front.landings[p].to;
    if (front.detects)
        find_detections(d_recipe, work, front.results, d_tags, d_detections);
    if (work.resets)
        d_carry.clear();
    d_stats.dropped_items += work.dropped_items;
    d_settled_items += work.dropped_items;
    if (work.results > 0) {
        d_shared.report_results(front.results, work.results - 1, front.landings.size());
        d_newest = work.newest;
    }
}

void engine::prepare_takeover(const queued& front, const input_view& in)
{
    if (front.work.history) {
        d_batcher.locate(front.work, in, d_submission);
        input_pointers samples;
        for (const input_span& input : d_submission.inputs)
            samples.push_back(input.data);
        d_history->follow(front.work, samples);
    }
    if (front.checkpoint)
        d_checkpoint = front.checkpoint;
}

const std::byte* engine::fold(const queued& front)
{
    kernels::job done = job_in(d_front, d_memory.answers[d_front].data());
    done.to = front.layout.destination(d_folded.data(), front.work.setup.gain);
    if (front.work.taken != route::panes)
        d_carry.fold(done, front.work.results, 0, d_plan.cumulative);
    else if (front.work.tiles.count > 0)
        d_panes.fold(done, front.work.rows, d_carry);
    return d_folded.data();
}

void engine::give(queued& front, const output_view& out, progress& made, std::vector<tag_t>& tags)
{
    std::uint64_t count = front.work.results - front.given;
    if (!out.data.empty())
        count = std::min(count, out.room - made.produced);
    for (std::size_t p = 0; p < out.data.size() && count > 0 && front.landings.empty(); ++p)
        std::memcpy(out.data[p] + made.produced * d_recipe.result_bytes(p),
                    front.results[p] + front.given * d_recipe.result_bytes(p),
                    count * d_recipe.result_bytes(p));

    const std::size_t first_tag = tags.size();
    d_tags.release(d_stats.windows + count, tags);
    for (std::size_t i = first_tag; i < tags.size(); ++i)
        tags[i].offset = tags[i].offset - d_stats.windows + made.produced;

    d_settled_items += count * front.work.result_items;
    if (front.given == 0 && count > 0)
        d_settled_items += front.work.first_result_items - front.work.result_items;
    front.given += count;
    made.produced += count;
    d_stats.windows += count;
}

void engine::count_skipped(std::uint64_t statistics::*counter, std::uint64_t skipped)
{
    if (skipped == 0)
        return;
    d_stats.*counter += skipped;
    report();
}

void engine::warn_if_no_result() const
{
    const std::uint64_t had = d_stats.items - d_at_start.items;
    if (had == 0 || d_stats.windows > d_at_start.windows)
        return;
    // An emitted tail needs one whole row, which may be many items.
    const window_grid grid = d_recipe.grid_of(d_shared.window());
    const std::uint64_t rows = d_plan.emit_tail ? grid.first_row_of(0) + 1 : grid.end_of(0);
    const std::uint64_t needed =
        kernels::divide_up(d_recipe.samples_for(rows), d_recipe.item_samples);
    const std::string cure = d_plan.emit_tail  ? ""
                             : grid.overlaps() ? "; use a shorter window, or partial=True"
                                               : "; use a shorter window, or tail=\"emit\"";
    d_warn("the stream ended with no result: it had " + shown(had) + " items, and a result needs " +
           shown(needed) + (had >= needed ? " with no reset among them" : "") + cure);
}

void engine::make_executor()
{
    d_executor = d_make_gpu ? d_make_gpu(context()) : cpu::make_executor(context());
}

void engine::report()
{
    const executor_status status = d_executor ? d_executor->status() : executor_status();
    // A GPU that has stopped still tells how its last run went.
    if (status.transfer || !d_executor || !d_executor->on_gpu())
        d_stats.transfer = status.transfer ? status.transfer : "none";
    d_stats.pinned_bytes = status.pinned_bytes;
    d_stats.device_bytes = status.device_bytes;
    d_stats.dropped_tags = d_tags.dropped();
    d_shared.report(d_stats, d_make_gpu != nullptr);
}

} // namespace gr::cureduce
