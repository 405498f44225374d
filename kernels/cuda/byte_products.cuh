// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// All pairs of sc8 on tensor cores, or with dp4a on cards before Ampere. A thread block takes one
// bin of one tile, and each warp 32 inputs against 16. The imaginary part's two products have sums
// of their own, so that no sample is negated and -128 is as good as any.

#include "panels.cuh"
#include "shape.h"

namespace gr::cureduce::kernels::pairs {

/// With fewer, most of a block's warps would idle.
constexpr uint32_t fewest_byte_inputs = 12;

constexpr uint32_t slab_rows = 16;
constexpr uint32_t staged_slabs = 8;

/// For each part, slab and column, the 16 bytes of its rows. The padding keeps the banks apart.
using byte_staging = uint4[2][staged_slabs][2 * panel_inputs + 2];

/// As a tensor core deals them: inputs g and g + 8 against 2t and 2t + 1, for thread 4g + t.
struct byte_sums {
    int real[4];
    int q_by_i[4];
    int i_by_q[4];
};

__device__ __forceinline__ void stage_slab(byte_staging& staged, uint32_t slab, uint32_t column,
                                           const sc8* from, uint32_t stride, int rows)
{
    uint32_t loaded[slab_rows];
    CUREDUCE_UNROLL
    for (int row = 0; row < slab_rows; ++row)
        loaded[row] =
            row < rows ? __ldg(reinterpret_cast<const uint16_t*>(from + size_t(row) * stride)) : 0;
    CUREDUCE_UNROLL
    for (int part = 0; part < 2; ++part) {
        const auto word = [&](int row) {
            return __byte_perm(loaded[row] | loaded[row + 1] << 16,
                               loaded[row + 2] | loaded[row + 3] << 16, part ? 0x7531 : 0x6420);
        };
        staged[part][slab][column] = {word(0), word(4), word(8), word(12)};
    }
}

#if __CUDA_ARCH__ >= 800

/// Adds the products of 16 columns from `i` on and 8 from `j` on. Any order of the rows will do, so
/// each thread of four takes one whole slab.
__device__ __forceinline__ void add_slabs(int (&sums)[4], const byte_staging& staged,
                                          uint32_t first_slab, int part_i, uint32_t i, int part_j,
                                          uint32_t j)
{
    const uint32_t g = threadIdx.x % 32 / 4, slab = first_slab + threadIdx.x % 4;
    const uint4 upper = staged[part_i][slab][i + g], lower = staged[part_i][slab][i + g + 8];
    const uint4 other = staged[part_j][slab][j + g];
    const auto add = [&](uint4 a, uint2 b) {
        asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
            "{%8, %9}, {%0, %1, %2, %3};"
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    };
    add({upper.x, lower.x, upper.y, lower.y}, {other.x, other.y});
    add({upper.z, lower.z, upper.w, lower.w}, {other.z, other.w});
}

#else

__device__ __forceinline__ int add_four_products(uint32_t a, uint32_t b, int sum)
{
#if __CUDA_ARCH__ >= 610
    return __dp4a(int(a), int(b), sum);
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += std::int8_t(a >> shift) * std::int8_t(b >> shift);
    return sum;
#endif
}

__device__ __forceinline__ void add_slabs(int (&sums)[4], const byte_staging& staged,
                                          uint32_t first_slab, int part_i, uint32_t i, int part_j,
                                          uint32_t j)
{
    const uint32_t g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
    CUREDUCE_KEEP_LOOP
    for (uint32_t slab = first_slab; slab < first_slab + 4; ++slab) {
        CUREDUCE_UNROLL
        for (int k = 0; k < 4; ++k) {
            const uint4 a = staged[part_i][slab][i + g + k / 2 * 8];
            const uint4 b = staged[part_j][slab][j + 2 * t + k % 2];
            sums[k] = add_four_products(a.x, b.x, add_four_products(a.y, b.y, sums[k]));
            sums[k] = add_four_products(a.z, b.z, add_four_products(a.w, b.w, sums[k]));
        }
    }
}

#endif

__global__ __launch_bounds__(cuda::block_threads, 2) void multiply_bytes(multiply_job work)
{
    __shared__ byte_staging staged;
    const panels both(work.inputs);
    const tile_extent tile = work.tiles.locate(both.share / work.bins);

    const uint32_t width =
        both.are_one() ? min(work.inputs - both.first_i, panel_inputs) : 2 * panel_inputs;
    const uint32_t phases = cuda::block_threads / width, phase = threadIdx.x / width;
    const uint32_t column = threadIdx.x % width, input = both.input_in(column);
    const bool loads = phase < phases && input < work.inputs;
    const sc8* from =
        loads ? work.sample_at<sc8>(input, tile.a_row, both.share % work.bins) : nullptr;

    const uint32_t warp = threadIdx.x / 32, warp_i = warp / 4 * 32, warp_j = warp % 4 * 16;
    const bool multiplies = both.first_i + warp_i < work.inputs &&
                            both.first_j + warp_j < min(both.first_i + warp_i + 32, work.inputs);
    byte_sums sums[4] = {};
    for (uint32_t first = 0; first < tile.rows; first += staged_slabs * slab_rows) {
#pragma unroll 2
        for (uint32_t slab = phase; loads && slab < staged_slabs; slab += phases) {
            const uint32_t row = first + slab * slab_rows;
            stage_slab(staged, slab, column, from + size_t(row) * work.row_stride(),
                       work.row_stride(), int(tile.rows - row));
        }
        __syncthreads();
        for (uint32_t slab = 0; multiplies && slab < staged_slabs; slab += 4) {
            CUREDUCE_UNROLL
            for (int k = 0; k < 4; ++k) {
                const uint32_t i = warp_i + k / 2 * 16;
                const uint32_t j = both.second_column() + warp_j + k % 2 * 8;
                add_slabs(sums[k].real, staged, slab, 0, i, 0, j);
                add_slabs(sums[k].q_by_i, staged, slab, 1, i, 0, j);
                add_slabs(sums[k].i_by_q, staged, slab, 0, i, 1, j);
                add_slabs(sums[k].real, staged, slab, 1, i, 1, j);
            }
        }
        __syncthreads();
    }

    CUREDUCE_UNROLL
    for (int n = 0; n < 16; ++n) {
        const int k = n / 4, held = n % 4;
        const uint32_t i = both.first_i + warp_i + k / 2 * 16 + held / 2 * 8 + threadIdx.x % 32 / 4;
        const uint32_t j = both.first_j + warp_j + k % 2 * 8 + threadIdx.x % 4 * 2 + held % 2;
        if (i < work.inputs && j <= i)
            *reinterpret_cast<longlong2*>(static_cast<int64_t*>(work.partials) +
                                          work.word_of(both.share, i, j)) = {
                sums[k].real[held], sums[k].q_by_i[held] - sums[k].i_by_q[held]};
    }
}

} // namespace gr::cureduce::kernels::pairs
