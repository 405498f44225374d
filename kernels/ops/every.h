// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct every_parameters {
    bool greatest = false;
};

/// The lesser or greater of two samples; a NaN in either gives NaN.
template <class T>
struct every_op : operator_base {
    using parameters = every_parameters;
    using a_type = T;
    using b_type = T;
    using part = typename T::part;

    CUREDUCE_INLINE static part pick(part a, part b, const every_parameters& params)
    {
        const part best = params.greatest ? greater(a, b) : lesser(a, b);
        return is_nan(b) ? b : best;
    }
};

using every_operators = operator_list<every_op<u8>, every_op<s8>, every_op<u16>, every_op<s16>,
                                      every_op<s32>, every_op<f32>, every_op<f64>>;

} // namespace gr::cureduce::kernels
