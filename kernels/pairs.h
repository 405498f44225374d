// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The dot product of every pair of inputs, for each bin:
//
//   multiply  each tile gives a partial sum for each pair j <= i, as int64 or double
//   finish    their totals become matrices

#include "input_set.h"
#include "ops/totals.h"
#include "samples.h"
#include "tiling.h"

namespace gr::cureduce::kernels::pairs {

/// No tile is longer, so a 32-bit word holds its products of 8-bit samples.
constexpr uint32_t most_tile_rows = 8192;

template <class T>
using partial_word = std::conditional_t<T::is_integer, int64_t, double>;

CUREDUCE_INLINE uint32_t triangle_of(uint32_t side) { return side * (side + 1) / 2; }

/// A row is `bins` samples of each input. Its sums go by bin, pair and then part.
struct layout {
    sample_type type;
    uint32_t parts;
    uint32_t inputs;
    uint32_t bins;

    CUREDUCE_INLINE uint32_t states() const { return bins * triangle_of(inputs); }
    CUREDUCE_INLINE uint32_t words() const { return states() * parts; }
    /// \param matrix counts bins, through all the tiles or windows
    CUREDUCE_INLINE size_t word_of(uint64_t matrix, uint32_t i, uint32_t j) const
    {
        return (matrix * triangle_of(inputs) + triangle_of(i) + j) * parts;
    }
};

/// The longest tile. Both backends can take any that is no longer than most_tile_rows.
uint32_t longest_tile(const layout& rows);

struct multiply_job : layout {
    input_set in;
    tiling tiles;
    void* partials;

    /// The samples from one of an input's rows to the next.
    CUREDUCE_INLINE uint32_t row_stride() const { return bins * in.stride; }

    template <class T>
    CUREDUCE_INLINE const T* sample_at(uint32_t input, uint64_t row, uint32_t bin) const
    {
        return in.start_of<T>(input) + (row * bins + bin) * in.stride;
    }
};

/// What a matrix is to be.
struct form {
    bool average;
    bool normalize;
    bool triangle;
};

struct finish_job : layout, ended_windows {
    total_word kind;
    form wanted;
};

/// Writes V[i, j] of one matrix, if it is wanted.
template <class Total>
CUREDUCE_INLINE void finish_entry(const finish_job& work, uint64_t matrix, uint32_t i, uint32_t j)
{
    using number = std::conditional_t<std::is_same_v<Total, double>, double, int128>;
    const uint32_t n = work.inputs;
    const output out(work.to, work.first_value + (work.wanted.triangle
                                                      ? matrix * triangle_of(n) + triangle_of(i) + j
                                                      : (matrix * n + i) * n + j));
    if ((work.wanted.triangle && j > i) || !out.wants(0))
        return;
    const auto total = [&](uint32_t row, uint32_t column, uint32_t part) -> number {
        return static_cast<const Total*>(work.totals)[work.word_of(matrix, row, column) + part];
    };
    const uint64_t rows = work.wanted.average ? work.rows_of(matrix / work.bins) : 1;
    const uint64_t unit = work.type == sample_type::cu8 ? cu8::unit * cu8::unit : 1;
    CUREDUCE_KEEP_LOOP
    for (uint32_t part = 0; part < work.parts; ++part) {
        // Fused products leave a residue in the diagonal's imaginary part.
        const number lower = part == 1 && i == j ? 0 : total(greater(i, j), lesser(i, j), part);
        const number value = part == 1 && j > i ? 0 - lower : lower;
        const result_value result = out.at(0, int(part), int(work.parts));
        if (work.wanted.normalize) {
            const double norms = sqrt(to_double(total(i, i, 0)) * to_double(total(j, j, 0)));
            result.real(norms == 0 ? 0 : to_double(value) / norms);
        } else {
            result.ratio(value, rows * unit);
        }
    }
}

CUREDUCE_KERNEL(multiply, multiply_job);
CUREDUCE_KERNEL(finish, finish_job);

} // namespace gr::cureduce::kernels::pairs
