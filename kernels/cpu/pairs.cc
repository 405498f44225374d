// SPDX-License-Identifier: GPL-3.0-or-later

// Products are taken in doubles, which hold a tile's sums of integers exactly. The four lanes of a
// register are four bins, or four rows where there are fewer bins.

#include "../pairs.h"
#include "../interruption.h"
#include "dispatch.h"
#include "simd.h"

#include <algorithm>
#include <vector>

namespace gr::cureduce::kernels::pairs {

namespace {

using cpu::quad;

// Registers of each input that are converted at once; 16 KiB for 8 inputs, which stays in L1.
constexpr uint32_t strip_steps = 32;

// With fewer inputs, the longest tile takes about a tenth of a second.
constexpr uint32_t fewest_slow_inputs = 32;

void allow_interruption(const layout& rows)
{
    if (rows.inputs >= fewest_slow_inputs)
        interruptible::check();
}

template <class T>
struct alignas(32) strip {
    vec<quad, T::parts> at[strip_steps];
};

/// Some rows of one bin or of four, from a tile.
struct patch {
    uint64_t matrix;
    uint64_t row;
    uint32_t rows;
    uint32_t bin;
    uint32_t bins;
    bool across_bins;

    uint32_t steps() const { return across_bins ? rows : uint32_t(divide_up(rows, 4)); }
};

template <class T>
CUREDUCE_INLINE void convert(const multiply_job& work, const patch& part, uint32_t input,
                             strip<T>& to)
{
    const T* from = work.sample_at<T>(input, part.row, part.bin);
    const size_t lane_stride = part.across_bins ? work.in.stride : work.row_stride();
    const size_t step_stride = size_t(work.row_stride()) * (part.across_bins ? 1 : 4);
    for (uint32_t step = 0; step < part.steps(); ++step) {
        const T* x = from + step * step_stride;
        const uint32_t lanes = part.across_bins ? part.bins : part.rows - 4 * step;
        if (lanes >= 4 && lane_stride == 1) {
            to.at[step] = cpu::read_quads<true>(x);
        } else if (lanes >= 4) {
            const T gathered[] = {x[0], x[lane_stride], x[2 * lane_stride], x[3 * lane_stride]};
            to.at[step] = cpu::read_quads<true>(gathered);
        } else {
            to.at[step] = {};
            for (uint32_t lane = 0; lane < lanes; ++lane)
                for (int p = 0; p < T::parts; ++p)
                    to.at[step][p][cpu::element_order<true>[lane]] = x[lane * lane_stride][p];
        }
    }
}

template <class T>
CUREDUCE_INLINE void deposit(const multiply_job& work, const patch& part, uint32_t i, uint32_t j,
                             const vec<quad, T::parts>& sums)
{
    using word = partial_word<T>;
    if (i >= work.inputs || j > i)
        return;
    word* to = static_cast<word*>(work.partials) + work.word_of(part.matrix, i, j);
    CUREDUCE_UNROLL
    for (int p = 0; p < T::parts; ++p) {
        const quad each = sums[p];
        if (!part.across_bins)
            to[p] += word((each[0] + each[2]) + (each[1] + each[3]));
        for (uint32_t lane = 0; lane < part.bins && part.across_bins; ++lane)
            to[work.word_of(lane, 0, 0) + p] += word(each[cpu::element_order<true>[lane]]);
    }
}

/// Two inputs against two: eight chains of additions, which just hides their latency.
template <class T>
CUREDUCE_INLINE void multiply_patch(const multiply_job& work, const patch& part, strip<T>* strips)
{
    allow_interruption(work);
    for (uint32_t input = 0; input < work.inputs; ++input)
        convert(work, part, input, strips[input]);
    const uint32_t steps = part.steps();
    for (uint32_t i = 0; i < work.inputs; i += 2)
        for (uint32_t j = 0; j <= i; j += 2) {
            vec<quad, T::parts> sums[4] = {};
            for (uint32_t step = 0; step < steps; ++step) {
                CUREDUCE_UNROLL
                for (uint32_t k = 0; k < 4; ++k) {
                    const auto &x = strips[i + k / 2].at[step], &y = strips[j + k % 2].at[step];
                    sums[k][0] += x[0] * y[0];
                    if constexpr (T::parts == 2) {
                        sums[k][1] += x[1] * y[0];
                        sums[k][0] += x[1] * y[1];
                        sums[k][1] -= x[0] * y[1];
                    }
                }
            }
            CUREDUCE_UNROLL
            for (uint32_t k = 0; k < 4; ++k)
                deposit<T>(work, part, i + k / 2, j + k % 2, sums[k]);
        }
}

template <class T>
CUREDUCE_INLINE void multiply_tiles(const multiply_job* shared, strip<T>* strips)
{
    const multiply_job work = *shared; // a copy that no store can alias
    const bool across_bins = work.bins >= 4;
    const uint32_t most_bins = across_bins ? 4 : 1, most_rows = strip_steps * 4 / most_bins;
    for (uint64_t t = 0; t < work.tiles.count; ++t) {
        const tile_extent tile = work.tiles.locate(t);
        std::fill_n(static_cast<partial_word<T>*>(work.partials) + t * work.words(), work.words(),
                    0);
        for (uint32_t row = 0; row < tile.rows; row += most_rows)
            for (uint32_t bin = 0; bin < work.bins; bin += most_bins)
                multiply_patch(work,
                               {t * work.bins + bin, tile.a_row + row,
                                lesser(tile.rows - row, most_rows), bin,
                                lesser(work.bins - bin, most_bins), across_bins},
                               strips);
    }
}

} // namespace

uint32_t longest_tile(const layout& rows)
{
    // A tile's partials are written and read again, so they should be fewer than its samples. But
    // one thread block goes down all its rows, and a batch waits for that.
    const auto worthwhile = std::clamp<uint64_t>(32 * rows.inputs / size_of(rows.type), 32, 2048);
    // Beyond that, a batch should have tiles enough to occupy a GPU.
    constexpr uint64_t usual_bytes = 256 << 10, most_bytes = 32 << 20;
    const uint64_t row_bytes = size_of(rows.type) * rows.inputs * rows.bins;
    const uint64_t by_bytes =
        greater(usual_bytes / row_bytes, lesser(worthwhile, most_bytes / row_bytes));
    return uint32_t(floor_power_of_two(lesser<uint64_t>(by_bytes, most_tile_rows)));
}

void multiply_on_cpu(const multiply_job& work)
{
    with_paired_sample(work.type, [&](auto sample) {
        using T = decltype(sample);
        std::vector<strip<T>> strips(round_up(work.inputs, 2));
        cpu::dispatch<multiply_tiles<T>>(&work, strips.data());
    });
}

void finish_on_cpu(const finish_job& shared)
{
    with_total(shared.kind, [work = shared](auto total) {
        for (uint64_t matrix = 0; matrix < work.count * work.bins; ++matrix) {
            allow_interruption(work);
            for (uint32_t i = 0; i < work.inputs; ++i)
                for (uint32_t j = 0; j < work.inputs; ++j)
                    finish_entry<decltype(total)>(work, matrix, i, j);
        }
    });
}

} // namespace gr::cureduce::kernels::pairs
