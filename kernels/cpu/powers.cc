// SPDX-License-Identifier: GPL-3.0-or-later

#include "../powers.h"
#include "dispatch.h"
#include "fft.h"

#include <algorithm>

namespace gr::cureduce::kernels::powers {

namespace {

using op = spectrum_op<true>;

/// The states of some bins, word by word, which stay in L1.
struct columns {
    static constexpr uint32_t most = 256;

    uint32_t first;
    uint32_t count;
    alignas(64) double words[op::ports][most];
};

template <bool Kurtosis, bool IsFirst>
CUREDUCE_INLINE void add_row(const fc32* __restrict x, columns& __restrict totals)
{
    using own = spectrum_op<Kurtosis>;
    for (size_t i = 0; i < totals.count; ++i) {
        auto run = own::identity();
        CUREDUCE_UNROLL
        for (int w = 0; w < own::lane::size && !IsFirst; ++w)
            run[w] = totals.words[w][i];
        own::step(run, x[i], {}, 0, {});
        CUREDUCE_UNROLL
        for (int w = 0; w < own::lane::size; ++w)
            totals.words[w][i] = run[w];
    }
}

/// The operator's finish() for f32 levels, a port at a time so that it vectorises.
CUREDUCE_INLINE void finish_levels(const fuse_job& work, const columns& totals, uint32_t rows,
                                   uint64_t index)
{
    const double* sums = totals.words[op::total];
    for (int port = op::total; port <= op::least; ++port) {
        if (index < work.to.from[port])
            continue;
        float* __restrict out = static_cast<float*>(work.to.port[port]) + index;
        const double factor = work.to.factor * sides_of(work, 1) / (port == op::total ? rows : 1);
        double levels[columns::most];
        for (size_t i = 0; i < totals.count; ++i)
            levels[i] = (is_nan(sums[i]) ? sums[i] : totals.words[port][i]) * factor;
        levels[0] *= sides_of(work, totals.first) / sides_of(work, 1);
        if (work.to.db)
            std::transform(levels, levels + totals.count, out,
                           [](double x) { return rough_decibels(x); });
        else
            std::copy_n(levels, totals.count, out);
    }
}

/// A lone frame needs no totals, and its three levels are the same. This gives up if a power is too
/// near the ends of single precision.
CUREDUCE_INLINE bool finish_frame(const fuse_job& work, const fc32* __restrict x,
                                  const columns& place, uint64_t index)
{
    constexpr float least = 1e-30F, most = 1e30F;
    const auto factor = float(work.to.factor * sides_of(work, 1));
    float levels[columns::most];
    int is_safe = factor > least;
    for (size_t i = 0; i < place.count; ++i) {
        const float power = x[i][0] * x[i][0] + x[i][1] * x[i][1];
        levels[i] = power * factor;
        is_safe &= int(lesser(power, levels[i]) > least) & int(levels[i] < most);
    }
    if (!is_safe)
        return false;
    levels[0] *= float(sides_of(work, place.first) / sides_of(work, 1));
    if (work.to.db)
        std::transform(levels, levels + place.count, levels,
                       [](float power) { return rough_decibels(power); });
    for (int port = op::total; port <= op::least; ++port)
        if (index >= work.to.from[port])
            std::copy_n(levels, place.count, static_cast<float*>(work.to.port[port]) + index);
    return true;
}

template <bool Kurtosis>
CUREDUCE_INLINE void reduce_spectra(const fuse_job* shared, const cpu::frame_buffer* spectra,
                                    uint32_t rows, uint64_t tile)
{
    fuse_job work = *shared; // a copy that no store can alias
    work.kurtosis = Kurtosis;
    const uint32_t bins = work.tiles.bins;
    const bool gives_levels = !work.states && !Kurtosis && work.to.number == sample_type::f32;
    columns totals;
    for (totals.first = 0; totals.first < bins; totals.first += columns::most) {
        totals.count = lesser(bins - totals.first, columns::most);
        const uint64_t index = work.first_value + tile * bins + totals.first;
        if (gives_levels && rows == 1 &&
            finish_frame(work, (*spectra)[0] + totals.first, totals, index))
            continue;
        add_row<Kurtosis, true>((*spectra)[0] + totals.first, totals);
        for (uint32_t row = 1; row < rows; ++row)
            add_row<Kurtosis, false>((*spectra)[row] + totals.first, totals);

        const auto deliver_each = [&] {
            const auto& words = totals.words;
            for (uint32_t i = 0; i < totals.count; ++i)
                deliver_bin(work,
                            {{words[0][i], words[1][i], words[2][i], Kurtosis ? words[3][i] : 0}},
                            rows, tile, totals.first + i);
        };
        if (gives_levels)
            finish_levels(work, totals, rows, index);
        else
            deliver_each();
    }
}

} // namespace

void fuse_on_cpu(const fuse_job& work)
{
    const cpu::frame_fft& transform = *work.transform;
    const uint32_t most_rows = work.tiles.tile;
    const double nanoseconds = most_rows * transform.nanoseconds() + 2 * work.tiles.bins;
    cpu::share(work.tiles.count, nanoseconds, [&](auto t, auto end) {
        const cpu::frame_buffer own(work.frames.size, most_rows + 1);
        unpack_job frame = work.frames;
        frame.count = 1;
        frame.out = own[most_rows];
        for (; t < end; ++t) {
            const tile_extent tile = work.tiles.locate(t);
            for (uint32_t row = 0; row < tile.rows; ++row) {
                frame.first = uint32_t(tile.a_row + row);
                unpack_on_cpu(frame);
                transform(frame.out, own[row]);
            }
            if (work.kurtosis)
                cpu::dispatch<reduce_spectra<true>>(&work, &own, tile.rows, t);
            else
                cpu::dispatch<reduce_spectra<false>>(&work, &own, tile.rows, t);
        }
    });
}

} // namespace gr::cureduce::kernels::powers
