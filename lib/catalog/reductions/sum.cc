// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/sum.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

template <bool Average>
catalog_entry total()
{
    catalog_entry entry(Average ? "mean" : "sum", Average ? "Mean" : "Sum");
    entry.summary = "The " + entry.name + " of each window.";
    entry.formula = Average ? "mean = Σx / n" : "sum = Σx";
    entry.ports = {{entry.name, port_kind::like_input}};
    entry.options = windowed_options();
    entry.operators = "sum";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = [](const arguments&, draft& made) {
        made.parameters = kernels::sum_parameters{Average};
    };
    entry.npp = npp_family(entry.label, Average ? "16s_Sfs 16sc_Sfs"
                                                : "16s_Sfs 16s32s_Sfs 16sc_Sfs 16sc32sc_Sfs");
    entry.add_npp(npp_family(entry.label, "32s_Sfs 32f 32fc 64f 64fc"));
    return entry;
}

const enrolment enrolled{total<false>, total<true>};

} // namespace
} // namespace gr::cureduce
