// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How far the mean of some cells of Gaussian noise strays from 1.

#include <algorithm>
#include <cmath>

namespace gr::cureduce::bursts {

/// The independent powers that such a mean is worth. Hann's taper ties neighbouring bins together,
/// and this errs on the low side, as the far tail needs.
inline double independent_powers(double frames, double bins) { return frames * (bins + 1) / 2.5; }

/// The mean that is as rare as so many deviations of a normal law, after Wilson and Hilferty.
inline double noise_quantile(double powers, double deviations)
{
    const double root = std::max(1 - 1 / (9 * powers) + deviations / (3 * std::sqrt(powers)), 0.0);
    return root * root * root;
}

/// One such quantile over a lower one, which is kept from reaching 0.
inline float quantile_ratio(double powers, double upper, double lower)
{
    return float(noise_quantile(powers, upper) / std::max(noise_quantile(powers, lower), 0.01));
}

} // namespace gr::cureduce::bursts
