// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/relative_error.h"
#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

catalog_entry relative_error()
{
    catalog_entry entry("relative_error", "Relative Error", "Several Streams");
    entry.summary =
        "The average relative error between two streams. A term with both samples zero is 0.";
    entry.formula = "relative_error = Σ(|a − b| / max(|a|, |b|)) / n";
    entry.inputs = {"a", "b"};
    entry.ports = {{"relative_error"}};
    entry.options = windowed_options(
        {option::flag("worst", false, "Worst", "Gives the greatest term, and not the mean.")});
    entry.operators = "relative_error";
    entry.prepare = [](const arguments& given, draft& made) {
        made.parameters = kernels::relative_error_parameters{given.flag("worst")};
    };
    entry.npp = npp_family("AverageRelativeError", npp_error_types, {}, {}, t::f64);
    entry.add_npp(
        npp_family("MaximumRelativeError", npp_error_types, {{"worst", true}}, {}, t::f64));
    return entry;
}

const enrolment enrolled{relative_error};

} // namespace
} // namespace gr::cureduce
