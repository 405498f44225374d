// SPDX-License-Identifier: GPL-3.0-or-later

#include "../histogram.h"
#include "dispatch.h"

#include <algorithm>

namespace gr::cureduce::kernels::histogram {

namespace {

template <class Part>
CUREDUCE_INLINE void count_tiles(const count_job* shared)
{
    const count_job work = *shared; // a copy that no store can alias
    const size_t row_values = size_t(work.columns) * work.parts;
    for (uint64_t t = 0; t < work.tiles.count; ++t) {
        const tile_extent tile = work.tiles.locate(t);
        const Part* in = static_cast<const Part*>(work.in) + tile.a_row * row_values;
        int64_t* const counts = work.partials + t * work.words();
        std::fill_n(counts, work.words(), 0);

        // The bins of a run of values are found first, since that vectorises.
        constexpr size_t run = 256;
        uint32_t bins[run];
        size_t in_row = 0;
        for (size_t done = 0, values = tile.rows * row_values; done < values; done += run) {
            const size_t length = lesser(run, values - done);
            for (size_t i = 0; i < length; ++i)
                bins[i] = work.bin_of(in[done + i]);
            for (size_t i = 0; i < length; ++i) {
                if (bins[i] < work.bins)
                    ++counts[(in_row >> (work.parts - 1)) * work.bins + bins[i]];
                in_row = in_row + 1 < row_values ? in_row + 1 : 0;
            }
        }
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
    with_counted_part(work.part, [&](auto sample) {
        cpu::dispatch<count_tiles<typename decltype(sample)::part>>(&work);
    });
}

void finish_on_cpu(const finish_job& work)
{
    for (uint64_t column = 0; column < work.count * work.columns; ++column)
        for (uint32_t entry = 0; entry < work.bins + work.quantiles; ++entry)
            finish_entry(work, column, entry);
}

} // namespace gr::cureduce::kernels::histogram
