// SPDX-License-Identifier: GPL-3.0-or-later

#include "weights.h"

#include "../arguments.h"

#include <gnuradio/cureduce/checks.h>
#include <gnuradio/fft/window.h>

#include <numeric>

namespace gr::cureduce {

namespace {

std::vector<double> named_taper(const std::string& name, int size)
{
    using window = fft::window;
    constexpr window::win_type types[] = {window::WIN_RECTANGULAR,     window::WIN_HANN,
                                          window::WIN_HAMMING,         window::WIN_BLACKMAN,
                                          window::WIN_BLACKMAN_HARRIS, window::WIN_FLATTOP};
    const auto which = require_choice(
        "taper", name, {"rect", "hann", "hamming", "blackman", "blackman_harris", "flattop"});
    const std::vector<float> values = window::build(types[which], size);
    return {values.begin(), values.end()};
}

} // namespace

tap_table make_taps(const recipe& what, std::uint64_t window, const tap_list& taps)
{
    const std::string given = shown(taps.size()) + " values";
    if (!what.has_taps)
        refuse("taps", given, "only a dot_product that was made with taps has any");
    check_taps_size(taps.size(), window, what.item_samples);

    const bool complex = what.in.b == sample_type::fc64;
    auto table = std::make_shared<std::vector<double>>();
    table->reserve(window * what.item_samples * (complex ? 2 : 1));
    for (const std::complex<double>& tap : taps) {
        if (!complex && tap.imag() != 0)
            refuse("taps", given, "they must be real, as the block's first taps were");
        for (std::uint64_t i = 0; i < what.item_samples; ++i) {
            table->push_back(tap.real());
            if (complex)
                table->push_back(tap.imag());
        }
    }
    return table;
}

std::vector<kernels::fc32> make_taper(std::uint32_t fft_size, const options& opts)
{
    const std::vector<double> taper =
        opts.taper_values ? *opts.taper_values : named_taper(opts.taper, int(fft_size));
    const std::string given = shown(taper.size()) + " values";
    const double gain = std::accumulate(taper.begin(), taper.end(), 0.0);
    if (gain == 0 || !std::isfinite(gain))
        refuse("taper", given, "they must be finite, and their sum must not be 0");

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

} // namespace gr::cureduce
