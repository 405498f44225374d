// SPDX-License-Identifier: GPL-3.0-or-later

#include "recipe.h"

#include "arguments.h"

#include <algorithm>
#include <limits>

namespace gr::cureduce {

namespace {

using t = sample_type;

constexpr std::int64_t most_bins = 1 << 20;
constexpr std::int64_t most_rows = 1LL << 40;
constexpr std::int64_t fewest_fft_bins = 16;
constexpr std::int64_t most_inputs = 1024;

void refuse_foreign_options(const reduction& entry, const options& opts)
{
    const options usual;
    const auto only = [&](bool applies, const char* argument, const auto& value, const auto& idle) {
        if (!applies && value != idle)
            refuse(argument, value, std::string(entry.name) + " has no such option");
    };
    const bool windowed = !entry.has(across_inputs), products = entry.has(with_products);
    const auto count = [](const auto& list) { return list ? shown(list->size()) + " values" : ""; };
    const auto limit = [](const std::optional<double>& x) { return x ? shown(*x) : ""; };
    only(entry.has(with_ddof), "ddof", opts.ddof, usual.ddof);
    only(products, "dtype_b", opts.dtype_b, usual.dtype_b);
    only(products, "conjugate", opts.conjugate, usual.conjugate);
    only(products, "normalize", opts.normalize, usual.normalize);
    only(products, "taps", count(opts.taps), "");
    only(entry.has(with_db), "db", opts.db, usual.db);
    only(entry.has(with_indices), "indices", opts.indices, usual.indices);
    only(entry.has(with_limits), "low", limit(opts.low), "");
    only(entry.has(with_limits), "high", limit(opts.high), "");
    only(entry.has(with_fft), "taper", opts.taper, usual.taper);
    only(entry.has(with_fft), "taper", count(opts.taper_values), "");
    only(!entry.has(with_fft), "vlen", opts.vlen, usual.vlen);
    only(windowed && !entry.has(with_fft), "per_bin", opts.per_bin, usual.per_bin);
    only(!windowed, "inputs", opts.inputs, usual.inputs);
    only(windowed, "scale", opts.scale, usual.scale);
    only(windowed, "tail", opts.tail, usual.tail);
    only(windowed, "cumulative", opts.cumulative, usual.cumulative);
    only(windowed, "reset_tag", opts.reset_tag, usual.reset_tag);
    only(windowed, "rate_tag", opts.rate_tag, usual.rate_tag);
}

sample_type taps_type(sample_type a, const options& opts)
{
    const sample_type asked =
        opts.dtype_b.empty() ? t::f64 : parse_sample_type(opts.dtype_b, "dtype_b");
    const bool imaginary =
        std::any_of(opts.taps->begin(), opts.taps->end(), [](auto tap) { return tap.imag() != 0; });
    return imaginary || is_complex(asked) || is_complex(a) ? t::fc64 : t::f64;
}

void add_once(std::vector<std::string>& names, const std::string& name)
{
    if (std::find(names.begin(), names.end(), name) == names.end())
        names.push_back(name);
}

operands choose_operands(const reduction& entry, const options& opts)
{
    refuse_foreign_options(entry, opts);
    const sample_type a = !opts.dtype.empty()   ? parse_sample_type(opts.dtype)
                          : entry.has(with_fft) ? t::fc32
                                                : t::f32;
    const sample_type b = opts.taps              ? taps_type(a, opts)
                          : opts.dtype_b.empty() ? a
                                                 : parse_sample_type(opts.dtype_b, "dtype_b");
    const char* family = opts.normalize ? "coherence" : opts.taps ? "taps" : entry.family;

    std::vector<std::string> firsts, seconds;
    for (const operands& candidate : operands_of(entry, family)) {
        if (candidate.a == a && candidate.b.value_or(a) == b)
            return candidate;
        add_once(firsts, name_of(candidate.a));
        if (candidate.a == a && candidate.b)
            add_once(seconds, name_of(*candidate.b));
    }
    const std::string who = entry.name + std::string(opts.normalize ? " with normalize"
                                                     : opts.taps    ? " with taps"
                                                                    : "");
    if (seconds.empty())
        refuse("dtype", opts.dtype,
               who +
                   (entry.has(across_inputs) ? " needs an order, and takes the real types "
                                             : " takes ") +
                   joined(firsts));
    refuse("dtype_b", opts.dtype_b,
           "with dtype " + name_of(a) + ", " + who + " takes " + joined(seconds));
}

sample_type choose_output(const reduction& entry, const operands& in, const options& opts)
{
    auto types = output_types(entry, in);
    if (opts.db || opts.normalize)
        types.resize(2);
    if (opts.out.empty())
        return types[0];
    const sample_type out = parse_sample_type(opts.out, "out");
    if (std::find(types.begin(), types.end(), out) != types.end())
        return out;
    std::vector<std::string> names(types.size());
    std::transform(types.begin(), types.end(), names.begin(), name_of);
    refuse("out", opts.out,
           "with dtype " + name_of(in.a) + " and these options, " + entry.name + " gives " +
               joined(names));
}

/// The nearest float that is no further from the limit's own side than the limit itself.
double float_limit(double limit, double outward)
{
    const auto nearest = static_cast<float>(limit);
    const bool inside = outward < 0 ? nearest > limit : nearest < limit;
    return inside ? std::nextafter(nearest, static_cast<float>(outward)) : nearest;
}

void set_limits(kernels::settings& with, sample_type type, const options& opts)
{
    const double rail = std::ldexp(1, 8 * int(size_of(part_of(type))) - 1);
    const double unit = type == t::cu8 ? 2 : 1;
    with.low = opts.low.value_or(is_float(type) ? -1 : type == t::cu8 ? -127.5 : -rail);
    with.high = opts.high.value_or(is_float(type) ? 1 : type == t::cu8 ? 127.5 : rail - 1);
    if (!(with.low < with.high)) {
        if (opts.low && !std::isnan(with.high))
            refuse("low", with.low, "it must be a number below high, which is " + shown(with.high));
        refuse("high", with.high, "it must be a number above low, which is " + shown(with.low));
    }
    constexpr double beyond = std::numeric_limits<std::int32_t>::max();
    with.low_value = std::int32_t(std::clamp(std::floor(with.low * unit), -beyond, beyond));
    with.high_value = std::int32_t(std::clamp(std::ceil(with.high * unit), -beyond, beyond));
    if (part_of(type) == t::f32) {
        with.low = float_limit(with.low, -HUGE_VAL);
        with.high = float_limit(with.high, HUGE_VAL);
    }
}

} // namespace

void check_fft_size(std::uint64_t fft_size)
{
    require_range("fft_size", std::int64_t(fft_size), fewest_fft_bins, most_bins);
}

recipe::recipe(const std::string& name, const options& opts, std::uint64_t fft_size)
    : entry(find_reduction(name)), in(choose_operands(entry, opts)), has_taps(opts.taps)
{
    require_range("scale", opts.scale, -63, 63);
    require_range("vlen", opts.vlen, 1, most_bins);
    require_range("ddof", opts.ddof, 0, most_rows - 1);
    require_range("inputs", opts.inputs, 2, most_inputs);
    if (entry.has(with_fft))
        check_fft_size(fft_size);
    else if (fft_size != 0)
        refuse("fft_size", fft_size, name + " has no such option");

    item_samples = opts.vlen;
    bins = entry.has(with_fft) ? fft_size : opts.per_bin ? opts.vlen : 1;
    step_rows = opts.per_bin ? 1 : opts.vlen;

    input_types.assign(entry.has(across_inputs) ? opts.inputs : 1, in.a);
    if (in.b && !has_taps && !entry.has(across_inputs))
        input_types.push_back(*in.b);

    const sample_type out = choose_output(entry, in, opts);
    for (const port_rule& port : entry.ports) {
        if (port.kind != port_kind::position)
            ports.push_back({port.name, port.kind == port_kind::real ? part_of(out) : out, bins});
        else if (opts.indices)
            ports.push_back({port.name, t::s64, bins});
    }
    format.number = part_of(out);
    format.scale = int(opts.scale);
    format.factor = std::ldexp(1, -format.scale);
    format.db = opts.db;

    with.ddof = opts.ddof;
    with.conjugate = opts.conjugate;
    if (entry.has(with_limits))
        set_limits(with, in.a, opts);
    if (entry.adjust)
        entry.adjust(with);
}

std::uint64_t recipe::window_rows(std::uint64_t window) const
{
    if (entry.has(across_inputs) && window != 1)
        refuse("window", window, std::string(entry.name) + " is not windowed, so it must be 1");
    if (window < 1 || window > most_rows / step_rows)
        refuse("window", std::int64_t(window),
               "it must be from 1 to " + shown(most_rows / step_rows) +
                   ", since a result covers at most 2^40 samples" +
                   (step_rows > 1
                        ? " and per_bin=False takes vlen=" + shown(step_rows) + " of each item"
                        : ""));
    const std::uint64_t rows = window * step_rows;
    if (entry.has(with_ddof) && rows <= with.ddof)
        refuse("window", window,
               "a deviation needs more than ddof=" + shown(with.ddof) + " samples, and it gives " +
                   shown(rows));
    return rows;
}

std::size_t recipe::widest_sample() const
{
    return std::max(size_of(cpu().a_type), cpu().b_type ? size_of(*cpu().b_type) : 0);
}

kernels::job recipe::job_for(const kernels::tiling& tiles) const
{
    kernels::job work;
    work.tiles = tiles;
    work.with = with;
    work.to = format;
    return work;
}

} // namespace gr::cureduce
