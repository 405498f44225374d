// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/interruption.h"
#include "lib/catalog/catalog.h"
#include "lib/reducer/whole_input.h"
#include "machine.h"

#include <gnuradio/cureduce/arrays.h>

namespace gr::cureduce {

namespace {

[[noreturn]] void refuse_short(const recipe& reduction, std::uint64_t items, std::uint64_t rows)
{
    throw std::invalid_argument("the array is too short: it has " + shown(items) +
                                " items, and a result needs " + shown(reduction.items_for(rows)));
}

/// The rows of the unfinished window in so many items, if that gives a result.
std::uint64_t tail_rows(const recipe& reduction, const window_grid& grid, std::uint64_t items)
{
    const std::uint64_t rows = reduction.rows_in(items);
    return reduction.emits_tail ? rows - std::min(rows, grid.first_row_of(grid.ended_by(rows))) : 0;
}

void stream_through_gpu(const recipe& reduction, const arguments& given,
                        const std::vector<const void*>& in, std::uint64_t items,
                        const std::vector<void*>& out, std::uint64_t results)
{
    input_view unread{{}, 0, items, true};
    std::vector<ring> rings(in.size());
    for (std::size_t i = 0; i < in.size(); ++i) {
        unread.data.push_back(static_cast<const std::byte*>(in[i]));
        // Each has a base of its own, so that no two share a copy on the GPU.
        rings[i] = {&rings[i],
                    2 * items * reduction.item_samples * size_of(reduction.input_types[i]), false,
                    nullptr};
    }
    output_view unwritten{{}, results, results};
    for (void* port : out)
        unwritten.data.push_back(static_cast<std::byte*>(port));

    const stream_settings settings(reduction, given, true);
    window_observer nobody;
    machine windows(settings, nobody, gpu_for(given, true), [](const std::string&) {});
    windows.start(rings, {}, 0, 0);
    for (std::uint64_t produced = 0;; windows.pop()) {
        kernels::interruptible::check();
        while (windows.has_room()) {
            std::optional<batch> work = windows.cutter().next(unread, true);
            if (!work)
                break;
            windows.push(std::move(*work), unread, unwritten, produced, out.size(), false);
        }
        if (windows.queued() == 0)
            return;
        windows.wait(unread);
        produced += windows.give(unwritten, produced);
    }
}

} // namespace

struct array_reduction::request {
    arguments given; ///< its lists are not read again
    recipe reduction = make_recipe(given);
};

array_reduction::array_reduction(const std::string& reduction, const keywords& given,
                                 std::uint64_t items)
{
    const catalog_entry& entry = find_reduction(reduction);
    keywords all = given;
    const bool is_whole = entry.find("window") && given.count("window") == 0;
    if (is_whole)
        all["window"] = std::int64_t(std::max<std::uint64_t>(items, 1));
    const arguments checked(entry, all);
    if (is_whole && checked.is_set("hop"))
        refuse("hop", checked.integer("hop"), "it needs a window");
    d_request = std::make_shared<request>(request{checked});
    if (!is_whole)
        return;

    // Only a recipe knows how many items a frame, a template or a lag takes.
    const recipe& trial = d_request->reduction;
    const std::uint64_t window = trial.rows_in(items) / trial.step_rows;
    if (window == 0)
        refuse_short(trial, items, trial.step_rows);
    all["window"] = std::int64_t(window);
    if (window != items)
        d_request = std::make_shared<request>(request{{entry, all}});
}

const std::vector<sample_type>& array_reduction::input_types() const
{
    return d_request->reduction.input_types;
}

std::uint64_t array_reduction::item_samples() const { return d_request->reduction.item_samples; }

const std::vector<port_info>& array_reduction::ports() const
{
    return d_request->reduction.outputs;
}

std::uint64_t array_reduction::results_in(std::uint64_t items) const
{
    const recipe& reduction = d_request->reduction;
    const window_grid grid = reduction.grid_of(reduction.first.window);
    const std::uint64_t results =
        grid.ended_by(reduction.rows_in(items)) + (tail_rows(reduction, grid, items) > 0);
    if (results == 0)
        refuse_short(reduction, items, reduction.fewest_rows(grid));
    return results;
}

void array_reduction::run(const std::vector<const void*>& in, std::uint64_t items,
                          const std::vector<void*>& out, const std::function<void()>& between) const
{
    const recipe& reduction = d_request->reduction;
    if (in.size() != reduction.input_types.size() || out.size() != reduction.outputs.size())
        throw std::invalid_argument(reduction.name + " needs " +
                                    shown(reduction.input_types.size()) + " inputs and " +
                                    shown(reduction.outputs.size()) + " outputs");
    const std::uint64_t results = results_in(items);
    const kernels::interruptible stoppable(between);
    if (d_request->given.text("backend") == "cuda")
        return stream_through_gpu(reduction, d_request->given, in, items, out, results);

    const window_grid grid = reduction.grid_of(reduction.first.window);
    whole_input input{reduction, tail_rows(reduction, grid, items)};
    if (input.tail_rows == 0)
        input.spare_rows = reduction.rows_in(items) - grid.end_of(results - 1);
    whole_input::outputs ports{};
    std::copy(out.begin(), out.end(), ports.begin());
    // It is planned as a stream, so that it gives a block's bits.
    input.run_on_host({reduction, {false, false}}, in, ports, results);
}

reducer array_reduction::on_device() const
{
    if (d_request->reduction.emits_tail)
        throw std::invalid_argument("a reducer with a tail must be given the number of items");
    return on_device(0);
}

reducer array_reduction::on_device(std::uint64_t items) const
{
    const recipe& reduction = d_request->reduction;
    return {reduction, tail_rows(reduction, reduction.grid_of(reduction.first.window), items)};
}

} // namespace gr::cureduce
