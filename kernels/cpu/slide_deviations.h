// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Merging deviations takes a division and a dozen dependent steps. But the windows that start in
// one chunk share a point that lies near their samples: the chunk's last sample, or the centre of
// the whole chunks that they hold. Distances from that pivot, and their squares, merge as plain
// sums. Each window still adds only its own samples.

#include "../ops/moments.h"
#include "slide_quads.h"

#include <algorithm>
#include <cstring>

namespace gr::cureduce::kernels::cpu {

template <class Op>
constexpr bool slides_deviations =
    std::is_same_v<Op, float_moments_op<f32>> || std::is_same_v<Op, float_moments_op<fc32>>;

/// The f32 results of the windows that start in one strip, from row 0 on.
template <class Op, bool HasMean>
class deviation_strip
{
    static constexpr int parts = Op::parts, offset = 0, squares = parts, total = parts + 1;
    static constexpr int64_t rows = cpu_flat_chunk;
    /// A pivot 8 deviations from the mean costs 6 bits, which keeps the error below 1e-12.
    static constexpr double most_cancellation = 64;
    using T = typename Op::a_type;
    using sums = vec<double, total + HasMean * parts>;

public:
    /// False if a window's pivot was too far out. deliver() passes over such a window.
    CUREDUCE_INLINE bool work_out(const slide_job_of<Op>& work, int64_t base)
    {
        const auto window = int64_t(work.window);
        const int64_t chunk = chunk_in_strip(window, rows), remainder = window & (chunk - 1);
        T spare[3 * rows];
        const T* starts = samples_at(work, base, rows, spare);
        const T* ends =
            samples_at(work, base + window - remainder, rows + remainder, spare + rows) + remainder;
        const typename Op::state core = core_of<Op>(work, base, rows, 0);

        for (int64_t from = 0; from < rows; from += chunk) {
            const int64_t last = from + chunk - 1;
            vec<double, parts> pivot;
            sums suffix{}, prefix{};
            suffix[squares] = core.spread;
            for (int p = 0; p < parts; ++p) {
                pivot[p] = work.cores ? core.centre[p] : starts[last][p];
                if constexpr (HasMean)
                    suffix[total + p] = core.total[p];
                suffix[offset + p] = core.count * core.centre_rest[p];
                suffix[squares] += suffix[offset + p] * core.centre_rest[p];
            }
            for (int64_t row = from - remainder; row < from; ++row)
                add(suffix, ends[row], pivot);
            for (int64_t i = 0; i < chunk; ++i) {
                add(suffix, starts[last - i], pivot);
                d_suffixes.put(last - i, suffix);
                d_prefixes.put(from + i, prefix);
                add(prefix, ends[from + i], pivot);
            }
        }
        return finish(work);
    }

    CUREDUCE_INLINE void deliver(const slide_job_of<Op>& work, int64_t base) const
    {
        if constexpr (HasMean)
            deliver(work, base, 0, d_means);
        deliver(work, base, HasMean, d_deviations);
    }

private:
    template <size_t Parts>
    CUREDUCE_INLINE void deliver(const slide_job& work, int64_t base, int port,
                                 const float (&results)[rows][Parts]) const
    {
        const uint64_t wanted = work.to.from[port] - lesser(work.to.from[port], work.first_value);
        const uint64_t end = windows_before(work, base + rows);
        const uint64_t together = work.hop == 1 && d_is_sure ? rows : 1;
        for (uint64_t which = greater(windows_before(work, base), wanted); which < end;
             which += together)
            if (const uint64_t at = work.start_of(which) - base; !(d_deviations[at][0] < 0))
                std::memcpy(static_cast<float*>(work.to.port[port]) +
                                (work.first_value + which) * Parts,
                            results + at, lesser(together, end - which) * sizeof results[0]);
    }

    /// Rows that the job lacks are in none of its windows, so any sample may stand in.
    CUREDUCE_INLINE static const T* samples_at(const slide_job& work, int64_t row, int64_t count,
                                               T* spare)
    {
        const T* all = static_cast<const T*>(work.a);
        if (row >= work.begin() && row + count <= work.end())
            return all + (row - work.begin());
        for (int64_t i = 0; i < count; ++i)
            spare[i] = all[std::clamp(row + i, work.begin(), work.end() - 1) - work.begin()];
        return spare;
    }

    CUREDUCE_INLINE static void add(sums& run, const T& x, const vec<double, parts>& pivot)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p) {
            const double distance = x[p] - pivot[p];
            if constexpr (HasMean)
                run[total + p] += x[p];
            run[offset + p] += distance;
            run[squares] += distance * distance;
        }
    }

    CUREDUCE_INLINE bool finish(const slide_job_of<Op>& work)
    {
        const double count = double(work.window), share = 1 / count, factor = work.to.factor;
        const double per_freedom = 1 / double(work.window - work.params.ddof);
        const auto both = [&](int word, size_t i) {
            return d_suffixes.words[word][i] + d_prefixes.words[word][i];
        };
        int32_t doubts = 0;
        for (size_t i = 0; i < rows; ++i) {
            double spread = both(squares, i);
            CUREDUCE_UNROLL
            for (int p = 0; p < parts; ++p)
                spread -= both(offset + p, i) * share * both(offset + p, i);
            d_deviations[i][0] = float(both(squares, i) > most_cancellation * spread
                                           ? -1
                                           : std::sqrt(spread * per_freedom) * factor);
            doubts |= d_deviations[i][0] < 0;
        }
        for (int p = 0; p < parts && HasMean; ++p)
            for (size_t i = 0; i < rows; ++i)
                d_means[i][p] = float(both(total + p, i) / count * factor);
        return d_is_sure = doubts == 0;
    }

    lane_columns<sums, rows> d_suffixes;
    lane_columns<sums, rows> d_prefixes;
    float d_means[rows][parts];
    float d_deviations[rows][1];
    bool d_is_sure = false;
};

} // namespace gr::cureduce::kernels::cpu
