// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Operators with their types erased: all that the rest of the module sees of them.

#include "kernel.h"
#include "operator.h"
#include "tiling.h"

#include <any>
#include <optional>
#include <string_view>
#include <vector>

namespace gr::cureduce::kernels {

/// One pass over some tiles.
struct job {
    const void* a = nullptr;
    const void* b = nullptr;
    tiling tiles;
    const std::any* parameters = nullptr; ///< the operator's own, if it has any
    /// Receives a state for each bin of each tile. If null, each tile is a whole window, and its
    /// result goes to `to`.
    void* states = nullptr;
    destination to;
    uint64_t first_value = 0; ///< the index in `states` or `to` of the first tile's first bin
    const void* unpaired_row = nullptr; ///< the row of `a` that has no predecessor
};

struct fold_job;

/// Overlapping windows of a run of rows; slide.h explains. Of `tiles`, only `bins` counts.
struct slide_job : job {
    bool from_states = false; ///< `a` holds a state for each bin of a row, not samples
    uint64_t unit = 1;        ///< samples that such a state covers
    int64_t first = 0;        ///< the row at which the first window starts; rows before 0 are empty
    uint64_t count = 0;       ///< windows
    uint64_t window = 1;
    uint64_t hop = 1;
    /// For each chunk from that of `first` on, the whole chunks that all its windows hold.
    const void* cores = nullptr;

    CUREDUCE_INLINE int64_t start_of(uint64_t which) const { return first + int64_t(which * hop); }
    /// The row that `a` and `b` point to.
    CUREDUCE_INLINE int64_t begin() const { return greater<int64_t>(first, 0); }
    CUREDUCE_INLINE int64_t end() const { return start_of(count - 1) + int64_t(window); }
};

template <class Op>
typename Op::parameters parameters_in(const job& work)
{
    if constexpr (std::is_empty_v<typename Op::parameters>)
        return {};
    else
        return std::any_cast<typename Op::parameters>(*work.parameters);
}

/// A job that holds its operator's parameters, so that a device can read them.
template <class Op, class Job = job>
struct job_of : Job {
    explicit job_of(const Job& work) : Job(work), params(parameters_in<Op>(work)) {}

    typename Op::parameters params;
};

/// Whether the operator passes over a row of `a`, since its row of `b` does not exist.
template <class Op>
CUREDUCE_INLINE bool skips_row(const job& work, uint64_t row)
{
    return Op::b_is_predecessor &&
           static_cast<const typename Op::a_type*>(work.a) + row * work.tiles.bins ==
               work.unpaired_row;
}

/// The rows of a tile that the operator reads.
template <class Op>
CUREDUCE_INLINE tile_extent tile_at(const job& work, uint64_t index)
{
    const tile_extent tile = work.tiles.locate(index);
    if (skips_row<Op>(work, tile.a_row))
        return {tile.a_row + 1, tile.b_row + 1, tile.origin + 1, tile.rows - 1};
    return tile;
}

/// Most jobs give plain f32 results.
CUREDUCE_INLINE bool is_usual(const job& work)
{
    return !work.states && work.to.number == sample_type::f32 && !work.to.db;
}

/// A copy of such a job in which the compiler sees so, and then makes loops with no choices in
/// them.
template <class Job>
CUREDUCE_INLINE Job known_usual(Job work)
{
    work.states = nullptr;
    work.to.number = sample_type::f32;
    work.to.db = false;
    return work;
}

/// Stores one bin's state, which covers `rows` rows, or finishes it.
template <class Op, class Job>
CUREDUCE_INLINE void deliver_state(const job_of<Op, Job>& work, const typename Op::state& total,
                                   uint64_t rows, uint64_t index, uint64_t origin = 0)
{
    index += work.first_value;
    if (work.states)
        static_cast<typename Op::state*>(work.states)[index] = total;
    else if constexpr (has_finish<Op>)
        if (const output out(work.to, index, origin); Op::ports > 1 || out.wants(0))
            Op::finish(total, rows, work.params, out);
}

/// The same for a tile.
template <class Op>
CUREDUCE_INLINE void deliver(const job_of<Op>& work, const typename Op::partial& total,
                             uint32_t rows, uint64_t index)
{
    deliver_state<Op>(work, Op::widen(total), rows, index);
}

/// One operator. A kernel's functions are null if the operator has no use for it.
struct kernel_set {
    sample_type a_type{};
    std::optional<sample_type> b_type;
    size_t state_bytes = 0; ///< 0 for an element-by-element operator
    size_t tile_bytes = 0;  ///< of a tile's state, which may be narrower
    bool never_rounds = false;
    kernel<job> reduce{};
    kernel<fold_job> fold{};
    kernel<slide_job> slide{};
    /// Loads the GPU's code, so that neither a delay nor a missing kernel surprises a stream.
    int (*load)() = nullptr;
};

/// The operators of the file `ops/<name>.h`.
const std::vector<kernel_set>& family(std::string_view name);
/// The one of those that reads a type, which must exist.
const kernel_set& operator_for(std::string_view name, sample_type type);

} // namespace gr::cureduce::kernels
