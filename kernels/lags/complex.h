// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../samples.h"

namespace gr::cureduce::kernels::lags {

/// Device code cannot use std::complex.
struct alignas(16) complex {
    double re;
    double im;
};

CUREDUCE_INLINE complex operator+(complex x, complex y) { return {x.re + y.re, x.im + y.im}; }
CUREDUCE_INLINE complex operator-(complex x, complex y) { return {x.re - y.re, x.im - y.im}; }
CUREDUCE_INLINE complex operator*(complex x, double y) { return {x.re * y, x.im * y}; }
CUREDUCE_INLINE complex operator*(complex x, complex y)
{
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}
CUREDUCE_INLINE complex conjugate(complex x) { return {x.re, -x.im}; }
CUREDUCE_INLINE double power_of(complex x) { return x.re * x.re + x.im * x.im; }
CUREDUCE_INLINE double angle_of(complex x) { return atan2(x.im, x.re); }

CUREDUCE_INLINE double inverse_root(double x)
{
#ifdef __CUDA_ARCH__
    return rsqrt(x);
#else
    return 1 / sqrt(x);
#endif
}

/// Of size 1, at the angle of x.
CUREDUCE_INLINE complex direction_of(complex x)
{
    return power_of(x) > 0 ? x * inverse_root(power_of(x)) : complex{1, 0};
}

template <class T>
CUREDUCE_INLINE complex widened(const T& x)
{
    return {double(x[0]) / T::unit, T::parts == 2 ? double(x[T::parts - 1]) / T::unit : 0};
}

CUREDUCE_INLINE fc32 narrowed(complex x) { return {{float(x.re), float(x.im)}}; }

} // namespace gr::cureduce::kernels::lags
