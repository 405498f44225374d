// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/frames.h"
#include "lib/pipeline/all_pairs.h"

namespace gr::cureduce {
namespace {

using t = sample_type;

constexpr std::uint64_t most_result_bytes = 256 << 20;

input_wiring wire_inputs(const arguments& given, draft& plan)
{
    const input_wiring inputs{plan.dtype, std::uint32_t(given.integer("inputs")),
                              given.flag("interleaved")};
    plan.input_types.assign(inputs.streams(), plan.dtype);
    plan.item_samples *= inputs.stride();
    return inputs;
}

all_pairs checked_pairs(const arguments& given, const draft& plan, const input_wiring& inputs,
                        std::uint32_t bins)
{
    const all_pairs pairs{inputs,
                          bins,
                          {given.flag("average"), given.flag("normalize"), given.flag("triangle")},
                          given.flag("cumulative")};
    const std::uint64_t bytes = pairs.result_values() * size_of(output_type(given, plan));
    if (bytes > most_result_bytes)
        refuse("inputs", inputs.count,
               "with " + shown(bins) + " bins a result would take " +
                   shown(kernels::divide_up(bytes, 1 << 20)) + " MiB, and the limit is 256 MiB" +
                   (pairs.wanted.triangle ? "" : "; triangle=True nearly halves it"));
    return pairs;
}

void prepare_covariance(const arguments& given, draft& plan)
{
    const input_wiring inputs = wire_inputs(given, plan);
    plan.row_samples *= inputs.stride();
    plan.row_option = plan.bins > 1 ? "vlen" : "inputs";
    checked_pairs(given, plan, inputs, plan.bins).conclude(plan);
}

void prepare_cross_spectrum(const arguments& given, draft& plan)
{
    const input_wiring inputs = wire_inputs(given, plan);
    const all_pairs pairs =
        checked_pairs(given, plan, {t::fc32, inputs.count}, bins_of(given, plan.dtype));
    add_fft(given, inputs, plan);
    pairs.conclude(plan);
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
                     "not $overlaps or #window // __import__('math').gcd(#window, #hop) * "
                     "(#vlen if @per_bin else 1) * #inputs * (#inputs + 1) <= 2**25")
            .marked(&option::positional);
    catalog_entry entry;
    entry.name = "covariance";
    entry.label = "Covariance";
    entry.summary = "The dot product of every pair of inputs, with no mean removed. A result is a "
                    "matrix for each bin, row by row.";
    entry.formula = "V[i, j] = Σ x_i · conj(x_j) / n";
    entry.ports = {{"matrix", port_kind::like_input}};
    entry.options =
        windowed_options(joined({wiring_options(), {average}, matrix_options()}), "fc32");
    entry.operators = "sum";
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
    entry.summary = "An FX correlator: the spectrum of each input, and then every pair's mean "
                    "product. A result is a matrix for each bin, row by row, whose diagonal is "
                    "the mean that spectrum gives.";
    entry.formula = "X = FFT(taper · frame) / Σ taper\nV[i, j] = Σ X_i · conj(X_j) / n";
    entry.ports = {{"matrix", port_kind::complex}};
    entry.operators = "sum";
    entry.prepare = prepare_cross_spectrum;
    return entry;
}

const enrolment enrolled{covariance, cross_spectrum};

} // namespace
} // namespace gr::cureduce
