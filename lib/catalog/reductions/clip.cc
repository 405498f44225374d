// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/clip.h"
#include "lib/catalog/catalog.h"

#include <algorithm>

namespace gr::cureduce {
namespace {

using t = sample_type;

/// The nearest float that is no further from the limit's own side than the limit itself.
double float_limit(double limit, double outward)
{
    const auto nearest = static_cast<float>(limit);
    const bool inside = outward < 0 ? nearest > limit : nearest < limit;
    return inside ? std::nextafter(nearest, static_cast<float>(outward)) : nearest;
}

void prepare(const arguments& given, draft& plan)
{
    const sample_type type = plan.dtype;
    const double rail = is_float(type)   ? 1
                        : type == t::cu8 ? 127.5
                                         : std::ldexp(1, 8 * int(size_of(part_of(type))) - 1);
    const bool lopsided = !is_float(type) && type != t::cu8;
    const double low = given.is_set("low") ? given.real("low") : -rail;
    const double high = given.is_set("high") ? given.real("high") : rail - lopsided;
    if (!(low < high)) {
        if (given.is_set("low") && !std::isnan(high))
            refuse("low", low, "it must be a number below high, which is " + shown(high));
        refuse("high", high, "it must be a number above low, which is " + shown(low));
    }

    const double beyond = 4 * rail; // no value reaches it
    const double unit = type == t::cu8 ? 2 : 1;
    const bool single = part_of(type) == t::f32;
    plan.parameters = kernels::clip_parameters{
        single ? float_limit(low, -HUGE_VAL) : low, single ? float_limit(high, HUGE_VAL) : high,
        std::int64_t(std::clamp(std::floor(low * unit), -beyond, beyond)),
        std::int64_t(std::clamp(std::ceil(high * unit), -beyond, beyond)), given.flag("inside")};
}

option_list own_options()
{
    return {option::real("low", std::nullopt, "Low Limit",
                         "Values at or below it count. If unset it is the type's rail: −127.5 for "
                         "cu8, −1 for floats.")
                .unset_means("The type's rail"),
            option::real("high", std::nullopt, "High Limit",
                         "Values at or above it count. If unset it is the type's rail: 127.5 for "
                         "cu8, 1 for floats.")
                .unset_means("The type's rail")
                .checked("The limits are numbers, and Low Limit is below High Limit",
                         "(@dtype.rails[0] if @low is None else @low) < (@dtype.rails[1] if @high "
                         "is None else @high)"),
            option::flag("inside", false, "Count Inside",
                         "Counts the values with `low` < v < `high` instead.")};
}

catalog_entry clip_count()
{
    catalog_entry entry;
    entry.name = "clip_count";
    entry.label = "Clip Count";
    entry.summary = "How many real values in each window reach a limit. I and Q each count.";
    entry.formula = "count_clipped = the number of values v with v ≤ low or v ≥ high";
    entry.ports = {{"count_clipped"}};
    entry.options = windowed_options(own_options());
    entry.operators = "clip";
    entry.outputs = output_rule::count;
    entry.prepare = prepare;
    entry.npp = npp_family("CountInRange", "32s", {{"inside", true}});
    return entry;
}

const enrolment enrolled{clip_count};

} // namespace
} // namespace gr::cureduce
