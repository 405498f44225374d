// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The dot product of two streams at every lag. Its steps, for some tiles of both:
//
//   energies.h  each tile's energy, the gain that keeps its floats in range, and b's energy by lag
//   clutter.h   b loses its fit by a
//   products.h  each part of each segment is correlated by FFTs, in single precision
//   sums.h      the parts add up in double, and an FFT across the segments gives the Doppler rows
//   peak.h      a window's sums become its map and its peak

#include "../correlate.h"
#include "../tiling.h"
#include "complex.h"

#include <algorithm>

namespace gr::cureduce::kernels::lags {

using correlate::amplified;

struct measure {
    double energy;
    float gain; ///< a power of two
};

/// The tiles of one input. Steps may read on past a tile's rows.
struct operand {
    const std::byte* first;
    sample_type type;
    tiling tiles;
    const measure* measures; ///< of each tile; null for gains of 1

    CUREDUCE_INLINE uint32_t rows_of(uint64_t tile) const { return tiles.locate(tile).rows; }
    CUREDUCE_INLINE float gain_of(uint64_t tile) const
    {
        return measures ? measures[tile].gain : 1;
    }

    /// Calls `read` with a tile's samples, as their own type.
    template <class Read>
    CUREDUCE_INLINE void with_tile(uint64_t tile, Read read) const
    {
        const uint64_t row = tiles.locate(tile).a_row;
        correlated_samples::read_as(type, first, [&](auto* samples) { read(samples + row); });
    }
};

/// A frame of `size` points takes step() samples of a against `width` lags of b. The spectra of a
/// part's frames add up, and then take one more FFT.
struct frame_shape {
    uint32_t size = 1;
    uint32_t width = 1;
    uint32_t part = 1; ///< samples, which are whole frames

    CUREDUCE_INLINE uint32_t step() const { return size - width + 1; }
};

/// For each part of each segment of each tile, a row of sums of b[n + lag] * conj(a[n]). They
/// include both gains.
struct products {
    fc32* values;
    uint32_t segments = 1; ///< of a tile
    uint32_t parts = 1;    ///< of a segment; a short tile's last are empty
    uint32_t lags = 0;
    uint32_t pitch = 0; ///< values from one row to the next

    CUREDUCE_INLINE complex sum_of(uint64_t tile, uint32_t segment, uint32_t lag) const
    {
        const fc32* column = values + (tile * segments + segment) * parts * pitch + lag;
        complex sum{};
        for (size_t part = 0; part < parts; ++part)
            sum = sum + widened(column[part * pitch]);
        return sum;
    }
};

struct products_job {
    operand a;
    operand b; ///< it starts at the first lag
    frame_shape frames;
    products out;
    const cpu::frame_fft* transform;

    /// One part, against one frame's width of lags.
    struct item {
        uint64_t tile;
        uint32_t from;
        uint32_t samples;
        uint32_t first_lag;
        uint32_t lags;
        fc32* to;
    };

    CUREDUCE_INLINE uint32_t widths() const { return uint32_t(divide_up(out.lags, frames.width)); }
    CUREDUCE_INLINE uint64_t items() const
    {
        return a.tiles.count * out.segments * out.parts * widths();
    }
    CUREDUCE_INLINE uint32_t most_frames() const
    {
        return uint32_t(divide_up(lesser(frames.part, a.tiles.tile / out.segments), frames.step()));
    }

    CUREDUCE_INLINE item locate(uint64_t index) const
    {
        const uint64_t row = index / widths(), segment = row / out.parts;
        const uint64_t tile = segment / out.segments;
        const uint32_t length = a.rows_of(tile) / out.segments;
        const uint32_t within = lesser(uint32_t(row % out.parts) * frames.part, length);
        const uint32_t first_lag = uint32_t(index % widths()) * frames.width;
        return {tile,
                uint32_t(segment % out.segments) * length + within,
                lesser(frames.part, length - within),
                first_lag,
                lesser(frames.width, out.lags - first_lag),
                out.values + row * out.pitch + first_lag};
    }
};

/// The frames that a GPU has kernels for. They fit any card's shared memory.
constexpr uint32_t gpu_frame_sizes[] = {256, 512, 1024, 2048, 4096};

inline bool is_gpu_frame_size(uint32_t size)
{
    return std::count(std::begin(gpu_frame_sizes), std::end(gpu_frame_sizes), size) > 0;
}

CUREDUCE_KERNEL(multiply, products_job);

} // namespace gr::cureduce::kernels::lags
