// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dot.h"

namespace gr::cureduce::kernels {

/// The dot product with taps, which are doubles. Complex samples take real taps as complex ones.
template <class T>
using taps_op = dot_op<T, std::conditional_t<T::parts == 2, fc64, f64>>;

using taps_operators = for_common_types<taps_op, dot_op<s8, fc64>, dot_op<s16, fc64>,
                                        dot_op<f32, fc64>, dot_op<f64, fc64>>;

} // namespace gr::cureduce::kernels
