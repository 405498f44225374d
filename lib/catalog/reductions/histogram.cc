// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/histogram.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;
namespace counting = kernels::histogram;

counting::layout layout_of(const arguments& given, const draft& made)
{
    const sample_type part = part_of(made.dtype);
    const bool is_unsigned = made.dtype == t::u8 || made.dtype == t::u16 || made.dtype == t::u32;
    const double span = is_float(part) ? 2 : std::ldexp(1, 8 * int(size_of(part)));
    const double least = is_unsigned ? 0 : -span / 2;
    const double low = given.is_set("low") ? given.real("low") : least;
    const double high = given.is_set("high") ? given.real("high") : least + span;
    // A wider or a narrower range would overflow on its way to a bin's number.
    if (!(std::abs(low) <= 1e150))
        refuse("low", low, "it must be a number from -1e150 to 1e150");
    if (!(high - low >= 1e-150 && high <= 1e150)) {
        if (!given.is_set("high"))
            refuse("low", low, "it must be below high, which is " + shown(high));
        refuse("high", high,
               "it must be a number above low, which is " + shown(low) + ", and at most 1e150");
    }
    const auto bins = std::uint32_t(given.integer("bins"));
    // Edges such as -0.1 and 0.3 are rounded, so zero's place is only nearly whole.
    const double zero_place = -low * bins / (high - low), zero_bin = std::round(zero_place);
    const bool zero_is_edge =
        zero_bin <= bins && std::abs(zero_place - zero_bin) < 1e-15 * zero_bin;
    return {part,
            is_complex(made.dtype) ? 2U : 1U,
            made.bins,
            bins,
            low,
            high - low,
            (zero_is_edge ? 0 : low) + (made.dtype == t::cu8 ? 127.5 : 0),
            zero_is_edge ? zero_bin : 0};
}

void read_quantiles(const number_list& given, counting::finish_job& into)
{
    if (given.size < 1 || given.size > counting::most_quantiles)
        refuse_list("quantiles", given.size,
                    "there must be 1 to " + shown(counting::most_quantiles));
    const auto shares = given.read().values;
    for (const std::complex<double>& share : *shares) {
        if (!(share.real() >= 0 && share.real() <= 1))
            refuse("quantiles", share.real(), "each must be a share from 0 to 1, such as 0.99");
        into.shares[into.quantiles++] = share.real();
    }
}

void prepare(const arguments& given, draft& made)
{
    const counting::layout rows = layout_of(given, made);
    require_result_fits("bins", rows.bins, "with vlen=" + shown(rows.columns),
                        std::uint64_t(rows.columns) * rows.bins * sizeof(std::int64_t));
    counting::finish_job finishing{};
    static_cast<counting::layout&>(finishing) = rows;
    finishing.quantile_type = level_type(made.dtype);
    if (given.is_set("quantiles"))
        read_quantiles(given.list("quantiles"), finishing);

    made.computed = statistic_of(
        kernels::total_word::integer, rows.words(), {made.dtype},
        [=](queue& backend, const auto& in, const auto& tiles, void* sums) {
            backend.run(counting::count, {rows, in.first, tiles, static_cast<std::int64_t*>(sums)});
        });
    made.computed.finish = [=](queue& backend, const kernels::ended_windows& ended) {
        counting::finish_job work = finishing;
        static_cast<kernels::ended_windows&>(work) = ended;
        backend.run(counting::finish, work);
    };
    made.computed.values = rows.words();
    made.computed.longest_tile = {counting::longest_tile(rows)};
    made.levels = rows.columns * finishing.quantiles;
    made.bins = rows.words();
    made.state_factor = " * bins";
    made.row_option = rows.columns > 1 ? "vlen" : "bins";
    made.holds_memory = true;
}

option_list own_options()
{
    option_list all{
        option::count("bins", 256, "Bins", "Equal bins from `low` to `high`, each closed below.")
            .from(2, 65536)
            .checked("A result is at most 256 MiB", "#bins * (#vlen if @per_bin else 1) <= 2**25")
            .checked("Window / gcd(Window, Hop) times Vector Length and Bins is at most 2^24",
                     "not $overlaps or $panes * #bins <= 2**24")
            .marked(&option::on_canvas),
        option::real("low", std::nullopt, "Low Edge",
                     "The first bin's lower edge; lower values count in that bin. If unset it is "
                     "the least of an integer type, −128 for cu8, and −1 for floats.")
            .unset_means("The type's least"),
        option::real("high", std::nullopt, "High Edge",
                     "The last bin's upper edge; higher values count in that bin. If unset it is "
                     "one past the greatest of an integer type, 128 for cu8, and 1 for floats.")
            .unset_means("Past the type's greatest")
            .checked("The edges are finite, and Low Edge is below High Edge",
                     "-1e150 <= (@dtype.edges[0] if @low is None else @low) < (@dtype.edges[1] if "
                     "@high is None else @high) <= 1e150"),
        option::unset(
            "quantiles", option_kind::real_list, "Quantiles",
            "1 to 128 shares, such as [0.5, 0.99]. They add a port with the centre of the "
            "first bin at which the running count reaches each. 0 gives the least value's bin.")
            .checked("There are at most 128 Quantiles, each from 0 to 1",
                     "len(@quantiles) <= 128 and all(map(lambda q: 0 <= q <= 1, @quantiles))")};
    for (option_info& row : all)
        row.positional = true;
    return all;
}

catalog_entry histogram()
{
    catalog_entry entry("histogram", "Histogram", "Counts");
    entry.summary = "How many values of each window fall in each bin. I and Q each count, and a "
                    "NaN does not. With vectors, each position has its own bins.";
    entry.formula = "counts[k] = the number of values v with ⌊bins · (v − low) / (high − low)⌋ = k";
    entry.ports = {{"counts", port_kind::real, "",
                    "A vector of `bins` counts for each position of the input in turn."},
                   {"quantiles", port_kind::level, "quantiles",
                    "Likewise a value for each share. It is a bin's centre, so it is only as fine "
                    "as the bins. It is f32, or f64 for samples of doubles, and is never scaled."}};
    entry.options = windowed_options(own_options());
    entry.items.output += " * #bins";
    entry.outputs = output_rule::count;
    entry.stage_inputs = {t::u8,  t::s8,  t::u16, t::s16,  t::u32,  t::s32, t::f32,
                          t::f64, t::cu8, t::sc8, t::sc16, t::fc32, t::fc64};
    entry.prepare = prepare;
    return entry;
}

const enrolment enrolled{histogram};

} // namespace
} // namespace gr::cureduce
