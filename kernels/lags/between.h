// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where a peak lies between the cells. `cell(j)` is the map j places from its greatest, and exists
// from j = -before to after. The answers are in the same places.

#include "complex.h"

namespace gr::cureduce::kernels::lags {

CUREDUCE_INLINE double within(double x, double least, double most)
{
    return is_nan(x) ? 0 : greater(least, lesser(x, most));
}

/// A steady shift makes the rows proportional to 1 / (1 - z w^j), where w is one row's turn in a
/// segment and z is the shift's. This is the z that fits the neighbours best.
template <class Cell>
CUREDUCE_INLINE double between_rows(Cell cell, int before, int after, uint32_t segments)
{
    const double turn = 2 * M_PI / segments;
    complex z{};
    for (int j = -1; j <= 1; j += 2)
        if (j >= -before && j <= after)
            z = z + (cell(0) - cell(j)) *
                        conjugate(cell(0) - cell(j) * complex{cos(turn), -j * sin(turn)});
    return within(angle_of(z) / turn, -0.5, 0.5);
}

/// Interpolates the lags around a peak with Lagrange's polynomial. Unlike a windowed sinc that has
/// no ripple, which would move the broad peak of a narrow signal.
class lag_polynomial
{
public:
    static constexpr int least_half = 8, most_half = 16; ///< lags on each side

    template <class Cell>
    CUREDUCE_INLINE lag_polynomial(Cell cell, int half, bool is_complex) : d_half(half)
    {
        double binomial = d_binomials[0] = 1;
        for (int j = 1; j <= half; ++j)
            d_binomials[j] = binomial *= -double(half - j + 1) / (half + j);
        for (int j = -half; j <= half; ++j)
            d_terms[most_half + j] = cell(j) * d_binomials[j < 0 ? -j : j];
        if (is_complex)
            move_gap_to_edge();
    }

    CUREDUCE_INLINE double peak() const
    {
        // A parabola fits only the top of a peak, so this starts in the nearer quarter.
        double place = power_at(0.25) > power_at(-0.25) ? 0.25 : -0.25;
        for (int round = 1; round <= 3; ++round) {
            const double step = 0.125 / round;
            const double lower = power_at(place - step), upper = power_at(place + step);
            const double bend = 2 * power_at(place) - lower - upper;
            place = within(place + step * (upper - lower) / (2 * bend), -0.55, 0.55);
        }
        return place;
    }

private:
    /// The polynomial errs by what the signal has near the band's edge, and the terms' sum is just
    /// that. So this shifts the signal by the frequency that makes the sum least.
    CUREDUCE_INLINE void move_gap_to_edge()
    {
        constexpr int shifts = 16;
        const complex next{cos(2 * M_PI / shifts), sin(2 * M_PI / shifts)};
        complex tried{1, 0}, best = tried;
        double least = HUGE_VAL;
        for (int shift = 0; shift < shifts; ++shift, tried = tried * next) {
            complex sum{};
            for (int j = d_half; j >= -d_half; --j)
                sum = sum * tried + d_terms[most_half + j];
            if (power_of(sum) < least)
                least = power_of(sum), best = tried;
        }
        complex turn{1, 0};
        for (int j = -d_half; j <= d_half; ++j, turn = turn * best)
            d_terms[most_half + j] = d_terms[most_half + j] * turn;
    }

    /// In the barycentric form.
    CUREDUCE_INLINE double power_at(double place) const
    {
        complex sum = d_terms[most_half];
        double total = 1;
        for (int j = 1; j <= d_half; ++j) {
            const double up = place / (place - j), down = place / (place + j);
            sum = sum + d_terms[most_half + j] * up + d_terms[most_half - j] * down;
            total += d_binomials[j] * (up + down);
        }
        return power_of(sum) / (total * total);
    }

    int d_half;
    double d_binomials[most_half + 1];
    complex d_terms[2 * most_half + 1];
};

/// Three lags, around the one at `middle`, give the place and the width of a sinc. That is the peak
/// of a flat spectrum.
template <class Cell>
CUREDUCE_INLINE double peak_of_sinc(Cell cell, int middle)
{
    // The peak and its greater neighbour share the main lobe, so only the band's centre turns them.
    const int near = middle != 0 ? middle : power_of(cell(1)) > power_of(cell(-1)) ? 1 : -1;
    const complex own = direction_of(cell(0)), turn = direction_of(cell(near)) * conjugate(own);
    const int far = middle != 0 ? 2 * near : -near;
    const complex far_direction = own * (middle != 0 ? turn * turn : conjugate(turn));
    const auto size_at = [&](int j) {
        return j == far ? (cell(j) * conjugate(far_direction)).re : sqrt(power_of(cell(j)));
    };
    const double lower = size_at(middle - 1), centre = size_at(middle), upper = size_at(middle + 1);

    double place = 0, width = M_PI / 2;
    for (int round = 2; round < 18; ++round) {
        // A sinc times the distance from its peak is a sine, which gives the place for any width.
        const double bend = upper + lower - 2 * cos(width) * centre;
        place = (upper - lower) / bend;
        const auto sinc = [&](int j) {
            return j == place ? width : sin(width * (j - place)) / (j - place);
        };
        const bool is_too_broad = bend <= 0 || fabs(place) > (middle != 0 ? 1.25 : 0.75) ||
                                  (sinc(-1) + sinc(1)) * centre > (lower + upper) * sinc(0);
        width += (is_too_broad ? M_PI : -M_PI) / (1 << round);
    }
    return middle + place;
}

template <class Cell>
CUREDUCE_INLINE double between_lags(Cell cell, int before, int after, bool is_complex)
{
    if (before + after < 2)
        return 0;
    const int half = lesser(lesser(before, after), int(lag_polynomial::most_half));
    const double place = half >= lag_polynomial::least_half
                             ? lag_polynomial(cell, half, is_complex).peak()
                             : peak_of_sinc(cell, (before == 0) - (after == 0));
    return within(place, before > 0 ? -0.5 : 0, after > 0 ? 0.5 : 0);
}

} // namespace gr::cureduce::kernels::lags
