// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Operators with their types erased: all that the rest of the module sees of them.

#include "operator.h"
#include "tiling.h"

#include <optional>
#include <string_view>
#include <vector>

struct CUstream_st;

namespace gr::cureduce::kernels {

/// One pass over some tiles.
struct job {
    const void* a = nullptr;
    const void* b = nullptr;
    tiling tiles;
    settings with;
    /// Receives a state for each bin of each tile. If null, each tile is a whole window, and its
    /// result goes to `to`.
    void* states = nullptr;
    destination to;
    uint64_t first_value = 0; ///< the index in `states` or `to` of the first tile's first bin
};

/// Stores one bin's state of a tile of `rows` rows, or finishes it.
template <class Op>
CUREDUCE_INLINE void deliver(const job& work, const typename Op::partial& total, uint32_t rows,
                             uint64_t index)
{
    index += work.first_value;
    if (work.states)
        static_cast<typename Op::state*>(work.states)[index] = Op::widen(total);
    else
        Op::finish(Op::widen(total), rows, work.with, output(work.to, index));
}

struct cpu_kernels {
    sample_type a_type;
    std::optional<sample_type> b_type;
    size_t state_bytes; ///< 0 for an element-by-element operator
    void (*reduce)(const job&);
    /// Merges `count` states into as many others.
    void (*merge)(void* into, const void* from, size_t count);
    /// Writes the results of `count` states, each of `samples` samples, from value `index` on.
    void (*finish)(const void* states, size_t count, uint64_t samples, const settings&,
                   const destination&, uint64_t index);
};

/// Each function returns a cudaError_t.
struct cuda_kernels {
    /// Loads the code, so that neither a delay nor a missing kernel surprises a running stream.
    int (*load)();
    int (*reduce)(const job&, CUstream_st*);
    /// Merges the states that reduce() wrote for whole windows, and writes their results.
    int (*combine)(const job&, CUstream_st*);
};

struct kernel_set {
    cpu_kernels cpu;
    cuda_kernels cuda; ///< null in a build without CUDA
};

/// The operators of the file `ops/<name>.h`.
const std::vector<kernel_set>& family(std::string_view name);

} // namespace gr::cureduce::kernels
