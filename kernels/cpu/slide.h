// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows on the CPU; ../slide.h has the method.

#include "../slide.h"
#include "lanes.h"

#include <algorithm>

namespace gr::cureduce::kernels::cpu {

/// Some rows of some bins, in which every window that starts is worked out.
template <class Op>
class slide_strip
{
    using state = typename Op::state;

public:
    slide_strip(const slide_job& work, const slide_shape& shape)
        : d_work(work), d_rows(shape.longest_chunk),
          d_chunk(uint32_t(floor_power_of_two(lesser<uint64_t>(work.window, d_rows)))),
          d_remainder(uint32_t(work.window % d_chunk))
    {
    }

    void run(int64_t base, uint32_t bin, uint32_t columns)
    {
        d_base = base, d_bin = bin, d_columns = columns;
        const uint64_t first = windows_before(d_work, base);
        const uint64_t end = windows_before(d_work, base + d_rows);
        if (first == end)
            return;
        const auto window = int64_t(d_work.window);
        load(d_suffix, base, d_rows);
        load(d_prefix, base + window, d_rows);
        if (d_remainder > 0)
            load(d_remainders, base + window - d_remainder, d_rows - d_chunk + d_remainder);
        for (uint32_t row = 0; row < d_rows; row += d_chunk)
            for (uint32_t column = 0; column < columns; ++column)
                scan(row * columns + column, column);
        deliver(first, end);
    }

private:
    void load(state* __restrict to, int64_t from, uint32_t rows) const
    {
        const auto low = uint32_t(std::clamp<int64_t>(d_work.begin() - from, 0, rows));
        const auto high = uint32_t(std::clamp<int64_t>(d_work.end() - from, low, rows));
        std::fill(to, to + size_t(low) * d_columns, empty_state<Op>());
        std::fill(to + size_t(high) * d_columns, to + size_t(rows) * d_columns, empty_state<Op>());
        // Flat rows go in one run, for the vectoriser.
        const bool flat = d_work.tiles.bins == 1;
        const size_t run = flat ? high - low : d_columns;
        const auto params = d_work.params;
        for (uint32_t row = low; row < high; row += flat ? rows : 1) {
            const size_t at = size_t(from + row - d_work.begin()) * d_work.tiles.bins + d_bin;
            state* into = to + size_t(row) * d_columns;
            if (d_work.from_states) {
                std::copy_n(static_cast<const state*>(d_work.a) + at, run, into);
                continue;
            }
            const auto in = cursor<Op>{static_cast<const typename Op::a_type*>(d_work.a),
                                       static_cast<const typename Op::b_type*>(d_work.b)} +
                            at;
            for (size_t i = 0; i < run; ++i) {
                typename Op::b_type b{};
                if constexpr (has_two_inputs<Op>)
                    b = single<Op>::read(in.b + i);
                into[i] =
                    state_of<Op>(single<Op>::read(in.a + i), b, from + row + flat * i, params);
            }
        }
    }

    /// One bin of one chunk. The suffix and the prefix share a loop, since each waits on itself.
    CUREDUCE_INLINE void scan(size_t at, uint32_t column)
    {
        const size_t stride = d_columns, last = at + (d_chunk - 1) * stride;
        state suffix = empty_state<Op>(), prefix = suffix;
        if (d_work.cores) {
            const int64_t chunk = d_base / d_rows - divide_down(d_work.first, d_rows);
            suffix =
                static_cast<const state*>(d_work.cores)[chunk * d_work.tiles.bins + d_bin + column];
        }
        for (size_t left = d_remainder; left > 1; left -= left / 2)
            for (size_t i = 0; i < left / 2; ++i)
                d_remainders[at + i * stride] = Op::merge(
                    d_remainders[at + i * stride], d_remainders[at + (left - 1 - i) * stride]);
        if (d_remainder > 0)
            suffix = Op::merge(suffix, d_remainders[at]);
        for (size_t i = 0; i < d_chunk * stride; i += stride) {
            d_suffix[last - i] = suffix = Op::merge(d_suffix[last - i], suffix);
            const state next = d_prefix[at + i];
            d_prefix[at + i] = prefix;
            prefix = Op::merge(prefix, next);
        }
    }

    void deliver(uint64_t first, uint64_t end) const
    {
        const auto each = [&](const slide_job_of<Op>& work, uint32_t columns, bool whole)
            __attribute__((always_inline))
        {
            const int64_t base = d_base;
            for (uint64_t which = first; which < end; ++which) {
                const size_t at = size_t(work.start_of(which) - base) * columns;
                for (uint32_t c = 0; c < columns; ++c)
                    deliver_window<Op>(work, Op::merge(d_suffix[at + c], d_prefix[at + c]), which,
                                       work.tiles.bins == 1 ? 0 : d_bin + c, whole);
            }
        };
        // A result for each sample, so finishing must vectorise.
        if constexpr (!Op::any_order && sizeof(state) <= 16) {
            if (is_usual(d_work) && d_work.to.from[0] == 0 && d_work.hop == 1 &&
                d_work.tiles.bins == 1 && d_base >= 0) {
                slide_job_of<Op> usual = known_usual(d_work);
                usual.to.from[0] = 0, usual.hop = 1, usual.tiles.bins = 1;
                return each(usual, 1, true);
            }
        }
        each(d_work, d_columns, false);
    }

    const slide_job_of<Op> d_work;
    const uint32_t d_rows;
    const uint32_t d_chunk;
    const uint32_t d_remainder;
    int64_t d_base = 0;
    uint32_t d_bin = 0;
    uint32_t d_columns = 0;
    state d_suffix[cpu_slide_states];
    state d_prefix[cpu_slide_states];
    state d_remainders[cpu_slide_states];
};

template <class Op>
void slide(const slide_job& work)
{
    const uint32_t bins = work.tiles.bins;
    const slide_shape shape = shape_of_slide(bins, sizeof(typename Op::state), false);
    const int64_t rows = shape.longest_chunk, last = work.start_of(work.count - 1);
    slide_strip<Op> strip(work, shape);
    for (int64_t base = divide_down(work.first, rows) * rows; base <= last; base += rows)
        for (uint32_t bin = 0; bin < bins; bin += shape.columns)
            strip.run(base, bin, lesser(shape.columns, bins - bin));
}

} // namespace gr::cureduce::kernels::cpu
