// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/norm.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using kernels::norm_order;

void prepare(const arguments& given, draft& made)
{
    const double order = given.real("order");
    if (order != 1 && order != 2 && order != HUGE_VAL)
        refuse("order", order, "it must be 1, 2 or infinity");
    if (given.flag("squared") && order != 2)
        refuse("squared", true, "it goes with order=2 alone");
    if (given.flag("average") && order == HUGE_VAL)
        refuse("average", true, "an order of infinity is a greatest term, and has no sum");
    if (order == 1 && is_complex(made.dtype) && !is_float(output_type(given, made)))
        refuse("out", given.text("out"),
               "a sum of complex magnitudes cannot be exact; use f32 or f64");
    made.degree = given.flag("squared") ? 2 : 1;
    made.parameters = kernels::norm_parameters{order == 1   ? norm_order::one
                                               : order == 2 ? norm_order::two
                                                            : norm_order::infinity,
                                               given.flag("squared"), given.flag("average")};
}

/// What both blocks have.
catalog_entry with_orders(catalog_entry entry, const std::string& npp, const option_list& more)
{
    option order = option::real("order", 2, "Order",
                                "1 sums the magnitudes, 2 is the root of the sum of their squares, "
                                "and infinity is the greatest.")
                       .checked("Order is 1, 2 or infinity", "@order in (1, 2, 1e999)")
                       .checked("With Order 1, complex input has a float Output Type",
                                "@order != 1 or 'c' not in @dtype or 'f' in $out")
                       .marked(&option::on_canvas)
                       .marked(&option::positional);
    order.suggestions = {
        {"1", "1 (sum)"}, {"2", "2 (Euclidean)"}, {"1e999", "Infinity (greatest)"}};
    const option squared =
        option::flag("squared", false, "Squared", "With `order` 2, leaves the root out.")
            .checked("Squared goes with Order 2", "not @squared or @order == 2")
            .marked(&option::positional);

    entry.operators = entry.name;
    entry.ports = {{entry.name}};
    entry.options = windowed_options(joined({{order, squared}, more}));
    entry.outputs = output_rule::magnitude;
    entry.degree = 1;
    entry.prepare = prepare;
    entry.npp = npp_family(npp + "_Inf", "32f 64f 16s32f 32fc32f 64fc64f 16s32s_Sfs",
                           {{"order", HUGE_VAL}});
    entry.add_npp(npp_family(npp + "_L1", "32f 64f 16s32f 32fc64f 64fc64f 16s32s_Sfs 16s64s_Sfs",
                             {{"order", 1.0}}));
    entry.add_npp(
        npp_family(npp + "_L2", "32f 64f 16s32f 32fc64f 64fc64f 16s32s_Sfs", {{"order", 2.0}}));
    entry.add_npp(npp_family(npp + "_L2Sqr", "16s64s_Sfs", {{"squared", true}}));
    return entry;
}

catalog_entry norm()
{
    catalog_entry entry = with_orders({"norm", "Norm"}, "Norm", {});
    entry.summary =
        "The size of each window: its Euclidean length, the sum of its magnitudes or the greatest.";
    entry.formula = "norm = Σ|x|, √(Σ|x|²) or max|x|";
    return entry;
}

catalog_entry distance()
{
    const option average =
        option::flag("average", false, "Average", "Divides the sum by n, before any root.")
            .checked("Average goes with Order 1 or 2", "not @average or @order <= 2")
            .marked(&option::positional);
    catalog_entry entry =
        with_orders({"distance", "Distance", "Several Streams"}, "NormDiff", {average});
    entry.summary = "A norm of the difference between two streams, which never wraps. With average "
                    "it is the mean absolute, mean squared or RMS error.";
    entry.formula = "distance = Σ|a − b|, √(Σ|a − b|²) or max|a − b|";
    entry.inputs = {"a", "b"};
    entry.add_npp(
        npp_family("MaximumError", npp_error_types, {{"order", HUGE_VAL}}, {}, sample_type::f64));
    entry.add_npp(npp_family("AverageError", npp_error_types, {{"order", 1.0}, {"average", true}},
                             {}, sample_type::f64));
    return entry;
}

const enrolment enrolled{norm, distance};

} // namespace
} // namespace gr::cureduce
