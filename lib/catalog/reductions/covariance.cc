// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/pairs.h"
#include "lib/catalog/frames.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

namespace pairs = kernels::pairs;
using kernels::total_word;

input_wiring wire_inputs(const arguments& given, draft& plan)
{
    const input_wiring inputs{plan.dtype, std::uint32_t(given.integer("inputs")),
                              given.flag("interleaved")};
    plan.input_types.assign(inputs.streams(), plan.dtype);
    plan.item_samples *= inputs.stride();
    return inputs;
}

/// Throws if they are too many.
std::uint32_t result_values(const arguments& given, const draft& plan, std::uint32_t bins)
{
    const auto inputs = std::uint32_t(given.integer("inputs"));
    const bool triangle = given.flag("triangle");
    const std::uint64_t values =
        std::uint64_t(bins) * (triangle ? pairs::triangle_of(inputs) : inputs * inputs);
    require_result_fits("inputs", inputs, "with " + shown(bins) + " bins",
                        values * size_of(output_type(given, plan)),
                        triangle ? "" : "; triangle=True nearly halves it");
    return std::uint32_t(values);
}

/// Ends a recipe with the dot product of every pair of inputs, for each of its bins.
void add_pairs(const arguments& given, const input_wiring& inputs, draft& plan)
{
    const pairs::layout rows{inputs.type, is_complex(inputs.type) ? 2U : 1U, inputs.count,
                             plan.bins};
    const pairs::form wanted{given.entry.find("average") == nullptr || given.flag("average"),
                             given.flag("normalize"), given.flag("triangle")};
    const bool cumulative = given.flag("cumulative");
    // 64 bits hold a window of 8-bit products, and halve what a GPU sends back with each batch.
    const bool fits_64_bits = size_of(part_of(inputs.type)) == 1 && !cumulative && !plan.hop;
    const total_word kind = is_float(inputs.type) ? total_word::real
                            : fits_64_bits        ? total_word::integer
                                                  : total_word::wide_integer;
    accumulation steps{inputs,
                       rows.words(),
                       kind,
                       cumulative,
                       result_values(given, plan, rows.bins),
                       pairs::longest_tile(rows)};
    steps.load = [=](queue& backend) { backend.run(pairs::load, rows, "cudaFuncGetAttributes"); };
    steps.reduce = [=](queue& backend, const auto& in, const auto& tiles, void* partials) {
        backend.run(pairs::multiply, {rows, in, tiles, partials});
    };
    steps.finish = [=](queue& backend, const ended_windows& ended) {
        backend.run(pairs::finish,
                    {rows, ended.totals, kind, wanted, ended.count, ended.rows,
                     ended.work.tiles.origin_step, ended.work.to, ended.work.first_value});
    };
    plan.bins = rows.states();
    plan.state_factor = " * pairs";
    accumulate(plan, steps);
}

void prepare_covariance(const arguments& given, draft& plan)
{
    const input_wiring inputs = wire_inputs(given, plan);
    plan.row_samples *= inputs.stride();
    plan.row_option = plan.bins > 1 ? "vlen" : "inputs";
    add_pairs(given, inputs, plan);
}

void prepare_cross_spectrum(const arguments& given, draft& plan)
{
    const input_wiring inputs = wire_inputs(given, plan);
    result_values(given, plan, bins_of(given, plan.dtype)); // before the weights are worked out
    add_fft(given, inputs, plan);
    add_pairs(given, {t::fc32, inputs.count}, plan);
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

catalog_entry covariance()
{
    const option average =
        option::flag("average", true, "Average", "If off, it gives sums and not means.")
            .checked("Window / gcd(Window, Hop) times Vector Length and the pairs is at most 2^24",
                     "not $overlaps or $panes * #inputs * (#inputs + 1) <= 2**25")
            .checked("The working memory is at most 4 GiB",
                     "#inputs * (#inputs + 1) * (#vlen if @per_bin else 1) * (0.5 if @dtype in "
                     "('s16', 'f32') else 1) * (24 if @dtype in ('f32', 'fc32') or (@dtype in "
                     "('cu8', 'sc8') and @hop is None and not @cumulative) else 40) + 5 * "
                     "$result_bytes <= 2**32")
            .marked(&option::own_default)
            .marked(&option::positional);
    catalog_entry entry;
    entry.name = "covariance";
    entry.label = "Covariance";
    entry.group = "Several Streams";
    entry.summary = "The dot product of every pair of inputs, with no mean removed. A result is a "
                    "matrix for each bin, row by row.";
    entry.formula = "V[i, j] = Σ x_i · conj(x_j) / n";
    entry.ports = {{"matrix", port_kind::like_input}};
    entry.options =
        windowed_options(joined({wiring_options(), {average}, matrix_options()}), "fc32");
    entry.operators = "sum";
    entry.degree = 2;
    entry.outputs = output_rule::exact;
    entry.stage_inputs = {t::s16, t::f32, t::cu8, t::sc8, t::sc16, t::fc32};
    entry.prepare = prepare_covariance;
    return entry;
}

catalog_entry cross_spectrum()
{
    catalog_entry entry = spectral_entry(joined({wiring_options(), matrix_options()}));
    entry.name = "cross_spectrum";
    entry.label = "Cross Spectrum";
    entry.group = "Spectra and Searches";
    entry.summary = "An FX correlator: the spectrum of each input, and then every pair's mean "
                    "product. A result is a matrix for each bin, row by row, whose diagonal is "
                    "the mean that spectrum gives.";
    entry.formula = "X = FFT(taper · frame) / Σ taper\nV[i, j] = Σ X_i · conj(X_j) / n";
    entry.ports = {{"matrix", port_kind::complex}};
    entry.operators = "sum";
    entry.degree = 2;
    entry.prepare = prepare_cross_spectrum;
    return entry;
}

const enrolment enrolled{covariance, cross_spectrum};

} // namespace
} // namespace gr::cureduce
