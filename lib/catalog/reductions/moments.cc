// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/moments.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

void prepare(const arguments& given, draft& made)
{
    const auto ddof = std::uint64_t(given.integer("ddof"));
    made.parameters = kernels::moments_parameters{ddof, int(given.entry.ports.size()) - 1};
    made.check_window = [ddof](std::uint64_t window, std::uint64_t rows) {
        if (rows <= ddof)
            refuse("window", window,
                   "a deviation needs more than ddof=" + shown(ddof) + " samples, and it gives " +
                       shown(rows));
    };
}

/// What both blocks have.
catalog_entry with_deviation(catalog_entry entry, const std::string& npp)
{
    entry.options = windowed_options(
        {option::count("ddof", 1, "Divisor: n minus",
                       "The divisor is n minus this, and must be positive. 1 gives the sample "
                       "deviation and 0 the population's.")
             .from(0, 0x1p40 - 1, "The divisor's ddof is 0 or more, and below 2^40")
             .checked("The divisor's ddof is less than the samples in a result",
                      "#ddof < $samples")});
    entry.operators = "moments";
    entry.degree = 1;
    entry.outputs = output_rule::exact;
    entry.prepare = prepare;
    entry.npp = npp_family(npp, "16s_Sfs 16s32s_Sfs 32f 64f");
    return entry;
}

catalog_entry stddev()
{
    catalog_entry entry("stddev", "Standard Deviation");
    entry.summary = "The standard deviation of each window. It is real, also for complex samples.";
    entry.formula = "stddev = √(Σ|x − mean|² / (n − ddof))";
    entry.ports = {{"stddev"}};
    return with_deviation(entry, "StdDev");
}

catalog_entry mean_stddev()
{
    catalog_entry entry("mean_stddev", "Mean and Deviation");
    entry.summary =
        "The mean and the standard deviation of each window, from one pass. The deviation is real.";
    entry.formula = "mean = Σx / n\nstddev = √(Σ|x − mean|² / (n − ddof))";
    entry.ports = {{"mean", port_kind::like_input}, {"stddev"}};
    return with_deviation(entry, "MeanStdDev");
}

const enrolment enrolled{stddev, mean_stddev};

} // namespace
} // namespace gr::cureduce
