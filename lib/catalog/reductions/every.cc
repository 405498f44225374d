// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/every.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

option_list own_options()
{
    return elementwise_options({option::count("inputs", 2, "Inputs", "The number of input ports.")
                                    .from(2, 1024, "There are 2 to 1024 Inputs")
                                    .marked(&option::block_only)});
}

template <bool Greatest>
void prepare(const arguments& given, draft& plan)
{
    plan.input_types.assign(given.integer("inputs"), plan.dtype);
    plan.qualifier = " needs an order, and";
    plan.call = call_for_each_input;
    plan.parameters = kernels::every_parameters{Greatest};
}

catalog_entry min_every()
{
    catalog_entry entry;
    entry.name = "min_every";
    entry.label = "Min Every";
    entry.group = "Several Streams";
    entry.summary =
        "The least of the inputs, element by element: one output item for each input item.";
    entry.formula = "min[k] = min(in0[k], in1[k], ...)";
    entry.ports = {{"min"}};
    entry.options = own_options();
    entry.operators = "every";
    entry.outputs = output_rule::as_input;
    entry.prepare = prepare<false>;
    entry.npp = {
        {"nppsMinEvery_8u_I", t::u8, t::u8},    {"nppsMinEvery_16u_I", t::u16, t::u16},
        {"nppsMinEvery_16s_I", t::s16, t::s16}, {"nppsMinEvery_32s_I", t::s32, t::s32},
        {"nppsMinEvery_32f_I", t::f32, t::f32}, {"nppsMinEvery_64f_I", t::f64, t::f64},
    };
    return entry;
}

catalog_entry max_every()
{
    catalog_entry entry;
    entry.name = "max_every";
    entry.label = "Max Every";
    entry.group = "Several Streams";
    entry.summary =
        "The greatest of the inputs, element by element: one output item for each input item.";
    entry.formula = "max[k] = max(in0[k], in1[k], ...)";
    entry.ports = {{"max"}};
    entry.options = own_options();
    entry.operators = "every";
    entry.outputs = output_rule::as_input;
    entry.prepare = prepare<true>;
    entry.npp = {
        {"nppsMaxEvery_8u_I", t::u8, t::u8},    {"nppsMaxEvery_16u_I", t::u16, t::u16},
        {"nppsMaxEvery_16s_I", t::s16, t::s16}, {"nppsMaxEvery_32s_I", t::s32, t::s32},
        {"nppsMaxEvery_32f_I", t::f32, t::f32},
    };
    return entry;
}

const enrolment enrolled{min_every, max_every};

} // namespace
} // namespace gr::cureduce
