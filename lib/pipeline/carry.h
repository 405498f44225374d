// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/base/host_buffer.h"
#include "recipe.h"

#include <array>

namespace gr::cureduce {

/// What a long window's tiles have come to so far, on the host.
///
/// Tiles merge in groups of 256, those groups in groups of 256, and so on, like the digits of a
/// counter. No total ever takes more than 256 additions, so the rounding error of 2^56 tiles stays
/// under 2e-13, for every operator, and the order depends on the count of tiles alone.
class carry
{
public:
    explicit carry(const recipe& reduction);

    /// Takes in one tile: a state for each bin.
    void add(const std::byte* states);
    void clear() { d_counts = {}; }

    /// Takes in the states of a job's tiles, and writes the results of the windows that they end,
    /// from number `first` on. Unless `cumulative`, each window starts afresh.
    void fold(const kernels::job& done, std::uint64_t results, std::uint64_t first,
              bool cumulative);

    /// Likewise, but gives the windows' states.
    void collect(const kernels::job& done, std::byte* states);

    /// Writes result number `index`, which covers `rows` samples in each bin.
    void finish(std::uint64_t rows, const kernels::destination& to, std::uint64_t index);

private:
    static constexpr std::size_t levels = 7;
    static constexpr unsigned group = 256;

    /// The place after the last level is scratch.
    std::byte* level(std::size_t which) const;
    std::byte* total();
    /// Adds a job's tiles, and calls `on_end` with the number of each window that they end.
    template <class Action>
    void add_tiles(const kernels::job& done, std::uint64_t windows, Action on_end);

    const recipe& d_recipe;
    host_buffer d_states;
    std::array<unsigned, levels> d_counts{};
};

} // namespace gr::cureduce
