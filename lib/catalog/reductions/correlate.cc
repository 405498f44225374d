// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/match.h"
#include "lib/catalog/catalog.h"
#include "lib/pipeline/search.h"

#include <algorithm>

namespace gr::cureduce {
namespace {

using t = sample_type;

constexpr std::size_t most_length = 1 << 18;
constexpr std::size_t most_templates = 1024;
constexpr std::size_t most_values = 1 << 24;
constexpr std::size_t most_filters = 1 << 16;
constexpr std::uint64_t most_dwell_scores = 1 << 26, most_dwell_positions = 1 << 26;

[[noreturn]] void refuse_shape(const number_list& templates, const std::string& allowed)
{
    refuse("templates", shown(templates.rows) + " of " + shown(templates.size) + " values",
           allowed);
}

void check_shape(const number_list& templates)
{
    if (templates.rows < 1 || templates.rows > most_templates)
        refuse_shape(templates, "there must be 1 to " + shown(most_templates) + " templates");
    if (templates.size < 2 || templates.size > most_length)
        refuse_shape(templates, "each must have 2 to " + shown(most_length) + " values");
    if (templates.rows * templates.size > most_values)
        refuse_shape(templates, "there may be at most " + shown(most_values) + " values in all");
}

constants read_templates(const number_list& templates, const template_bank& bank)
{
    if (templates.rows != bank.templates || templates.size != bank.length)
        refuse_shape(templates, "there must be " + shown(bank.templates) + " of " +
                                    shown(bank.length) + " values, as when the block was made");
    const auto values = templates.read().values;
    for (std::size_t row = 0; row < templates.rows; ++row) {
        const std::string name = "templates[" + shown(row) + "]";
        const auto first = values->begin() + std::ptrdiff_t(row * bank.length);
        const auto last = first + bank.length;
        const auto bad = std::find_if_not(
            first, last, [](auto x) { return std::isfinite(x.real()) && std::isfinite(x.imag()); });
        if (bad != last)
            refuse(name + "[" + shown(bad - first) + "]",
                   std::isfinite(bad->real()) ? bad->imag() : bad->real(), "it must be finite");
        if (std::all_of(first, last, [](auto x) { return x == 0.0; }))
            refuse_list(name, bank.length, "they are all zeros, which match nothing");
    }
    return bank.table_of(*values);
}

std::vector<double> read_frequencies(const arguments& given, std::size_t templates)
{
    if (!given.is_set("frequencies"))
        return {0};
    const number_list& list = given.list("frequencies");
    if (list.size < 1 || list.size > most_filters / templates)
        refuse_list("frequencies", list.size,
                    "there must be 1 to " + shown(most_filters / templates) +
                        ", since templates times frequencies is at most " + shown(most_filters));
    std::vector<double> frequencies;
    const auto values = list.read().values;
    for (const std::complex<double>& value : *values) {
        if (!(std::abs(value.real()) <= 1))
            refuse("frequencies[" + shown(frequencies.size()) + "]", value.real(),
                   "it must be from -1 to 1 cycles a sample; divide hertz by the sample rate");
        frequencies.push_back(value.real());
    }
    return frequencies;
}

std::optional<double> checked_threshold(std::optional<double> threshold, bool normalize)
{
    if (normalize && threshold > 1)
        refuse("threshold", *threshold, "a score is at most 1, unless normalize=False");
    return threshold;
}

template <class Number>
void find_peaks(const searched_results& results, std::uint32_t templates,
                std::vector<detection>& found)
{
    using port = kernels::match_op::port;
    const auto* positions = reinterpret_cast<const std::int64_t*>(results.ports[port::index]);
    for (std::uint64_t i = 0; i < results.count * templates; ++i) {
        const auto value = [&](port which) {
            return double(reinterpret_cast<const Number*>(results.ports[which])[i]);
        };
        if (!(value(port::peak) >= results.threshold))
            continue;
        const std::uint64_t item =
            results.first_item + i / templates * results.item_step + positions[i];
        found.push_back({item,
                         {{"template", long(i % templates)},
                          {"offset", long(item)},
                          {"score", value(port::peak)},
                          {"frequency", value(port::frequency)},
                          {"phase", value(port::phase)}}});
    }
}

/// To the machine, all the dwells of a result are its window.
void add_dwells(std::uint32_t dwells, template_bank& bank, draft& made)
{
    const std::uint64_t window = made.first.window;
    const std::uint64_t filters = bank.templates * bank.frequencies.size();
    if (window > most_dwell_scores / filters)
        refuse("window", window,
               "with dwells it must be at most " + shown(most_dwell_scores / filters) +
                   ", since templates times frequencies times window is at most 2^26");
    if (dwells > most_dwell_positions / window)
        refuse("dwells", dwells,
               "with window=" + shown(window) + " it must be at most " +
                   shown(most_dwell_positions / window) +
                   ", since a result then covers at most 2^26 positions");
    bank.dwells = dwells;
    made.fixed_window = bank.window = window;
    made.first.window *= dwells;
}

std::uint64_t window_for(const arguments& given, std::uint64_t items)
{
    const std::uint64_t dwells = given.integer("dwells");
    if (dwells == 1 || !given.is_set("templates"))
        return 0;
    check_shape(given.list("templates"));
    const std::uint64_t lookahead = given.list("templates").size - 1;
    if (items < lookahead + dwells)
        refuse_short(items, lookahead + dwells);
    return (items - lookahead) / dwells;
}

void prepare(const arguments& given, draft& made)
{
    if (!given.is_set("templates"))
        throw std::invalid_argument("templates must be set: correlate has no default for it");
    const number_list& templates = given.list("templates");
    check_shape(templates);
    template_bank bank{std::uint32_t(templates.rows),
                       std::uint32_t(templates.size),
                       read_frequencies(given, templates.rows),
                       made.dtype,
                       given.flag("normalize"),
                       made.cumulative,
                       full_scale_of(given, made.dtype)};
    if (given.is_set("dwells"))
        add_dwells(given.integer("dwells"), bank, made);
    made.degree = 0; // of its ports only the peak grows, so the bank applies full_scale
    made.bins = bank.templates;
    made.computed = bank.best_matches();
    made.row_cost = bank.templates * bank.frequencies.size();
    made.holds_memory = true;
    made.detect = [templates = bank.templates](const searched_results& results, auto& found) {
        const auto find = results.number == t::f32 ? find_peaks<float> : find_peaks<double>;
        find(results, templates, found);
    };
    made.first.threshold = checked_threshold(given.real_if_set("threshold"), bank.normalize);
    made.first.table = read_templates(templates, bank);

    made.setters["templates"] = [bank](const option_value& next) {
        const constants table = read_templates(new_list("templates", next), bank);
        return [table](window_setup& setup) { setup.table = table; };
    };
    made.setters["threshold"] = [normalize = bank.normalize](const option_value& next) {
        const auto* number = std::get_if<double>(&next);
        const auto threshold = number ? checked_threshold(*number, normalize) : std::nullopt;
        return [threshold](window_setup& setup) { setup.threshold = threshold; };
    };
}

option_list all_options()
{
    option templates =
        option::unset("templates", option_kind::complex_rows, "Templates",
                      "The waveforms to look for: 1 to 1,024 rows of 2 to 2^18 numbers, all of one "
                      "length, or one such row. Their scale does not matter to a normalised score.")
            .checked("Templates are 1 to 1024 rows of one length, from 2 to 2^18, with at most "
                     "2^24 values in all",
                     "1 <= len($rows) <= 1024 and len(set(map(len, $rows))) == 1 and "
                     "2 <= len($rows[0]) <= min(2**18, 2**24 // len($rows))")
            .checked("Each of the Templates is finite, and not all zeros",
                     "all(map(lambda row: 0 < sum(map(abs, row)) < 1e999, $rows))")
            .required(1)
            .marked(&option::is_live);
    templates.example_text = "[1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1]";
    option positions = window_option();
    positions.label = "Window (positions)";
    positions.help = "Start positions in each result. 1 gives every score.";
    return framed_options(
        {templates, positions},
        {option::unset("frequencies", option_kind::real_list, "Frequencies (÷ rate)",
                       "The offsets to try, in cycles a sample: hertz over the sample rate. If "
                       "unset, 0 alone.")
             .checked("Frequencies are from -1 to 1 cycles a sample",
                      "all(map(lambda f: abs(f) <= 1, @frequencies))")
             .checked("Templates times Frequencies is at most 65536",
                      "len($rows) * len(@frequencies) <= 65536")
             .marked(&option::positional),
         option::flag("normalize", true, "Normalize",
                      "Scores run from 0 to 1 at any gain, and are 0 over silence. If off, the "
                      "score is |c|².")
             .marked(&option::own_default)
             .marked(&option::positional),
         option::real("threshold", std::nullopt, "Threshold",
                      "Each peak that reaches it is sent from the detection port.")
             .from(0, HUGE_VAL)
             .checked("A normalised Threshold is at most 1",
                      "@threshold is None or not @normalize or @threshold <= 1")
             .unset_means("No detections")
             .marked(&option::block_only)
             .marked(&option::is_live)
             .marked(&option::positional),
         option::count("dwells", 1, "Dwells",
                       "A result covers so many windows, and is the best of each position's mean "
                       "score over them. That finds a weak signal that repeats once a window. "
                       "Above 1, `window` cannot change.")
             .from(1, most_dwell_positions)
             .checked("With Dwells, Window times Dwells is at most 2^26, and so is Window times "
                      "Templates times Frequencies",
                      "#dwells == 1 or #window * max(#dwells, len($rows) * len(@frequencies), "
                      "len($rows)) <= 2**26")
             .marked(&option::positional)});
}

catalog_entry correlate()
{
    catalog_entry entry("correlate", "Correlate", "Spectra and Searches");
    entry.summary = "A bank of matched filters. For each template it gives the best score over a "
                    "window of start positions n and all offsets f, with that position, that "
                    "offset and the angle of c.";
    entry.formula = "c = Σ x[n + m] · conj(h[m] · e^(2πj·f·m))\n"
                    "score = |c|² / (Σ|x[n + m]|² · Σ|h[m]|²)";
    entry.ports = {{"peak", port_kind::real, "",
                    "A vector with each template's greatest score, over the window's positions and "
                    "all offsets."},
                   {"index", port_kind::position, "",
                    "The position of each in the window, or since the reset if `cumulative`. Of "
                    "equal scores, the first position wins, and then the first offset."},
                   {"frequency", port_kind::real, "", "The offset of each, in cycles a sample."},
                   {"phase", port_kind::real, "",
                    "The angle of each one's c, in radians; 0 where the score is 0."}};
    entry.detection = "a dict for each peak that reaches Threshold: template, offset, score, "
                      "frequency, phase, and time where known.";
    entry.options = all_options();
    entry.items = {"1", "len($rows)", "", ""};
    entry.degree = 2;
    entry.stage_inputs = kernels::correlated_samples::types();
    entry.prepare = prepare;
    entry.window_for = window_for;
    return entry;
}

const enrolment enrolled{correlate};

} // namespace
} // namespace gr::cureduce
