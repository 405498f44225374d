// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/sum.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

catalog_entry sum()
{
    catalog_entry entry;
    entry.name = "sum";
    entry.label = "Sum";
    entry.summary = "The sum of each window.";
    entry.formula = "sum = Σx";
    entry.ports = {{"sum", port_kind::like_input}};
    entry.options = windowed_options();
    entry.operators = "sum";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = [](const arguments&, draft& plan) {
        plan.parameters = kernels::sum_parameters{false};
    };
    entry.npp = {
        {"nppsSum_16s_Sfs", t::s16, t::s16},    {"nppsSum_16s32s_Sfs", t::s16, t::s32},
        {"nppsSum_16sc_Sfs", t::sc16, t::sc16}, {"nppsSum_16sc32sc_Sfs", t::sc16, t::sc32},
        {"nppsSum_32s_Sfs", t::s32, t::s32},    {"nppsSum_32f", t::f32, t::f32},
        {"nppsSum_32fc", t::fc32, t::fc32},     {"nppsSum_64f", t::f64, t::f64},
        {"nppsSum_64fc", t::fc64, t::fc64},
    };
    return entry;
}

catalog_entry mean()
{
    catalog_entry entry;
    entry.name = "mean";
    entry.label = "Mean";
    entry.summary = "The mean of each window.";
    entry.formula = "mean = Σx / n";
    entry.ports = {{"mean", port_kind::like_input}};
    entry.options = windowed_options();
    entry.operators = "sum";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = [](const arguments&, draft& plan) {
        plan.parameters = kernels::sum_parameters{true};
    };
    entry.npp = {
        {"nppsMean_16s_Sfs", t::s16, t::s16}, {"nppsMean_16sc_Sfs", t::sc16, t::sc16},
        {"nppsMean_32s_Sfs", t::s32, t::s32}, {"nppsMean_32f", t::f32, t::f32},
        {"nppsMean_32fc", t::fc32, t::fc32},  {"nppsMean_64f", t::f64, t::f64},
        {"nppsMean_64fc", t::fc64, t::fc64},
    };
    return entry;
}

const enrolment enrolled{sum, mean};

} // namespace
} // namespace gr::cureduce
