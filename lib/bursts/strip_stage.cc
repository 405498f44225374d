// SPDX-License-Identifier: GPL-3.0-or-later

#include "strip_stage.h"

#include "lib/pipeline/pipeline.h"
#include "noise_law.h"

namespace gr::cureduce::bursts {

namespace {

namespace strips = kernels::strips;

// The chance that noise leaves a range on one side, in some run of one length and width. So about
// one patch in a hundred is taken to change, which costs only its copy.
constexpr double chance = 5e-4;

strips::steady_range range_of(const resolution& grid, std::uint32_t rows, std::uint32_t bins)
{
    if (rows >= grid.strip.rows || (bins == 1 && rows < 1 << strips::first_bin_length))
        return {-INFINITY, INFINITY};
    const double runs = double(grid.strip.rows * patch_bins) / (rows * bins);
    const double deviations = std::sqrt(2 * std::log(runs / chance)) - 0.55;
    // The run is a part of the mean that it is divided by.
    const double freedom = std::sqrt(1 - double(rows) / grid.strip.rows);
    const auto limit = [&](double side) {
        const double powers = independent_powers(double(rows) * grid.frames, bins);
        return float(rows * bins * (1 + (noise_quantile(powers, side * deviations) - 1) * freedom));
    };
    return {limit(-1), limit(1)};
}

/// The spectra run in a pipeline of their own, a few strips at a time.
class strip_maker
{
public:
    strip_maker(recipe spectra, const resolution& grid, const stage_context& context)
        : most_rows(grid.strip.rows *
                    std::clamp<std::uint64_t>(
                        context.piece_bytes / sizeof(float) / grid.bins() / grid.strip.rows, 1,
                        kernels::divide_up(context.most_rows, grid.strip.rows) + 1)),
          d_spectra(std::move(spectra)), d_backend(context.backend),
          d_choices(d_spectra, {d_backend.on_gpu(), false}), d_carry(d_spectra, d_backend),
          d_pipeline(d_choices, d_backend, d_carry, most_rows * grid.frames),
          d_cells(d_backend.allocate(most_rows * grid.bins() * sizeof(float)))
    {
        d_pack.cells = reinterpret_cast<const float*>(d_cells.get());
        d_pack.shape = grid.strip;
        for (std::uint32_t length = 0; length < strips::lengths; ++length) {
            d_pack.of_bin[length] = range_of(grid, 1 << length, 1);
            d_pack.of_group[length] = range_of(grid, 1 << length, strips::group_bins);
            d_pack.of_patch[length] = range_of(grid, 1 << length, patch_bins);
        }
        d_backend.run(strips::pack, d_pack); // an empty job loads the kernel
    }

    void run(const pass& tiles)
    {
        const window_grid frames = d_spectra.grid_of(d_spectra.first.window);
        pass rows{tiles.inputs, d_spectra.make_job(d_choices.tiles_of(frames)), {}};
        rows.job.tiles.count = tiles.job.tiles.rows() * rows.job.tiles.per_window;
        rows.job.to.port[0] = d_cells.get();
        rows.job.to.from[0] = 0;
        d_pipeline.run(std::move(rows));

        d_pack.tiles = tiles.job.tiles;
        d_pack.states = static_cast<float*>(tiles.job.states) + tiles.job.first_value;
        d_backend.run(strips::pack, d_pack);
    }

    const std::uint64_t most_rows;

private:
    const recipe d_spectra;
    queue& d_backend;
    const planner d_choices;
    carry d_carry;
    pipeline d_pipeline;
    const backend_memory d_cells;
    strips::pack_job d_pack{};
};

} // namespace

stage_factory strip_stage(const recipe& spectra, const resolution& grid)
{
    return [=](const stage_context& context) {
        const auto maker = std::make_shared<strip_maker>(spectra, grid, context);
        return stage{[=](pass& tiles) { maker->run(tiles); }, maker->most_rows};
    };
}

} // namespace gr::cureduce::bursts
