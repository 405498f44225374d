// SPDX-License-Identifier: GPL-3.0-or-later

#include "engine.h"
#include "kernels/interruption.h"
#include "lib/catalog/catalog.h"

#include <gnuradio/cureduce/arrays.h>

namespace gr::cureduce {

namespace {

[[noreturn]] void refuse_short(const recipe& reduction, std::uint64_t items, std::uint64_t rows)
{
    throw std::invalid_argument(
        "the array is too short: it has " + shown(items) + " items, and a result needs " +
        shown(kernels::divide_up(reduction.samples_for(rows), reduction.item_samples)));
}

keywords with_window(const catalog_entry& entry, keywords given, std::uint64_t items)
{
    if (given.count("window") > 0 || !entry.find("window"))
        return given;
    // Only a recipe knows how many items a frame, a template or a lag takes.
    const auto taps = given.find("taps");
    const bool has_taps = taps != given.end() && std::holds_alternative<number_list>(taps->second);
    const bool is_framed = !entry.find("vlen");
    given["window"] = std::int64_t(is_framed ? 2 : std::max<std::uint64_t>(items, 1));
    const arguments trial(entry, given);
    if (trial.is_set("hop"))
        refuse("hop", trial.integer("hop"), "it needs a window");
    if (has_taps)
        return given;
    const recipe reduction = make_recipe(trial);
    const std::uint64_t window = reduction.rows_in(items) / reduction.step_rows;
    if (window == 0)
        refuse_short(reduction, items, reduction.step_rows);
    given["window"] = std::int64_t(window);
    return given;
}

} // namespace

struct array_reduction::plan {
    arguments given; ///< its lists are not read again
    recipe reduction;
};

array_reduction::array_reduction(const std::string& reduction, const keywords& given,
                                 std::uint64_t items)
{
    const catalog_entry& entry = find_reduction(reduction);
    const arguments checked(entry, with_window(entry, given, items));
    d_plan = std::make_shared<plan>(plan{checked, make_recipe(checked)});
}

const std::vector<sample_type>& array_reduction::input_types() const
{
    return d_plan->reduction.input_types;
}

std::uint64_t array_reduction::item_samples() const { return d_plan->reduction.item_samples; }

const std::vector<port_info>& array_reduction::ports() const { return d_plan->reduction.outputs; }

std::uint64_t array_reduction::results_in(std::uint64_t items) const
{
    const recipe& reduction = d_plan->reduction;
    const window_grid grid = reduction.grid_of(reduction.first.window);
    const std::uint64_t rows = reduction.rows_in(items), whole = grid.ended_by(rows);
    const bool emits = d_plan->given.text("tail") == "emit";
    const std::uint64_t results = whole + (emits && rows > grid.first_row_of(whole));
    if (results == 0)
        refuse_short(reduction, items, emits ? grid.first_row_of(0) + 1 : grid.end_of(0));
    return results;
}

void array_reduction::run(const std::vector<const void*>& in, std::uint64_t items,
                          const std::vector<void*>& out, const std::function<void()>& between) const
{
    const recipe& reduction = d_plan->reduction;
    if (in.size() != reduction.input_types.size() || out.size() != reduction.outputs.size())
        throw std::invalid_argument(reduction.name + " needs " +
                                    shown(reduction.input_types.size()) + " inputs and " +
                                    shown(reduction.outputs.size()) + " outputs");
    const auto item_bytes = [&](std::size_t i) {
        return reduction.item_samples * size_of(reduction.input_types[i]);
    };
    input_view unread{{}, 0, items, true};
    std::vector<ring> rings(in.size());
    for (std::size_t i = 0; i < in.size(); ++i) {
        unread.data.push_back(static_cast<const std::byte*>(in[i]));
        // Each has a base of its own, so that no two share a copy on the GPU.
        rings[i] = {&rings[i], 2 * items * item_bytes(i), false, nullptr};
    }
    output_view unwritten{{}, results_in(items)};
    for (void* port : out)
        unwritten.data.push_back(static_cast<std::byte*>(port));

    const arguments& given = d_plan->given;
    const executor_factory gpu = given.text("backend") == "cuda" ? gpu_for(given, true) : nullptr;
    engine machine(reduction, given, gpu, [](const std::string&) {});
    machine.start(rings, 0);
    std::vector<tag_t> tags;
    const kernels::interruptible stoppable(between);
    for (progress made; !made.ended; tags.clear()) {
        kernels::interruptible::check();
        unwritten.free = unwritten.room;
        made = machine.step(unread, unwritten, tags);
        unread.start += made.consumed;
        unwritten.room -= made.produced;
        for (std::size_t i = 0; i < in.size(); ++i)
            unread.data[i] += made.consumed * item_bytes(i);
        for (std::size_t p = 0; p < out.size(); ++p)
            unwritten.data[p] += made.produced * reduction.result_bytes(p);
    }
}

reducer array_reduction::on_device() const
{
    const arguments& given = d_plan->given;
    if (given.flag("cumulative") || given.is_set("tail"))
        throw std::invalid_argument("a reducer has neither cumulative results nor a tail");
    return reducer(d_plan->reduction);
}

} // namespace gr::cureduce
