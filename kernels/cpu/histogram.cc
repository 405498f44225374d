// SPDX-License-Identifier: GPL-3.0-or-later

#include "../histogram.h"
#include "dispatch.h"
#include "lanes.h"

#include <algorithm>
#include <numeric>

namespace gr::cureduce::kernels::histogram {

namespace {

// The bins of a run of values are found first, since that vectorises.
constexpr size_t run = 256;

// An addition waits for the last one to its counter, so few bins get several counters each.
constexpr uint32_t copies = 4, most_copied_bins = 1024;

/// Calls `count(bins, length)` for each run of some values.
template <class Part, class Count>
CUREDUCE_INLINE void for_each_run(const layout& rows, const Part* in, size_t values, Count count)
{
    uint32_t bins[run];
    for (size_t done = 0; done < values; done += run) {
        const size_t length = lesser(run, values - done);
        cpu::prefetch_after<run * sizeof(Part)>(in + done);
        for (size_t i = 0; i < length; ++i)
            bins[i] = rows.bin_of(in[done + i]);
        count(bins, length);
    }
}

template <class Part>
CUREDUCE_INLINE void count_in_copies(const layout& rows, const Part* in, size_t values,
                                     int64_t* counts)
{
    uint32_t counters[most_copied_bins + 1][copies]; // NaNs have the last
    std::fill_n(counters[0], (rows.bins + 1) * copies, 0);
    for_each_run(rows, in, values, [&](uint32_t* bins, size_t length) {
        std::fill(bins + length, bins + round_up(length, copies), rows.bins);
        for (size_t i = 0; i < length; i += copies) {
            CUREDUCE_UNROLL
            for (uint32_t copy = 0; copy < copies; ++copy)
                ++counters[bins[i + copy]][copy];
        }
    });
    for (uint32_t bin = 0; bin < rows.bins; ++bin)
        counts[bin] = std::accumulate(counters[bin], counters[bin] + copies, 0U);
}

template <class Part>
CUREDUCE_INLINE void count_tiles(const count_job* shared, uint64_t from, uint64_t to)
{
    const count_job work = *shared; // a copy that no store can alias
    const size_t row_values = size_t(work.columns) * work.parts;
    for (uint64_t t = from; t < to; ++t) {
        const tile_extent tile = work.tiles.locate(t);
        const Part* in = static_cast<const Part*>(work.in) + tile.a_row * row_values;
        const size_t values = tile.rows * row_values;
        int64_t* const counts = work.partials + t * work.words();
        if (work.columns == 1 && work.bins <= lesser<size_t>(most_copied_bins, values / copies)) {
            count_in_copies(work, in, values, counts);
            continue;
        }
        std::fill_n(counts, work.words(), 0);
        size_t in_row = 0;
        for_each_run(work, in, values, [&](const uint32_t* bins, size_t length) {
            for (size_t i = 0; i < length; ++i) {
                if (bins[i] < work.bins)
                    ++counts[(in_row >> (work.parts - 1)) * work.bins + bins[i]];
                in_row = in_row + 1 < row_values ? in_row + 1 : 0;
            }
        });
    }
}

} // namespace

uint32_t longest_tile(const layout& rows)
{
    // A tile's counts are written and read again, so they should be fewer than its samples.
    constexpr uint64_t least_bytes = 128 << 10, most_bytes = 32 << 20;
    const uint64_t bytes =
        std::clamp<uint64_t>(2 * sizeof(int64_t) * rows.words(), least_bytes, most_bytes);
    return uint32_t(floor_power_of_two(bytes / (size_of(rows.part) * rows.parts * rows.columns)));
}

void count_on_cpu(const count_job& work)
{
    const double nanoseconds = 2.0 * work.tiles.tile * work.columns * work.parts + work.words();
    counted_parts::with(work.part, [&](auto sample) {
        using part = typename decltype(sample)::part;
        cpu::share(work.tiles.count, nanoseconds, [&](uint64_t from, uint64_t to) {
            cpu::dispatch<count_tiles<part>>(&work, from, to);
        });
    });
}

void finish_on_cpu(const finish_job& work)
{
    const double nanoseconds = work.bins * (5.0 + work.quantiles);
    cpu::share(work.count * work.columns, nanoseconds, [&](uint64_t column, uint64_t end) {
        for (; column < end; ++column)
            for (uint32_t entry = 0; entry < work.bins + work.quantiles; ++entry)
                finish_entry(work, column, entry);
    });
}

} // namespace gr::cureduce::kernels::histogram
