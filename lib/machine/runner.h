// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/pipeline/pipeline.h"
#include "settings.h"

namespace gr::cureduce {

/// Runs the batches in `queued` through a pipeline on one backend.
class runner
{
public:
    /// \param on_host the carry to go on from, if the CPU is the one that runs; null for a GPU
    runner(const stream_settings& settings, batch_slots& queued, queue& backend, carry* on_host)
        : d_recipe(settings.choices.reduction), d_queued(queued), d_on_cpu(!backend.on_gpu()),
          d_saves(!on_host && settings.may_fall_back),
          d_carry(on_host ? *on_host : d_own_carry.emplace(d_recipe, backend, d_saves)),
          d_pipeline(settings.choices, backend, d_carry,
                     std::max<std::uint64_t>(settings.most_rows(), settings.choices.longest_tile))
    {
        if (d_own_carry)
            d_carry.reserve_history(settings.history_samples, settings.largest_batch_samples());
        for (std::size_t slot = 0; slot < slots && d_recipe.is_tracked(); ++slot)
            d_tile_states[slot] =
                backend.allocate_mapped(settings.most_tiles() * d_recipe.computed.tile_bytes());
    }

    void run(std::size_t slot, const input_pointers& in, std::byte* answer)
    {
        queued_batch& next = d_queued[slot];
        const batch& work = next.work;
        pass whole{in, d_recipe.make_job(work.tiles), work.setup.table, work.taken, work.rows};
        if (work.setup.parameters)
            whole.job.parameters = work.setup.parameters.get();
        whole.job.states = next.tile_states = d_tile_states[slot].get();
        whole.job.to = next.layout.destination(answer, work.setup.gain);
        for (std::size_t p = 0; p < next.direct_outputs.size() && !d_own_carry; ++p)
            whole.job.to.port[d_recipe.operator_ports[p]] = next.direct_outputs[p].to;
        if (work.history && !sweep_in_place(*work.history, whole))
            d_carry.join_history(*work.history, whole);
        d_pipeline.run(std::move(whole));
        if (d_saves)
            d_carry.save(next.changes);
    }

private:
    /// A long sweep soon holds its own history, and on the CPU copying the rest is a fifth of the
    /// work. So this runs just its start from the history, and leaves the rest in `whole`.
    bool sweep_in_place(const history_use& use, pass& whole)
    {
        row_span& rows = whole.rows;
        const std::uint64_t reach =
            rows.grid.length + d_recipe.past_samples() / d_recipe.row_samples;
        if (!d_on_cpu || whole.taken != route::sweep || rows.to - rows.from < 4 * reach)
            return false;
        history_use start = use;
        start.end = use.start + reach * d_recipe.row_samples;
        pass first = whole;
        const std::uint64_t seam = first.rows.to = rows.from + reach;
        d_carry.join_history(start, first);
        d_pipeline.run(std::move(first));
        d_carry.follow_history(use, whole.inputs);

        skip_rows(d_recipe, whole, reach);
        whole.job.first_value =
            (rows.grid.ended_by(seam) - rows.grid.ended_by(rows.from)) * d_recipe.computed.values;
        rows.from = seam;
        return true;
    }

    const recipe& d_recipe;
    batch_slots& d_queued;
    const bool d_on_cpu;
    const bool d_saves;
    std::optional<carry> d_own_carry;
    carry& d_carry;
    pipeline d_pipeline;
    std::array<backend_memory, slots> d_tile_states; ///< for a tracker
};

} // namespace gr::cureduce
