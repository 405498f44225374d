// SPDX-License-Identifier: GPL-3.0-or-later

#include "lib/catalog/catalog.h"

#include <gnuradio/fft/window.h>

#include <numeric>

namespace gr::cureduce {
namespace {

using t = sample_type;

using gr::fft::window;

struct named_taper {
    const char* name;
    const char* label;
    window::win_type type;
};

constexpr named_taper named_tapers[] = {
    {"hann", "Hann", window::WIN_HANN},
    {"rect", "Rectangular", window::WIN_RECTANGULAR},
    {"hamming", "Hamming", window::WIN_HAMMING},
    {"blackman", "Blackman", window::WIN_BLACKMAN},
    {"blackman_harris", "Blackman-Harris", window::WIN_BLACKMAN_HARRIS},
    {"flattop", "Flat top", window::WIN_FLATTOP},
};

std::vector<double> taper_of(const arguments& given, std::uint32_t fft_size)
{
    std::vector<double> taper;
    if (given.is_set("taper_values")) {
        const number_list& numbers = given.list("taper_values");
        if (numbers.size != fft_size)
            refuse_list("taper", numbers.size,
                        "there must be one for each bin, and fft_size=" + shown(fft_size));
        const auto values = numbers.read().values;
        for (const std::complex<double>& value : *values)
            taper.push_back(value.real());
    }
    for (const named_taper& each : named_tapers)
        if (taper.empty() && each.name == given.text("taper"))
            for (const float value : window::build(each.type, int(fft_size)))
                taper.push_back(value);
    return taper;
}

/// The taper, divided by its sum and turned so that the FFT puts DC in the centre.
std::vector<kernels::fc32> weights_of(const std::vector<double>& taper)
{
    const std::uint64_t fft_size = taper.size();
    const double gain = std::accumulate(taper.begin(), taper.end(), 0.0);
    if (gain == 0 || !std::isfinite(gain))
        refuse_list("taper", fft_size, "they must be finite, and their sum must not be 0");

    std::vector<kernels::fc32> weights(fft_size);
    for (std::uint64_t n = 0; n < fft_size; ++n) {
        const double turn = double(n * (fft_size / 2) % fft_size) / fft_size;
        // An even size only flips signs, and must not pick up the error in sin(pi).
        const auto phase = turn == 0.5 ? -1.0 : std::polar(1.0, 2 * M_PI * turn);
        const std::complex<double> weight = phase * (taper[n] / gain);
        weights[n] = {{float(weight.real()), float(weight.imag())}};
    }
    return weights;
}

void prepare(const arguments& given, draft& plan)
{
    plan.row_samples = plan.bins = given.integer("fft_size");
    plan.row_option = "fft_size";
    plan.stages = {fft_stage(plan.dtype, weights_of(taper_of(given, plan.bins)))};
    plan.compute_bound = true;
}

option_list all_options()
{
    const option fft_size =
        option::count("fft_size", 0, "FFT Size",
                      "Samples in a frame, and bins in a result; not only powers of two.")
            .from(16, 1 << 20)
            .required(1024)
            .marked(&option::block_only);
    option frames = window_option().required(256);
    frames.label = "Window (frames)";
    frames.help = "Frames in each result.";

    std::vector<option::choice> tapers;
    for (const named_taper& each : named_tapers)
        tapers.push_back({each.name, each.label});
    return framed_options(
        {fft_size, frames},
        {option::one_of("taper", tapers, "Taper",
                        "A taper of gnuradio.fft.window, or `fft_size` numbers.")
             .or_numbers("taper_values")
             .marked(&option::on_canvas)
             .marked(&option::block_only),
         option::list("taper_values", option_kind::real_list, "Taper Values",
                      "`fft_size` numbers that replace `taper`.")
             .checked("There are as many Taper Values as FFT Size, with a finite sum that is not 0",
                      "@taper != 'custom' or len(@taper_values) == #fft_size and 0 < "
                      "abs(sum(@taper_values)) < 1e999")
             .marked(&option::block_only),
         decibels_option(), scale_option()});
}

catalog_entry spectrum()
{
    catalog_entry entry;
    entry.name = "spectrum";
    entry.label = "Spectrum";
    entry.summary = "The mean, greatest and least power in each FFT bin over a window of frames. "
                    "It reads a plain sample stream, and gives vectors of bins with DC in the "
                    "centre. A tone of amplitude 1 centred on a bin reads 1, or 0 dB.";
    entry.formula = "P = |FFT(taper · frame)|² / (Σ taper)²\nmean, max and min of P in each bin";
    entry.ports = {{"mean"}, {"max"}, {"min"}};
    entry.options = all_options();
    entry.operators = "spectrum";
    entry.stage_inputs = {t::cu8, t::sc8, t::sc16, t::fc32};
    entry.prepare = prepare;
    return entry;
}

const enrolment enrolled{spectrum};

} // namespace
} // namespace gr::cureduce
