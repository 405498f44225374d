// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/arrays.h"

namespace bench {
namespace {

using complex = std::complex<double>;

/// What each sample of a frame is multiplied by for one bin: a Hann taper, any sinc, and the DFT.
std::vector<complex> weights_for(const job& task, std::size_t bin)
{
    const double pi = std::acos(-1.0), taps = double(task.opts.taps_per_bin);
    const double frequency = static_cast<double>(bin) / fft_size - 0.5; // DC is in the centre
    std::vector<complex> weights(fft_size * task.opts.taps_per_bin);
    double sum = 0;
    for (std::size_t n = 0; n < weights.size(); ++n) {
        const double angle = pi * ((double(n) + 0.5) / fft_size - taps / 2);
        const double taper =
            (0.5 - 0.5 * std::cos(2 * pi * double(n) / double(weights.size() - 1))) *
            (taps > 1 ? std::sin(angle) / angle : 1);
        weights[n] = taper * std::polar(1.0, -2 * pi * frequency * double(n));
        sum += taper;
    }
    for (complex& weight : weights)
        weight /= sum;
    return weights;
}

} // namespace

job covariance_of(const std::string& dtype, int inputs, std::uint64_t window, bool interleaved)
{
    job task("covariance", dtype, window);
    task.opts.inputs = inputs;
    task.opts.interleaved = interleaved;
    return task;
}

std::vector<job> sliding_totals()
{
    std::vector<job> jobs;
    for (const std::uint64_t window : {256, 65536}) {
        jobs.emplace_back("histogram", "f32", window);
        jobs.push_back(covariance_of("fc32", 4, window, true));
    }
    for (job& task : jobs)
        task.opts.hop = 256;
    return jobs;
}

void require_entry(const job& task, const streams& x, std::uint64_t first_item, std::size_t bin,
                   int i, int j, complex got, double extra_relative_error)
{
    const bool has_fft = task.has_fft();
    const std::vector<complex> weights = has_fft ? weights_for(task, bin) : std::vector<complex>{1};
    const std::uint64_t row_items = task.row_items();
    const auto value = [&](int input, std::uint64_t row) {
        complex total = 0;
        for (std::size_t n = 0; n < weights.size(); ++n) {
            const std::uint64_t item = first_item + row * row_items + n;
            const std::uint64_t place = has_fft ? item : item * task.opts.vlen + bin;
            total += weights[n] * (task.opts.interleaved ? x[0][place * task.opts.inputs + input]
                                                         : x[input][place]);
        }
        return total;
    };
    complex total = 0;
    double magnitude = 0;
    for (std::uint64_t row = 0; row < task.window; ++row) {
        const complex first = value(i, row);
        const complex term = first * std::conj(i == j ? first : value(j, row));
        total += term;
        magnitude += std::abs(term);
    }
    const auto rows = double(task.window);
    // What single precision leaves, with room to spare.
    const double share = has_fft ? 1e-4 : 2e-6;
    require_close(got, total / rows,
                  (magnitude * share + std::abs(total) * extra_relative_error) / rows,
                  "bin " + std::to_string(bin));
}

void require_result(const job& task, const streams& x, std::uint64_t result, const void* got,
                    sample_type type)
{
    const std::uint64_t first = result * task.hop() * task.row_items();
    if (!task.has_fft() && !task.is_matrix())
        return require_answer(task, expected(task, x, first).front(), got, type);
    const int inputs = task.is_matrix() ? int(task.opts.inputs) : 1;
    const std::size_t bins = task.has_fft() ? fft_size : task.opts.vlen;
    // DC on the diagonal, and a bin of noise that changes with the result.
    for (const auto& [bin, i, j] : {std::tuple(bins / 2, inputs - 1, inputs - 1),
                                    std::tuple((result * 61 + 7) % bins, inputs / 3, inputs - 1)})
        require_entry(task, x, first, bin, i, j,
                      sample_at(got, type, (bin * inputs + i) * inputs + j));
}

} // namespace bench
