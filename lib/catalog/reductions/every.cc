// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/every.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

template <bool Greatest>
catalog_entry every()
{
    const std::string name = Greatest ? "max" : "min", title = Greatest ? "Max" : "Min";
    catalog_entry entry(name + "_every", title + " Every", "Several Streams");
    entry.summary = std::string(Greatest ? "The greatest" : "The least") +
                    " of the inputs, element by element: one output item for each input item.";
    entry.formula = name + "[k] = " + name + "(in0[k], in1[k], ...)";
    entry.ports = {{name}};
    entry.options =
        elementwise_options({option::count("inputs", 2, "Inputs", "The number of input ports.")
                                 .from(2, 1024, "There are 2 to 1024 Inputs")
                                 .marked(&option::block_only)});
    entry.items = {"#vlen", "#vlen", "vlen", "#inputs"};
    entry.operators = "every";
    entry.outputs = output_rule::as_input;
    entry.prepare = [](const arguments& given, draft& made) {
        made.input_types.assign(given.integer("inputs"), made.dtype);
        made.qualifier = " needs an order, and";
        made.parameters = kernels::every_parameters{Greatest};
    };
    entry.npp = npp_family(title + "Every", std::string("8u_I 16u_I 16s_I 32s_I 32f_I") +
                                                (Greatest ? "" : " 64f_I"));
    return entry;
}

const enrolment enrolled{every<false>, every<true>};

} // namespace
} // namespace gr::cureduce
