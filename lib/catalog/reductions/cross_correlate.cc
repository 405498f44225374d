// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"
#include "lib/pipeline/lag_map.h"

namespace gr::cureduce {
namespace {

constexpr std::int64_t most_lags = (1 << 21) + 1, most_clutter = 1024, farthest_lag = 1 << 24;
constexpr std::uint64_t most_cells = 1 << 24, longest_whole_window = 1 << 24;

// With this many segments for each row on a side, the outermost rows lose 0.23 dB. A window that
// can be cut only into several times as many would waste most of the work.
constexpr std::uint64_t segments_a_row = 8, most_excess = 8;

lag_range read_range(const arguments& given, const std::string& name, std::int64_t most)
{
    const lag_range range = given.range(name);
    const auto refuse_range = [&](const std::string& allowed) {
        throw std::invalid_argument(name + "=(" + shown(range.low) + ", " + shown(range.high) +
                                    ") is not allowed: " + allowed);
    };
    if (range.low > range.high)
        refuse_range("the lower must come first");
    if (range.low < -farthest_lag || range.high > farthest_lag)
        refuse_range("no lag may be more than 2^24 from zero; delay one stream to bring it nearer");
    if (range.count() > most)
        refuse_range("that is " + shown(range.count()) + " lags, and the limit is " + shown(most));
    return range;
}

lag_map map_for(const arguments& given)
{
    if (std::holds_alternative<std::int64_t>(given.value("clutter")))
        refuse("clutter", given.integer("clutter"), "it must be a pair of lags, (low, high)");
    lag_map map{parse_sample_type(given.text("dtype")), read_range(given, "lags", most_lags),
                std::nullopt, std::uint32_t(given.integer("dopplers")), given.flag("normalize")};
    if (given.is_set("clutter"))
        map.clutter = read_range(given, "clutter", most_clutter);
    if (const std::uint64_t cells = (2 * map.dopplers + 1) * map.lags.count(); cells > most_cells)
        refuse("dopplers", map.dopplers,
               "with " + shown(map.lags.count()) + " lags the map would have " + shown(cells) +
                   " cells, and the limit is 2^24");
    return map;
}

/// The fewest that divide a window and suit so many rows, or 0 if none do.
std::uint64_t usual_segments(std::uint64_t window, std::uint64_t dopplers)
{
    const std::uint64_t fewest = segments_a_row * dopplers;
    for (std::uint64_t segments = fewest; segments <= std::min(most_excess * fewest, window);
         ++segments)
        if (window % segments == 0)
            return segments;
    return 0;
}

[[noreturn]] void refuse_indivisible(std::uint64_t window, std::uint64_t dopplers)
{
    const std::uint64_t fewest = segments_a_row * dopplers;
    if (fewest > longest_whole_window)
        refuse("dopplers", dopplers, "no window has 8 segments for each of them; set segment");
    std::uint64_t nearest = std::max(window, fewest);
    for (std::uint64_t tries = 0; usual_segments(nearest, dopplers) == 0; ++tries)
        nearest = tries % 2 == 0 ? window - (tries / 2 + 1)
                                 : std::min(window + (tries / 2 + 1), longest_whole_window);
    refuse("window", window,
           "with dopplers=" + shown(dopplers) + " it must divide into " + shown(fewest) + " to " +
               shown(most_excess * fewest) + " equal segments; the nearest window that does is " +
               shown(nearest));
}

std::uint32_t segments_of(const arguments& given, std::uint64_t window, std::uint64_t dopplers)
{
    if (!given.is_set("segment")) {
        const std::uint64_t segments = dopplers > 0 ? usual_segments(window, dopplers) : 1;
        if (segments == 0)
            refuse_indivisible(window, dopplers);
        return segments;
    }
    const std::uint64_t segment = given.integer("segment"), rows = 2 * dopplers + 1;
    if (window % segment != 0)
        refuse("segment", segment, "it must divide window=" + shown(window));
    if (window / segment < rows)
        refuse("segment", segment,
               "window=" + shown(window) + " then has " + shown(window / segment) +
                   " segments, which cannot tell " + shown(rows) + " Doppler rows apart");
    return dopplers > 0 ? window / segment : 1;
}

void require_whole_windows(const arguments& given, draft& made)
{
    const std::string with = given.is_set("dopplers") ? "with dopplers" : "with clutter";
    if (made.first.window > longest_whole_window)
        refuse("window", made.first.window, with + " it must be at most 2^24");
    if (made.cumulative)
        refuse("cumulative", true, with + " each window is worked out on its own");
    if (made.emits_tail)
        refuse("tail", "emit", with + " only a whole window gives a result");
    made.fixed_window = made.first.window;
}

void prepare(const arguments& given, draft& made)
{
    lag_map map = map_for(given);
    if (map.needs_whole_windows()) {
        require_whole_windows(given, made);
        map.window = made.first.window;
    }
    map.segments = segments_of(given, made.first.window, map.dopplers);
    made.computed = map.peak_and_map();
    made.cells = (2 * map.dopplers + 1) * map.lags.count();
    made.lag_samples = map.before() + map.after();
    made.timed_lag = map.after();
    made.row_option = "dopplers";
    made.row_cost = 8;
    made.holds_memory = true;
}

std::uint64_t window_for(const arguments& given, std::uint64_t items)
{
    const lag_map map = map_for(given);
    const std::uint64_t reach = map.before() + map.after();
    if (items <= reach)
        refuse_short(items, reach + 1);
    return items - reach;
}

option_list all_options()
{
    option lags = option::unset("lags", option_kind::range, "Lags",
                                "(low, high), both included, or n for (−n, n). At a positive lag b "
                                "hears the signal later than a.")
                      .checked("Lags is n or (low, high): at most 2^21 + 1, within 2^24 of zero",
                               "len($lags) == 2 and all(map(lambda lag: lag == round(lag) and "
                               "abs(lag) <= 2**24, $lags)) and 0 <= $lags[1] - $lags[0] <= 2**21")
                      .required(64);
    option window = window_option();
    window.help = "Samples of a in each result. With `dopplers` or `clutter` it is at most 2^24, "
                  "and cannot change.";
    window.example = 65536;
    option decibels = decibels_option();
    decibels.help = "Gives the map as |map|² in decibels, and not as complex numbers.";
    const std::string is_plain = "#dopplers == 0 and @clutter is None";
    return framed_options(
        {window.checked("With Dopplers or Clutter, Window is at most 2^24",
                        is_plain + " or #window <= 2**24"),
         lags},
        {option::count("dopplers", 0, "Dopplers",
                       "Doppler rows on each side of zero. Row k is k / `window` cycles a sample.")
             .from(0, (1 << 23) - 1)
             .checked("The map has at most 2^24 cells", "$cells <= 2**24")
             .checked("With Dopplers or Clutter it is not Cumulative, and drops an Unfinished "
                      "Window",
                      is_plain + " or not @cumulative and @tail == 'drop'")
             .checked("Window has a divisor from 8 to 64 times Dopplers, unless Segment is set",
                      "#dopplers == 0 or @segment is not None or 0 in map(#window.__mod__, "
                      "range(8 * #dopplers, min(64 * #dopplers, #window) + 1))")
             .marked(&option::positional),
         option::count("segment", std::nullopt, "Segment",
                       "Samples that share one Doppler phase. It divides `window`. If unset, it is "
                       "the longest that leaves 8 segments for each of `dopplers`.")
             .from(1, 0x1p40)
             .checked("Segment divides Window into at least 2 * Dopplers + 1",
                      "@segment is None or #segment > 0 and #window % #segment == 0 and "
                      "#window // #segment > 2 * #dopplers")
             .unset_means("Automatic")
             .marked(&option::positional),
         option::unset("clutter", option_kind::range, "Clutter Lags",
                       "(low, high): b first loses its least-squares fit by a at these lags, up to "
                       "1,024 of them. That removes the direct signal and still reflections.")
             .checked("Clutter Lags is (low, high), with at most 1024 lags",
                      "@clutter is None or hasattr(@clutter, '__len__') and len(@clutter) == 2 "
                      "and 0 <= @clutter[1] - @clutter[0] < 1024")
             .unset_means("None")
             .marked(&option::positional),
         option::flag("normalize", true, "Normalize",
                      "The map's size runs from 0 to 1 at any gain, and is 0 over silence. If off, "
                      "the map is c.")
             .marked(&option::own_default),
         decibels});
}

catalog_entry cross_correlate()
{
    catalog_entry entry("cross_correlate", "Cross Correlate", "Several Streams");
    entry.summary = "The dot product of a reference a and a second stream b at every lag and "
                    "Doppler shift. It gives the greatest |map|², its lag and Doppler row between "
                    "the cells, its angle, and the map row by row.";
    entry.formula =
        "c[k, l] = Σ b[n + l] · conj(a[n]) · e^(−2πj·k·d / D), with n in segment d of D\n"
        "map[k, l] = c[k, l] / √(Σ|a[n]|² · Σ|b[n + l]|²)";
    entry.inputs = {"a", "b"};
    entry.ports = {
        {"peak", port_kind::real, "", "The greatest |map|²."},
        {"lag", port_kind::real, "", "Its lag in samples, to a fraction of one."},
        {"doppler", port_kind::real, "", "Its Doppler shift in rows, to a fraction of one."},
        {"phase", port_kind::real, "", "The phase of b against a at that cell, in radians."},
        {"map", port_kind::map, "",
         "A vector of 2 × `dopplers` + 1 rows, from the lowest shift up. Each row has a cell for "
         "each lag."}};
    entry.options = all_options();
    entry.items = {"1", "1", "", ""};
    entry.degree = 2;
    entry.stage_inputs = kernels::correlated_samples::types();
    entry.prepare = prepare;
    entry.window_for = window_for;
    return entry;
}

const enrolment enrolled{cross_correlate};

} // namespace
} // namespace gr::cureduce
