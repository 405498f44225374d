// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

catalog_entry min_max()
{
    catalog_entry entry;
    entry.name = "min_max";
    entry.label = "Min and Max";
    entry.summary =
        "The least and the greatest sample of each window. Complex samples compare by magnitude "
        "and give it. Cumulative, on vectors, it is a min-hold and a max-hold.";
    entry.formula = "min = min(x)\nmax = max(x)";
    entry.ports = {{"min"},
                   {"max"},
                   {"min_index", port_kind::position, "indices"},
                   {"max_index", port_kind::position, "indices"}};
    entry.options = windowed_options(
        {option::flag("indices", false, "Positions",
                      "Adds ports with the position of each, as s64: the first of equals, counted "
                      "from the window's start (from the reset, if `cumulative`).")});
    entry.operators = "min_max";
    entry.outputs = output_rule::exact;
    entry.prepare = [](const arguments& given, draft& plan) {
        if (plan.hop && plan.dtype == sample_type::f32 && !given.flag("indices"))
            plan.operators = "extremes";
    };
    return entry;
}

const enrolment enrolled{min_max};

} // namespace
} // namespace gr::cureduce
