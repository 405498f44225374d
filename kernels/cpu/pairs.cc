// SPDX-License-Identifier: GPL-3.0-or-later

// Products are taken in doubles, which hold a tile's sums of integers exactly. The lanes of a
// register are neighbouring bins, or neighbouring rows where there are few bins.

#include "../pairs.h"
#include "dispatch.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace gr::cureduce::kernels::pairs {

namespace {

// Registers of each input that are converted at once; with AVX2, 16 KiB for 8 inputs.
constexpr uint32_t strip_steps = 32;
// A thread takes so many inputs against as many. Their strips stay in L2, and it is soon done.
constexpr uint32_t panel_inputs = 128;
constexpr uint32_t fewest_bins_across = 4;
// Neighbouring bins that one thread takes, so that it uses the cache lines that it has fetched.
constexpr uint32_t item_bins = 32;

/// Some rows of one bin or of a register of bins, from a tile.
struct patch {
    uint64_t matrix;
    uint64_t row;
    uint32_t rows;
    uint32_t bin;
    uint32_t bins;
    bool is_first; ///< of its tile's rows
};

/// With registers of `Width` doubles.
template <class T, uint32_t Width>
class multiplier
{
    typedef double lanes __attribute__((vector_size(8 * Width))); // NOLINT(modernize-use-using)
    using word = partial_word<T>;
    /// So many inputs meet two at a time, in enough chains of additions to hide their latency.
    static constexpr uint32_t tall = Width / 2;

    struct alignas(64) strip {
        double at[T::parts][(strip_steps + 1) * Width]; ///< the spare one staggers the cache's sets
    };

public:
    explicit multiplier(const multiply_job& work)
        : d_work(work), d_across_bins(work.bins >= fewest_bins_across),
          d_strips(new strip[round_up(lesser(work.inputs, 2 * panel_inputs), tall)])
    {
        const uint32_t used = lesser(work.inputs, 2 * panel_inputs);
        std::fill(&d_strips[0] + used, &d_strips[0] + round_up(used, tall), strip{});
    }

    /// An item is some bins of one tile, for one panel of inputs against another.
    CUREDUCE_INLINE void run(uint64_t item)
    {
        const uint32_t panels = triangle_of(divide_up(d_work.inputs, panel_inputs));
        const uint64_t groups = divide_up(d_work.bins, item_bins), t = item / panels / groups;
        uint32_t down = 0;
        while (triangle_of(down + 1) <= item % panels)
            ++down;
        d_first_i = down * panel_inputs;
        d_first_j = (item % panels - triangle_of(down)) * panel_inputs;

        const tile_extent tile = d_work.tiles.locate(t);
        const uint32_t first_bin = item / panels % groups * item_bins;
        const uint32_t most_bins = d_across_bins ? Width : 1;
        const uint32_t most_rows = strip_steps * Width / most_bins;
        for (uint32_t row = 0; row < tile.rows; row += most_rows)
            for (uint32_t bin = first_bin; bin < lesser(first_bin + item_bins, d_work.bins);
                 bin += most_bins)
                multiply({t * d_work.bins + bin, tile.a_row + row,
                          lesser(tile.rows - row, most_rows), bin,
                          lesser(d_work.bins - bin, most_bins), row == 0});
    }

private:
    CUREDUCE_INLINE void convert(const patch& part, uint32_t input, strip& to) const
    {
        const T* from = d_work.sample_at<T>(input, part.row, part.bin);
        const size_t row_stride = d_work.row_stride(), bin_stride = d_work.in.stride;
        const size_t count = part.rows * (d_across_bins ? Width : 1);
        T gathered[strip_steps * Width];
        if (d_across_bins) {
            for (size_t row = 0; row < part.rows; ++row) {
                const T* x = from + row * row_stride;
                __builtin_prefetch(x + 64 / sizeof(T), 0,
                                   2); // rows are too far apart to be guessed
                if (part.bins == Width && bin_stride == 1)
                    std::memcpy(gathered + row * Width, x, Width * sizeof(T));
                else
                    for (uint32_t lane = 0; lane < Width; ++lane)
                        gathered[row * Width + lane] = x[lesser(lane, part.bins - 1) * bin_stride];
            }
        } else if (row_stride > 1) {
#pragma GCC unroll 4
            for (size_t row = 0; row < count; ++row)
                std::memcpy(gathered + row, from + row * row_stride, sizeof(T));
        }
        const T* __restrict x = row_stride > 1 ? gathered : from;
        for (size_t i = 0; i < count; ++i) {
            CUREDUCE_UNROLL
            for (int p = 0; p < T::parts; ++p)
                to.at[p][i] = x[i][p];
        }
        for (int p = 0; p < T::parts; ++p)
            std::fill(to.at[p] + count, to.at[p] + round_up(count, Width), 0);
    }

    CUREDUCE_INLINE static double total_of(const lanes& sums)
    {
        using two = double __attribute__((vector_size(16)));
        two each[Width / 2];
        std::memcpy(each, &sums, sizeof each);
        if constexpr (Width == 8)
            each[0] += each[2], each[1] += each[3];
        each[0] += each[1];
        return each[0][0] + each[0][1];
    }

    CUREDUCE_INLINE void deposit(const patch& part, uint32_t i, uint32_t j,
                                 const lanes (&sums)[T::parts]) const
    {
        if (i >= d_work.inputs || j > i)
            return;
        word* to = static_cast<word*>(d_work.partials) + d_work.word_of(part.matrix, i, j);
        for (uint32_t lane = 0; lane < part.bins; ++lane, to += d_work.word_of(1, 0, 0)) {
            CUREDUCE_UNROLL
            for (int p = 0; p < T::parts; ++p)
                to[p] = (part.is_first ? 0 : to[p]) +
                        word(d_across_bins ? sums[p][lane] : total_of(sums[p]));
        }
    }

    CUREDUCE_INLINE void multiply(const patch& part) const
    {
        const bool on_diagonal = d_first_i == d_first_j;
        const uint32_t high = lesser(d_work.inputs - d_first_i, panel_inputs);
        strip *const of_j = &d_strips[0], *const of_i = of_j + (on_diagonal ? 0 : panel_inputs);
        for (uint32_t i = 0; i < high; ++i)
            convert(part, d_first_i + i, of_i[i]);
        for (uint32_t j = 0; j < panel_inputs && !on_diagonal; ++j)
            convert(part, d_first_j + j, of_j[j]);

        const uint32_t steps = d_across_bins ? part.rows : divide_up(part.rows, Width);
        for (uint32_t i = 0; i < high; i += tall)
            for (uint32_t j = 0; j < (on_diagonal ? lesser(i + tall, high) : panel_inputs);
                 j += 2) {
                lanes sums[2 * tall][T::parts] = {};
                for (uint32_t step = 0; step < steps; ++step) {
                    const auto read = [&](const strip& from, int p) -> const lanes& {
                        return reinterpret_cast<const lanes*>(from.at[p])[step];
                    };
                    CUREDUCE_UNROLL
                    for (uint32_t k = 0; k < 2 * tall; ++k) {
                        const strip &x = of_i[i + k / 2], &y = of_j[j + k % 2];
                        sums[k][0] += read(x, 0) * read(y, 0);
                        if constexpr (T::parts == 2) {
                            sums[k][1] += read(x, 1) * read(y, 0);
                            sums[k][0] += read(x, 1) * read(y, 1);
                            sums[k][1] -= read(x, 0) * read(y, 1);
                        }
                    }
                }
                CUREDUCE_UNROLL
                for (uint32_t k = 0; k < 2 * tall; ++k)
                    deposit(part, d_first_i + i + k / 2, d_first_j + j + k % 2, sums[k]);
            }
    }

    const multiply_job d_work; ///< a copy that no store can alias
    const bool d_across_bins;
    const std::unique_ptr<strip[]> d_strips;
    uint32_t d_first_i = 0;
    uint32_t d_first_j = 0;
};

template <class T, uint32_t Width>
CUREDUCE_INLINE void multiply_items(const multiply_job* work, uint64_t from, uint64_t to)
{
    for (multiplier<T, Width> own(*work); from < to; ++from)
        own.run(from);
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
    const uint64_t in_tile =
        divide_up(work.bins, item_bins) * triangle_of(divide_up(work.inputs, panel_inputs));
    const double nanoseconds = (work.words() * (work.tiles.tile + 16.0) / 12 +
                                double(work.inputs) * work.bins * work.tiles.tile / 2) /
                               double(in_tile);
    cpu::share(work.tiles.count * in_tile, nanoseconds, [&](uint64_t from, uint64_t to) {
        correlated_samples::with(work.type, [&](auto sample) {
            using T = decltype(sample);
            if (work.inputs > 2) // two would fill just half of the wider kernel's registers
                cpu::dispatch_widest<multiply_items<T, 8>, multiply_items<T, 4>>(&work, from, to);
            else
                cpu::dispatch<multiply_items<T, 4>>(&work, from, to);
        });
    });
}

void finish_on_cpu(const finish_job& shared)
{
    const uint32_t n = shared.inputs;
    cpu::share(shared.count * shared.bins * n, 10.0 * n, [&](uint64_t row, uint64_t end) {
        with_total(shared.kind, [&, work = shared](auto total) {
            for (; row < end; ++row)
                for (uint32_t j = 0; j < n; ++j)
                    finish_entry<decltype(total)>(work, row / n, row % n, j);
        });
    });
}

} // namespace gr::cureduce::kernels::pairs
