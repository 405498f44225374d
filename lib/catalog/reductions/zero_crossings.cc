// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/crossings.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

void prepare(const arguments& given, draft& made)
{
    const std::size_t rule = require_choice("rule", given.text("rule"), {"strict", "sign", "half"});
    made.parameters = kernels::crossings_parameters{kernels::crossing_rule(rule)};
    made.reads_predecessor = true;
    made.stages = {delay_stage(made.row_samples * size_of(made.dtype))};
}

catalog_entry zero_crossings()
{
    catalog_entry entry("zero_crossings", "Zero Crossings", "Counts");
    entry.summary =
        "How often a real stream changes sign. Neighbours p and q count in the window "
        "of q, so no pair is lost at a boundary. With vectors, neighbours are at one "
        "position of consecutive items. If per_bin is off they are consecutive samples, "
        "so an item's last sample pairs with the next item's first.";
    entry.formula = "crossings = the number of neighbours with p·q < 0";
    entry.ports = {{"crossings"}};
    entry.options = windowed_options(
        {option::one_of("rule",
                        {{"strict", "Opposite signs"},
                         {"sign", "Zero is positive"},
                         {"half", "Zero is half way"}},
                        "Rule",
                        "With strict a pair counts if p·q < 0, and with sign if (p < 0) ≠ (q < 0). "
                        "With half it adds |sgn p − sgn q| / 2.")
             .marked(&option::positional)});
    entry.operators = "crossings";
    entry.outputs = output_rule::rate;
    entry.prepare = prepare;
    entry.npp = npp_family("ZeroCrossing", "16s32f 32f", {{"rule", std::string("strict")}});
    return entry;
}

const enrolment enrolled{zero_crossings};

} // namespace
} // namespace gr::cureduce
