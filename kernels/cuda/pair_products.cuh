// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// All pairs on a GPU's ordinary cores. Rows pass through shared memory, and a thread keeps the sums
// of four inputs against four. Few inputs leave room for several groups of threads in a block: each
// takes one bin of one tile, or every n-th row of it.

#include "../operator.h"
#include "pack.cuh"
#include "panels.cuh"

namespace gr::cureduce::kernels::pairs {

// A run rounds 14 times and its compensated addition once, which is at most 15 / 2^24 = 8.9e-7 of
// the terms. So no double is needed until the tile ends.
constexpr uint32_t run_rows = 7;
// Odd, so that neighbouring threads read different banks, and within 48 KiB.
constexpr uint32_t staged_rows = 3 * run_rows;
constexpr uint32_t staged_fours = cuda::block_threads / 4;

struct grouping {
    uint32_t fours; ///< in a panel
    uint32_t groups;
    uint32_t lanes; ///< groups that share a matrix

    explicit grouping(const multiply_job& work)
        : fours(uint32_t(divide_up(lesser(work.inputs, panel_inputs), 4))),
          groups(lesser(cuda::block_threads / triangle_of(fours), staged_fours / fours)),
          lanes(uint32_t(floor_power_of_two(
              lesser(lesser(groups / work.bins, work.tiles.tile / staged_rows), 32U))))
    {
        groups -= groups % lanes;
    }

    CUREDUCE_INLINE uint32_t matrices() const { return groups / lanes; }
};

template <class T>
using operand = std::conditional_t<T::is_integer, int32_t, float>;

/// One row of two inputs.
template <class T>
struct alignas(8 * T::parts) couple {
    struct alignas(4 * T::parts) parts : vec<operand<T>, T::parts> {
    } input[2];
};

template <class T>
using staging = couple<T>[2][staged_fours][staged_rows];

/// Whether a float's products could overflow, or lose bits as subnormals.
template <class T>
__device__ __forceinline__ bool needs_doubles(const T& x)
{
    if constexpr (T::is_integer)
        return false;
    const float size = fmaxf(fabsf(x[0]), fabsf(x[T::parts - 1]));
    return size > 0x1p55F || (size < 0x1p-55F && size != 0);
}

template <class Word, class X>
__device__ __forceinline__ void add_conjugate_product(Word* sums, const X& x, const X& y)
{
    const auto add = [](Word& sum, auto a, auto b) {
        if constexpr (std::is_same_v<Word, float>)
            sum = fmaf(a, b, sum);
        else
            add_product(sum, a, b);
    };
    add(sums[0], x[0], y[0]);
    if constexpr (X::size == 2) {
        add(sums[0], x[1], y[1]);
        add(sums[1], x[1], y[0]);
        add(sums[1], -x[0], y[1]);
    }
}

/// Four inputs against four.
template <class T>
class square
{
public:
    __device__ __forceinline__ void add_run(const staging<T>& staged, uint32_t four_i,
                                            uint32_t four_j, uint32_t first_row)
    {
        CUREDUCE_UNROLL
        for (uint32_t row = 0; row < run_rows; ++row) {
            const uint32_t at = first_row + row;
            const couple<T> x[] = {staged[0][four_i][at], staged[1][four_i][at]};
            const couple<T> y[] = {staged[0][four_j][at], staged[1][four_j][at]};
            CUREDUCE_UNROLL
            for (int k = 0; k < 16; ++k)
                add_conjugate_product(d_runs + k * T::parts, x[k / 8].input[k / 4 % 2],
                                      y[k / 2 % 2].input[k % 2]);
        }
        if constexpr (!T::is_integer) {
            // Kahan's sum: what the addition loses starts the next run.
            CUREDUCE_UNROLL
            for (int w = 0; w < words; ++w) {
                const float total = d_totals[w] + d_runs[w];
                d_runs[w] -= total - d_totals[w];
                d_totals[w] = total;
            }
        }
    }

    __device__ __forceinline__ partial_word<T> total(int w) const
    {
        return partial_word<T>(d_totals[w]) + partial_word<T>(d_runs[w]);
    }

private:
    static constexpr int words = 16 * T::parts;
    using word = std::conditional_t<T::is_integer, product_word<T, T>, float>;

    word d_runs[words] = {};
    word d_totals[words] = {};
};

/// Brings one input of one group into shared memory. Rows that it does not have are zeros.
template <class T>
class column_loader
{
public:
    __device__ __forceinline__ column_loader(const multiply_job& work, const grouping& deal,
                                             const panels& both, staging<T>& staged)
        : d_stride(size_t(work.row_stride()) * deal.lanes)
    {
        const uint32_t width = 4 * deal.fours + both.second_column();
        const uint32_t column = threadIdx.x % width, input = both.input_in(column);
        const uint32_t group = threadIdx.x / width % deal.groups, lane = group % deal.lanes;
        d_phases = cuda::block_threads / (width * deal.groups);
        d_phase = threadIdx.x / (width * deal.groups);
        d_phase = d_phase < d_phases ? d_phase : staged_rows;
        d_to = staged[column / 2 % 2][column / 4 * deal.groups + group]->input + column % 2;
        place = group / deal.lanes;

        const uint64_t matrix = uint64_t(both.share) * deal.matrices() + place;
        const tile_extent tile = work.tiles.locate(matrix / work.bins);
        if (matrix / work.bins < work.tiles.count && input < work.inputs && lane < tile.rows) {
            d_rows = (tile.rows - lane + deal.lanes - 1) / deal.lanes;
            d_from = work.sample_at<T>(input, tile.a_row + lane, matrix % work.bins);
        }
    }

    __device__ __forceinline__ void stage(uint32_t first_row)
    {
        constexpr uint32_t in_flight = 11;
        CUREDUCE_KEEP_LOOP
        for (uint32_t first = d_phase; first < staged_rows; first += in_flight * d_phases) {
            const T* from = d_from + (first_row + first) * d_stride;
            const uint32_t rows = min(d_rows - min(d_rows, first_row), staged_rows);
            T loaded[in_flight] = {};
            CUREDUCE_UNROLL
            for (uint32_t i = 0; i < in_flight; ++i, from += d_phases * d_stride)
                if (first + i * d_phases < rows)
                    loaded[i] = cuda::load_sample(from);
            CUREDUCE_UNROLL
            for (uint32_t i = 0; i < in_flight; ++i) {
                const uint32_t row = first + i * d_phases;
                typename couple<T>::parts x;
                CUREDUCE_UNROLL
                for (int p = 0; p < T::parts; ++p)
                    x[p] = T::unit == 1 || row < rows ? loaded[i][p] : 0;
                out_of_range |= needs_doubles(loaded[i]);
                if (row < staged_rows)
                    d_to[2 * row] = x;
            }
        }
    }

    uint32_t place; ///< of its matrix among the block's
    bool out_of_range = false;

private:
    const size_t d_stride;
    const T* d_from = nullptr;
    uint32_t d_rows = 0;
    uint32_t d_phase;
    uint32_t d_phases;
    typename couple<T>::parts* d_to;
};

/// A thread's square, and its share of the rows.
struct duty {
    uint32_t group;
    uint2 four;
    uint32_t lanes;         ///< neighbouring threads with the same square of the same matrix
    uint32_t first_row = 0; ///< of those staged
    uint32_t row_step = run_rows;

    __device__ __forceinline__ duty(const grouping& deal, const panels& both)
        : group(threadIdx.x % deal.groups), lanes(deal.lanes)
    {
        constexpr uint32_t four_warps = 128;
        uint32_t place = threadIdx.x / deal.groups;
        if (!both.are_one()) {
            // Two by two, neighbours read the same inputs, which halves shared memory's work.
            four = {place / 32 * 2 + place / 2 % 2, place % 32 / 4 * 2 + place % 2};
            return;
        }
        // A whole panel has eight squares for a fifth warp, which would double one scheduler's
        // work. Its threads take a run each.
        if (deal.groups == 1 && place >= four_warps) {
            lanes = 4;
            first_row = place % lanes * run_rows;
            row_step = staged_rows;
            place = four_warps + (place - four_warps) / lanes;
        }
        four = place_in_triangle(place);
    }
};

/// One pair of one tile, slowly.
template <class T>
__device__ __forceinline__ void multiply_in_doubles(const multiply_job& work, uint64_t matrix,
                                                    uint32_t i, uint32_t j)
{
    const tile_extent tile = work.tiles.locate(matrix / work.bins);
    const T* x = work.sample_at<T>(i, tile.a_row, matrix % work.bins);
    const T* y = work.sample_at<T>(j, tile.a_row, matrix % work.bins);
    double sums[T::parts] = {};
    for (size_t row = 0; row < tile.rows; ++row)
        add_conjugate_product(sums, cuda::load_sample(x + row * work.row_stride()),
                              cuda::load_sample(y + row * work.row_stride()));
    for (int p = 0; p < T::parts; ++p)
        static_cast<double*>(work.partials)[work.word_of(matrix, i, j) + p] = sums[p];
}

template <class T>
__global__ __launch_bounds__(cuda::block_threads, 2) void multiply_squares(multiply_job work,
                                                                           grouping deal)
{
    __shared__ staging<T> staged;
    __shared__ uint32_t out_of_range[staged_fours];
    if (threadIdx.x < staged_fours)
        out_of_range[threadIdx.x] = 0;

    const panels both(work.inputs);
    column_loader<T> loader(work, deal, both, staged);
    const duty mine(deal, both);
    const uint32_t group = mine.group;
    const uint2 four = mine.four;
    const uint32_t first_i = both.first_i + 4 * four.x, first_j = both.first_j + 4 * four.y;
    const bool has_square = four.x < deal.fours && first_i < work.inputs;

    square<T> sums;
    const auto longest = uint32_t(lesser<uint64_t>(work.tiles.tile, work.tiles.window));
    const uint32_t rows = (longest + deal.lanes - 1) / deal.lanes;
    for (uint32_t first = 0; first < rows; first += staged_rows) {
        loader.stage(first);
        __syncthreads();
        CUREDUCE_KEEP_LOOP
        for (uint32_t row = mine.first_row; has_square && row < min(rows - first, staged_rows);
             row += mine.row_step)
            sums.add_run(staged, four.x * deal.groups + group,
                         (four.y + both.second_column() / 4) * deal.groups + group, row);
        __syncthreads();
    }
    if (loader.out_of_range)
        atomicOr(&out_of_range[loader.place], 1);
    __syncthreads();

    const uint32_t lane = threadIdx.x % mine.lanes;
    const uint64_t matrix = uint64_t(both.share) * deal.matrices() + group / deal.lanes;
    const bool redo = out_of_range[group / deal.lanes];
    const auto exists = [&](uint32_t i, uint32_t j) {
        return has_square && matrix < work.tiles.count * work.bins && i < work.inputs && j <= i;
    };
    CUREDUCE_UNROLL
    for (int w = 0; w < 16 * T::parts; ++w) {
        const uint32_t i = first_i + w / T::parts / 4, j = first_j + w / T::parts % 4;
        partial_word<T> total = sums.total(w);
        CUREDUCE_KEEP_LOOP
        for (uint32_t distance = mine.lanes / 2; distance > 0; distance /= 2)
            total += __shfl_down_sync(~0U, total, distance);
        if (lane == 0 && !redo && exists(i, j))
            static_cast<partial_word<T>*>(
                work.partials)[work.word_of(matrix, i, j) + w % T::parts] = total;
    }
    if constexpr (!T::is_integer)
        for (uint32_t k = lane; redo && k < 16; k += mine.lanes)
            if (exists(first_i + k / 4, first_j + k % 4))
                multiply_in_doubles<T>(work, matrix, first_i + k / 4, first_j + k % 4);
}

} // namespace gr::cureduce::kernels::pairs
