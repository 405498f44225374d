// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/pairs.h"
#include "lib/catalog/frames.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

namespace pairs = kernels::pairs;
using kernels::total_word;

input_wiring wire_inputs(const arguments& given, draft& made)
{
    const input_wiring inputs{made.dtype, std::uint32_t(given.integer("inputs")),
                              given.flag("interleaved")};
    made.input_types.assign(inputs.streams(), made.dtype);
    made.item_samples *= inputs.stride();
    return inputs;
}

/// Throws if they are too many.
std::uint32_t result_values(const arguments& given, const draft& made, std::uint32_t bins)
{
    const auto inputs = std::uint32_t(given.integer("inputs"));
    const bool triangle = given.flag("triangle");
    const std::uint64_t values =
        std::uint64_t(bins) * (triangle ? pairs::triangle_of(inputs) : inputs * inputs);
    require_result_fits("inputs", inputs, "with " + shown(bins) + " bins",
                        values * size_of(output_type(given, made)),
                        triangle ? "" : "; triangle=True nearly halves it");
    return std::uint32_t(values);
}

/// Ends a recipe with the dot product of every pair of inputs, for each of its bins.
void add_pairs(const arguments& given, const input_wiring& inputs, bool average, draft& made)
{
    const pairs::layout rows{inputs.type, is_complex(inputs.type) ? 2U : 1U, inputs.count,
                             made.bins};
    const pairs::form wanted{average, given.flag("normalize"), given.flag("triangle")};
    // 64 bits hold a window of 8-bit products, and halve what a GPU sends back with each batch.
    const bool fits_64_bits = size_of(part_of(inputs.type)) == 1 && !made.cumulative;
    const total_word kind = is_float(inputs.type) ? total_word::real
                            : fits_64_bits        ? total_word::integer
                                                  : total_word::wide_integer;
    const std::uint32_t values = result_values(given, made, rows.bins);
    made.computed =
        statistic_of(kind, rows.words(), inputs,
                     [=](queue& backend, const auto& in, const auto& tiles, void* sums) {
                         backend.run(pairs::multiply, {rows, in, tiles, sums});
                     });
    made.computed.finish = [=](queue& backend, const kernels::ended_windows& ended) {
        backend.run(pairs::finish, {rows, ended, kind, wanted});
    };
    made.computed.values = values;
    made.computed.longest_tile = {pairs::longest_tile(rows)};
    made.bins = rows.states();
    made.state_factor = " * pairs";
    made.holds_memory = true;
}

void prepare_covariance(const arguments& given, draft& made)
{
    const input_wiring inputs = wire_inputs(given, made);
    made.row_samples *= inputs.stride();
    made.row_option = made.bins > 1 ? "vlen" : "inputs";
    add_pairs(given, inputs, given.flag("average"), made);
}

void prepare_cross_spectrum(const arguments& given, draft& made)
{
    const input_wiring inputs = wire_inputs(given, made);
    result_values(given, made, bins_of(given, made.dtype)); // before the weights are worked out
    made.stages = {cut_frames(given, inputs, made)};
    add_pairs(given, {t::fc32, inputs.count}, true, made);
}

option_list wiring_options()
{
    return {option::count("inputs", 2, "Inputs", "The number of antennas, or other inputs.")
                .from(1, 1024, "There are 1 to 1024 Inputs")
                .marked(&option::on_canvas)
                .marked(&option::positional),
            option::flag("interleaved", false, "Interleaved",
                         "One port carries all the inputs: each sample or bin of an item is one "
                         "of each input in turn.")
                .marked(&option::positional)};
}

option_list matrix_options()
{
    return {option::flag("normalize", false, "Normalize",
                         "Divides V[i, j] by √(V[i, i]·V[j, j]), and gives 0 where that is 0.")
                .marked(&option::floats_only)
                .marked(&option::positional),
            option::flag("triangle", false, "Triangle",
                         "Keeps only j ≤ i, with V[i, j] at i·(i + 1)/2 + j.")
                .checked("A result is at most 256 MiB", "$result_bytes <= 2**28")
                .marked(&option::positional)};
}

/// An item of one input's bins becomes one of every pair's.
item_shape paired(const item_shape& each)
{
    return {each.input + " * (#inputs if @interleaved else 1)",
            each.output + " * (#inputs * (#inputs + 1) // 2 if @triangle else #inputs**2)",
            each.sized_by, "1 if @interleaved else #inputs"};
}

catalog_entry covariance()
{
    const option average =
        option::flag("average", true, "Average", "If off, it gives sums and not means.")
            .checked("Window / gcd(Window, Hop) times Vector Length and the pairs is at most 2^24",
                     "not $overlaps or $panes * #inputs * (#inputs + 1) <= 2**25")
            .checked("The working memory is at most 4 GiB",
                     "#inputs * (#inputs + 1) * (#vlen if @per_bin else 1) * (0.5 if @dtype in "
                     "('s16', 'f32') else 1) * (24 if @dtype in ('f32', 'fc32') or (@dtype in "
                     "('cu8', 'sc8') and not @cumulative) else 40) + 5 * "
                     "$result_bytes <= 2**32")
            .marked(&option::own_default)
            .marked(&option::positional);
    catalog_entry entry("covariance", "Covariance", "Several Streams");
    entry.summary = "The dot product of every pair of inputs, with no mean removed. A result is a "
                    "matrix for each bin, row by row.";
    entry.formula = "V[i, j] = Σ x_i · conj(x_j) / n";
    entry.ports = {{"matrix", port_kind::like_input, "",
                    "A vector of `vlen` matrices. It is real for real input."}};
    entry.options =
        windowed_options(joined({wiring_options(), {average}, matrix_options()}), "fc32");
    entry.degree = 2;
    entry.outputs = output_rule::exact;
    entry.stage_inputs = kernels::correlated_samples::types();
    entry.items = paired(entry.items);
    entry.prepare = prepare_covariance;
    return entry;
}

catalog_entry cross_spectrum()
{
    catalog_entry entry = spectral_entry("cross_spectrum", "Cross Spectrum",
                                         joined({wiring_options(), matrix_options()}));
    entry.summary = "An FX correlator: the spectrum of each input, and then every pair's mean "
                    "product. A result is a matrix for each bin, row by row, whose diagonal is "
                    "the mean that spectrum gives.";
    entry.formula = "X = FFT(taper · frame) / Σ taper\nV[i, j] = Σ X_i · conj(X_j) / n";
    entry.ports = {
        {"matrix", port_kind::complex, "", "A complex vector, with a matrix for each bin."}};
    entry.degree = 2;
    entry.items = paired(entry.items);
    entry.prepare = prepare_cross_spectrum;
    return entry;
}

const enrolment enrolled{covariance, cross_spectrum};

} // namespace
} // namespace gr::cureduce
