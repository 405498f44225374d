// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

catalog_entry relative_error()
{
    catalog_entry entry;
    entry.name = "relative_error";
    entry.label = "Relative Error";
    entry.summary =
        "The average relative error between two streams. A term with both samples zero is 0.";
    entry.formula = "relative_error = Σ(|a − b| / max(|a|, |b|)) / n";
    entry.inputs = {"a", "b"};
    entry.ports = {{"relative_error"}};
    entry.options = windowed_options();
    entry.operators = "relative_error";
    entry.npp = {
        {"nppsAverageRelativeError_8u", t::u8, t::f64},
        {"nppsAverageRelativeError_8s", t::s8, t::f64},
        {"nppsAverageRelativeError_16u", t::u16, t::f64},
        {"nppsAverageRelativeError_16s", t::s16, t::f64},
        {"nppsAverageRelativeError_16sc", t::sc16, t::f64},
        {"nppsAverageRelativeError_32u", t::u32, t::f64},
        {"nppsAverageRelativeError_32s", t::s32, t::f64},
        {"nppsAverageRelativeError_32sc", t::sc32, t::f64},
        {"nppsAverageRelativeError_64s", t::s64, t::f64},
        {"nppsAverageRelativeError_64sc", t::sc64, t::f64},
        {"nppsAverageRelativeError_32f", t::f32, t::f64},
        {"nppsAverageRelativeError_32fc", t::fc32, t::f64},
        {"nppsAverageRelativeError_64f", t::f64, t::f64},
        {"nppsAverageRelativeError_64fc", t::fc64, t::f64},
    };
    return entry;
}

const enrolment enrolled{relative_error};

} // namespace
} // namespace gr::cureduce
