// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/sum.h"
#include "recipe.h"

namespace gr::cureduce {

namespace {

// On the CPU, enough short windows at once to hide the cost of a call.
constexpr std::size_t least_piece_bytes = 64 << 10;

std::size_t partial_bytes(const accumulation& steps) { return std::size_t(steps.words) * 8; }

std::size_t total_bytes(const accumulation& steps)
{
    return partial_bytes(steps) * (steps.kind == kernels::total_word::wide_integer ? 2 : 1);
}

class accumulator : public stage
{
public:
    accumulator(const stage_context& context, const accumulation& steps)
        : d_backend(context.backend), d_steps(steps), d_inputs(d_backend, steps.inputs),
          // A power of two leaves no short piece of such a window.
          d_most_tiles(kernels::floor_power_of_two(
              std::max(context.piece_bytes(), least_piece_bytes) * 3 / 2 / partial_bytes(steps))),
          d_partials(d_backend.allocate(d_most_tiles * partial_bytes(steps))),
          d_totals(d_backend.allocate(d_most_tiles * total_bytes(steps))),
          d_open(d_backend.allocate(total_bytes(steps)))
    {
        steps.load(d_backend);
        d_backend.run(kernels::add_totals, adding(0, 0), "cudaFuncGetAttributes");
        if (context.checkpoint)
            d_backend.copy(d_open.get(), context.checkpoint, total_bytes(steps));
    }

    std::uint64_t most_tiles() const override { return d_most_tiles; }

    void run(pass& tiles) override
    {
        const kernels::job& work = tiles.job;
        const kernels::tiling& cut = work.tiles;
        if (cut.count > 0)
            d_steps.reduce(d_backend, d_inputs.locate(tiles.inputs), cut, d_partials.get());

        kernels::add_job added = adding(d_steps.words, cut.count);
        if (work.states) {
            added.totals = static_cast<std::byte*>(work.states) +
                           work.first_value / cut.bins * total_bytes(d_steps);
            return d_backend.run(kernels::add_totals, added);
        }
        added.first = cut.first;
        added.per_window = cut.per_window;
        added.goes_on = cut.first > 0 || cut.origin > 0;
        added.cumulative = d_steps.cumulative;
        d_backend.run(kernels::add_totals, added);
        d_steps.finish(d_backend, {work, d_totals.get(), added.ended(), cut.origin + cut.window});
        if (tiles.checkpoint)
            d_backend.copy(tiles.checkpoint, d_open.get(), total_bytes(d_steps));
    }

private:
    /// As if each tile were a window.
    kernels::add_job adding(std::uint32_t words, std::uint64_t tiles) const
    {
        return {d_partials.get(),
                d_totals.get(),
                d_open.get(),
                d_steps.kind,
                words,
                0,
                tiles,
                1,
                false,
                false};
    }

    queue& d_backend;
    const accumulation d_steps;
    input_list d_inputs;
    const std::size_t d_most_tiles;
    const backend_memory d_partials;
    const backend_memory d_totals;
    const backend_memory d_open;
};

} // namespace

void accumulate(recipe& reduction, const accumulation& steps)
{
    reduction.accumulates = steps;
    reduction.parameters = kernels::sum_parameters{};
    reduction.checkpoint_bytes = total_bytes(steps);
    reduction.stage_bytes = partial_bytes(steps) + 2 * total_bytes(steps);
    reduction.holds_memory = true;
    reduction.stages.emplace_back([steps](const stage_context& context) {
        return std::make_unique<accumulator>(context, steps);
    });
}

} // namespace gr::cureduce
