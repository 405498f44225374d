// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../pairs.h"

namespace gr::cureduce::kernels::pairs {

/// A thread block multiplies one panel of inputs by another, or by itself.
constexpr uint32_t panel_inputs = 64;

CUREDUCE_INLINE uint32_t panel_pairs(uint32_t inputs)
{
    return triangle_of(uint32_t(divide_up(inputs, panel_inputs)));
}

/// The row and column of a place in a lower triangle. The root is exact enough below 2^20.
__device__ __forceinline__ uint2 place_in_triangle(uint32_t place)
{
    const auto row = uint32_t((sqrtf(float(8 * place + 1)) - 0.999F) / 2);
    return {row, place - triangle_of(row)};
}

/// This block's two panels. Their inputs are staged in columns, the first's and then the second's.
struct panels {
    uint32_t first_i;
    uint32_t first_j;
    uint32_t share; ///< blocks with the same share have the same rows and bins

    __device__ __forceinline__ explicit panels(uint32_t inputs)
    {
        const uint2 place = place_in_triangle(blockIdx.x % panel_pairs(inputs));
        first_i = place.x * panel_inputs;
        first_j = place.y * panel_inputs;
        share = blockIdx.x / panel_pairs(inputs);
    }

    __device__ __forceinline__ bool are_one() const { return first_i == first_j; }
    __device__ __forceinline__ uint32_t second_column() const
    {
        return are_one() ? 0 : panel_inputs;
    }
    __device__ __forceinline__ uint32_t input_in(uint32_t column) const
    {
        return column < panel_inputs ? first_i + column : first_j + column - panel_inputs;
    }
};

} // namespace gr::cureduce::kernels::pairs
