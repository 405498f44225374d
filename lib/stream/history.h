// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "lib/pipeline/pipeline.h"
#include "lib/pipeline/tape.h"
#include "plan.h"

namespace gr::cureduce {

/// The samples of each input that later batches read again, joined to the newest batch.
class history
{
public:
    history(const recipe& reduction, const stream_plan& plan, queue& backend)
        : d_recipe(reduction), d_backend(backend)
    {
        for (const sample_type type : reduction.input_types) {
            d_tapes.emplace_back(backend, size_of(type),
                                 reduction.compute_bound && !backend.on_gpu() ? slots : 1);
            if (plan.history_samples > 0)
                d_tapes.back().reset(plan.history_samples, plan.largest_batch_samples());
        }
    }

    /// Points a pass to a copy of its batch's samples, which the earlier ones precede.
    void join(const batch& work, pass& whole)
    {
        for (std::size_t i = 0; i < d_tapes.size(); ++i) {
            add(d_tapes[i], work, whole.inputs[i], work.history->from);
            whole.inputs[i] = d_tapes[i].at(work.history->cursor);
        }
        if (work.history->opening >= work.history->from)
            whole.job.opening = d_tapes[0].at(work.history->opening);
    }

    /// Runs a sweep whose samples a pass points to, with the earlier ones that it reads.
    void sweep(pipeline& steps, const batch& work, pass whole)
    {
        // A long sweep soon holds its own history, and on the CPU copying the rest is a fifth of
        // the work.
        const std::uint64_t reach =
            work.rows.grid.length + d_recipe.past_samples() / d_recipe.row_samples;
        if (d_backend.on_gpu() || d_recipe.is_framed() ||
            work.rows.to - work.rows.from < 4 * reach) {
            join(work, whole);
            return steps.run(std::move(whole));
        }

        batch head = work;
        head.samples = reach * d_recipe.row_samples;
        pass first = whole, rest = whole;
        const std::uint64_t seam = first.rows->to = rest.rows->from = work.rows.from + reach;
        join(head, first);
        steps.run(first);
        for (std::size_t i = 0; i < d_tapes.size(); ++i)
            rest.inputs[i] += head.samples * d_tapes[i].row_bytes();
        const window_grid& grid = work.rows.grid;
        rest.job.first_value =
            (grid.ended_by(seam) - grid.ended_by(work.rows.from)) * d_recipe.bins;
        steps.run(rest);
        follow(work, whole.inputs);
    }

    /// Takes in only what later batches need of one that was reduced elsewhere.
    void follow(const batch& work, const input_pointers& samples)
    {
        for (std::size_t i = 0; i < d_tapes.size(); ++i)
            add(d_tapes[i], work, samples[i], work.history->next_from);
    }

private:
    void add(tape& held, const batch& work, const std::byte* samples, std::uint64_t keep)
    {
        const std::uint64_t end = work.start + work.samples;
        const std::uint64_t from = std::clamp(keep, work.start, end);
        std::byte* room = held.extend(keep, from, end);
        if (from < end)
            d_backend.copy(room, samples + (from - work.start) * held.row_bytes(),
                           (end - from) * held.row_bytes());
    }

    const recipe& d_recipe;
    queue& d_backend;
    std::vector<tape> d_tapes;
};

} // namespace gr::cureduce
