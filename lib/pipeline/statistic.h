// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "input_list.h"
#include "kernels/ops/totals.h"
#include "stage.h"
#include "tracker.h"

namespace gr::cureduce {

/// For a statistic that works out many rows at once, with an FFT.
struct framing {
    std::uint32_t step = 1;      ///< rows in a frame
    std::uint32_t lookahead = 0; ///< samples after a row that it reads
};

/// Rows, or 0 to follow from the samples' size.
struct tile_lengths {
    std::uint32_t on_cpu = 0;
    std::uint32_t on_gpu = on_cpu;
    std::uint32_t resident = on_gpu; ///< for input that lies whole in a GPU's memory
};

/// What is worked out for each window. Take the mean of [1, 2, 3, 4, 5], in tiles of two rows:
///
///     reduce   the tiles [1, 2], [3, 4] and [5] become the states 3, 7 and 5
///     merge    those become the window's state, 15
///     finish   that becomes the result, 15 / 5
///
/// A histogram, a matrix and a best match take the same three steps, with larger states.
struct statistic {
    /// Writes the states of a pass's tiles to `job.states`.
    stage_factory reduce;
    /// Its `fold` and `slide` merge states. Its own `reduce`, if it has one, also reads rows. It
    /// may be null if every window is one tile, whose results `reduce` then writes.
    const kernels::kernel_set* code = nullptr;
    /// Null if `code` finishes states. It then does so in whichever kernel comes last.
    std::function<void(queue&, const kernels::ended_windows&)> finish;
    /// If set, there is no `code`: a tracker reads each tile's states, which are floats.
    std::function<std::unique_ptr<tracker>()> make_tracker;

    std::uint32_t states = 1; ///< that a tile gives, each merged on its own
    std::uint32_t values = 1; ///< in a result
    tile_lengths longest_tile;
    /// Its states round, but are too large to be kept in several groups.
    bool merges_in_turn = false;
    framing frames;

    std::size_t tile_bytes() const { return (code ? code->tile_bytes : sizeof(float)) * states; }
    std::size_t state_bytes() const { return (code ? code->state_bytes : sizeof(float)) * states; }
};

/// An operator, with a state for each bin. One that works element by element has no state, and
/// takes any number of inputs.
statistic statistic_of(const kernels::kernel_set& code, std::uint32_t bins);

/// Queues a kernel that writes the sums of each tile.
using tile_summer =
    std::function<void(queue&, const kernels::input_set&, const kernels::tiling&, void* sums)>;

/// A statistic of many plain sums. It is left to set `finish`, `values` and `longest_tile`.
statistic statistic_of(kernels::total_word kind, std::uint32_t sums, const input_wiring& inputs,
                       const tile_summer& sum_tiles);

} // namespace gr::cureduce
