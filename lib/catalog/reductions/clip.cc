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

using limit = std::optional<double>;

kernels::clip_parameters parameters_for(sample_type type, const std::string& side, bool inside,
                                        limit given_low, limit given_high)
{
    const bool has_low = side != "high", has_high = side != "low";
    if (given_low && !has_low)
        refuse("low", *given_low, "with side=\"high\" it would not count");
    if (given_high && !has_high)
        refuse("high", *given_high, "with side=\"low\" it would not count");
    const double rail = is_float(type)   ? 1
                        : type == t::cu8 ? 127.5
                                         : std::ldexp(1, 8 * int(size_of(part_of(type))) - 1);
    const bool lopsided = !is_float(type) && type != t::cu8;
    const double low = has_low ? given_low.value_or(-rail) : -HUGE_VAL;
    const double high = has_high ? given_high.value_or(rail - lopsided) : HUGE_VAL;
    if (!(low < high)) {
        if (given_low && !std::isnan(high))
            refuse("low", low,
                   "it must be a number below high, which is " + shown(high) +
                       (given_high ? "" : ", unless side=\"low\""));
        refuse("high", high,
               "it must be a number above low, which is " + shown(low) +
                   (given_low ? "" : ", unless side=\"high\""));
    }

    const double beyond = 4 * rail; // no value reaches it
    const double unit = type == t::cu8 ? 2 : 1;
    const bool single = part_of(type) == t::f32;
    // Even the -infinity of silence in decibels does not reach a NaN.
    return {!has_low ? NAN
            : single ? float_limit(low, -HUGE_VAL)
                     : low,
            !has_high ? NAN
            : single  ? float_limit(high, HUGE_VAL)
                      : high,
            std::int64_t(std::clamp(std::floor(low * unit), -beyond, beyond)),
            std::int64_t(std::clamp(std::ceil(high * unit), -beyond, beyond)), inside};
}

void prepare(const arguments& given, draft& made)
{
    made.with_limits = [side = given.text("side"), type = made.dtype,
                        inside = given.flag("inside")](limit low, limit high) {
        return std::any(parameters_for(type, side, inside, low, high));
    };
    made.parameters = made.with_limits(given.real_if_set("low"), given.real_if_set("high"));
}

option_list own_options()
{
    return {option::one_of(
                "side",
                {{"both", "Both limits"}, {"high", "High Limit only"}, {"low", "Low Limit only"}},
                "Count At",
                "Which limits count. With high alone it counts the values that reach a threshold, "
                "as for levels in decibels.")
                .checked("A limit that does not count is left at the type's rail",
                         "(@side != 'high' or @low is None) and (@side != 'low' or @high is None)")
                .marked(&option::on_canvas),
            option::real("low", std::nullopt, "Low Limit",
                         "Values at or below it count. If unset it is the type's rail: −127.5 for "
                         "cu8, −1 for floats.")
                .unset_means("The type's rail")
                .marked(&option::is_live),
            option::real("high", std::nullopt, "High Limit",
                         "Values at or above it count. If unset it is the type's rail: 127.5 for "
                         "cu8, 1 for floats.")
                .unset_means("The type's rail")
                .checked("The limits are numbers, and Low Limit is below High Limit",
                         "(-1e999 if @side == 'high' else @dtype.rails[0] if @low is None else "
                         "@low) < (1e999 if @side == 'low' else @dtype.rails[1] if @high "
                         "is None else @high)")
                .marked(&option::is_live),
            option::flag("inside", false, "Count Inside",
                         "Counts the values with `low` < v < `high` instead.")};
}

catalog_entry clip_count()
{
    catalog_entry entry("clip_count", "Clip Count", "Counts");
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
