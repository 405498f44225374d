// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "lib/pipeline/tape.h"
#include "plan.h"

namespace gr::cureduce {

/// The samples of each input that later batches read again, joined to the newest batch.
class history
{
public:
    history(const recipe& reduction, const stream_plan& plan, queue& backend) : d_backend(backend)
    {
        for (const sample_type type : reduction.input_types) {
            d_tapes.emplace_back(backend, size_of(type));
            if (plan.history_samples > 0)
                d_tapes.back().reset(plan.history_samples, plan.largest_batch_samples());
        }
    }

    /// Takes in a batch's samples, and gives the address of its first row.
    input_pointers join(const batch& work, input_pointers samples)
    {
        for (std::size_t i = 0; i < d_tapes.size(); ++i) {
            add(d_tapes[i], work, samples[i], work.history->from);
            samples[i] = d_tapes[i].at(work.history->cursor);
        }
        return samples;
    }

    /// Takes in only what later batches need of one that was reduced elsewhere.
    void follow(const batch& work, const submission& located)
    {
        for (std::size_t i = 0; i < d_tapes.size(); ++i)
            add(d_tapes[i], work, located.inputs[i].data, work.history->next_from);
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

    queue& d_backend;
    std::vector<tape> d_tapes;
};

} // namespace gr::cureduce
