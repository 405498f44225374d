// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/min_max.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

catalog_entry min_max()
{
    catalog_entry entry("min_max", "Min and Max");
    entry.summary =
        "The least and the greatest sample of each window. Complex samples compare by magnitude "
        "and give it. Cumulative, on vectors, it is a min-hold and a max-hold.";
    entry.formula = "min = min(x)\nmax = max(x)";
    entry.ports = {{"min"},
                   {"max"},
                   {"min_index", port_kind::position, "indices", "Where the least sample is."},
                   {"max_index", port_kind::position, "indices", "Where the greatest sample is."}};
    entry.options = windowed_options(
        {option::flag("indices", false, "Positions",
                      "Adds ports with the position of each, as s64: the first of equals, counted "
                      "from the window's start (from the reset, if `cumulative`)."),
         option::flag("absolute", false, "Absolute", "Compares and gives |x|.")});
    entry.operators = "min_max";
    entry.degree = 1;
    entry.outputs = output_rule::extreme;
    entry.prepare = [](const arguments& given, draft& made) {
        made.parameters = kernels::min_max_parameters{given.flag("absolute")};
        if (made.hop && made.dtype == sample_type::f32 && !given.flag("indices") &&
            !given.flag("absolute"))
            made.operators = "extremes";
    };
    for (const bool indices : {false, true}) {
        const auto add = [&](const std::string& family, const char* types, bool absolute,
                             const std::vector<int>& sides) {
            std::vector<int> ports;
            for (const int side : sides)
                for (int port = side; port < (indices ? 4 : 2); port += 2)
                    ports.push_back(port);
            entry.add_npp(npp_family(indices ? family + "Indx" : family, types,
                                     {{"indices", indices}, {"absolute", absolute}}, ports));
        };
        add("Min", "16s 32s 32f 64f", false, {0});
        add("Max", "16s 32s 32f 64f", false, {1});
        add("MinAbs", "16s 32s", true, {0});
        add("MaxAbs", "16s 32s", true, {1});
        add("MinMax", "8u 16u 16s 32u 32s 32f 64f", false, {0, 1});
    }
    return entry;
}

const enrolment enrolled{min_max};

} // namespace
} // namespace gr::cureduce
