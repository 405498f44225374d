// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/moments.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

option ddof_option()
{
    return option::count("ddof", 1, "Divisor: n minus",
                         "The divisor is n minus this, and must be positive. 1 gives the sample "
                         "deviation and 0 the population's.")
        .from(0, 0x1p40 - 1, "The divisor's ddof is 0 or more, and below 2^40")
        .checked("The divisor's ddof is less than the samples in a result", "#ddof < $samples");
}

void prepare(const arguments& given, draft& plan)
{
    const auto ddof = std::uint64_t(given.integer("ddof"));
    plan.parameters = kernels::moments_parameters{ddof, int(given.entry.ports.size()) - 1};
    plan.check_window = [ddof](std::uint64_t window, std::uint64_t rows) {
        if (rows <= ddof)
            refuse("window", window,
                   "a deviation needs more than ddof=" + shown(ddof) + " samples, and it gives " +
                       shown(rows));
    };
}

catalog_entry stddev()
{
    catalog_entry entry;
    entry.name = "stddev";
    entry.label = "Standard Deviation";
    entry.summary = "The standard deviation of each window. It is real, also for complex samples.";
    entry.formula = "stddev = √(Σ|x − mean|² / (n − ddof))";
    entry.ports = {{"stddev"}};
    entry.options = windowed_options({ddof_option()});
    entry.operators = "moments";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = prepare;
    entry.npp = {
        {"nppsStdDev_16s_Sfs", t::s16, t::s16},
        {"nppsStdDev_16s32s_Sfs", t::s16, t::s32},
        {"nppsStdDev_32f", t::f32, t::f32},
        {"nppsStdDev_64f", t::f64, t::f64},
    };
    return entry;
}

catalog_entry mean_stddev()
{
    catalog_entry entry;
    entry.name = "mean_stddev";
    entry.label = "Mean and Deviation";
    entry.summary =
        "The mean and the standard deviation of each window, from one pass. The deviation is real.";
    entry.formula = "mean = Σx / n\nstddev = √(Σ|x − mean|² / (n − ddof))";
    entry.ports = {{"mean", port_kind::like_input}, {"stddev"}};
    entry.options = windowed_options({ddof_option()});
    entry.operators = "moments";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = prepare;
    entry.npp = {
        {"nppsMeanStdDev_16s_Sfs", t::s16, t::s16},
        {"nppsMeanStdDev_16s32s_Sfs", t::s16, t::s32},
        {"nppsMeanStdDev_32f", t::f32, t::f32},
        {"nppsMeanStdDev_64f", t::f64, t::f64},
    };
    return entry;
}

const enrolment enrolled{stddev, mean_stddev};

} // namespace
} // namespace gr::cureduce
