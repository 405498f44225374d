// SPDX-License-Identifier: GPL-3.0-or-later

#include "catalog.h"

#include "arguments.h"

namespace gr::cureduce {

namespace {

const std::vector<reduction>& catalog()
{
    using kernels::settings;
    constexpr auto like_input = port_kind::like_input, real = port_kind::real,
                   position = port_kind::position;
    // clang-format off
    static const auto* const entries = new std::vector<reduction>{
        {"sum", "sum", {{"sum", like_input}}, exact_for_integers},
        {"mean", "sum", {{"mean", like_input}}, exact_for_integers,
         [](settings& s) { s.average = true; }},
        {"stddev", "moments", {{"stddev", real}}, exact_for_integers | with_ddof},
        {"mean_stddev", "moments", {{"mean", like_input}, {"stddev", real}},
         exact_for_integers | with_ddof, [](settings& s) { s.deviation_port = 1; }},
        {"dot_product", "dot", {{"dot", like_input}}, exact_for_integers | with_products},
        {"relative_error", "relative_error", {{"relative_error", real}}, 0},
        {"min_every", "every", {{"min", real}}, across_inputs},
        {"max_every", "every", {{"max", real}}, across_inputs,
         [](settings& s) { s.greatest = true; }},
        {"power", "power", {{"power", real}}, exact_for_integers | with_db},
        {"min_max", "min_max",
         {{"min", real}, {"max", real}, {"min_index", position}, {"max_index", position}},
         exact_for_integers | with_indices},
        {"clip_count", "clip", {{"count_clipped", real}}, is_a_count | with_limits},
        {"evm", "evm", {{"evm", real}}, 0},
        {"spectrum", "spectrum", {{"mean", real}, {"max", real}, {"min", real}},
         with_fft | with_db},
    };
    // clang-format on
    return *entries;
}

} // namespace

const reduction& find_reduction(const std::string& name)
{
    std::vector<std::string> names;
    for (const reduction& entry : catalog())
        names.emplace_back(entry.name);
    return catalog()[require_choice("reduction", name, names)];
}

std::vector<operands> operands_of(const reduction& entry, std::string_view family)
{
    using t = sample_type;
    std::vector<operands> all;
    for (const kernels::kernel_set& set : kernels::family(family)) {
        if (!entry.has(with_fft))
            all.push_back({set.cpu.a_type, set.cpu.b_type, &set});
        else // the operator reads the FFT's output, not the stream
            for (sample_type type : {t::cu8, t::sc8, t::sc16, t::fc32})
                all.push_back({type, std::nullopt, &set});
    }
    return all;
}

std::vector<sample_type> output_types(const reduction& entry, const operands& in)
{
    using t = sample_type;
    if (entry.has(across_inputs))
        return {in.a};
    if (entry.has(is_a_count))
        return {t::s64, t::s32, t::s16, t::s8, t::f32, t::f64};

    const bool complex = entry.ports[0].kind == port_kind::like_input && in.any_complex();
    auto types = complex ? std::vector{t::fc32, t::fc64, t::sc8, t::sc16, t::sc32, t::sc64}
                         : std::vector{t::f32, t::f64, t::s8, t::s16, t::s32, t::s64};
    if (part_of(in.a) == t::f64)
        std::swap(types[0], types[1]);
    if (!entry.has(exact_for_integers) || is_float(in.a) || (in.b && is_float(*in.b)))
        types.resize(2);
    return types;
}

std::vector<variant> variants()
{
    std::vector<variant> all;
    for (const reduction& entry : catalog())
        for (const operands& in : operands_of(entry, entry.family))
            for (sample_type out : output_types(entry, in)) {
                all.push_back(
                    {entry.name, in.a, entry.has(with_products) ? in.b : std::nullopt, out, ""});
                all.back().npp = npp_name(all.back());
            }
    return all;
}

std::string version() { return CUREDUCE_VERSION; }

} // namespace gr::cureduce
