// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/ops/dot.h"
#include "lib/catalog/catalog.h"

#include <algorithm>

namespace gr::cureduce {
namespace {

using t = sample_type;

constexpr std::uint64_t most_tap_samples = 1 << 27;
constexpr std::uint64_t most_lag_samples = 1 << 24;

number_list::contents read_taps(const number_list& taps, std::uint64_t window, std::uint64_t vlen)
{
    if (taps.size != window)
        refuse_list("taps", taps.size,
                    "there must be one for each item, and window=" + shown(window));
    if (window * vlen > most_tap_samples)
        refuse_list("taps", taps.size, "window * vlen must be at most " + shown(most_tap_samples));
    return taps.read();
}

/// One window of the second operand, laid out as the first is.
constants make_table(const tap_list& taps, std::uint64_t vlen, bool complex)
{
    auto table =
        std::make_shared<host_buffer>(taps.size() * vlen * (complex ? 2 : 1) * sizeof(double));
    auto* next = reinterpret_cast<double*>(table->data());
    for (const std::complex<double>& tap : taps) {
        if (!complex && tap.imag() != 0)
            refuse_list("taps", taps.size(), "they must be real, as the block's first taps were");
        for (std::uint64_t i = 0; i < vlen; ++i) {
            *next++ = tap.real();
            if (complex)
                *next++ = tap.imag();
        }
    }
    return table;
}

void replace_b_with_taps(const number_list& given, draft& made)
{
    const std::uint64_t window = made.first.window, vlen = made.item_samples;
    made.bars_overlap = "taps cannot slide; correlate takes their dot product at every position";
    made.grid_of(window);
    const number_list::contents taps = read_taps(given, window, vlen);
    const bool complex = is_complex(made.dtype) ||
                         (made.dtype_b ? is_complex(*made.dtype_b) : taps.complex) ||
                         std::any_of(taps.values->begin(), taps.values->end(),
                                     [](auto tap) { return tap.imag() != 0; });
    made.input_types = {made.dtype};
    made.dtype_b = complex ? t::fc64 : t::f64;
    made.degree = 1;
    made.operators = "taps";
    made.qualifier = " with taps";
    made.stages = {table_stage};
    made.holds_memory = true;
    made.first.table = make_table(*taps.values, vlen, complex);
    made.setters["taps"] = [=](const option_value& next) {
        const constants table =
            make_table(*read_taps(new_list("taps", next), window, vlen).values, vlen, complex);
        return [table](window_setup& setup) { setup.table = table; };
    };
    made.check_window = [window](std::uint64_t next, std::uint64_t) {
        if (next != window)
            refuse("window", next, "set_window cannot be used with taps, which fix its length");
    };
}

void replace_b_with_past(const arguments& given, draft& made)
{
    const auto lag = std::uint64_t(given.integer("lag"));
    if (given.is_set("taps"))
        refuse("lag", lag, "it replaces the second input, and so do taps");
    if (made.dtype_b.value_or(made.dtype) != made.dtype)
        refuse("dtype_b", given.text("dtype_b"), "with lag there is one input, of type dtype");
    if (lag * made.item_samples > most_lag_samples)
        refuse("lag", lag, "lag * vlen must be at most " + shown(most_lag_samples));
    made.input_types = {made.dtype};
    made.lag_samples = lag * made.item_samples;
    made.stages = {delay_stage(made.lag_samples * size_of(made.dtype))};
}

void prepare(const arguments& given, draft& made)
{
    made.parameters = kernels::dot_parameters{given.flag("conjugate")};
    if (given.is_set("dtype_b"))
        made.dtype_b = made.input_types[1] = parse_sample_type(given.text("dtype_b"), "dtype_b");
    if (given.is_set("lag"))
        replace_b_with_past(given, made);
    if (given.is_set("taps"))
        replace_b_with_taps(given.list("taps"), made);
    if (given.flag("normalize")) {
        made.operators = "coherence";
        made.qualifier = " with normalize";
    }
}

option_list own_options()
{
    return {
        option::type("dtype_b", std::nullopt, "Input B Type",
                     "The second input's type, if it is not `dtype`. With `taps`, fc64 makes real "
                     "ones count as complex."),
        option::unset(
            "taps", option_kind::complex_list, "Taps (replace B)",
            "As many numbers as `window`, held as doubles, that replace the second input. "
            "A tap applies to its whole item. Complex taps give a complex output. They "
            "can change while running, but `window` then cannot.")
            .checked("There are as many Taps as Window", "len(@taps) in (0, #window)")
            .checked("Taps times Vector Length is at most 2^27", "len(@taps) * #vlen <= 2**27")
            .checked("Windows with Taps do not overlap; Correlate slides them",
                     "len(@taps) == 0 or not $overlaps")
            .marked(&option::block_only)
            .marked(&option::is_live)
            .marked(&option::floats_only),
        option::count("lag", 0, "Lag (replaces B)",
                      "Above 0 there is one input: a is x[n] and b is x[n − lag]. The first `lag` "
                      "items after a start or a reset only fill the history.")
            .from(0, most_lag_samples)
            .checked("Lag times Vector Length is at most 2^24", "#lag * #vlen <= 2**24")
            .checked("Only one of Lag and Taps replaces B", "#lag == 0 or len(@taps) == 0"),
        option::flag("conjugate", false, "Conjugate B", "Gives Σ a·conj(b)."),
        option::flag("normalize", false, "Normalize",
                     "Divides by ‖a‖·‖b‖, and gives 0 where that is 0.")
            .marked(&option::floats_only),
    };
}

catalog_entry dot_product()
{
    catalog_entry entry("dot_product", "Dot Product", "Several Streams");
    entry.summary =
        "The dot product over each window: of two streams, or of one stream and either fixed taps "
        "or its own past.";
    entry.formula = "dot = Σ a·b";
    entry.inputs = {"a", "b"};
    entry.ports = {{"dot", port_kind::like_input}};
    entry.options = windowed_options(own_options());
    entry.operators = "dot";
    entry.degree = 2;
    entry.outputs = output_rule::exact;
    entry.prepare = prepare;
    entry.npp = npp_family(
        "DotProd",
        "16s_Sfs 16s16sc_Sfs 16s16sc32fc 16s16sc32sc_Sfs 16s16sc64sc 16s32f 16s32s_Sfs "
        "16s32s32s_Sfs 16s64s 16sc_Sfs 16sc32fc 16sc32sc_Sfs 16sc64sc 32f 32f32fc 32f32fc64fc "
        "32f64f 32fc 32fc64fc 32s_Sfs 32s32sc_Sfs 32sc_Sfs 64f 64f64fc 64fc");
    return entry;
}

const enrolment enrolled{dot_product};

} // namespace
} // namespace gr::cureduce
