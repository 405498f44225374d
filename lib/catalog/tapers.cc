// SPDX-License-Identifier: GPL-3.0-or-later

#include "tapers.h"

#include <algorithm>
#include <cmath>

namespace gr::cureduce {

namespace {

double angle(int harmonic, int n, int size) { return 2 * harmonic * M_PI * n / (size - 1); }

auto cosines(const std::vector<double>& terms, double divisor = 1)
{
    return [=](int n, int size) {
        float sum = 0;
        for (int harmonic = 0; harmonic < int(terms.size()); ++harmonic)
            sum += float(terms[harmonic] / divisor) * std::cos(float(angle(harmonic, n, size)));
        return sum;
    };
}

/// I0(x), from its power series.
double bessel(double x)
{
    double sum = 1;
    for (double k = 1, term = 1; term > 1e-20 * sum; ++k)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

double from_middle(int n, int size) { return std::abs(n - (size - 1) / 2.0); }

float bartlett(int n, int size)
{
    const float rise = float(2 * n) / float(size - 1);
    return n < size / 2 ? rise : 2 - rise;
}

float kaiser(int n, int size)
{
    constexpr double beta = 6.76; // GNU Radio's own default
    const double x = 2 * from_middle(n, size) / (size - 1);
    return float(bessel(beta * std::sqrt(1 - x * x)) / bessel(beta));
}

float parzen(int n, int size)
{
    const double x = 2 * from_middle(n, size) / size;
    const bool is_outer = std::max(n, size - 1 - n) >= 3 * size / 4;
    return float(is_outer ? 2 * std::pow(1 - x, 3) : 1 - 6 * (x * x) * (1 - x));
}

float riemann(int n, int size)
{
    const double x = 2 * M_PI / size * (from_middle(n, size) + 0.5);
    return float(std::sin(x) / x);
}

} // namespace

const std::vector<named_taper>& named_tapers()
{
    static const std::vector<named_taper> all{
        {"hann", "Hann", 1,
         [](int n, int size) { return float(0.5 - 0.5 * std::cos(angle(1, n, size))); }},
        {"rect", "Rectangular", 3, [](int, int) { return 1.0F; }},
        {"hamming", "Hamming", 0,
         [](int n, int size) { return float(0.54 - 0.46 * std::cos(angle(1, n, size))); }},
        {"blackman", "Blackman", 2, cosines({0.42, -0.5, 0.08})},
        {"blackman_harris", "Blackman-Harris", 5, cosines({0.35875, -0.48829, 0.14128, -0.01168})},
        {"flattop", "Flat top", 7, cosines({1, -1.93, 1.29, -0.388, 0.028}, 4.63867)},
        {"bartlett", "Bartlett", 6, bartlett},
        {"kaiser_6.76", "Kaiser, β = 6.76", 4, kaiser},
        {"nuttall", "Nuttall", 8, cosines({0.3635819, -0.4891775, 0.1365995, -0.0106411})},
        {"nuttall_cfd", "Nuttall, continuous", 9,
         cosines({0.355768, -0.487396, 0.144232, -0.012604})},
        {"parzen", "Parzen", 11, parzen},
        {"riemann", "Riemann", 13, riemann},
        {"welch", "Welch", 10,
         [](int n, int size) {
             return float(1 - std::pow(2 * from_middle(n, size) / (size + 1), 2));
         }},
    };
    return all;
}

} // namespace gr::cureduce
