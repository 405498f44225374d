// SPDX-License-Identifier: GPL-3.0-or-later

// The threads of one FFT go down a tile's frames, and each keeps the totals of its sixteen bins.

#include "../powers.h"
#include "block_fft.cuh"
#include "launch.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::powers {

namespace {

using namespace cuda;
using op = spectrum_op<true>;

constexpr uint32_t bins_each = 16;
// Powers that are added in single precision, which loses at most 6e-7 of their sum.
constexpr uint32_t float_run = 8;
// A block takes short tiles in turn until it has had this many frames, since its twiddles cost as
// much as a few. Unless there would be too few blocks to fill a large card.
constexpr uint32_t block_rows = 16;
constexpr uint32_t fewest_blocks = 1024;

/// Takes every `Stride`-th sample. An even size has real weights.
template <uint32_t Stride, bool Adds, class T>
__device__ __forceinline__ void weigh_piece(const T* in, const fc32* weights,
                                            vec<float2, bins_each>& x)
{
    T samples[bins_each];
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < bins_each; ++i)
        samples[i] = load_sample(in + i * Stride);
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < bins_each; ++i) {
        const float weight = __ldg(weights[i * Stride].raw) / T::unit;
        x[i].x = fmaf(float(samples[i][0]), weight, Adds ? x[i].x : 0);
        if constexpr (T::parts == 2)
            x[i].y = fmaf(float(samples[i][1]), weight, Adds ? x[i].y : 0);
    }
}

/// Few threads fit a multiprocessor, so they must seldom wait for memory. The first piece goes
/// straight to the FFT's registers, all at once, and the next frame is called into the cache.
template <uint32_t Stride, class T, class... Rest>
__device__ __forceinline__ void weigh(const unpack_job& frames, uint64_t row, bool has_next,
                                      uint32_t point, vec<float2, bins_each>& x)
{
    if constexpr (sizeof...(Rest) > 0)
        if (frames.type != T::type)
            return weigh<Stride, Rest...>(frames, row, has_next, point, x);
    const T* in = reinterpret_cast<const T*>(frames.in.first) + row * frames.step;
    const uint32_t length = frames.pieces * bins_each * Stride;
    if (has_next && point * bins_each < frames.step)
        asm volatile("prefetch.global.L2 [%0];" : : "l"(in + length + point * bins_each));
    weigh_piece<Stride, false>(in + point, frames.weights + point, x);
    CUREDUCE_KEEP_LOOP
    for (point += bins_each * Stride; point < length; point += bins_each * Stride)
        weigh_piece<Stride, true>(in + point, frames.weights + point, x);
}

/// Whether each value is 0 or from 2^-60 to 2^60, so that a float holds a run of their powers.
__device__ __forceinline__ bool squares_fit(const vec<float2, bins_each>& x)
{
    uint32_t lowest = ~0U, highest = 0;
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < bins_each; ++i) {
        const uint32_t size = __float_as_uint(fabsf(x[i].x) + fabsf(x[i].y));
        lowest = min(lowest, size - 1); // 0 wraps round
        highest = max(highest, size);
    }
    return lowest >= __float_as_uint(0x1p-60F) && highest <= __float_as_uint(0x1p60F);
}

/// A run's *spread* is the sum of its powers' squared deviations, over the square of their sum. It
/// fits a float, and keeps the digits that a kurtosis would lose in subtracting two sums.
__device__ __forceinline__ float next_spread(float spread, float sum, float count, float power)
{
    const float over_sum = sum + power > 0 ? __fdividef(1, sum + power) : 0;
    const float kept = sum * over_sum, deviation = fmaf(power, count, -sum) * over_sum;
    return fmaf(spread * kept, kept, deviation * deviation * __fdividef(1, count * (count + 1)));
}

/// What does not fit a thread's registers, and is seldom read.
struct spilled_totals {
    double sums[bins_each];
    double squares[bins_each];
    float spreads[bins_each];
    float last[3][bins_each];  ///< the last run's sum, and the extremes
    op::state wide[bins_each]; ///< of the frames whose squares fit no float
    fc32 frame[bins_each];

    /// The sum of a run's squared powers.
    __device__ __forceinline__ double squares_of(uint32_t i, double sum, uint32_t count) const
    {
        return count > 1 ? sum * sum * (1.0 / count + spreads[i]) : sum * sum;
    }
};

template <uint32_t Size>
__global__ __launch_bounds__(block_fft<Size>::block_threads,
                             512 / block_fft<Size>::block_threads) void sum_powers(fuse_job work)
{
    using fft = block_fft<Size, true>;
    extern __shared__ float2 dynamic_memory[];
    const fft transform(*reinterpret_cast<typename fft::memory*>(dynamic_memory));
    spilled_totals spilled;

    CUREDUCE_KEEP_LOOP
    for (uint64_t first = blockIdx.x * fft::frames; first < work.tiles.count;
         first += gridDim.x * fft::frames) {
        const uint64_t index = first + fft::frame();
        const tile_extent tile =
            index < work.tiles.count ? work.tiles.locate(index) : tile_extent{};
        vec<float, bins_each> run{}, greatest{}, least;
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < bins_each; ++i)
            least[i] = INFINITY;
        uint32_t in_run = 0; // counted only for a kurtosis
        bool has_sums = false, has_wide = false;

        // All the block's threads meet in each FFT, even if their own tile has ended.
        CUREDUCE_KEEP_LOOP
        for (uint32_t row = 0; row < (fft::frames == 1 ? tile.rows : work.tiles.tile); ++row) {
            typename fft::points x{};
            if (row < tile.rows)
                weigh<fft::threads, fc32, sc8, sc16, cu8, f32, s16, s8>(
                    work.frames, tile.a_row + row, row + 1 < tile.rows, fft::thread(), x);
            transform(x);
            if (row >= tile.rows)
                continue;

            if (squares_fit(x)) {
                if (work.kurtosis && in_run++ > 0) {
                    CUREDUCE_UNROLL
                    for (uint32_t i = 0; i < bins_each; ++i)
                        spilled.spreads[i] = next_spread(in_run > 2 ? spilled.spreads[i] : 0,
                                                         run[i], float(in_run - 1), power_of(x[i]));
                }
                CUREDUCE_UNROLL
                for (uint32_t i = 0; i < bins_each; ++i) {
                    const float power = power_of(x[i]);
                    run[i] += power;
                    greatest[i] = fmaxf(greatest[i], power);
                    least[i] = fminf(least[i], power);
                }
            } else {
                CUREDUCE_UNROLL
                for (uint32_t i = 0; i < bins_each; ++i)
                    spilled.frame[i] = {{x[i].x, x[i].y}};
                CUREDUCE_KEEP_LOOP
                for (uint32_t i = 0; i < bins_each; ++i) {
                    op::state total = has_wide ? spilled.wide[i] : op::identity();
                    op::step(total, spilled.frame[i], {}, 0, {});
                    spilled.wide[i] = total;
                }
                has_wide = true;
            }

            if (row + 1 < tile.rows && (row + 1) % float_run == 0) {
                CUREDUCE_UNROLL
                for (uint32_t i = 0; i < bins_each; ++i)
                    spilled.last[0][i] = run[i], run[i] = 0;
#pragma unroll 4
                for (uint32_t i = 0; i < bins_each; ++i) {
                    const double sum = spilled.last[0][i];
                    spilled.sums[i] = has_sums ? spilled.sums[i] + sum : sum;
                    if (work.kurtosis)
                        spilled.squares[i] = spilled.squares_of(i, sum, in_run) +
                                             (has_sums ? spilled.squares[i] : 0);
                }
                has_sums = true, in_run = 0;
            }
        }

        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < bins_each; ++i)
            spilled.last[0][i] = run[i], spilled.last[1][i] = greatest[i],
            spilled.last[2][i] = least[i];
        CUREDUCE_KEEP_LOOP
        for (uint32_t i = 0, bin = fft::thread(); bin < work.tiles.bins && tile.rows > 0;
             ++i, bin += fft::threads) {
            const double sum = spilled.last[0][i];
            op::state total{
                {sum, spilled.last[1][i], spilled.last[2][i], spilled.squares_of(i, sum, in_run)}};
            if (has_sums)
                total[op::total] += spilled.sums[i];
            if (has_sums && work.kurtosis)
                total[op::squares] += spilled.squares[i];
            deliver_bin(work, has_wide ? op::merge(total, spilled.wide[i]) : total, tile.rows,
                        index, bin);
        }
    }
}

template <uint32_t Size = longest_frame, class Action>
int with_size(uint32_t size, Action action)
{
    if constexpr (may_fuse_on_gpu(Size / 2))
        if (size < Size)
            return with_size<Size / 2>(size, action);
    using fft = block_fft<Size, true>;
    return action(sum_powers<Size>, grid{0, fft::block_threads, sizeof(typename fft::memory)},
                  fft::frames);
}

} // namespace

int probe_on_cuda(const probe_job& work, CUstream_st*)
{
    return with_size(work.size, [&](auto* code, const grid& size, uint32_t) {
        return allow_shared_bytes(code, size.shared_bytes, *work.fits);
    });
}

int fuse_on_cuda(const fuse_job& work, CUstream_st* stream)
{
    return with_size(work.frames.size, [&](auto* code, grid size, uint32_t frames) {
        const uint64_t turns = divide_up(work.tiles.count, frames);
        size.blocks =
            lesser(turns, greater<uint64_t>(turns / divide_up(block_rows, work.tiles.tile),
                                            fewest_blocks));
        return launch(code, size, stream, work);
    });
}

} // namespace gr::cureduce::kernels::powers
