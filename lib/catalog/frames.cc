// SPDX-License-Identifier: GPL-3.0-or-later

#include "frames.h"

#include "kernels/unpack.h"
#include "tapers.h"

#include <numeric>

namespace gr::cureduce {

namespace {

std::vector<double> given_taper(const number_list& numbers, std::uint32_t fft_size,
                                std::uint32_t taps)
{
    if (numbers.size != std::size_t(fft_size) * taps)
        refuse_list("taper", numbers.size,
                    taps == 1
                        ? "there must be one for each bin, and fft_size=" + shown(fft_size)
                        : "there must be fft_size * taps_per_bin = " + shown(fft_size * taps));
    std::vector<double> taper;
    const auto values = numbers.read().values;
    for (const std::complex<double>& value : *values)
        taper.push_back(value.real());
    return taper;
}

std::vector<double> taper_of(const arguments& given, std::uint32_t fft_size)
{
    const auto taps = std::uint32_t(given.integer("taps_per_bin"));
    if (given.is_set("taper_values"))
        return given_taper(given.list("taper_values"), fft_size, taps);
    std::vector<double> taper;
    for (const named_taper& each : named_tapers())
        if (each.name == given.text("taper"))
            for (int n = 0, size = int(fft_size * taps); n < size; ++n)
                taper.push_back(each.weight(n, size));
    for (std::size_t n = 0; taps > 1 && n < taper.size(); ++n) {
        const double angle = M_PI * ((double(n) + 0.5) / fft_size - taps / 2.0);
        taper[n] *= angle == 0 ? 1 : std::sin(angle) / angle;
    }
    return taper;
}

void divide_by_sum(std::vector<double>& taper)
{
    const double gain = std::accumulate(taper.begin(), taper.end(), 0.0);
    if (gain == 0 || !std::isfinite(gain))
        refuse_list("taper", taper.size(), "they must be finite, and their sum must not be 0");
    for (double& weight : taper)
        weight /= gain;
}

/// The taper, turned so that the FFT moves DC to bin `centre`.
std::vector<kernels::fc32> weights_of(const std::vector<double>& taper, std::uint64_t fft_size,
                                      std::uint64_t centre)
{
    std::vector<kernels::fc32> weights(taper.size());
    for (std::uint64_t n = 0; n < taper.size(); ++n) {
        const double turn = double(n * centre % fft_size) / fft_size;
        // An even size only flips signs, and must not pick up the error in sin(pi).
        const auto phase = turn == 0.5 ? -1.0 : std::polar(1.0, 2 * M_PI * turn);
        const std::complex<double> weight = phase * taper[n];
        weights[n] = {{float(weight.real()), float(weight.imag())}};
    }
    return weights;
}

std::uint32_t step_of(const arguments& given, std::uint32_t fft_size)
{
    const double overlap = given.real("overlap"), shared = std::nearbyint(overlap * fft_size);
    if (shared >= fft_size)
        refuse("overlap", overlap,
               "it must be below 1, by enough that frames of fft_size=" + shown(fft_size) +
                   " start at least one sample apart");
    return fft_size - std::uint32_t(shared);
}

double require_density_rate(double rate)
{
    if (rate == 0)
        refuse("scaling", "density", "it is power per hertz, so it needs sample_rate");
    return rate;
}

option_list frame_options()
{
    std::vector<option::choice> tapers;
    for (const named_taper& each : named_tapers())
        tapers.push_back({each.name, each.label, each.number});
    return {
        option::one_of("taper", tapers, "Taper",
                       "A taper of gnuradio.fft.window, or `fft_size` × `taps_per_bin` numbers, "
                       "which are the weights as they stand.")
            .or_numbers("taper_values")
            .marked(&option::on_canvas),
        option::unset("taper_values", option_kind::real_list, "Taper Values",
                      "`fft_size` × `taps_per_bin` numbers that replace `taper`.")
            .checked("There are as many Taper Values as FFT Size times Taps per Bin, with a finite "
                     "sum that is not 0",
                     "@taper != 'custom' or len(@taper_values) == #fft_size * #taps_per_bin and "
                     "0 < abs(sum(@taper_values)) < 1e999"),
        option::real("overlap", 0, "Overlap",
                     "Below 1. Frames start `fft_size` − round(`overlap` × `fft_size`) samples "
                     "apart.")
            .from(0, 1)
            .checked("Overlap leaves frames at least one sample apart",
                     "round(@overlap * #fft_size) < #fft_size"),
        option::count("taps_per_bin", 1, "Taps per Bin",
                      "Above 1 it is a polyphase filter bank, whose bins are flatter and leak far "
                      "less. A frame then reads that many times `fft_size` samples.")
            .from(1, 16),
        option::one_of("scaling", {{"spectrum", "Power in a bin"}, {"density", "Power per hertz"}},
                       "Scaling",
                       "With spectrum a centred tone reads its power. With density noise reads its "
                       "power per hertz, which needs `sample_rate`.")
            .checked("A Scaling per hertz needs a Sample Rate",
                     "@scaling != 'density' or @sample_rate > 0"),
    };
}

} // namespace

catalog_entry spectral_entry(const std::string& name, const std::string& label,
                             const option_list& own)
{
    const option fft_size =
        option::count("fft_size", 0, "FFT Size",
                      "Samples in a frame, and bins in a result; not only powers of two. Real "
                      "input gives half as many bins, from DC up.")
            .from(16, 1 << 20)
            .required(1024);
    option frames = window_option().required(256);
    frames.label = "Frames Averaged";
    frames.help = "Frames in each result.";
    frames.range_words = "Frames Averaged is a whole number from 1 to 2^40";

    catalog_entry entry(name, label, "Spectra and Searches");
    entry.items = {"1", "(#fft_size if 'c' in @dtype else #fft_size // 2)", "fft_size", ""};
    entry.options =
        framed_options({fft_size, frames}, joined({frame_options(), own, {scale_option()}}));
    for (option_info& row : entry.options)
        row.block_only &= row.name != "sample_rate"; // a density needs it
    entry.stage_inputs = kernels::unpacked_samples::types();
    return entry;
}

std::uint32_t bins_of(const arguments& given, sample_type dtype)
{
    return std::uint32_t(given.integer("fft_size")) / (is_complex(dtype) ? 1 : 2);
}

fft_frames cut_frames(const arguments& given, const input_wiring& inputs, draft& made)
{
    const auto size = std::uint32_t(given.integer("fft_size"));
    const std::uint32_t step = step_of(given, size);
    const bool is_density = given.text("scaling") == "density";
    const double rate = given.real("sample_rate");
    if (is_density)
        require_density_rate(rate);

    std::vector<double> taper = taper_of(given, size);
    divide_by_sum(taper);
    const double energy = std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0);
    made.noise_bandwidth = size * energy;
    if (is_density && !given.flag("normalize")) {
        made.format.factor /= rate * energy;
        made.setters["sample_rate"] = [rate](const option_value& next) {
            const double gain = rate / require_density_rate(std::get<double>(next));
            return [gain](window_setup& setup) { setup.gain = gain; };
        };
    }

    fft_frames frames{inputs, size, step, bins_of(given, inputs.type),
                      std::make_shared<std::vector<kernels::fc32>>(
                          weights_of(taper, size, is_complex(inputs.type) ? size / 2 : 0))};
    made.row_samples = step * inputs.stride();
    made.row_option = "fft_size";
    made.row_cost = std::uint64_t(size) * inputs.count;
    made.lag_samples = made.timed_lag = frames.lead();
    made.holds_memory = true;
    made.bins = frames.bins;
    return frames;
}

} // namespace gr::cureduce
