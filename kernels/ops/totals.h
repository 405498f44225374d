// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// One count of a histogram, or one part of one sum of a matrix.
template <class Partial, class Total>
struct total_op : operator_base {
    using a_type = nothing;
    static constexpr bool any_order = !std::is_floating_point_v<Total>;
    using partial = Partial;
    using state = Total;

    CUREDUCE_INLINE static partial identity() { return 0; }
    CUREDUCE_INLINE static state widen(partial tile) { return tile; }
    CUREDUCE_INLINE static state merge(state x, state y) { return x + y; }
};

/// In the order of the list below.
enum class total_word : std::uint8_t { real, integer, wide_integer };

template <class Action>
auto with_total(total_word kind, Action action)
{
    if (kind == total_word::real)
        return action(double{});
    return kind == total_word::integer ? action(int64_t{}) : action(int128{});
}

using totals_operators =
    operator_list<total_op<double, double>, total_op<int64_t, int64_t>, total_op<int64_t, int128>>;

} // namespace gr::cureduce::kernels
