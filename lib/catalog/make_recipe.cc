// SPDX-License-Identifier: GPL-3.0-or-later

// Chooses a reduction's operator and output types, which completes its recipe.

#include "catalog.h"
#include "kernels/cpu/threads.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

using t = sample_type;

/// The types of a reduction's operands, and the operator that reads them.
struct operands {
    sample_type a;
    std::optional<sample_type> b;
    const kernels::kernel_set* code;
};

std::vector<operands> operands_of(const catalog_entry& entry, const std::string& operators)
{
    std::vector<operands> all;
    for (sample_type type : entry.stage_inputs)
        all.push_back({type, std::nullopt,
                       operators.empty() ? nullptr : &kernels::operator_for(operators, type)});
    if (all.empty())
        for (const kernels::kernel_set& set : kernels::family(operators))
            all.push_back({set.a_type, set.b_type, &set});
    return all;
}

/// What `out` may be for these operands, the default first.
std::vector<sample_type> output_types(const catalog_entry& entry, const operands& in)
{
    if (entry.outputs == output_rule::as_input)
        return {in.a};
    if (entry.outputs == output_rule::count)
        return {t::s64, t::s32, t::s16, t::s8, t::f32, t::f64};
    if (entry.outputs == output_rule::rate)
        return {t::f32, t::f64, t::s8, t::s16, t::s32, t::s64};

    const port_kind kind = entry.ports[0].kind;
    const bool complex =
        kind == port_kind::complex ||
        (kind == port_kind::like_input && (is_complex(in.a) || (in.b && is_complex(*in.b))));
    auto types = complex ? std::vector{t::fc32, t::fc64, t::sc8, t::sc16, t::sc32, t::sc64}
                         : std::vector{t::f32, t::f64, t::s8, t::s16, t::s32, t::s64};
    if (part_of(in.a) == t::f64)
        std::swap(types[0], types[1]);
    if (entry.outputs == output_rule::extreme)
        types.insert(types.end(), {t::u8, t::u16, t::u32});
    const bool is_wide = is_complex(in.a) && size_of(part_of(in.a)) > 2;
    if (entry.outputs == output_rule::floats || is_float(in.a) || (in.b && is_float(*in.b)) ||
        (entry.outputs == output_rule::magnitude && is_wide))
        types.resize(2);
    return types;
}

void add_once(std::vector<std::string>& names, const std::string& name)
{
    if (std::find(names.begin(), names.end(), name) == names.end())
        names.push_back(name);
}

operands choose_operands(const arguments& given, const draft& made)
{
    const sample_type a = made.dtype, b = made.dtype_b.value_or(a);
    std::vector<std::string> firsts, seconds;
    for (const operands& candidate : operands_of(given.entry, made.operators)) {
        if (candidate.a == a && candidate.b.value_or(a) == b)
            return candidate;
        add_once(firsts, name_of(candidate.a));
        if (candidate.a == a && candidate.b)
            add_once(seconds, name_of(*candidate.b));
    }
    const std::string takes = made.name + made.qualifier + " takes ";
    if (seconds.empty())
        refuse("dtype", given.text("dtype"), takes + joined(firsts));
    refuse("dtype_b", name_of(b), "with dtype " + name_of(a) + ", " + takes + joined(seconds));
}

sample_type choose_output(const arguments& given, const operands& in)
{
    auto types = output_types(given.entry, in);
    for (const option_info& row : given.entry.options)
        if (row.floats_only && given.is_set(row.name))
            types.erase(std::remove_if(types.begin(), types.end(), std::not_fn(is_float)),
                        types.end());
    if (!given.is_set("out"))
        return types[0];
    const sample_type out = parse_sample_type(given.text("out"), "out");
    if (std::find(types.begin(), types.end(), out) != types.end())
        return out;
    std::vector<std::string> names(types.size());
    std::transform(types.begin(), types.end(), names.begin(), name_of);
    refuse("out", given.text("out"),
           "with dtype " + name_of(in.a) + " and these options, " + given.entry.name + " gives " +
               joined(names));
}

draft first_draft(const arguments& given)
{
    draft made;
    made.name = given.entry.name;
    made.operators = given.entry.operators;
    made.degree = given.entry.degree;
    made.dtype = parse_sample_type(given.text("dtype"));
    made.input_types.assign(given.entry.inputs.size(), made.dtype);
    made.first.window = given.integer("window");
    if (given.is_set("hop"))
        made.hop = given.integer("hop");
    made.partial = given.flag("partial");
    made.cumulative = given.flag("cumulative");
    made.emits_tail = given.text("tail") == "emit";
    if (made.cumulative)
        made.bars_overlap = "cumulative=True would count their items more than once";
    if (made.emits_tail)
        made.bars_overlap = "tail=\"emit\" needs one unfinished window, not several";
    made.item_samples = given.integer("vlen");
    made.row_samples = made.bins = given.flag("per_bin") ? made.item_samples : 1;
    made.step_rows = made.item_samples / made.row_samples;
    made.format.scale = int(given.integer("scale"));
    made.format.factor = std::ldexp(1, -made.format.scale);
    made.format.db = given.flag("db");
    made.threads = kernels::cpu::usable_cores();
    if (const std::int64_t most = given.integer("threads"); most > 0)
        made.threads = std::min(made.threads, std::uint32_t(most));
    return made;
}

void apply_full_scale(const arguments& given, draft& made)
{
    if (given.is_set("full_scale") && given.flag("normalize"))
        refuse("normalize", true, "it gives a ratio, which full_scale would not change");
    if (made.degree > 0)
        made.format.factor /= full_scale_of(given, made.dtype);
    if (made.degree > 1)
        made.format.factor /= full_scale_of(given, made.dtype_b.value_or(made.dtype));
}

port_info port_of(const port_rule& port, const draft& made, sample_type in, sample_type out)
{
    switch (port.kind) {
    case port_kind::level:
        return {port.name, level_type(in), made.levels};
    case port_kind::map:
        return {port.name, made.format.db ? out : out == t::f32 ? t::fc32 : t::fc64, made.cells};
    case port_kind::position:
        return {port.name, t::s64, made.computed.values};
    default:
        return {port.name, port.kind == port_kind::real ? part_of(out) : out, made.computed.values};
    }
}

/// Moves the chosen ports to the front, where the engine expects those that are connected.
void choose_outputs(const arguments& given, draft& made)
{
    const std::vector<port_info> all = made.outputs = made.ports;
    if (!given.is_set("outputs"))
        return;
    name_list names;
    for (const port_info& port : all)
        names.push_back(port.name);
    const auto& chosen = std::get<name_list>(given.value("outputs"));
    if (chosen.empty())
        refuse_list("outputs", 0, "it must name some of " + joined(names));
    auto next = made.operator_ports.begin();
    for (const std::string& name : chosen) {
        for (const port_rule& port : given.entry.ports)
            if (port.name == name && !port.option.empty() && !given.is_set(port.option))
                refuse("outputs", name, "that port needs " + port.option + " to be set");
        const auto place =
            std::find(next, made.operator_ports.end(), require_choice("outputs", name, names));
        if (place == made.operator_ports.end())
            refuse("outputs", name, "it is named twice");
        std::iter_swap(next++, place);
    }
    for (std::size_t p = 0; p < all.size(); ++p)
        made.ports[p] = all[made.operator_ports[p]];
    made.outputs.assign(made.ports.begin(), made.ports.begin() + std::ptrdiff_t(chosen.size()));
}

void require_memory_fits(const arguments& given, const draft& made)
{
    // One for each batch in flight, one being finished, and the newest for last().
    constexpr std::uint64_t results_held = 5, most_mebibytes = 4096;
    std::uint64_t bytes = made.computed.tile_bytes() + 2 * made.computed.state_bytes();
    for (std::size_t port = 0; port < made.ports.size(); ++port)
        bytes += results_held * made.result_bytes(port);
    if (const std::uint64_t mebibytes = kernels::divide_up(bytes, 1 << 20);
        mebibytes > most_mebibytes)
        refuse(made.row_option, given.integer(made.row_option),
               "with these options " + made.name + " would need " + shown(mebibytes) +
                   " MiB of working memory, and the limit is " + shown(most_mebibytes) +
                   " MiB; share the vector's positions among several blocks");
}

} // namespace

double full_scale_of(const arguments& given, sample_type type)
{
    if (!std::holds_alternative<std::string>(given.value("full_scale")))
        return given.real_if_set("full_scale").value_or(1);
    if (is_float(type))
        return 1;
    return type == t::cu8 ? 127.5 : std::ldexp(1, 8 * int(size_of(part_of(type))) - 1);
}

sample_type output_type(const arguments& given, const draft& made)
{
    return choose_output(given, choose_operands(given, made));
}

void require_result_fits(const std::string& option, std::uint64_t value, const std::string& with,
                         std::uint64_t bytes, const std::string& cure)
{
    if (bytes > 256 << 20)
        refuse(option, value,
               with + " a result would take " + shown(kernels::divide_up(bytes, 1 << 20)) +
                   " MiB, and the limit is 256 MiB" + cure);
}

recipe make_recipe(const arguments& given)
{
    draft made = first_draft(given);
    if (!given.entry.stage_inputs.empty()) // before anything large is prepared
        output_type(given, made);
    if (given.entry.prepare)
        given.entry.prepare(given, made);

    const operands in = choose_operands(given, made);
    const sample_type out = choose_output(given, in);
    if (in.code)
        made.computed = statistic_of(*in.code, made.bins);
    made.format.number = part_of(out);
    for (const port_rule& port : given.entry.ports)
        if (port.option.empty() || given.is_set(port.option))
            made.ports.push_back(port_of(port, made, in.a, out));
    require_memory_fits(given, made);
    apply_full_scale(given, made);
    choose_outputs(given, made);
    for (std::size_t p = 0; p < made.ports.size(); ++p)
        if (given.entry.ports[made.operator_ports[p]].kind == port_kind::map)
            made.map_port = p;
    made.grid_of(made.first.window);
    return std::move(static_cast<recipe&>(made));
}

std::vector<variant> variants()
{
    std::vector<variant> all;
    for (const catalog_entry& entry : catalog())
        for (const operands& in : operands_of(entry, entry.operators))
            for (sample_type out : output_types(entry, in)) {
                all.push_back(
                    {entry.name, in.a, entry.find("dtype_b") ? in.b : std::nullopt, out, ""});
                for (const npp_function& f : entry.npp)
                    if (f.options.empty() && f.dtype == in.a && f.out == out &&
                        f.dtype_b.value_or(in.a) == in.b.value_or(in.a))
                        all.back().npp = f.name;
            }
    return all;
}

} // namespace gr::cureduce
