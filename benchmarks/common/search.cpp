// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/search.h"

#include <stdexcept>

namespace bench {

job bank::as_job() const
{
    job task("correlate", "fc32", window);
    const auto tap = [](std::size_t i) { return 1.5 * random_share(i, 7) - 0.75; };
    task.opts.templates.emplace(templates);
    for (std::size_t i = 0; i < templates * length; ++i)
        (*task.opts.templates)[i / length].emplace_back(tap(2 * i), tap(2 * i + 1));
    task.opts.frequencies.emplace();
    for (std::size_t i = 0; i < offsets; ++i)
        task.opts.frequencies->push_back((double(i) - double(offsets - 1) / 2) * 250 / 4e6);
    return task;
}

double direct_score(const job& task, std::size_t which, double frequency, const pattern& x,
                    std::uint64_t position, bool normalize)
{
    const gr::cureduce::tap_list& taps = task.opts.templates.value().at(which);
    std::complex<double> c;
    double signal = 0, energy = 0;
    for (std::size_t m = 0; m < taps.size(); ++m) {
        const std::complex<double> value = x[position + m];
        c += value * std::conj(taps[m] * std::polar(1.0, 2 * M_PI * frequency * double(m)));
        signal += std::norm(value);
        energy += std::norm(taps[m]);
    }
    return std::norm(c) / (normalize ? signal * energy : 1);
}

void require_peak(const job& task, std::size_t which, const pattern& x, float peak,
                  std::int64_t index, float frequency)
{
    if (index < 0 || std::uint64_t(index) >= task.window)
        throw std::runtime_error("wrong answer: an index is outside its window");
    const double named = direct_score(task, which, frequency, x, index, true);
    require_close(peak, named, 1e-3 * named, "the peak");
    const std::vector<double>& offsets = task.opts.frequencies.value();
    for (std::uint64_t n = 0; n < task.window; n += task.window / 61)
        if (direct_score(task, which, offsets[n % offsets.size()], x, n, true) > 1.001 * named)
            throw std::runtime_error("wrong answer: another position beats the peak");
}

} // namespace bench
