// SPDX-License-Identifier: GPL-3.0-or-later

#include "all_pairs.h"

#include "kernels/ops/sum.h"

namespace gr::cureduce {

namespace {

namespace steps = kernels::pairs;
using steps::total_word;

constexpr std::size_t partial_word_bytes = 8;
// On the CPU, enough short windows at once to hide the cost of a call.
constexpr std::size_t least_piece_bytes = 64 << 10;

/// What the stage is made from.
struct matrix_plan : all_pairs {
    steps::layout rows;
    total_word kind;

    std::size_t total_bytes() const
    {
        return std::size_t(rows.words()) * (kind == total_word::wide_integer ? 16 : 8);
    }

    /// About so many bytes of partials. A power of two leaves no short piece of such a window.
    std::size_t tiles_in(std::size_t bytes) const
    {
        return kernels::floor_power_of_two(bytes * 3 / 2 / (partial_word_bytes * rows.words()));
    }

    /// For the windows of a job that have ended, whose first covers `covered` rows.
    steps::finish_job finishing(const kernels::job& work, const void* totals, std::uint64_t results,
                                std::uint64_t covered) const
    {
        return {rows,    totals,          kind, wanted, results, covered, work.tiles.origin_step,
                work.to, work.first_value};
    }
};

class pair_accumulator : public stage
{
public:
    pair_accumulator(const stage_context& context, const matrix_plan& plan)
        : d_backend(context.backend), d_plan(plan), d_inputs(d_backend, plan.inputs),
          d_most_tiles(plan.tiles_in(std::max(context.piece_bytes(), least_piece_bytes))),
          d_partials(d_backend.allocate(d_most_tiles * partial_word_bytes * plan.rows.words())),
          d_totals(d_backend.allocate(d_most_tiles * plan.total_bytes())),
          d_open(d_backend.allocate(plan.total_bytes()))
    {
        d_backend.run(steps::load, plan.rows, "cudaFuncGetAttributes");
        if (context.checkpoint)
            d_backend.copy(d_open.get(), context.checkpoint, plan.total_bytes());
    }

    std::uint64_t most_tiles() const override { return d_most_tiles; }

    void run(pass& tiles) override
    {
        const kernels::job& work = tiles.job;
        const kernels::tiling& cut = work.tiles;
        if (cut.count > 0)
            d_backend.run(steps::multiply,
                          {d_plan.rows, d_inputs.locate(tiles.inputs), cut, d_partials.get()});

        steps::add_job adding{d_partials.get(),
                              d_totals.get(),
                              d_open.get(),
                              d_plan.kind,
                              d_plan.rows.words(),
                              0,
                              cut.count,
                              1,
                              false,
                              false};
        if (work.states) {
            adding.totals = static_cast<std::byte*>(work.states) +
                            work.first_value / d_plan.rows.states() * d_plan.total_bytes();
            return d_backend.run(steps::add, adding);
        }
        adding.first = cut.first;
        adding.per_window = cut.per_window;
        adding.goes_on = cut.first > 0 || cut.origin > 0;
        adding.cumulative = d_plan.cumulative;
        d_backend.run(steps::add, adding);
        d_backend.run(steps::finish, d_plan.finishing(work, d_totals.get(), adding.ended(),
                                                      cut.origin + cut.window));
        if (tiles.checkpoint)
            d_backend.copy(tiles.checkpoint, d_open.get(), d_plan.total_bytes());
    }

private:
    queue& d_backend;
    const matrix_plan d_plan;
    input_list d_inputs;
    const std::size_t d_most_tiles;
    const backend_memory d_partials;
    const backend_memory d_totals;
    const backend_memory d_open;
};

} // namespace

std::uint64_t all_pairs::result_values() const
{
    return std::uint64_t(bins) *
           (wanted.triangle ? steps::triangle_of(inputs.count) : inputs.count * inputs.count);
}

void all_pairs::conclude(recipe& reduction) const
{
    // 64 bits hold a window of 8-bit products, and halve what a GPU sends back with each batch.
    const bool fits_64_bits = size_of(part_of(inputs.type)) == 1 && !cumulative && !reduction.hop;
    const matrix_plan plan{*this,
                           {inputs.type, is_complex(inputs.type) ? 2U : 1U, inputs.count, bins},
                           is_float(inputs.type) ? total_word::real
                           : fits_64_bits        ? total_word::integer
                                                 : total_word::wide_integer};
    reduction.parameters = kernels::sum_parameters{};
    reduction.bins = plan.rows.states();
    reduction.checkpoint_bytes = plan.total_bytes();
    reduction.holds_memory = true;
    reduction.stages.emplace_back([plan](const stage_context& context) {
        return std::make_unique<pair_accumulator>(context, plan);
    });
    const auto finish = [plan](const kernels::job& work, std::uint64_t rows) {
        steps::finish.cpu(plan.finishing(work, work.states, 1, rows));
    };
    reduction.accumulates = {std::uint32_t(result_values()), steps::longest_tile(plan.rows),
                             finish};
}

} // namespace gr::cureduce
