// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// The turns of an offset over some samples, from -1/2 to 1/2.
CUREDUCE_INLINE double turns_of(double frequency, uint32_t samples)
{
    const double turns = frequency * samples;
    return turns - rint(turns);
}

/// One template's best of any number of positions and offsets.
struct match {
    double score;
    uint64_t position;
    fc32 value;
    uint32_t offset;
    uint32_t into_frame;
};

struct match_parameters {
    const double* frequencies; ///< of each offset, in the backend's memory
    bool normalize;
};

struct match_op : operator_base {
    using parameters = match_parameters;
    using a_type = nothing;
    static constexpr bool any_order = true;
    static constexpr bool never_slides = true;
    using partial = match;
    using state = match;
    enum port : std::uint8_t { peak, index, frequency, phase, ports };

    CUREDUCE_INLINE static match identity() { return {-1, never, {}, 0, 0}; }

    /// The greater score, then the earlier position, then the earlier offset.
    CUREDUCE_INLINE static match merge(const match& x, const match& y)
    {
        if (is_nan(x.score) != is_nan(y.score))
            return is_nan(x.score) ? x : y;
        if (x.score != y.score && !is_nan(x.score))
            return x.score > y.score ? x : y;
        if (x.position != y.position)
            return x.position < y.position ? x : y;
        return x.offset <= y.offset ? x : y;
    }

    CUREDUCE_INLINE static void finish(const match& best, uint64_t, const match_parameters& params,
                                       const output& out)
    {
        const double offset = is_nan(best.score) ? best.score : params.frequencies[best.offset];
        if (out.wants(peak))
            out.at(peak).real(params.normalize ? lesser(best.score, 1.0) : best.score);
        if (out.wants(index))
            out.position(index, best.position);
        if (out.wants(frequency))
            out.at(frequency).real(offset);
        if (out.wants(phase)) {
            // The mixer started with the frame, and the template starts at the position.
            const double turns = turns_of(offset, best.into_frame) -
                                 atan2f(best.value[1], best.value[0]) / (2 * M_PI);
            out.at(phase).real(best.score == 0 ? 0 : 2 * M_PI * (turns - rint(turns)));
        }
    }
};

using match_operators = operator_list<match_op>;

} // namespace gr::cureduce::kernels
