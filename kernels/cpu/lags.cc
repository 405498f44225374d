// SPDX-License-Identifier: GPL-3.0-or-later

#include "../lags/products.h"
#include "dispatch.h"
#include "fft.h"

#include <algorithm>

namespace gr::cureduce::kernels::lags {

namespace {

CUREDUCE_INLINE void load_frame(const operand* in, uint64_t tile, size_t from, size_t count,
                                fc32* __restrict frame, size_t size)
{
    const float gain = in->gain_of(tile);
    in->with_tile(tile, [&](auto* samples) {
        for (size_t i = 0; i < count; ++i) {
            const fc32 x = amplified(samples[from + i], gain);
            frame[i].raw[0] = x[0], frame[i].raw[1] = x[1];
        }
    });
    std::fill(frame + count, frame + size, fc32{});
}

/// Adds conj(b) * a, so that a second forward FFT gives the sums' conjugates.
CUREDUCE_INLINE void add_products(const fc32* __restrict a, const fc32* __restrict b,
                                  fc32* __restrict sums, size_t size)
{
    for (size_t i = 0; i < size; ++i) {
        sums[i].raw[0] += b[i][0] * a[i][0] + b[i][1] * a[i][1];
        sums[i].raw[1] += b[i][0] * a[i][1] - b[i][1] * a[i][0];
    }
}

CUREDUCE_INLINE void store_lags(const fc32* __restrict from, fc32* __restrict to, size_t lags,
                                float unit)
{
    for (size_t i = 0; i < lags; ++i)
        to[i].raw[0] = from[i][0] * unit, to[i].raw[1] = from[i][1] * -unit;
}

void multiply_items(const products_job& work, uint64_t first, uint64_t end)
{
    const cpu::frame_fft& transform = *work.transform;
    const size_t size = work.frames.size;
    const uint32_t step = work.frames.step();
    const cpu::frame_buffer own(size, 4);
    fc32 *const loaded = own[0], *const a = own[1], *const b = own[2], *const sums = own[3];
    for (uint64_t index = first; index < end; ++index) {
        const products_job::item part = work.locate(index);
        const bool has_same_a = index > first && part.first_lag > 0 && part.samples <= step;
        std::fill_n(sums, size, fc32{});
        for (uint32_t done = 0; done < part.samples; done += step) {
            const size_t from = part.from + done, count = lesser(step, part.samples - done);
            if (!has_same_a) {
                cpu::dispatch<load_frame>(&work.a, part.tile, from, count, loaded, size);
                transform(loaded, a);
            }
            cpu::dispatch<load_frame>(&work.b, part.tile, from + part.first_lag,
                                      count + part.lags - 1, loaded, size);
            transform(loaded, b);
            cpu::dispatch<add_products>(a, b, sums, size);
        }
        transform(sums, b);
        cpu::dispatch<store_lags>(b, part.to, size_t(part.lags), 1 / float(size));
    }
}

} // namespace

void multiply_on_cpu(const products_job& work)
{
    if (work.items() > 0)
        cpu::share(work.items(), (2 * work.most_frames() + 1) * work.transform->nanoseconds(),
                   [&](uint64_t first, uint64_t end) { multiply_items(work, first, end); });
}

} // namespace gr::cureduce::kernels::lags
