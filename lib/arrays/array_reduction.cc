// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/base/refusal.h"
#include "request.h"

namespace gr::cureduce {

namespace {

// Streams are not joined if more than this many results would be worked out for each that is kept.
constexpr std::uint64_t most_joined_results = 4;

} // namespace

array_reduction::array_reduction(const std::string& reduction, const keywords& given,
                                 std::uint64_t items)
{
    const catalog_entry& entry = find_reduction(reduction);
    keywords all = given;
    const bool is_whole = entry.find("window") && !entry.finds_boxes && given.count("window") == 0;
    if (is_whole)
        all["window"] = std::int64_t(std::max<std::uint64_t>(items, 1));
    const arguments checked(entry, all);
    if (is_whole && checked.is_set("hop"))
        refuse("hop", checked.integer("hop"), "it needs a window");
    std::uint64_t window = is_whole && entry.window_for ? entry.window_for(checked, items) : 0;
    if (window == 0) {
        d_request = std::make_shared<request>(request{checked});
        // Only a recipe knows how many items a frame, a template or a lag takes.
        const recipe& trial = d_request->reduction;
        window = trial.rows_in(items) / trial.step_rows;
        if (is_whole && window == 0)
            refuse_short(items, trial.items_for(trial.step_rows));
        if (!is_whole || window == items)
            return;
    }
    all["window"] = std::int64_t(window);
    d_request = std::make_shared<request>(request{{entry, all}});
}

void array_reduction::check_keywords(const std::string& reduction, const keywords& given)
{
    const arguments checked(find_reduction(reduction), given);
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

bool array_reduction::finds_boxes() const { return d_request->reduction.is_tracked(); }

bool array_reduction::is_slow_to_start() const
{
    return d_request->reduction.holds_memory || d_request->wants_gpu;
}

std::uint64_t array_reduction::results_in(std::uint64_t items) const
{
    const std::uint64_t results = d_request->results_in(items);
    if (const recipe& reduction = d_request->reduction; results == 0)
        refuse_short(items, reduction.items_for(reduction.fewest_rows(d_request->grid)));
    return results;
}

void array_reduction::run(const std::vector<const void*>& in, std::uint64_t items,
                          const std::vector<void*>& out, const std::function<void()>& between) const
{
    array_runner(*this).run(in, 1, items, out, between);
}

std::optional<joined_streams> array_reduction::join(std::uint64_t items) const
{
    recipe reduction = d_request->reduction;
    const window_grid& grid = d_request->grid;
    const std::uint64_t results = results_in(items);
    if (reduction.cumulative || reduction.partial || reduction.reads_predecessor ||
        reduction.computed.frames.step > 1 || d_request->tail_rows(items) > 0)
        return std::nullopt;

    // Each stream must start a whole number of hops after the last. A lone window may have any hop.
    const std::uint64_t hop_samples =
        (results > 1 ? grid.hop : reduction.step_rows) * reduction.row_samples;
    const std::uint64_t unit = std::lcm(hop_samples, reduction.item_samples);
    std::uint64_t samples = items * reduction.item_samples;
    if (samples % unit != 0)
        samples = kernels::round_up(reduction.samples_for(grid.end_of(results - 1)), unit);
    const std::uint64_t results_each = results > 1 ? samples / hop_samples : 1;
    if (results_each > most_joined_results * results)
        return std::nullopt;
    if (results == 1 && !reduction.is_elementwise())
        reduction.hop = samples / hop_samples;
    reduction.emits_tail = false;

    const std::uint64_t items_each = samples / reduction.item_samples;
    array_reduction whole = *this;
    whole.d_request = std::make_shared<request>(request{d_request->given, std::move(reduction)});
    return joined_streams{whole, items_each, results_each, !grid.overlaps()};
}

reducer array_reduction::on_device() const
{
    if (d_request->reduction.emits_tail)
        throw std::invalid_argument("a reducer with a tail must be given the number of items");
    return on_device(0);
}

reducer array_reduction::on_device(std::uint64_t items) const
{
    return {d_request->reduction, d_request->tail_rows(items)};
}

} // namespace gr::cureduce
